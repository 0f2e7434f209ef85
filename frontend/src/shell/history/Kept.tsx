import { useState } from "react";
import type { Kept } from "../../api/types";
import { useSecondsUntil } from "../../lib/clock";
import { formatSpan, formatTime, plural } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { Dialog } from "../../ui/Dialog";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, Notice } from "../../ui/States";
import type { Live } from "../useLiveRoom";
import { useReplace } from "./useReplace";

const CAUSES = { reset: "a reset", rewind: "a rewind", undo: "an undo" } as const;

/** Offers to undo a reset or a rewind, until a new run begins. After that, Set aside has it. */
export function UndoNotice({ live, undo }: { live: Live; undo: Kept }) {
  const [dismissed, setDismissed] = useState(false);
  const left = useSecondsUntil(undo.kept_until);
  const replace = useReplace(live);
  const movedOn = live.runs.some(
    ({ created_at }) => Date.parse(created_at) > Date.parse(undo.replaced_at),
  );
  if (dismissed || movedOn || left <= 0) return null;
  return (
    <>
      <Notice
        icon="reset"
        title={undo.replaced_by === "reset" ? "The sandbox was reset" : "The sandbox was rewound"}
      >
        <p>
          What it replaced ({plural(undo.events, "event")}) is kept for {formatSpan(left)}, until{" "}
          {formatTime(undo.kept_until)}.
        </p>
        <div className="row">
          <BusyButton
            className="compact"
            busy={replace.isPending}
            onClick={() => replace.mutate("undo")}
          >
            Undo
          </BusyButton>
          <button className="button quiet compact" onClick={() => setDismissed(true)}>
            Dismiss
          </button>
        </div>
      </Notice>
      <ErrorNotice error={replace.error} />
    </>
  );
}

export function KeptButton({ live }: { live: Live }) {
  const [open, setOpen] = useState(false);
  const { kept } = live.sandbox;
  return (
    <>
      {kept.length > 0 && (
        <button className="button quiet compact" onClick={() => setOpen(true)}>
          <Icon name="clock" />
          Set aside ({kept.length})
        </button>
      )}
      {open && <KeptDialog live={live} onClose={() => setOpen(false)} />}
    </>
  );
}

function KeptDialog({ live, onClose }: { live: Live; onClose: () => void }) {
  const replace = useReplace(live);
  return (
    <Dialog title="Work that was set aside" onClose={onClose}>
      <p className="muted">
        Bringing one back makes it the present. What you have now is then set aside in its turn.
        {live.runner.busy && " The run in progress will be cancelled."}
      </p>
      <ul className="entries">
        {live.sandbox.kept.map(({ revision, events, replaced_by, replaced_at, kept_until }) => (
          <li key={revision}>
            <p id={`kept-${revision}`}>
              {plural(events, "event")}, replaced by {CAUSES[replaced_by]} at{" "}
              {formatTime(replaced_at)}{" "}
              <small className="muted">Kept until {formatTime(kept_until)}</small>
            </p>
            <BusyButton
              className="compact"
              aria-describedby={`kept-${revision}`}
              busy={replace.isPending}
              onClick={() => replace.mutate(revision, { onSuccess: onClose })}
            >
              Bring back
            </BusyButton>
          </li>
        ))}
      </ul>
      <ErrorNotice error={replace.error} />
    </Dialog>
  );
}
