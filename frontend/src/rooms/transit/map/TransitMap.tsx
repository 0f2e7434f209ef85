import "./map.css";

import { useMemo, useRef, useState, type MouseEvent } from "react";
import { useMediaQuery, useSize } from "../../../lib/hooks";
import { bounds, shift, type Point } from "../../../shell/map/geometry";
import { MapView, type MapButton } from "../../../shell/map/MapView";
import { useCamera, type Lens } from "../../../shell/map/useCamera";
import type { Atlas } from "../atlas";
import { Bullets } from "../Bullets";
import type { Scene } from "../scene";
import type { Segment, Station } from "../types";
import { draw } from "./drawing";
import { segmentNear, stationNear } from "./hit";
import { buildLayout } from "./layout";
import { Legend } from "./Legend";
import { Plate } from "./Plate";

/** In kilometres. */
const LENS: Lens = { mostScale: 700, leastSpan: 2.2, filled: 0.68, overlay: 78 };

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

  const layout = useMemo(() => buildLayout(atlas.network), [atlas]);
  const framed = scene.frame.flatMap((id) => layout.points.get(id) ?? []);
  const camera = useCamera(
    surface,
    size,
    layout.bounds,
    framed.length ? bounds(framed) : layout.core,
    LENS,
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

  const buttons: MapButton[] = [
    ["frame", "Show the whole network", () => camera.show(layout.bounds)],
  ];
  if (framed.length) buttons.push(["target", "Frame the closure", camera.reframe]);

  return (
    <div className="map">
      <MapView
        {...{ surface, camera, buttons, keyboard, onClick }}
        label={`Map of ${atlas.network.title}`}
        picks="the station"
        tip={
          pointed &&
          drawing && {
            at: shift(drawing.at(pointed.id), { x, y }, 1),
            says: (
              <>
                {pointed.name} <Bullets atlas={atlas} routes={pointed.routes} />
              </>
            ),
          }
        }
        onKeyboard={setKeyboard}
        onEnter={() => aimed && onStation(aimed)}
        onHover={(event) => setHovered(event && stationUnder(event))}
      >
        {drawing && <Plate {...{ atlas, layout, drawing, scene, size }} origin={{ x, y }} />}
      </MapView>
      <Legend scene={scene} demand={atlas.network} />
    </div>
  );
}
