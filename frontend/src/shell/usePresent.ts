import { useQueries } from "@tanstack/react-query";
import { hasData } from "../api/answers";
import { answerQuery } from "../api/queries";
import { stepOf } from "./evidence/AnswerEvidence";
import type { Room } from "./room";
import { isActive } from "./run/progress";

/** Whether no run has measured the revision on show, or is doing so. */
export const isUnmeasured = ({ run, outdated, loading, moment }: Room): boolean =>
  run
    ? !isActive(run) && (outdated || run.state !== "finished")
    : !loading || Boolean(moment?.past);

/**
 * The answers of read tools at the revision of the picture, as steps. Step 1 is the picture's own,
 * and the others follow as they arrive. None is ever given beside another revision's picture.
 */
export function usePresent({ moment, picture }: Room, wanted: string[]) {
  const tools = moment && picture ? wanted : [];
  const asked = useQueries({
    queries: tools.map((tool) =>
      answerQuery(moment?.sandbox ?? "", tool, picture?.revision ?? 0, moment?.past ?? false),
    ),
  });
  const answered = asked.flatMap(({ data }, at) =>
    data && hasData(data) && data.revision === picture?.revision
      ? [stepOf(tools[at]!, data, at + 2)]
      : [],
  );
  return {
    steps: picture ? [stepOf(moment?.picture ?? "picture", picture, 1), ...answered] : [],
    failed: asked.find(({ error }) => error),
    measuring: asked.some(({ isPending }) => isPending),
  };
}
