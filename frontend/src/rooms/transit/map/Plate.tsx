import { memo, useMemo } from "react";
import type { Size } from "../../../lib/hooks";
import type { Atlas } from "../atlas";
import type { Scene } from "../scene";
import { inkOn } from "./colour";
import type { Drawing } from "./drawing";
import { circlePath, overlaps, type Point } from "./geometry";
import { BULLET, placeLabels, type Label } from "./labels";
import type { Layout } from "./layout";
import { BusMarks, LinkMarks, LinkSigns, StationMarks } from "./Marks";
import { oneWay } from "./shapes";

/** A dataset has no coastline. The ground within a short walk of a station stands in for one. */
const WALK_KM = 0.62;

interface Props {
  atlas: Atlas;
  layout: Layout;
  drawing: Drawing;
  scene: Scene;
}

/** The map itself, with no controls. `origin` is where the drawing's zero falls on the screen. */
export function Plate({ origin, size, ...props }: Props & { origin: Point; size: Size }) {
  const { atlas, layout, drawing, scene } = props;
  const labels = useMemo(
    () => placeLabels(atlas, layout, drawing, scene),
    [atlas, layout, drawing, scene],
  );
  const window = { x: -origin.x, y: -origin.y, ...size };
  return (
    <svg className="plate" {...size} aria-hidden="true">
      <g transform={`translate(${origin.x} ${origin.y})`}>
        <Ground layout={layout} scale={drawing.scale} />
        <Network {...props} />
        {labels.map(
          (label) => overlaps(label.box, window) && <MapLabel key={label.key} label={label} />,
        )}
      </g>
    </svg>
  );
}

function Ground({ layout, scale }: { layout: Layout; scale: number }) {
  const path = useMemo(
    () => [...layout.points.values()].map((point) => circlePath(point, WALK_KM)).join(""),
    [layout],
  );
  return <path className="ground" d={path} transform={`scale(${scale})`} />;
}

const Network = memo(function Network({ atlas, drawing, scene }: Props) {
  const links = oneWay(scene.links);
  const dotsOf = (ids: Iterable<string>) =>
    [...ids].map((id) => circlePath(drawing.at(id), drawing.radius(id))).join("");
  const involved = new Set([...links, ...scene.buses].flatMap(({ from, to }) => [from, to]));
  for (const { station, riders } of scene.stations) if (riders === undefined) involved.add(station);
  const lit =
    links.some(({ kind }) => kind !== "closed" && kind !== "picked") ||
    scene.buses.length > 0 ||
    scene.stations.some(({ kind }) => kind !== "end");
  return (
    <>
      <g className="network" data-dimmed={lit}>
        {drawing.lines.map(({ color, path }) => (
          <path key={color} className="line" d={path} stroke={color} strokeWidth={drawing.strand} />
        ))}
        <path
          className="stops"
          d={dotsOf(atlas.stations.keys())}
          strokeWidth={drawing.strand * 0.36}
        />
      </g>
      <LinkMarks atlas={atlas} drawing={drawing} links={links} />
      <BusMarks drawing={drawing} buses={scene.buses} />
      <StationMarks drawing={drawing} stations={scene.stations} />
      <path className="stops involved" d={dotsOf(involved)} strokeWidth={drawing.strand * 0.42} />
      <LinkSigns drawing={drawing} links={links} />
    </>
  );
});

const MapLabel = memo(function MapLabel({ label }: { label: Label }) {
  const { x, y, width, height } = label.box;
  const middle = x + width / 2;
  switch (label.kind) {
    case "name":
      return (
        <text
          className="name"
          data-station={label.key}
          data-strong={label.strong}
          x={middle}
          y={y + 11}
        >
          {label.text}
          {label.figure && (
            <tspan x={middle} dy={14}>
              {label.figure}
            </tspan>
          )}
        </text>
      );
    case "pill":
      return (
        <g className={`pill pill-${label.tone}`}>
          <rect {...label.box} rx={height / 2} />
          <text x={middle} y={y + 13}>
            {label.text}
          </text>
        </g>
      );
    case "bullets":
      return label.routes.map((route, index) => (
        <g
          key={route.id}
          className="sign"
          transform={`translate(${x + (index + 0.5) * BULLET} ${y + height / 2})`}
        >
          <circle r={BULLET / 2} fill={route.color} />
          <text y={3.3} fill={inkOn(route.color)} fontSize={route.label.length > 1 ? 6.5 : 9.5}>
            {route.label}
          </text>
        </g>
      ));
  }
});
