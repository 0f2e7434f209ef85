import { useMutation } from "@tanstack/react-query";
import { giveVerdict, type Verdict } from "../../api/decisions";
import { refreshSandbox } from "../../api/queries";
import type { Decision } from "../../api/types";
import { humanize } from "../../lib/format";
import { showStep } from "../../shell/evidence/showStep";
import { ReceiptLine } from "../../shell/plans/ReceiptLine";
import { RejectButton } from "../../shell/plans/RejectButton";
import type { Room } from "../../shell/room";
import { focusPane } from "../../shell/tabs/Tabs";
import { BusyButton } from "../../ui/BusyButton";
import { ErrorNotice } from "../../ui/States";

const STATES: Record<Decision["state"], string> = {
  proposed: "",
  approved: "good",
  rejected: "",
  stale: "warn",
};

/** What the run on show proposes. */
export function Decisions({ room, recommended }: { room: Room; recommended: unknown }) {
  const { run, runner, decisions } = room;
  const id = run?.sandbox_id ?? "";
  const decide = useMutation({
    mutationFn: (verdict: Verdict) => giveVerdict(id, verdict),
    async onSettled(_, error) {
      await refreshSandbox(id);
      if (!error) setTimeout(focusPane);
    },
  });
  if (!decisions.length)
    return <p className="decisions-note muted">What a run proposes waits here for a verdict.</p>;

  const has = (state: Decision["state"]) => decisions.some((each) => each.state === state);
  return (
    <>
      <ErrorNotice error={decide.error} />
      <ul className="decisions" aria-label="Decisions">
        {decisions.map(({ id: decisionId, title, summary, step, state, receipt }) => (
          <li key={decisionId}>
            <div>
              <strong>{title}</strong>{" "}
              {/* A link or a recording marks all that was undecided as stale. */}
              {state === "proposed" || (state === "stale" && !runner) ? (
                decisionId === recommended && <span className="tag good">Best</span>
              ) : (
                <span className={`tag ${STATES[state]}`}>{humanize(state)}</span>
              )}
              <p className="muted">
                {summary}{" "}
                <button className="link" onClick={() => showStep(room, step)}>
                  Step {step}
                </button>
              </p>
              {receipt && <ReceiptLine receipt={receipt} />}
            </div>
            {runner && state === "proposed" && (
              <div className="row">
                <RejectButton
                  id={decisionId}
                  plan="this plan"
                  busy={decide.isPending}
                  error={decide.error}
                  onReject={(reason) => decide.mutate({ approve: false, decisionId, reason })}
                />
                <BusyButton
                  className="primary"
                  icon="check"
                  aria-label={`Approve: ${title}`}
                  busy={decide.isPending}
                  onClick={() => decide.mutate({ approve: true, decisionId })}
                >
                  Approve
                </BusyButton>
              </div>
            )}
          </li>
        ))}
      </ul>
      <p className="decisions-note muted">
        {runner && has("proposed") && "No plan takes effect until you approve it. "}
        {runner &&
          has("stale") &&
          "A plan is stale once the sandbox has changed since it was tested."}
      </p>
    </>
  );
}
