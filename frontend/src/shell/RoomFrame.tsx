import "./room.css";

import { createContext, use, useEffect, useRef, type ReactNode } from "react";
import { queryClient } from "../api/queries";
import type { RunSummary, Step } from "../api/types";
import { useMediaQuery, useTitle } from "../lib/hooks";
import { Icon } from "../ui/Icon";
import { PictureContext } from "../ui/names";
import { ErrorNotice, Loading } from "../ui/States";
import { Requests } from "./agents/Requests";
import { EvidenceRail } from "./evidence/EvidenceRail";
import { goTo } from "./evidence/showStep";
import { Exercises } from "./exercises/Exercises";
import type { Findings } from "./Figures";
import { Guide } from "./Guide";
import { Helpers, type Suggestions } from "./Helpers";
import { Changes } from "./history/Changes";
import type { CrashSequel } from "./history/CrashTest";
import { UndoNotice } from "./history/Kept";
import { MomentHeading, Questions } from "./history/MomentPanel";
import { PastBanner } from "./history/PastBanner";
import { TimelineBar } from "./history/TimelineBar";
import { ExpiryWarning } from "./Lifetime";
import { PlansPanel } from "./plans/PlansPanel";
import type { Comparison } from "./plans/PlanTable";
import { PresentFigures, type Present } from "./PresentFigures";
import { RoomHeader } from "./RoomHeader";
import { isLed, nameLed } from "./run/kinds";
import { isActive } from "./run/progress";
import { QueueBanner } from "./run/QueueBanner";
import { RunActions } from "./run/RunActions";
import type { NameRun } from "./run/RunOptions";
import { RunStatus } from "./run/RunStatus";
import { RunFindings } from "./RunFindings";
import type { Room } from "./room";
import { isUnmeasured } from "./usePresent";

/** The breakpoint of room.css. */
const WIDE = "(min-width: 60rem) and (min-height: 32rem)";

export interface FrameProps {
  room: Room;
  /** Absent until the room's world has loaded. */
  picture?: ReactNode;
  /** How to cause an incident. It lies over the picture, or under it on a small screen. */
  controls?: ReactNode;
  /** What lies under the picture, in a room that compares no plans. */
  dock?: ReactNode;
  /** What a printed report has after the picture, such as the dock's table. */
  inReport?: ReactNode;
  /** The scenario's own sections, under the findings. */
  panels?: ReactNode;
  /** What the run on show found. */
  findings?: Findings;
  /** Takes their place whenever no run has measured the revision on show. */
  present?: Present;
  comparison?: Comparison;
  afterCrash?: CrashSequel;
  /** What to say where there is no run to show. */
  welcome: ReactNode;
  /** Three or four sentences on what to do first. */
  guide: string[];
  /** What a visitor might ask the model. */
  suggestions: Suggestions;
  /** Its decisions can't be rejected without a reason. */
  needsReason?: boolean;
  /** Names the runs of the scenario's own procedures. */
  nameRun: NameRun;
  /** The line of a step in the rail. */
  nameStep: (step: Step) => string;
}

/** Another way to lay out what a room supplies, such as a report. */
export const LayoutContext = createContext<((props: FrameProps) => ReactNode) | undefined>(
  undefined,
);

/** Lays out a room. A scenario supplies the picture and the words; the rest is the same for all. */
export function RoomFrame(props: FrameProps) {
  const layout = use(LayoutContext);
  return layout ? layout(props) : <ScreenLayout {...props} />;
}

function ScreenLayout({
  room,
  picture,
  controls,
  dock,
  panels,
  findings,
  present,
  comparison,
  afterCrash,
  welcome,
  guide,
  suggestions,
  needsReason = false,
  nameRun: nameScripted,
  nameStep,
}: FrameProps) {
  const wide = useMediaQuery(WIDE);
  const { live, run, dataset } = room;
  const start = live?.runner.start;
  const moment = live?.timeline.open ? live : undefined;
  const undo = live?.sandbox.undo;
  const nameRun = (each: RunSummary) => nameLed(each) ?? nameScripted(each);
  const request = live?.agents.queue[0]?.id;
  useTitle(room.title);

  // News is at the top of the side column.
  const side = useRef<HTMLDivElement>(null);
  useEffect(
    () => void side.current?.scrollTo(0, 0),
    [run?.id, start?.error, undo?.revision, room.outdated, present?.title],
  );
  useEffect(() => {
    if (request) side.current?.scrollTo(0, 0);
  }, [request]);
  // Steps stay in view as they arrive, and the findings once they all have.
  const arrived = run && isActive(run) && room.selectedStep === undefined ? run.steps.length : 0;
  const reading = room.selectedStep !== undefined;
  const following = useRef(false);
  useEffect(() => {
    if (wide && arrived)
      document.getElementById(`step-${arrived}`)?.scrollIntoView({ block: "nearest" });
    else if (following.current && !reading) side.current?.scrollTo(0, 0);
    following.current = arrived > 0;
  }, [wide, arrived, reading]);
  // What starts a run is soon gone from the page, and on a phone it is far from the picture.
  const startedId = start?.data?.id;
  useEffect(() => {
    if (startedId) goTo("picture");
  }, [startedId]);

  const undoNotice = undo && <UndoNotice key={undo.revision} live={live} undo={undo} />;
  const unmeasured = isUnmeasured(room) || (run?.state === "finished" && !findings);
  const now = present && (moment ?? unmeasured) && <PresentFigures {...{ room, present }} />;
  const runActions = live && run && !isActive(run) && (
    <RunActions key={run.id} live={live} run={run} nameRun={nameRun} notice={dataset?.notice} />
  );
  const report = (
    <section className="room-report stack" aria-label="Findings">
      {live && <ExpiryWarning sandbox={live.sandbox} />}
      <ErrorNotice
        error={room.error}
        retry={() => queryClient.refetchQueries({ type: "active" })}
      />
      {moment ? (
        <MomentHeading live={moment} />
      ) : (
        <>
          <ErrorNotice error={start?.error ?? null} />
          {wide && undoNotice}
          {live && <Requests {...{ room, live, needsReason }} />}
          {now}
          {run ? <RunStatus room={room} run={run} name={nameRun(run)} /> : !room.loading && welcome}
          {run && findings && <RunFindings {...{ room, run, findings }} replaced={Boolean(now)} />}
          {!wide && runActions}
        </>
      )}
    </section>
  );
  const helpers = live && !moment && <Helpers {...{ live, suggestions }} runner={room.runner} />;
  const firstSteps = live && !moment && (
    <Guide room={room} scenario={live.scenario.id} sentences={guide} />
  );
  const rail = <EvidenceRail room={room} nameRun={nameRun} nameStep={nameStep} />;
  // The evidence follows its figures at once, for as long as they are the present's.
  const railFirst = run !== undefined && (!room.outdated || isLed(run));
  const extras = wide && (
    <>
      {runActions && <div className="room-actions stack">{runActions}</div>}
      {helpers}
      {firstSteps}
    </>
  );
  // Plans come and go during a drag, so the timeline lies where they can't move it.
  const timeline = live && <TimelineBar live={live} afterCrash={afterCrash} />;
  const exercises = (
    <PictureContext value={room.world}>
      {room.tasks}
      {room.graded && <Exercises {...room.graded} />}
    </PictureContext>
  );
  // A learner's task comes first. On a phone, the side column is at the very end.
  const taskFirst = !wide && Boolean(room.tasks ?? room.graded?.sandbox.seat_id);

  return (
    <div className="room">
      {room.banner}
      <RoomHeader room={room} />
      {taskFirst && exercises}
      <div className="room-stage" id="picture" tabIndex={-1}>
        {/* On a phone the report is out of sight. It stays during a drag, to hold the timeline still. */}
        {!wide && undoNotice}
        <div
          className="room-picture"
          data-past={live?.timeline.past}
          aria-busy={live?.timeline.drawing}
        >
          {live?.timeline.past && <PastBanner timeline={live.timeline} />}
          {live && run?.state === "queued" && <QueueBanner place={run.place} />}
          {live?.found && (
            <button
              className="button compact found-banner"
              onClick={() => live.showFound(undefined)}
            >
              <Icon name="cross" />
              Stop showing the query's rows
            </button>
          )}
          {picture ?? (!room.error && <Loading>Drawing your copy…</Loading>)}
        </div>
        {!wide && timeline}
        {room.runner && controls && <div className="room-controls">{controls}</div>}
      </div>
      {dock && <div className="room-dock">{dock}</div>}
      {!wide && report}
      {!wide && helpers}
      {comparison && !live?.shown?.before_reset && (
        <PlansPanel key={run?.id} room={room} comparison={comparison} />
      )}
      {!wide && firstSteps}
      {wide && timeline}
      <div ref={side} className="room-side">
        {!taskFirst && exercises}
        {wide && report}
        {moment ? (
          <>
            <Changes live={moment} />
            {now && <div className="room-report">{now}</div>}
            <Questions timeline={moment.timeline} />
          </>
        ) : (
          <>
            {railFirst && rail}
            {run && panels}
            {extras}
            {!run && panels}
            {!railFirst && rail}
          </>
        )}
        {dataset && (
          <p className="room-credit">
            {dataset.notice} {dataset.credit}
          </p>
        )}
      </div>
    </div>
  );
}
