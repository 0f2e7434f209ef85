import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, body } from "../../api/client";
import { allPages } from "../../api/pages";
import { queryClient, refreshSandbox } from "../../api/queries";
import { follow, socketUrl } from "../../api/socket";
import type { Decision, Run, Sandbox } from "../../api/types";
import { refreshRun } from "../run/useRun";

interface Activity {
  revision: number;
  run_id: string | null;
  run_state: Run["state"] | null;
  /** The latest run's steps, if it is an agent's calls. */
  calls: number;
  queue: Decision[];
}

type Message = { type: "activity"; activity: Activity } | { type: "ping" };

export const agentsQuery = (id: string) =>
  queryOptions({
    queryKey: ["agents", id],
    queryFn: () =>
      allPages((offset) =>
        body(
          api.GET("/api/v1/sandboxes/{id}/agents", { params: { path: { id }, query: { offset } } }),
        ),
      ),
  });

/** Reads again only what has changed: most calls just add a step. */
function catchUp(id: string, before: Activity | undefined, now: Activity): void {
  const changed = (...keys: (keyof Activity)[]) => keys.some((key) => before?.[key] !== now[key]);
  if (changed("revision", "run_id", "run_state") || before?.queue.length !== now.queue.length)
    void refreshSandbox(id);
  // A run of calls may have grown once more before another took its place.
  if (before?.calls && before.run_id && changed("run_id")) void refreshRun(before.run_id);
  if (now.calls && now.run_id && changed("calls", "run_id")) void refreshRun(now.run_id);
}

export type Agents = ReturnType<typeof useAgents>;

/** Keeps a room up with its agents and its team. With neither, it opens no socket. */
export function useAgents({ id, watching, team }: Sandbox, onShow: Run | undefined) {
  const count = useQuery({ ...agentsQuery(id), enabled: !watching }).data?.length ?? 0;
  const connected = count > 0 || (team !== null && !watching);
  const [heard, setHeard] = useState<Activity>();
  const [dropped, setDropped] = useState(false);

  useEffect(() => {
    if (!connected) return;
    let before: Activity | undefined;
    return follow<Message>({
      url: () => socketUrl(`sandboxes/${id}`),
      onOpen: () => setDropped(false),
      onMessage(message) {
        if (message.type !== "activity") return;
        catchUp(id, before, message.activity);
        setHeard((before = message.activity));
      },
      onDrop() {
        setDropped(true);
        // A closed socket doesn't say why; HTTP does.
        void queryClient.invalidateQueries(agentsQuery(id));
      },
    });
  }, [id, connected]);

  // A call may be made while its run is first being read.
  const activity = connected ? heard : undefined;
  const steps = onShow?.steps.length ?? 0;
  const behind = onShow?.id === activity?.run_id && steps < (activity?.calls ?? 0) && onShow?.id;
  useEffect(() => {
    if (behind) void refreshRun(behind);
  }, [behind, steps]);

  return { count, queue: activity?.queue ?? [], reconnecting: connected && dropped };
}
