import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { isGone } from "../api/problem";
import { decisionsQuery, pictureQuery, refreshSandbox, runsQuery } from "../api/queries";
import type { Arguments, Sandbox, Scenario } from "../api/types";
import { isActive } from "./run/progress";
import { useReveal } from "./run/useReveal";
import { startRun, useRun } from "./run/useRun";

/** What every room is given. */
export interface RoomProps {
  sandbox: Sandbox;
  scenario: Scenario;
}

export type Room = ReturnType<typeof useRoom>;

/** What a person has picked in one run. */
interface Selection {
  runId?: string;
  step?: number;
  decisionId?: string;
}

/** The state of a room, whatever its scenario: the run on screen, its plans and the selection. */
export function useRoom({ sandbox, scenario }: RoomProps) {
  const picture = useQuery(pictureQuery(sandbox, scenario.picture));
  const runsResult = useQuery(runsQuery(sandbox.id));
  const runs = runsResult.data ?? [];

  const [picked, setPicked] = useState<Selection>({});
  const latest = runs[0]?.before_reset ? undefined : runs[0];
  const listed = runs.find(({ id }) => id === picked.runId) ?? latest;
  const { run, error: runError, reconnecting } = useRun(sandbox.id, listed?.id);
  const beforeReset = listed?.before_reset ?? false;
  const decisionsResult = useQuery(decisionsQuery(sandbox.id, run?.result ? run.id : undefined));
  const reveal = useReveal(beforeReset ? undefined : run);

  const [selected, setSelected] = useState<Selection>({});
  const selection = selected.runId === run?.id ? selected : {};
  function select(change: Selection) {
    reveal.skip();
    setSelected({ ...selection, ...change, runId: run?.id });
  }

  const start = useMutation({
    mutationFn: (request: { procedure: string; arguments: Arguments }) =>
      startRun(sandbox.id, request),
    onSuccess: () => setPicked({}),
    onError: () => void refreshSandbox(sandbox.id),
  });

  const error = picture.error ?? runsResult.error ?? decisionsResult.error ?? runError;
  // If the sandbox itself has gone, reading it again has the page say so.
  const gone = isGone(error);
  useEffect(() => {
    if (gone) void refreshSandbox(sandbox.id);
  }, [gone, sandbox.id]);

  const allSteps = run?.steps;
  const steps = useMemo(
    () =>
      (allSteps ?? []).filter(
        (step) => !beforeReset && step.number <= reveal.count && step.answer?.shape === "answered",
      ),
    [allSteps, beforeReset, reveal.count],
  );

  return {
    sandbox,
    scenario,
    /** The data of the scenario's picture tool, as the sandbox stands. */
    world: picture.data?.data,
    error,
    runs,
    run,
    shownRunId: listed?.id,
    loading: runsResult.isPending || (listed !== undefined && !run),
    beforeReset,
    earlier: listed !== latest,
    busy:
      start.isPending || (latest !== undefined && isActive(run?.id === latest.id ? run : latest)),
    reconnecting,
    /** The steps that the picture may draw: answered, revealed, and not from before a reset. */
    steps,
    reveal,
    /** The step that the picture shows by itself. With none, it shows the outcome. */
    stepOnShow:
      reveal.pacing || (run && isActive(run) && !selection.step)
        ? steps.at(-1)?.number
        : selection.step,
    decisions: decisionsResult.data ?? [],
    selectedStep: selection.step,
    chosenDecision: selection.decisionId,
    selectStep: (step: number | undefined) => select({ step }),
    chooseDecision: (decisionId: string) => select({ decisionId, step: undefined }),
    showRun: (runId: string | undefined) => setPicked({ runId }),
    start,
  };
}
