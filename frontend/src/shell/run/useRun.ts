import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, body } from "../../api/client";
import { queryClient, refreshSandbox, runsQuery, sandboxQuery, withId } from "../../api/queries";
import { follow, socketUrl } from "../../api/socket";
import type { Run } from "../../api/types";
import type { RunRequest } from "./kinds";
import { applyMessage, endedPrefix, isActive, mergeRun, type Message } from "./progress";

const keyOf = (id: string | undefined) => ["run", id];
const known = (id: string) => queryClient.getQueryData<Run>(keyOf(id));

/** A run may write, or end, before the page first reads it. No socket tells of that. */
function catchUpWith(run: Run): void {
  const sandbox = queryClient.getQueryData(sandboxQuery(run.sandbox_id).queryKey);
  const runs = queryClient.getQueryData(runsQuery(run.sandbox_id).queryKey) ?? [];
  const wrote = sandbox !== undefined && run.revision > sandbox.revision;
  const ended = !isActive(run) && runs.some((each) => each.id === run.id && isActive(each));
  if (wrote || ended) void refreshSandbox(run.sandbox_id);
}

async function fetchRun(id: string): Promise<Run> {
  const fetched = await body(
    api.GET("/api/v1/runs/{id}", { params: { path: { id }, query: { evidence: "brief" } } }),
  );
  catchUpWith(fetched);
  return mergeRun(known(id), fetched);
}

export const refreshRun = (id: string): Promise<void> =>
  queryClient.invalidateQueries({ queryKey: keyOf(id) });

/** Starts a run, and puts it where a room will find it without another request. */
export async function startRun(sandboxId: string, request: RunRequest = {}): Promise<Run> {
  const run = await body(
    api.POST("/api/v1/sandboxes/{id}/runs", { ...withId(sandboxId), body: request }),
  );
  const { queryKey } = runsQuery(sandboxId);
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(keyOf(run.id), run);
  queryClient.setQueryData(queryKey, (runs = []) => [
    run,
    ...runs.filter(({ id }) => id !== run.id),
  ]);
  catchUpWith(run);
  return run;
}

/** Waits for the end of a run that a room is following. */
export const runEnded = (id: string): Promise<Run> =>
  new Promise((resolve) => {
    const stop = queryClient.getQueryCache().subscribe(check);
    function check() {
      const run = known(id);
      if (!run || isActive(run)) return;
      stop();
      resolve(run);
    }
    check();
  });

/** A run, kept up to date over its socket for as long as it is active. */
export function useRun(sandboxId: string, id: string | undefined) {
  const query = useQuery({
    queryKey: keyOf(id),
    queryFn: id ? () => fetchRun(id) : skipToken,
    staleTime: Infinity,
    // Steps are large, and each is replaced whole.
    structuralSharing: false,
  });
  const [droppedId, setDroppedId] = useState<string>();
  const live = query.data !== undefined && isActive(query.data);

  useEffect(() => {
    if (!id || !live) return;
    const stop = follow<Message>({
      url: () =>
        socketUrl(`runs/${id}?evidence=brief&after=${endedPrefix(known(id)?.steps ?? [])}`),
      isLast: ({ type }) => type === "run.ended",
      onOpen: () => setDroppedId(undefined),
      onMessage: (message) => {
        queryClient.setQueryData<Run>(keyOf(id), (run) => run && applyMessage(run, message));
        // The picture must have the incident before the steps that follow are drawn on it.
        if (message.type === "step.ended" && message.step.kind === "write")
          void refreshSandbox(sandboxId);
        // A run that was cut short ends its open steps without a message for each.
        if (message.type === "run.ended" && known(id)?.steps.some(isActive)) void refreshRun(id);
      },
      onDrop: () => {
        setDroppedId(id);
        // A closed socket doesn't say why; HTTP does. It also carries the run where sockets can't.
        void queryClient.refetchQueries({ queryKey: keyOf(id) }, { cancelRefetch: false });
      },
    });
    return () => {
      stop();
      void refreshSandbox(sandboxId);
    };
  }, [sandboxId, id, live]);

  return { run: query.data, error: query.error, reconnecting: live && droppedId === id };
}
