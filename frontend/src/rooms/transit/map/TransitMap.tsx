import "./map.css";

import { useId, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from "react";
import { useMediaQuery, useSize } from "../../../lib/hooks";
import { Icon, type IconName } from "../../../ui/Icon";
import type { Atlas } from "../atlas";
import { Bullets } from "../Bullets";
import type { Scene } from "../scene";
import type { Segment, Station } from "../types";
import { draw } from "./drawing";
import { bounds, type Point } from "./geometry";
import { segmentNear, stationNear } from "./hit";
import { buildLayout } from "./layout";
import { Legend } from "./Legend";
import { Plate } from "./Plate";
import { useCamera } from "./useCamera";

const PAN = 32;
const ZOOM = 1.7;

interface Props {
  atlas: Atlas;
  scene: Scene;
  /** A stretch is half picked, so the map must not move under the hand. */
  picking: boolean;
  onStation: (station: Station) => void;
  onSegment: (segment: Segment) => void;
}

export function TransitMap({ atlas, scene, picking, onStation, onSegment }: Props) {
  const surface = useRef<HTMLDivElement>(null);
  const size = useSize(surface);
  const reach = useMediaQuery("(pointer: coarse)") ? 18 : 9;
  const help = useId();

  const layout = useMemo(() => buildLayout(atlas.network), [atlas]);
  const framed = scene.frame.flatMap((id) => layout.points.get(id) ?? []);
  const camera = useCamera(
    surface,
    size,
    layout.bounds,
    framed.length ? bounds(framed) : layout.core,
    picking,
  );
  const { x = 0, y = 0, k: scale } = camera.view ?? {};
  const drawing = useMemo(
    () => (scale ? draw(atlas, layout, scale) : undefined),
    [atlas, layout, scale],
  );

  const [hovered, setHovered] = useState<Station>();
  const [keyboard, setKeyboard] = useState(false);
  const centre = { x: size.width / 2 - x, y: size.height / 2 - y };
  const aimed = keyboard && drawing ? stationNear(atlas, drawing, centre, Infinity) : undefined;
  const pointed = aimed ?? hovered;

  function pointOf(event: MouseEvent): Point {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return { x: event.clientX - left - x, y: event.clientY - top - y };
  }

  /** A station's name is as good a target as its dot. */
  function stationUnder(event: MouseEvent): Station | undefined {
    const named = (event.target as Element).closest("[data-station]")?.getAttribute("data-station");
    return named
      ? atlas.stations.get(named)
      : drawing && stationNear(atlas, drawing, pointOf(event), reach);
  }

  function onClick(event: MouseEvent) {
    if (!drawing) return;
    const station = stationUnder(event);
    const segment = station ? undefined : segmentNear(atlas, drawing, pointOf(event), reach);
    if (station) onStation(station);
    else if (segment) onSegment(segment);
  }

  function onKeyDown(event: KeyboardEvent) {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => camera.panBy(-PAN, 0),
      ArrowRight: () => camera.panBy(PAN, 0),
      ArrowUp: () => camera.panBy(0, -PAN),
      ArrowDown: () => camera.panBy(0, PAN),
      "+": () => camera.zoomBy(ZOOM),
      "=": () => camera.zoomBy(ZOOM),
      "-": () => camera.zoomBy(1 / ZOOM),
      "0": camera.reframe,
      Enter: () => aimed && onStation(aimed),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    setKeyboard(true);
    action();
  }

  const buttons: [IconName, string, () => void][] = [
    ["plus", "Zoom in", () => camera.zoomBy(ZOOM)],
    ["minus", "Zoom out", () => camera.zoomBy(1 / ZOOM)],
    ["frame", "Show the whole network", () => camera.show(layout.bounds)],
  ];
  if (framed.length) buttons.push(["target", "Frame the closure", camera.reframe]);

  const tip = pointed && drawing?.at(pointed.id);
  return (
    <div className="map">
      <div className="map-view">
        <div
          ref={surface}
          className="map-surface"
          role="application"
          aria-label={`Map of ${atlas.network.title}`}
          aria-describedby={help}
          tabIndex={0}
          data-pointing={hovered !== undefined}
          onClick={onClick}
          onKeyDown={onKeyDown}
          onFocus={({ target }) => setKeyboard(target.matches(":focus-visible"))}
          onBlur={() => setKeyboard(false)}
          onPointerDown={() => setKeyboard(false)}
          onPointerLeave={() => setHovered(undefined)}
          onPointerMove={(event) => {
            if (event.pointerType === "mouse") setHovered(stationUnder(event));
          }}
        >
          {drawing && (
            <Plate
              atlas={atlas}
              layout={layout}
              drawing={drawing}
              scene={scene}
              origin={{ x, y }}
              size={size}
            />
          )}
          {keyboard && <Icon name="plus" />}
        </div>
        <div aria-live={keyboard ? "polite" : "off"}>
          {tip && (
            <p className="map-tip card" style={{ left: tip.x + x, top: tip.y + y }}>
              {pointed.name} <Bullets atlas={atlas} routes={pointed.routes} />
            </p>
          )}
        </div>
        <p id={help} className={keyboard ? "map-help card" : "visually-hidden"}>
          Arrow keys move, + and − zoom, 0 goes back, and Enter picks the station at the centre.
        </p>
        <div className="map-buttons card">
          {buttons.map(([icon, name, onClick]) => (
            <button
              key={name}
              className="button quiet square"
              aria-label={name}
              title={name}
              onClick={onClick}
            >
              <Icon name={icon} />
            </button>
          ))}
        </div>
      </div>
      <Legend scene={scene} demand={atlas.network.demand} />
    </div>
  );
}
