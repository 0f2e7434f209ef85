/** What the map adds to a scene while a stretch or a shuttle is being picked. */
import type { Atlas } from "./atlas";
import { hopsOf, markLinks, type Scene } from "./scene";
import { previewLinks, type Draft, type Resolved } from "./stretch";
import type { LegRequest } from "./types";

export function withShuttle(
  atlas: Atlas,
  scene: Scene,
  { from, to }: Draft,
  legs: LegRequest[],
): Scene {
  const drawn = [...legs.flatMap(hopsOf), { from: from.id ?? "", to: to.id ?? "" }].filter(
    (leg) => leg.from !== leg.to && atlas.stations.has(leg.from) && atlas.stations.has(leg.to),
  );
  const ends = [from.id ?? [], to.id ?? []].flat();
  return {
    ...scene,
    buses: [
      ...scene.buses.filter(({ kind }) => kind === "running" || kind === "link"),
      ...drawn.map((leg) => ({ kind: "proposed" as const, from: leg.from, to: leg.to })),
    ],
    stations: [...scene.stations, ...ends.map((station) => ({ kind: "end" as const, station }))],
  };
}

export const isStretch = ({ from, to, offered }: Resolved) => Boolean(from && to && offered.length);

export function withDraft(atlas: Atlas, scene: Scene, draft: Resolved): Scene {
  const ends = new Set([draft.from ?? [], draft.to ?? []].flat());
  return {
    ...scene,
    frame: isStretch(draft) ? [...ends] : scene.frame,
    links: [...scene.links, ...markLinks(atlas, "picked", previewLinks(atlas, draft))],
    stations: [
      ...scene.stations,
      ...[...ends].map((station) => ({ kind: "end" as const, station })),
    ],
  };
}
