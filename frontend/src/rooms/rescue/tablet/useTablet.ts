import { useMutation } from "@tanstack/react-query";
import { useMemo, useState, useSyncExternalStore } from "react";
import type { Arguments, Sandbox, Schemas } from "../../../api/types";
import { write } from "../../../shell/answers";
import { startOf } from "../../../shell/history/moment";
import { minuteNow } from "../clock/time";
import type { Picture, Verdict } from "../types";
import { newMessageId, openOutbox, type Entry } from "./outbox";
import type { UnsentReport } from "./useUnsentReport";

export type Draft = Pick<Entry["report"], "worksite" | "status" | "live" | "place">;
export type Tablet = NonNullable<ReturnType<typeof useTablet>>;

type Order =
  | { tool: "claim" | "renew" | "release" | "radio" | "sync"; args?: Arguments }
  | { tool: "report"; draft: Draft };

/** The device of the team that the visitor plays. It is offline while that team's radio is. */
export function useTablet(
  sandbox: Sandbox | undefined,
  picture: Picture | undefined,
  unsent: UnsentReport,
) {
  const id = sandbox?.id ?? "";
  const log = sandbox ? startOf(sandbox) : 0;
  const outbox = useMemo(() => openOutbox(id), [id]);
  const { entries, stored } = useSyncExternalStore(outbox.subscribe, outbox.read);
  const [teamId, setTeamId] = useState<string>();
  const [worksiteId, setWorksiteId] = useState<string>();

  // The story and the swarm take their teams from the top, and the drills from the bottom.
  const teams = picture?.teams ?? [];
  const team =
    teams.find((each) => each.id === (teamId ?? entries[0]?.team ?? unsent?.team)) ??
    teams[teams.length >> 1];
  const queued = entries.filter((entry) => entry.team === team?.id);

  const act = useMutation({
    async mutationFn(order: Order) {
      const { id: own, lease, radio } = team!;
      setTeamId(own);
      let args: Arguments | undefined;
      if (order.tool === "report") {
        const held =
          lease?.worksite === order.draft.worksite ? { lease: lease.id, epoch: lease.epoch } : {};
        const seen = Math.floor(minuteNow(picture!.clock));
        const report = { ...order.draft, ...held, seen, message: newMessageId() };
        // It is stored before it is sent, so a lost connection loses nothing.
        outbox.add({ team: own, log, report });
        if (!radio) return { log, said: "Queued on the tablet." };
        args = report;
      } else {
        args = order.tool === "sync" ? { reports: queued.map(({ report }) => report) } : order.args;
      }
      args = { team: own, ...args };
      const answer = await write(id, order.tool, args);
      const verdicts =
        order.tool === "sync"
          ? (answer.data as Schemas["RescueSynced"]).reports
          : order.tool === "report"
            ? [answer.data as Verdict]
            : [];
      if (verdicts.length) outbox.remove(verdicts.map(({ message }) => message));
      return { log, said: answer.summary, verdicts, evidence: { tool: order.tool, args, answer } };
    },
  });

  if (!sandbox || !picture || !team) return undefined;
  return {
    team,
    worksite:
      worksiteId ??
      team.lease?.worksite ??
      picture.worksites.find(({ lead }) => !lead)?.id ??
      picture.worksites[0]!.id,
    queued: queued.map(({ report, log: written }) => ({ report, outdated: written !== log })),
    /** Of every team. */
    waiting: entries.length + Number(unsent !== undefined),
    waitingOf: (each: string) =>
      entries.filter((entry) => entry.team === each).length + Number(unsent?.team === each),
    story: unsent?.team === team.id ? unsent : undefined,
    stored,
    busy: act.isPending,
    error: act.error,
    reply: act.data?.log === log ? act.data : undefined,
    act: (order: Order) => {
      if (!act.isPending) act.mutate(order);
    },
    discard: (message: string) => {
      setTeamId(team.id);
      outbox.remove([message]);
    },
    chooseWorksite: setWorksiteId,
    chooseTeam: (chosen: string) => {
      setTeamId(chosen);
      if (teams.some((each) => each.id === chosen && each.lease)) setWorksiteId(undefined);
      act.reset();
    },
  };
}
