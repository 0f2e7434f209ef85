import type { Network, Parts, Route, Segment, Station } from "./types";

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

const PLAIN_GREY = "#808183";

/** A network may come from a file. Its colours reach styles, and its places size the drawing. */
function checked(network: Network): Network {
  if (!network.stations.every(({ lat, lon }) => Math.abs(lat) <= 90 && Math.abs(lon) <= 180))
    throw new Error("A station has no place on Earth.");
  const routes = network.routes.map((route) =>
    /^#[0-9a-f]{6}$/i.test(route.color) ? route : { ...route, color: PLAIN_GREY },
  );
  return { ...network, routes };
}

export function buildAtlas(given: Network): Atlas {
  const network = checked(given);
  return {
    network,
    stations: byId(network.stations),
    routes: byId(network.routes),
    links: byId([...network.segments, ...network.walks]),
  };
}

export const stationName = (atlas: Atlas | undefined, id: string): string =>
  atlas?.stations.get(id)?.name ?? id;

const LONGEST_NAME = 22;

/** A complex lists every name that it has. A label has room for the first ones. */
export function shortName(name: string): string {
  const parts = name.split(" / ");
  while (parts.length > 1 && parts.join(" / ").length > LONGEST_NAME) parts.pop();
  return parts.join(" / ");
}

/** A short name, with its lines where other stations go by the same one. */
export function distinctName(atlas: Atlas | undefined, id: string): string {
  const name = shortName(stationName(atlas, id));
  const namesakes =
    atlas?.network.stations.filter((station) => shortName(station.name) === name) ?? [];
  const lines = atlas?.stations.get(id)?.routes.map((route) => routeLabel(atlas, route)) ?? [];
  return namesakes.length > 1 ? `${name} (${lines.join(" ")})` : name;
}

export const routeLabel = (atlas: Atlas | undefined, id: string): string =>
  atlas?.routes.get(id)?.label ?? id;

const STATION_FIELDS = /^(from|to|toward|station|stops|\w+_stations)$/;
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

/** What approved plans have added. A recording of the first release has neither field. */
export const addedService = ({ extra_trains, new_links }: Partial<Network>): Parts => ({
  trains: extra_trains,
  new_links,
});
