import { useQueries } from "@tanstack/react-query";
import { hasData } from "../api/answers";
import { alternativeAnswerQuery, answerQuery } from "../api/queries";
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
export function usePresent({ moment, reported, picture }: Room, wanted: string[]) {
  const sandbox = (moment ?? reported)?.sandbox ?? "";
  const revision = picture?.revision ?? 0;
  const tools = sandbox && picture ? wanted : [];
  const asked = useQueries({
    queries: tools.map((tool) =>
      reported?.alternative
        ? alternativeAnswerQuery(sandbox, reported.alternative, tool, revision)
        : answerQuery(sandbox, tool, revision, moment?.past ?? true),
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
