import { useMutation, useQuery, type UseMutationResult } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { isGone } from "../api/problem";
import { decisionsQuery, meQuery, pictureQuery, refreshSandbox, runsQuery } from "../api/queries";
import type { Decision, Run, RunSummary, Sandbox, Scenario } from "../api/types";
import type { Found } from "../console/found";
import { useAgents, type Agents } from "./agents/useAgents";
import { usePresentDecisions } from "./history/usePresentDecisions";
import { useTimeline, type Timeline } from "./history/useTimeline";
import { proceduresOn } from "./procedures";
import type { Room } from "./room";
import type { RunRequest } from "./run/kinds";
import { isActive } from "./run/progress";
import { refreshRun, startRun, useRun } from "./run/useRun";
import { useShownRun } from "./run/useShownRun";
import { useViewing } from "./run/useViewing";

/** What a room has only in the visitor's own sandbox. */
export interface Live {
  sandbox: Sandbox;
  scenario: Scenario;
  timeline: Timeline;
  runs: RunSummary[];
  /** The run that is going, or else the newest that is part of the present. */
  latest: RunSummary | undefined;
  /** The run that was picked from the history, or else the latest. */
  shown: RunSummary | undefined;
  showRun: (runId: string | undefined) => void;
  /** Brings up the run that proposed it, with it chosen. */
  showDecision: (decision: Decision) => void;
  /** What the console last returned, while the picture is still of the world that it read. */
  found: Found | undefined;
  showFound: (found: Found | undefined, revision?: number) => void;
  reconnecting: boolean;
  agents: Agents;
  /** The latest run is not one that this page started, and an agent is connected. */
  agentLeads: boolean;
  runner: {
    procedures: Scenario["procedures"];
    /** The site's language model. Null if it has none, and undefined until that is known. */
    model: string | null | undefined;
    busy: boolean;
    start: UseMutationResult<Run, Error, RunRequest>;
  };
  /** To be called once a reset, a rewind or an undo has made another present. */
  onReplaced: () => void;
}

/** The room of a sandbox, whatever its scenario: its present and a run, or a moment of its log. */
export function useLiveRoom(sandbox: Sandbox, scenario: Scenario): Room {
  const picture = useQuery(pictureQuery(sandbox, scenario.picture));
  const timeline = useTimeline(sandbox, scenario);
  const runsResult = useQuery(runsQuery(sandbox.id));
  const runs = runsResult.data ?? [];

  const model = useQuery({ ...meQuery, staleTime: Infinity }).data?.model;

  const { latest, shown, showRun, first, hold } = useShownRun(runsResult.data);
  const { run: followed, error: runError, reconnecting } = useRun(sandbox.id, shown?.id);
  // A run is fetched once, but a reset or a rewind changes its place in the log.
  const event = shown?.event;
  const run = useMemo(
    () =>
      followed && event !== undefined && followed.revision === shown?.revision
        ? { ...followed, event }
        : followed,
    [followed, event, shown?.revision],
  );
  const decisionsResult = useQuery(decisionsQuery(sandbox.id, run?.result ? run.id : undefined));
  const decisions = usePresentDecisions(sandbox, decisionsResult.data ?? []);
  const viewing = useViewing(run, { drawn: !shown?.before_reset, revision: sandbox.revision });
  const agents = useAgents(sandbox, run);

  const [queried, setQueried] = useState<{ found?: Found; revision?: number; run?: string }>({});
  const isCurrent = queried.revision === sandbox.revision && queried.run === latest?.id;
  const isFree = !timeline.past && viewing.selectedStep === undefined;

  const start = useMutation({
    mutationFn: (request: RunRequest) => startRun(sandbox.id, request),
    onSuccess: () => showRun(undefined),
    onError: () => void refreshSandbox(sandbox.id),
  });

  // An agent's next run waits while the person is in the middle of something.
  const isOwn = (id: string | undefined) => id === (start.data?.id ?? first);
  const undecided =
    decisionsResult.isLoading || decisions.some(({ state }) => state === "proposed");
  const attending =
    run && isOwn(run.id) && (isActive(run) || undecided || Boolean(run.talk?.question));
  hold(agents.count > 0 && (attending || viewing.selectedStep !== undefined));

  const error =
    timeline.picture.error ??
    picture.error ??
    runsResult.error ??
    decisionsResult.error ??
    runError;
  // If the sandbox itself has gone, reading it again has the page say so.
  const gone = isGone(error);
  useEffect(() => {
    if (gone) void refreshSandbox(sandbox.id);
  }, [gone, sandbox.id]);

  // Then the decisions and the timeline are behind too.
  const overtaken = (picture.data?.revision ?? 0) > sandbox.revision;
  useEffect(() => {
    if (overtaken) void refreshSandbox(sandbox.id);
  }, [overtaken, sandbox.id]);

  const busy =
    start.isPending || (latest !== undefined && isActive(run?.id === latest.id ? run : latest));
  const live: Live = {
    sandbox,
    timeline,
    runs,
    latest,
    shown,
    showRun,
    showDecision({ id, run_id }) {
      showRun(run_id);
      viewing.chooseIn(run_id, id);
    },
    found: isCurrent && isFree ? queried.found : undefined,
    showFound(found, revision) {
      setQueried({ found, revision, run: latest?.id });
      if (found) viewing.selectStep(undefined);
    },
    reconnecting,
    agents,
    agentLeads: agents.count > 0 && latest !== undefined && !isOwn(latest.id),
    scenario,
    runner: { procedures: proceduresOn(scenario, sandbox.about), model, busy, start },
    onReplaced() {
      // A run that was cancelled by it has no socket left to say so.
      if (latest) void refreshRun(latest.id);
      showRun(undefined);
      start.reset();
      timeline.close();
    },
  };
  const dataset = sandbox.about;
  const hasExercises = scenario.exercises.some(
    ({ datasets }) => !datasets.length || datasets.includes(sandbox.dataset),
  );
  const graded = hasExercises && !sandbox.imported && !sandbox.team ? { sandbox } : undefined;
  // The picture may be newer than the sandbox's record, when a write came between the two reads.
  const revision = Math.max(sandbox.revision, picture.data?.revision ?? 0);
  const moment = {
    sandbox: sandbox.id,
    picture: scenario.picture,
    revision,
    events: sandbox.events + revision - sandbox.revision,
    past: false,
  };
  const present: Room = {
    ...viewing,
    dataset,
    title: sandbox.name ?? dataset.title,
    world: picture.data?.data,
    picture: picture.data,
    moment,
    outdated: run !== undefined && !isActive(run) && run.revision < revision,
    run,
    decisions,
    error,
    loading: runsResult.isPending || (shown !== undefined && !run),
    live,
    runner: live.runner,
    graded,
  };
  if (!timeline.open) return present;

  // The present stands in, dimmed, while the past loads. It never stands in for a past that failed.
  const past = timeline.picture.error ? undefined : (timeline.picture.data?.data ?? present.world);
  return {
    ...present,
    world: timeline.past ? past : present.world,
    ...(timeline.past && {
      picture: timeline.drawing ? undefined : timeline.picture.data,
      moment: { ...moment, revision: timeline.revision, events: timeline.event, past: true },
    }),
    outdated: false,
    run: undefined,
    decisions: [],
    steps: timeline.steps,
    stepOnShow: timeline.steps[0]?.number,
    runner: undefined,
    graded: graded && timeline.past ? { sandbox, locked: "Go back to now to check it." } : graded,
  };
}
