import { rejectDecision } from "../../../api/decisions";
import { refreshSandbox } from "../../../api/queries";
import { useDraft } from "../../../lib/drafts";
import { ActionDialog } from "../../../ui/Actions";
import type { Proposal } from "../types";
import { Prose } from "../../../ui/Prose";

interface Props {
  sandbox: string;
  proposal: Proposal;
  onClose: () => void;
}

export function RejectDialog({ sandbox, proposal, onClose }: Props) {
  const form = `reject ${proposal.decision_id}`;
  const [reason, setReason] = useDraft(`${form}.reason`, "");
  const reject = () =>
    rejectDecision(sandbox, proposal.decision_id, reason.trim()).finally(() =>
      refreshSandbox(sandbox),
    );
  return (
    <ActionDialog
      drastic
      title="Reject this action?"
      action="Reject"
      draft={form}
      act={reject}
      onClose={onClose}
    >
      <p>{proposal.title}</p>
      <Prose
        required
        label="Reason"
        help="The desk remembers it, and ranks the precedents behind this action lower."
        value={reason}
        onChange={setReason}
      />
    </ActionDialog>
  );
}
