import type { ReactNode } from "react";
import { demandNote, type Demand } from "../report";
import type { BusMark, LinkMark, Scene, StationMark } from "../scene";
import { harmColour } from "./colour";
import { BusArc, Cross, CutBar, Spot, Stroke } from "./Marks";

type Kind = (LinkMark | StationMark | BusMark)["kind"];

const LINE = "M-10 0H10";
const CENTRE = { x: 0, y: 0 };
const stroke = (kind: LinkMark["kind"], width = 3) => (
  <Stroke kind={kind} path={LINE} width={width} />
);
const spot = (kind: StationMark["kind"], radius: number) => (
  <Spot kind={kind} at={CENTRE} radius={radius} />
);

const ENTRIES: [Kind, string, ReactNode][] = [
  [
    "closed",
    "Closed",
    <>
      {stroke("closed")}
      <Cross at={CENTRE} />
    </>,
  ],
  ["reduced", "Fewer trains", stroke("reduced")],
  ["picked", "To close", stroke("picked")],
  ["boarding", "Displaced riders board", spot("boarding", 7)],
  ["gain", "Detours", stroke("gain", 6)],
  ["overload", "Overloaded", stroke("overload")],
  ["stranded", "No path from or to here", spot("stranded", 7)],
  ["cut", "Bottleneck (min cut)", <CutBar at={CENTRE} across={{ x: 0.2, y: 0.45 }} />],
  ["cutOff", "Cut off", spot("cutOff", 5)],
  ["prefer", "Has room", stroke("prefer")],
  ["more", "More trains", stroke("more")],
  [
    "harm",
    "Closure costs riders less, or more",
    <>
      <Stroke kind="harm" path="M-11 0H-3" width={2} color={harmColour(0.1)} />
      <Stroke kind="harm" path="M3 0H11" width={7} color={harmColour(1)} />
    </>,
  ],
  ["link", "New link", <BusArc kind="link" path={LINE} />],
  ["candidate", "Possible shuttle", <BusArc kind="candidate" path={LINE} />],
  ["proposed", "Planned shuttle", <BusArc kind="proposed" path={LINE} />],
  ["running", "Shuttle running", <BusArc kind="running" path={LINE} />],
];

const RIDER_KINDS: Kind[] = ["boarding", "gain", "overload", "stranded", "harm"];

export function Legend({ scene, demand }: { scene: Scene; demand: Demand }) {
  const kinds = new Set(
    [...scene.links, ...scene.stations, ...scene.buses].map(({ kind }) => kind),
  );
  const entries = ENTRIES.filter(([kind]) => kinds.has(kind));
  if (!entries.length) return null;
  return (
    <ul className="legend" aria-label="Legend">
      {entries.map(([kind, name, symbol]) => (
        <li key={kind}>
          <svg className="plate" viewBox="-15 -9 30 18" width={30} height={18} aria-hidden="true">
            {symbol}
          </svg>
          {name}
        </li>
      ))}
      {RIDER_KINDS.some((kind) => kinds.has(kind)) && (
        <li className="muted">{demandNote(demand)}</li>
      )}
    </ul>
  );
}
