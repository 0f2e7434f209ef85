import { useId, type ReactNode } from "react";
import { discardDraft } from "../lib/drafts";
import { BusyButton } from "./BusyButton";
import { Dialog } from "./Dialog";
import { ErrorNotice } from "./States";

interface Props {
  title: string;
  action: string;
  dismiss: string;
  tone?: "danger" | "primary";
  busy: boolean;
  error: Error | null;
  onConfirm: () => void;
  onClose: () => void;
  /** The form's name in `useDraft`. Its dismiss button discards the draft, and Escape keeps it. */
  draft?: string;
  children: ReactNode;
}

/** A question before a step. It is open for as long as it is mounted. */
export function Confirm({
  title,
  action,
  dismiss,
  tone = "danger",
  busy,
  error,
  onConfirm,
  onClose,
  draft,
  children,
}: Props) {
  const id = useId();
  function cancel() {
    if (draft) discardDraft(draft);
    onClose();
  }
  return (
    <Dialog
      title={title}
      describedBy={id}
      onSubmit={busy ? undefined : onConfirm}
      onClose={onClose}
      footer={
        <>
          <button type="button" className="button" onClick={cancel}>
            {dismiss}
          </button>
          <BusyButton type="submit" className={tone} busy={busy}>
            {action}
          </BusyButton>
        </>
      }
    >
      <div id={id} className="stack">
        {children}
      </div>
      <ErrorNotice error={error} />
    </Dialog>
  );
}
