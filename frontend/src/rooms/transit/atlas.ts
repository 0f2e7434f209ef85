import type { Network, Route, Segment, Station } from "./types";

/** A network, indexed by id. */
export interface Atlas {
  network: Network;
  stations: Map<string, Station>;
  routes: Map<string, Route>;
  /** Segments and walks. A walk has no route. */
  links: Map<number, Pick<Segment, "from" | "to"> & { route?: string }>;
}

const byId = <Item extends { id: string | number }>(items: Item[]) =>
  new Map<Item["id"], Item>(items.map((item) => [item.id, item]));

export function buildAtlas(network: Network): Atlas {
  return {
    network,
    stations: byId(network.stations),
    routes: byId(network.routes),
    links: byId([...network.segments, ...network.walks]),
  };
}

export const stationName = (atlas: Atlas | undefined, id: string): string =>
  atlas?.stations.get(id)?.name ?? id;

export const routeLabel = (atlas: Atlas | undefined, id: string): string =>
  atlas?.routes.get(id)?.label ?? id;

const STATION_FIELDS = /^(from|to|toward|station|\w+_stations)$/;
const LINK_FIELDS = /^(link|segments|closed_segments|min_cut|avoid|prefer)$/;

/** Puts names to the ids in a tool's data. */
export function nameField(atlas: Atlas, field: string, value: string | number): string | undefined {
  if (typeof value === "string") {
    return STATION_FIELDS.test(field) ? stationName(atlas, value) : undefined;
  }
  if (!LINK_FIELDS.test(field)) return undefined;
  const link = atlas.links.get(value);
  if (!link) return "Bus";
  const line = link.route === undefined ? "Walk" : routeLabel(atlas, link.route);
  return `${line}: ${stationName(atlas, link.from)} → ${stationName(atlas, link.to)}`;
}
