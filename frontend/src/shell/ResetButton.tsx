import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../api/client";
import { refreshSandbox, withId } from "../api/queries";
import { Confirm } from "../ui/Confirm";
import { Icon } from "../ui/Icon";

interface Props {
  id: string;
  running?: boolean;
  onReset?: () => void;
}

export function ResetButton({ id, running, onReset }: Props) {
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
            it began. This can't be undone.
          </p>
          {running && <p>The run in progress will be cancelled.</p>}
          <p className="muted">You can still read the evidence of earlier runs.</p>
        </Confirm>
      )}
    </>
  );
}
