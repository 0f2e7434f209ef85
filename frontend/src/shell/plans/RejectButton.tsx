import { useState } from "react";
import { useDraft } from "../../lib/drafts";
import { Confirm } from "../../ui/Confirm";
import { Prose } from "../../ui/Prose";

const LONGEST_REASON = 2000;

interface Props {
  /** The decision's. */
  id: string;
  plan: string;
  needsReason?: boolean;
  busy: boolean;
  error: Error | null;
  onReject: (reason: string | undefined) => void;
}

/** Its dialog stays, with the reason, until the plan is no longer open to a decision. */
export function RejectButton({ id, plan, needsReason, busy, error, onReject }: Props) {
  const draft = `reject ${id}`;
  const [asking, setAsking] = useState(false);
  const [reason, setReason] = useDraft(`${draft}.reason`, "");
  return (
    <>
      <button className="button quiet" disabled={busy} onClick={() => setAsking(true)}>
        Reject
      </button>
      {asking && (
        <Confirm
          title={`Reject ${plan}?`}
          action={`Reject ${plan}`}
          dismiss="Keep it open"
          busy={busy}
          error={error}
          onConfirm={() => onReject(reason.trim() || undefined)}
          onClose={() => setAsking(false)}
        >
          <Prose
            label={needsReason ? "Reason" : "Reason (optional)"}
            help="It goes on the receipt, which links, exports and recordings include."
            required={needsReason}
            longest={LONGEST_REASON}
            value={reason}
            onChange={setReason}
          />
        </Confirm>
      )}
    </>
  );
}
