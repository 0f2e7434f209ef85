import { useEffect, useId, useRef, type ReactNode } from "react";
import { BusyButton } from "./BusyButton";
import { ErrorNotice } from "./States";

interface Props {
  title: string;
  action: string;
  dismiss: string;
  busy: boolean;
  error: Error | null;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A warning before something that can't be taken back. It is open for as long as it is mounted. */
export function Confirm({
  title,
  action,
  dismiss,
  busy,
  error,
  onConfirm,
  onClose,
  children,
}: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();

  useEffect(() => {
    const opener = document.activeElement;
    if (!dialog.current?.open) dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  return (
    <dialog
      ref={dialog}
      className="dialog card"
      aria-labelledby={id}
      aria-describedby={`${id}-body`}
      onClose={onClose}
    >
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy) onConfirm();
        }}
      >
        <h2 id={id}>{title}</h2>
        <div id={`${id}-body`} className="stack">
          {children}
        </div>
        <ErrorNotice error={error} />
        <div className="row">
          <button type="button" className="button" onClick={onClose}>
            {dismiss}
          </button>
          <BusyButton type="submit" className="danger" busy={busy}>
            {action}
          </BusyButton>
        </div>
      </form>
    </dialog>
  );
}
