/** Buttons and dialogs that each carry out one request, and show its refusal. */
import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { discardDraft } from "../lib/drafts";
import { BusyButton } from "./BusyButton";
import { Confirm } from "./Confirm";
import { Dialog } from "./Dialog";
import type { IconName } from "./Icon";
import { ErrorNotice } from "./States";

interface Look {
  className?: string;
  icon?: IconName;
  /** Tells it from its namesakes in other rows. */
  "aria-label"?: string;
}

type Act = () => Promise<unknown>;

export function ActionButton({ act, ...rest }: Look & { act: Act; children: ReactNode }) {
  const action = useMutation({ mutationFn: act });
  return (
    <>
      <BusyButton {...rest} busy={action.isPending} onClick={() => action.mutate()} />
      {action.error && (
        <Dialog title="That didn't work" onClose={action.reset}>
          <ErrorNotice error={action.error} />
        </Dialog>
      )}
    </>
  );
}

interface OpenerProps extends Look {
  label: string;
  children: (close: () => void) => ReactNode;
}

/** A button that mounts a dialog, so that each opening starts afresh. */
export function Opener({ label, children, ...look }: OpenerProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <BusyButton {...look} busy={false} onClick={() => setOpen(true)}>
        {label}
      </BusyButton>
      {open && children(() => setOpen(false))}
    </>
  );
}

interface ActionDialogProps {
  title: string;
  action: string;
  act: Act;
  /** It can't be taken back, or it touches other people's work. */
  drastic?: boolean;
  /** The name of its fields in `useDraft`. */
  draft?: string;
  onClose: () => void;
  children: ReactNode;
}

/** Closes once its request has succeeded. */
export function ActionDialog({ act, drastic = false, ...rest }: ActionDialogProps) {
  const { isPending, error, mutate } = useMutation({
    mutationFn: act,
    onSuccess() {
      if (rest.draft) discardDraft(rest.draft);
      rest.onClose();
    },
  });
  return (
    <Confirm
      {...rest}
      dismiss="Cancel"
      tone={drastic ? "danger" : "primary"}
      busy={isPending}
      error={error}
      onConfirm={() => mutate()}
    />
  );
}

type ConfirmButtonProps = Omit<OpenerProps, "children"> &
  Omit<ActionDialogProps, "onClose" | "drastic">;

export function ConfirmButton({ title, action, act, children, ...opener }: ConfirmButtonProps) {
  return (
    <Opener {...opener}>
      {(close) => (
        <ActionDialog drastic title={title} action={action} act={act} onClose={close}>
          {children}
        </ActionDialog>
      )}
    </Opener>
  );
}
