import { Icon } from "../../../ui/Icon";
import { Chips } from "../Chips";
import type { Covered, Proposal } from "../types";
import { closesGap, type Standing } from "../verdicts";
import { VerdictTag } from "./Decisions";

export const approveId = ({ decision_id }: Proposal): string => `approve-${decision_id}`;

interface Props {
  standing: Standing;
  /** Parties whose gap no proposal would close. */
  leftOut: Covered[];
  onLight: (party: number | undefined) => void;
  /** Absent where nothing may be changed. */
  deciding?: {
    busy: boolean;
    onApprove: (decision: string) => void;
    onEdit: (proposal: Proposal) => void;
    onReject: (proposal: Proposal) => void;
  };
}

export function ProposalRow({ standing, leftOut, onLight, deciding }: Props) {
  const { proposal, state, decided, reason } = standing;
  const { decision_id, action, title, why, chance, cites } = proposal;
  const moved = decided?.action.kind === "rebook" && state !== "rejected" && !decided.replaced;
  const light = () => onLight(action.party ?? undefined);
  const dim = () => onLight(undefined);
  return (
    <li data-state={state} onPointerEnter={light} onFocus={light} onPointerLeave={dim} onBlur={dim}>
      {/* The party's mark in the picture, or a clock for a hold. The title says it in words. */}
      <span className="action-subject" aria-hidden="true">
        {action.party ?? <Icon name="clock" />}
      </span>
      <b className="action-title">{state === "edited" ? decided?.title : title}</b>
      <p className="action-why muted">
        {state === "open" && chance != null && <b>{chance}% to make it. </b>}
        {state === "edited" && `In place of: ${title}. `}
        {reason ? `Reason: ${reason}` : state !== "edited" && why}
      </p>
      <div className="action-cites">
        {cites.length ? <Chips chips={cites} /> : <p className="muted">No precedent</p>}
      </div>
      <div className="action-verdict">
        {state === "open" && deciding ? (
          <>
            <button
              className="button quiet compact"
              aria-label={`Reject: ${title}`}
              onClick={() => deciding.onReject(proposal)}
            >
              Reject
            </button>
            <button
              className="button quiet compact"
              aria-label={`Edit: ${title}`}
              onClick={() => deciding.onEdit(proposal)}
            >
              Edit
            </button>
            <button
              id={approveId(proposal)}
              className="button compact"
              aria-label={`Approve: ${title}`}
              aria-disabled={deciding.busy}
              onClick={() => !deciding.busy && deciding.onApprove(decision_id)}
            >
              Approve
            </button>
          </>
        ) : (
          <>
            {state === "rejected" && leftOut.some((party) => closesGap(action, party)) && (
              <span className="tag bad">
                <Icon name="alert" />
                Gap
              </span>
            )}
            {deciding && moved && (
              <button
                className="button quiet compact"
                aria-label={`Change: ${decided.title}`}
                onClick={() => deciding.onEdit(proposal)}
              >
                Change
              </button>
            )}
            <VerdictTag state={decided?.replaced ? "replaced" : state} />
          </>
        )}
      </div>
    </li>
  );
}
