import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../api/client";
import { refreshSandbox, withId } from "../api/queries";
import { formatSpan } from "../lib/format";
import { Confirm } from "../ui/Confirm";
import { Icon } from "../ui/Icon";

interface Props {
  id: string;
  /** Unknown where the sandbox can't be read. */
  undoSeconds?: number;
  running?: boolean;
  onReset?: () => void;
}

export function ResetButton({ id, undoSeconds, running, onReset }: Props) {
  const [asking, setAsking] = useState(false);
  const reset = useMutation({
    mutationFn: () => body(api.POST("/api/v1/sandboxes/{id}/reset", withId(id))),
    onSettled: () => refreshSandbox(id),
  });

  function close() {
    setAsking(false);
    reset.reset();
  }

  function done() {
    close();
    onReset?.();
  }

  return (
    <>
      <button className="button" onClick={() => setAsking(true)}>
        <Icon name="reset" />
        Reset
      </button>
      {asking && (
        <Confirm
          title="Reset this sandbox?"
          action="Reset sandbox"
          dismiss="Keep my work"
          busy={reset.isPending}
          error={reset.error}
          onConfirm={() => reset.mutate(undefined, { onSuccess: done })}
          onClose={close}
        >
          <p>
            Everything you have broken or approved here is removed, and the network goes back to how
            it began.
            {undoSeconds !== undefined && ` You can undo this for ${formatSpan(undoSeconds)}.`}
          </p>
          {running && <p>The run in progress will be cancelled.</p>}
          <p className="muted">You can still read the evidence of earlier runs.</p>
        </Confirm>
      )}
    </>
  );
}
