import { ask } from "../../../api/answers";
import { approveDecision } from "../../../api/decisions";
import { refreshSandbox } from "../../../api/queries";
import { useDraft } from "../../../lib/drafts";
import type { Runner } from "../../../shell/room";
import { ActionDialog } from "../../../ui/Actions";
import { Choice, Field } from "../../../ui/Form";
import { resultOf, type Action, type CaseFile, type Kind, type Proposal } from "../types";
import { KINDS, nameFlight, nameParty } from "../words";
import { flightsFor } from "./choices";
import { Prose } from "../../../ui/Prose";
import { runToEnd } from "./runToEnd";

const LONGEST_HOLD = 60;

interface Props {
  sandbox: string;
  runner: Runner;
  file: CaseFile;
  /** Minutes from landing to the first flight that can be made. */
  transfer: number;
  /** The proposal that is being edited, if one is. */
  proposal: Proposal | undefined;
  onClose: () => void;
}

/** An action of the visitor's own, beside the proposals or in place of one. */
export function AmendDialog({ sandbox, runner, file, transfer, proposal, onClose }: Props) {
  const { parties } = file.coverage;
  const was = proposal?.action;
  const neediest = parties.find(({ lacks }) => lacks.length) ?? parties[0];
  const form = `amend ${file.case.id} ${proposal?.decision_id ?? "own"}`;
  const [kind, setKind] = useDraft<Kind>(`${form}.kind`, was?.kind ?? "rebook");
  const [party, setParty] = useDraft(`${form}.party`, was?.party ?? neediest?.number ?? 1);
  const [wanted, setFlight] = useDraft(`${form}.flight`, was?.flight);
  const [minutes, setMinutes] = useDraft(`${form}.minutes`, String(was?.minutes ?? 15));
  const [reason, setReason] = useDraft(`${form}.reason`, "");

  const { flights, suggested } = flightsFor(file, kind, party, transfer);
  const flight = flights.find(({ id }) => id === wanted)?.id ?? suggested;
  const flies = kind === "rebook" || kind === "hold";
  const action: Action = {
    kind,
    party: kind === "hold" ? null : party,
    flight: flies ? (flight ?? null) : null,
    minutes: kind === "hold" ? Number(minutes) : null,
  };

  async function save() {
    const amendment = {
      case: file.case.id,
      action,
      reason,
      ...(proposal && { instead_of: was, leans_on: proposal.cites.map(({ id }) => id) }),
    };
    // Asking first leaves no failed run behind an action that doesn't fit.
    await ask(sandbox, "check_action", amendment);
    const amended = resultOf(await runToEnd(runner, "amend", amendment), "amend")!;
    await approveDecision(sandbox, amended.decision_id).finally(() => refreshSandbox(sandbox));
  }

  return (
    <ActionDialog
      title={proposal ? "Edit this action" : `Add an action to ${file.case.id}`}
      action="Save"
      draft={form}
      act={save}
      onClose={onClose}
    >
      {proposal && <p className="muted">Proposed: {proposal.title}</p>}
      <Choice
        label="Action"
        value={kind}
        options={Object.entries(KINDS) as [Kind, string][]}
        onChange={setKind}
      />
      {kind !== "hold" && (
        <Choice
          label="Party"
          value={String(party)}
          options={parties.map((each) => [String(each.number), nameParty(each)])}
          onChange={(number) => setParty(Number(number))}
        />
      )}
      {flies && (
        <Choice
          label="Flight"
          value={flight ?? ""}
          options={flights.map((each) => [each.id, nameFlight(each)])}
          onChange={setFlight}
        />
      )}
      {kind === "hold" && (
        <Field
          required
          label="Minutes"
          type="number"
          min={1}
          max={LONGEST_HOLD}
          value={minutes}
          onChange={setMinutes}
        />
      )}
      <Prose
        label="Reason (optional)"
        help={proposal && "An edit counts against the precedents behind the proposal."}
        value={reason}
        onChange={setReason}
      />
    </ActionDialog>
  );
}
