import "./room.css";

import { useEffect, useRef, type ReactNode } from "react";
import { queryClient } from "../api/queries";
import type { RunSummary, Step } from "../api/types";
import { useMediaQuery, useTitle } from "../lib/hooks";
import { ErrorNotice, Loading } from "../ui/States";
import { EvidenceRail } from "./evidence/EvidenceRail";
import { goTo } from "./evidence/showStep";
import { Figures, type Findings } from "./Figures";
import { ExpiryWarning } from "./Lifetime";
import { PlansPanel } from "./plans/PlansPanel";
import type { Comparison } from "./plans/PlanTable";
import { RoomHeader } from "./RoomHeader";
import { RunStatus } from "./run/RunStatus";
import type { Room } from "./useRoom";

/** The breakpoint of room.css. */
const WIDE = "(min-width: 60rem) and (min-height: 32rem)";

interface Props {
  room: Room;
  /** Absent until the room's world has loaded. */
  picture?: ReactNode;
  /** How to cause an incident. It lies over the picture, or under it on a small screen. */
  controls?: ReactNode;
  findings?: Findings;
  comparison?: Comparison;
  /** What to say where there is no run to show. */
  welcome: ReactNode;
  /** A few words on a run, from its arguments. */
  nameRun: (run: RunSummary) => string;
  /** The line of a step in the rail. */
  nameStep: (step: Step) => string;
}

/** Lays out a room. A scenario supplies the picture and the words; the rest is the same for all. */
export function RoomFrame({
  room,
  picture,
  controls,
  findings,
  comparison,
  welcome,
  nameRun,
  nameStep,
}: Props) {
  const wide = useMediaQuery(WIDE);
  const dataset = room.scenario.datasets.find(({ name }) => name === room.sandbox.dataset);
  const title = dataset?.title ?? room.scenario.title;
  useTitle(title);

  // News of a run is at the top of the side column.
  const side = useRef<HTMLDivElement>(null);
  useEffect(() => void side.current?.scrollTo(0, 0), [room.shownRunId, room.start.error]);
  // What starts a run is soon gone from the page, and on a phone it is far from the picture.
  const startedId = room.start.data?.id;
  useEffect(() => {
    if (startedId) goTo("picture");
  }, [startedId]);

  const report = (
    <section className="room-report stack" aria-label="Findings">
      <ExpiryWarning sandbox={room.sandbox} />
      <ErrorNotice
        error={room.error}
        retry={() => queryClient.refetchQueries({ type: "active" })}
      />
      <ErrorNotice error={room.start.error} />
      {room.run ? (
        <RunStatus room={room} run={room.run} name={nameRun(room.run)} />
      ) : (
        !room.loading && welcome
      )}
      {findings && <Figures room={room} findings={findings} />}
    </section>
  );

  return (
    <div className="room">
      <RoomHeader room={room} title={title} />
      <div className="room-stage" id="picture" tabIndex={-1}>
        <div className="room-picture">
          {picture ?? (!room.error && <Loading>Drawing your copy…</Loading>)}
        </div>
        <div className="room-controls">{controls}</div>
      </div>
      {!wide && report}
      {comparison && !room.beforeReset && (
        <PlansPanel key={room.run?.id} room={room} comparison={comparison} />
      )}
      <div ref={side} className="room-side">
        {wide && report}
        <EvidenceRail room={room} nameRun={nameRun} nameStep={nameStep} />
        {dataset && (
          <p className="room-credit">
            {dataset.notice} {dataset.credit}
          </p>
        )}
      </div>
    </div>
  );
}
