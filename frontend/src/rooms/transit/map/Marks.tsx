/** The scene's marks. Each kind has a shape of its own as well as a colour. */
import type { Atlas } from "../atlas";
import type { BusMark, LinkMark, StationMark } from "../scene";
import { harmColour } from "./colour";
import type { Drawing } from "./drawing";
import { distance, shift, toPath, type Point } from "../../../shell/map/geometry";
import { arcOf, bubbleRadius, middleOf } from "./shapes";

const place = ({ x, y }: Point) => `translate(${x.toFixed(1)} ${y.toFixed(1)})`;

export function Stroke({
  kind,
  path,
  width,
  color,
}: {
  kind: LinkMark["kind"];
  path: string;
  width: number;
  color?: string;
}) {
  return (
    <g className={`mark mark-${kind}`}>
      <path
        className="casing"
        d={path}
        strokeWidth={width + (kind === "gain" || kind === "harm" ? 1.5 : 7)}
      />
      {kind === "overload" && <path className="ticks" d={path} strokeWidth={width + 7} />}
      <path className="core" d={path} strokeWidth={width} color={color} />
    </g>
  );
}

export function Cross({ at }: { at: Point }) {
  return (
    <g className="mark mark-cross" transform={place(at)}>
      <circle r={7} />
      <path d="M-2.6-2.6l5.2 5.2M2.6-2.6l-5.2 5.2" />
    </g>
  );
}

export function CutBar({ at, across }: { at: Point; across: Point }) {
  const path = toPath([shift(at, across, 15), shift(at, across, -15)]);
  return (
    <g className="mark mark-cut">
      <path className="casing" d={path} />
      <path className="core" d={path} />
    </g>
  );
}

export function Spot({
  kind,
  at,
  radius,
}: {
  kind: StationMark["kind"];
  at: Point;
  radius: number;
}) {
  return (
    <g className={`mark mark-${kind}`} transform={place(at)}>
      {kind === "cutOff" ? (
        <rect
          x={-radius}
          y={-radius}
          width={radius * 2}
          height={radius * 2}
          rx={2}
          transform="rotate(45)"
        />
      ) : (
        <circle r={radius} />
      )}
    </g>
  );
}

export function BusArc({ kind, path }: { kind: BusMark["kind"]; path: string }) {
  return (
    <g className={`mark mark-bus mark-${kind}`}>
      <path className="casing" d={path} />
      <path className="core" d={path} />
    </g>
  );
}

const keyOf = ({ kind, from, to, route }: LinkMark) => [kind, from, to, route].join(" ");

export function LinkMarks({
  atlas,
  drawing,
  links,
}: {
  atlas: Atlas;
  drawing: Drawing;
  links: LinkMark[];
}) {
  // Lines that close together are one band, so each stroke of a kind and colour is a single path.
  const strokes = new Map<string, Parameters<typeof Stroke>[0]>();
  for (const { kind, from, to, route, weight = 0 } of links) {
    if (kind === "cut") continue;
    const color = kind === "harm" ? harmColour(weight) : route && atlas.routes.get(route)?.color;
    const width = Math.round(drawing.strand * (1 + 2.4 * weight) + 0.6);
    const key = [kind, color, width].join(" ");
    const path = (strokes.get(key)?.path ?? "") + toPath(drawing.course(from, to, route));
    strokes.set(key, { kind, color, width, path });
  }
  return [...strokes].map(([key, stroke]) => <Stroke key={key} {...stroke} />);
}

export function LinkSigns({ drawing, links }: { drawing: Drawing; links: LinkMark[] }) {
  const crosses: Point[] = [];
  return links
    .filter(({ kind }) => kind === "cut")
    .concat(links.filter(({ kind }) => kind === "closed"))
    .map((link) => {
      const { point, across } = middleOf(drawing, link);
      if (link.kind === "cut") return <CutBar key={keyOf(link)} at={point} across={across} />;
      const short = distance(drawing.at(link.from), drawing.at(link.to)) < 30;
      if (short || crosses.some((other) => distance(other, point) < 70)) return null;
      crosses.push(point);
      return <Cross key={keyOf(link)} at={point} />;
    });
}

export function StationMarks({ drawing, stations }: { drawing: Drawing; stations: StationMark[] }) {
  // A bubble smaller than its station would only be a speck on it.
  return stations
    .filter(
      ({ station, riders }) =>
        riders === undefined || bubbleRadius(riders, drawing.scale) > drawing.radius(station),
    )
    .map(({ kind, station, riders }) => (
      <Spot
        key={`${kind} ${station}`}
        kind={kind}
        at={drawing.at(station)}
        radius={
          riders === undefined ? drawing.radius(station) + 4 : bubbleRadius(riders, drawing.scale)
        }
      />
    ));
}

export function BusMarks({ drawing, buses }: { drawing: Drawing; buses: BusMark[] }) {
  return buses.map((bus, index) => (
    <BusArc
      key={`${index} ${bus.from} ${bus.to}`}
      kind={bus.kind}
      path={arcOf(drawing, bus).path}
    />
  ));
}
