import { memo, useMemo } from "react";
import { useSettled, type Size } from "../../../lib/hooks";
import type { Atlas } from "../atlas";
import type { Scene } from "../scene";
import { bulletColours, casingColour } from "./colour";
import type { Drawing } from "./drawing";
import { circlePath, contains, distance, type Point } from "../../../shell/map/geometry";
import { BULLET, placeLabels, type Label } from "./labels";
import type { Layout } from "./layout";
import { BusMarks, LinkMarks, LinkSigns, StationMarks } from "./Marks";
import { oneWay } from "./shapes";

/** A dataset has no coastline, so the ground within a short walk of a station gives the city its shape. */
const WALK_KM = 0.7;
const SETTLE_MS = 120;
/** Under this many pixels a kilometre, the dots of stations would hide the lines. */
const DOTS_FROM = 17;

interface Props {
  atlas: Atlas;
  layout: Layout;
  drawing: Drawing;
  scene: Scene;
}

/** The map itself, with no controls. `origin` is where the drawing's zero falls on the screen. */
export function Plate({ origin, size, ...props }: Props & { origin: Point; size: Size }) {
  const { atlas, layout, drawing, scene } = props;
  const { scale } = drawing;
  const view = useMemo(
    () => ({ x: -origin.x, y: -origin.y, width: size.width, height: size.height, scale }),
    [origin.x, origin.y, size.width, size.height, scale],
  );
  // Labels dodge the edges only once the map is at rest, or they would jump about under the hand.
  const settled = useSettled(view, SETTLE_MS);
  const edges = settled.scale === scale ? settled : undefined;
  const labels = useMemo(
    () => placeLabels(atlas, layout, drawing, scene, edges),
    [atlas, layout, drawing, scene, edges],
  );
  return (
    <svg className="plate" {...size} aria-hidden="true">
      <g transform={`translate(${origin.x} ${origin.y})`}>
        <Ground layout={layout} scale={drawing.scale} />
        <Network {...props} />
        {labels.map(
          (label) => contains(view, label.box) && <MapLabel key={label.key} label={label} />,
        )}
      </g>
    </svg>
  );
}

function Ground({ layout, scale }: { layout: Layout; scale: number }) {
  const path = useMemo(() => {
    const spot = (id: string) => layout.points.get(id)!;
    const strokes = [...layout.corridors.values()].flatMap(({ from, to }) =>
      distance(spot(from), spot(to)) < 2 * WALK_KM
        ? [[from, to]]
        : [
            [from, from],
            [to, to],
          ],
    );
    return strokes
      .map(
        (ends) =>
          `M${ends
            .map(spot)
            .map(({ x, y }) => `${x} ${y}`)
            .join("L")}`,
      )
      .join("");
  }, [layout]);
  return (
    <path className="ground" d={path} strokeWidth={2 * WALK_KM} transform={`scale(${scale})`} />
  );
}

const Network = memo(function Network({ atlas, drawing, scene }: Props) {
  const links = oneWay(scene.links);
  const dotsOf = (ids: Iterable<string>) =>
    [...ids].map((id) => circlePath(drawing.at(id), drawing.radius(id))).join("");
  const involved = new Set(
    [...links.filter(({ kind }) => kind !== "harm"), ...scene.buses].flatMap(({ from, to }) => [
      from,
      to,
    ]),
  );
  for (const { station, riders } of scene.stations) if (riders === undefined) involved.add(station);
  const lit =
    links.some(({ kind }) => !["closed", "reduced", "picked"].includes(kind)) ||
    scene.buses.length > 0 ||
    scene.stations.some(({ kind }) => kind !== "end");
  return (
    <>
      <g className="network" data-dimmed={lit}>
        {drawing.lines.map(
          ({ color, path }) =>
            casingColour(color) && (
              <path
                key={color}
                className="line-edge"
                d={path}
                style={{ stroke: casingColour(color) }}
                strokeWidth={drawing.strand + 1.5}
              />
            ),
        )}
        {drawing.lines.map(({ color, path }) => (
          <path key={color} className="line" d={path} color={color} strokeWidth={drawing.strand} />
        ))}
        <path
          className="stops"
          d={drawing.scale < DOTS_FROM ? "" : dotsOf(atlas.stations.keys())}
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
    case "name": {
      // The width is an estimate, so the text is set from the edge that faces its station.
      const side = label.anchor.x < x ? "start" : label.anchor.x > x + width ? "end" : "middle";
      const edge = { start: x, middle, end: x + width }[side];
      return (
        <text
          className="name"
          data-station={label.key}
          data-strong={label.strong}
          x={edge}
          y={y + 11}
          textAnchor={side}
        >
          {label.text}
          {label.figure && (
            <tspan x={edge} dy={14}>
              {label.figure}
            </tspan>
          )}
        </text>
      );
    }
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
          <circle r={BULLET / 2} fill={bulletColours(route.color).background} />
          <text
            y={3.3}
            fill={bulletColours(route.color).color}
            fontSize={route.label.length > 1 ? 6.5 : 9.5}
          >
            {route.label}
          </text>
        </g>
      ));
  }
});
