/** Where the network lies, in kilometres, and which lines run side by side. Zoom plays no part. */
import type { Network } from "../types";
import { bounds, distance, type Box, type Point } from "../../../shell/map/geometry";

const KM_PER_DEGREE = 111.2;
/** An express is drawn along local stops when that way is at most this much longer than a straight line. */
const DETOUR = 1.15;
/** The same, along stops of other colours, which more often lie on other streets. */
const FOREIGN_DETOUR = 1.02;
/** The share of stations, nearest the middle, that the first view holds. */
const CORE_SHARE = 0.7;
const SHOWN_WHOLE = 100;

/** The track between two neighbouring stations. */
export interface Corridor {
  from: string;
  to: string;
  /** In the same order everywhere, so that lines keep their sides. */
  routes: string[];
}

export interface Layout {
  points: Map<string, Point>;
  bounds: Box;
  /** The network without its far ends. */
  core: Box;
  terminals: Set<string>;
  corridors: Map<string, Corridor>;
  /** The stations that are passed between two consecutive stops, ends included. */
  way: (from: string, to: string) => string[];
}

export const pairKey = (a: string, b: string): string => (a < b ? `${a}\n${b}` : `${b}\n${a}`);

export const hops = <Item>(items: Item[]): [Item, Item][] =>
  items.slice(1).map((item, index) => [items[index]!, item]);

function project({ stations }: Network): Map<string, Point> {
  const middle = stations.reduce((sum, { lat }) => sum + lat, 0) / stations.length;
  const squeeze = Math.cos((middle * Math.PI) / 180);
  const { lat: top = 0, lon: left = 0 } = stations[0] ?? {};
  return new Map(
    stations.map(({ id, lat, lon }) => [
      id,
      { x: (lon - left) * squeeze * KM_PER_DEGREE, y: (top - lat) * KM_PER_DEGREE },
    ]),
  );
}

function coreOf(points: Point[]): Box {
  if (points.length <= SHOWN_WHOLE) return bounds(points);
  const mean = (axis: keyof Point) =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const middle = { x: mean("x"), y: mean("y") };
  const nearestFirst = points.toSorted((a, b) => distance(a, middle) - distance(b, middle));
  return bounds(nearestFirst.slice(0, Math.ceil(points.length * CORE_SHARE)));
}

export function buildLayout(network: Network): Layout {
  const points = project(network);
  const apart = (a: string, b: string) => distance(points.get(a)!, points.get(b)!);
  const corridors = new Map<string, Corridor>();
  const neighbours = new Map(network.stations.map(({ id }) => [id, [] as string[]]));
  const ways = new Map<string, string[]>();
  const colourOf = new Map(network.routes.map(({ id, color }) => [id, color]));

  /** The shortest way over the corridors so far, if one stays close to the straight line. */
  function alongTrack(
    way: string[],
    to: string,
    budget: number,
    colour?: string,
  ): { way: string[]; spare: number } | undefined {
    const here = way.at(-1)!;
    if (here === to) return { way, spare: budget };
    let best;
    for (const next of neighbours.get(here)!) {
      const left = budget - apart(here, next);
      if (apart(next, to) > left || apart(next, to) >= apart(here, to)) continue;
      const { routes } = corridors.get(pairKey(here, next))!;
      if (colour && !routes.some((route) => colourOf.get(route) === colour)) continue;
      const found = alongTrack([...way, next], to, left, colour);
      if (found && (!best || found.spare > best.spare)) best = found;
    }
    return best;
  }

  // Short hops come first, so the local track is there when an express looks for it.
  for (const { from, to, route } of network.segments.toSorted(
    (a, b) => apart(a.from, a.to) - apart(b.from, b.to),
  )) {
    const key = pairKey(from, to);
    if (!ways.has(key)) {
      const found =
        alongTrack([from], to, apart(from, to) * DETOUR, colourOf.get(route)) ??
        alongTrack([from], to, apart(from, to) * FOREIGN_DETOUR);
      ways.set(key, found?.way ?? [from, to]);
      if (!found) {
        corridors.set(key, { from, to, routes: [] });
        neighbours.get(from)!.push(to);
        neighbours.get(to)!.push(from);
      }
    }
    for (const [a, b] of hops(ways.get(key)!)) {
      const { routes } = corridors.get(pairKey(a, b))!;
      if (!routes.includes(route)) routes.push(route);
    }
  }

  const colours = network.routes.map(({ color }) => color);
  const rank = new Map(
    network.routes.map(({ id, color }, index) => [
      id,
      colours.indexOf(color) * colours.length + index,
    ]),
  );
  for (const { routes } of corridors.values()) routes.sort((a, b) => rank.get(a)! - rank.get(b)!);
  orient(corridors, neighbours);

  return {
    points,
    bounds: bounds([...points.values()]),
    core: coreOf([...points.values()]),
    terminals: new Set(
      network.routes.flatMap(({ patterns: [stops = []] }) => [
        ...stops.slice(0, 1),
        ...stops.slice(-1),
      ]),
    ),
    corridors,
    way(from, to) {
      const way = ways.get(pairKey(from, to)) ?? [from, to];
      return way[0] === from ? way : way.toReversed();
    },
  };
}

/** Points corridors that share a line head to tail, so that "left" stays left along that line. */
function orient(corridors: Map<string, Corridor>, neighbours: Map<string, string[]>): void {
  const waiting = new Set(
    [...corridors.values()].sort((a, b) => b.routes.length - a.routes.length),
  );
  for (const first of waiting) {
    waiting.delete(first);
    const queue = [first];
    for (const corridor of queue) {
      for (const station of [corridor.from, corridor.to]) {
        for (const other of neighbours.get(station)!) {
          const next = corridors.get(pairKey(station, other))!;
          if (!waiting.has(next) || !next.routes.some((route) => corridor.routes.includes(route)))
            continue;
          [next.from, next.to] = station === corridor.to ? [station, other] : [other, station];
          waiting.delete(next);
          queue.push(next);
        }
      }
    }
  }
}
