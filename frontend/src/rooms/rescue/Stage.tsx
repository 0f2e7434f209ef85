import type { ReactNode } from "react";
import { clock as formatClock } from "../../lib/format";
import { Caption } from "../../shell/Caption";
import type { Room } from "../../shell/room";
import { ErrorNotice } from "../../ui/States";
import { ClockBar, ClockControls } from "./clock/ClockBar";
import { useRunningClock } from "./clock/useRunningClock";
import { deskOf } from "./desk";
import { DistrictMap } from "./map/DistrictMap";
import { knownScene, pointsOf, presentScene } from "./map/scene";
import type { Clock, Known, Picture } from "./types";

interface Props {
  room: Room;
  picture: Picture;
  /** What the memory knew, while the rewind is in use. */
  known: Known | undefined;
  /** The worksites that the desk or the step on show is about. */
  focus: string[];
  picked: string | undefined;
  /** A worksite that was asked for by name, and so must be brought into view. */
  sought: string | undefined;
  onPick: (worksite: string | undefined) => void;
  onPresent: () => void;
  /** What lies over the map. */
  children: ReactNode;
}

/** More worksites than this are a crowd, in which none can stand out. */
const MAX_LIT = 12;

const stateOf = ({ ended, speed }: Clock) => (ended ? "Ended" : speed ? "Playing" : "Paused");

/** The clock and the map. While the exercise plays, only this is drawn again. */
export function Stage({
  room,
  picture,
  known,
  focus,
  picked,
  sought,
  onPick,
  onPresent,
  children,
}: Props) {
  const desk = deskOf(room);
  const { minute, error } = useRunningClock(picture.clock, desk);
  const scene = known ? knownScene(picture, known) : presentScene(picture, minute);

  const lit = focus.length > MAX_LIT && !room.live?.found ? [] : focus;
  const ways = picture.routes.filter(({ team }) =>
    picture.teams.some(({ id, at }) => id === team && lit.includes(at)),
  );
  const framed = sought
    ? picture.worksites.filter(({ id }) => id === sought)
    : [
        ...picture.worksites.filter(({ id }) => lit.includes(id)),
        ...ways.flatMap(({ points }) => pointsOf(points)),
      ];

  return (
    <div className="rescue-stage" data-rewound={known !== undefined}>
      <ClockBar
        minute={known?.minute ?? minute}
        state={known ? "As the memory knew it" : stateOf(picture.clock)}
        notice={room.dataset?.notice}
      >
        {known ? (
          <button className="button compact" onClick={onPresent}>
            Back to {formatClock(picture.clock.minute)}
          </button>
        ) : (
          desk && !picture.clock.ended && <ClockControls clock={picture.clock} desk={desk} />
        )}
        <ErrorNotice error={error} />
      </ClockBar>
      <DistrictMap
        title={room.title}
        ground={picture.map}
        {...{ scene, lit, framed, picked, onPick }}
      >
        <Caption room={room} />
        {children}
      </DistrictMap>
      <p className="district-credit muted">{room.dataset?.credit}</p>
    </div>
  );
}
