import type { Room } from "../../../shell/room";
import { useRun } from "../../../shell/run/useRun";
import { isStory } from "../dock/Story";
import { sequelOf } from "../dock/useDeciding";
import { resultOf, type Picture } from "../types";
import type { Entry } from "./outbox";

export type UnsentReport = ReturnType<typeof useUnsentReport>;

/** The report that the story has left on a team's tablet, until its second run delivers it. */
export function useUnsentReport({ live, runner }: Room, picture: Picture | undefined) {
  const latest = live?.runs.find(
    (each) => isStory(each) && each.state === "finished" && !each.before_reset,
  );
  const id = latest?.procedure === "late_message" ? latest.id : undefined;
  const asked = resultOf(useRun(live?.sandbox.id ?? "", id).run, "late_message");
  if (!id || !asked || !runner || !picture || picture.clock.ended) return undefined;
  const team = asked.team.id;
  return {
    team,
    report: asked.follow_up.arguments.report as Entry["report"],
    /** In the story, the radio comes back only after a person has decided. */
    undecided: picture.queue.some((each) => each.team === team),
    sync: () => runner.start.mutate(sequelOf(asked)),
  };
}
