import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { api, body } from "../../api/client";
import { queryClient, sharesQuery, withId } from "../../api/queries";
import type { Run } from "../../api/types";
import { formatMoment } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import { ErrorNotice } from "../../ui/States";
import type { NameRun } from "../run/RunOptions";
import type { Live } from "../useLiveRoom";

interface Props {
  live: Live;
  run: Run;
  nameRun: NameRun;
  onClose: () => void;
}

export function ShareDialog({ live: { sandbox, runs }, run, nameRun, onClose }: Props) {
  const maker = useRef<HTMLButtonElement>(null);
  const shares = useQuery(sharesQuery(sandbox.id));
  const onSettled = () => queryClient.invalidateQueries(sharesQuery(sandbox.id));
  const make = useMutation({
    mutationFn: () => body(api.POST("/api/v1/runs/{id}/shares", withId(run.id))),
    onSettled,
  });
  const revoke = useMutation({
    mutationFn: (share: string) =>
      body(
        api.DELETE("/api/v1/sandboxes/{id}/shares/{share}", {
          params: { path: { id: sandbox.id, share } },
        }),
      ),
    onSuccess: () => {
      make.reset();
      maker.current?.focus();
    },
    onSettled,
  });

  function nameOf(runId: string): string {
    const shared = runs.find(({ id }) => id === runId);
    return runId === run.id ? "This run" : shared ? nameRun(shared) : "An earlier run";
  }

  return (
    <Dialog title="Share this run" wide onClose={onClose}>
      <p className="muted">
        Anyone with a link can read the run as it stands now, and open their own copy of the sandbox
        up to it. They can't change yours. A link ends when you revoke it or this sandbox goes.
      </p>
      <div>
        <BusyButton
          ref={maker}
          className="primary"
          icon="link"
          busy={make.isPending}
          onClick={() => make.mutate()}
        >
          Make a link
        </BusyButton>
      </div>
      <ErrorNotice error={make.error ?? revoke.error ?? shares.error} />
      <ul className="entries" aria-label="Links to this sandbox's runs" aria-live="polite">
        {shares.data?.map(({ id, run_id, token, created_at }) => (
          <li key={id}>
            <code id={`share-${id}`}>{`${location.origin}/shared#${token}`}</code>
            <p id={`share-${id}-name`}>
              {nameOf(run_id)} <small className="muted">{formatMoment(created_at)}</small>
            </p>
            <div className="row">
              <CopyButton target={`share-${id}`} label="Copy link" />
              <BusyButton
                className="compact"
                aria-describedby={`share-${id}-name`}
                busy={revoke.isPending && revoke.variables === id}
                onClick={() => revoke.mutate(id)}
              >
                Revoke
              </BusyButton>
            </div>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
