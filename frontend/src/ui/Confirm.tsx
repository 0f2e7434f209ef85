import { useId, type ReactNode } from "react";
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
  children,
}: Props) {
  const id = useId();
  return (
    <Dialog
      title={title}
      describedBy={id}
      onSubmit={busy ? undefined : onConfirm}
      onClose={onClose}
      footer={
        <>
          <button type="button" className="button" onClick={onClose}>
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
