/** Turns what a person clicks or types into a stretch to close. The server has the last word. */
import { formatNumber } from "../../lib/format";
import { routeLabel, shortName, stationName, type Atlas } from "./atlas";
import type { Disruption, Station } from "./types";

const MAX_SUGGESTIONS = 6;

/** One end of a stretch: a station that was picked, or just text. */
export interface End {
  text: string;
  id?: string;
}

export interface Draft {
  from: End;
  to: End;
  /** Lines ticked by hand. Until then, every line that runs between the two ends. */
  routes?: string[];
}

export const EMPTY_DRAFT: Draft = { from: { text: "" }, to: { text: "" } };

export const endAt = ({ id, name }: Station): End => ({ id, text: name });

const SHORT_WORDS: Record<string, string> = { avenue: "av", ave: "av", street: "st", square: "sq" };

function words(text: string): string[] {
  const plain = text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  return (plain.match(/[\p{L}\p{N}]+/gu) ?? []).map(
    (word) => SHORT_WORDS[word] ?? word.replace(/^(\d+)(st|nd|rd|th)$/, "$1"),
  );
}

/** "8 Av (L)" is the station called 8 Av at which the L stops. */
function withLines(atlas: Atlas, text: string): [name: string, stations: Station[]] {
  const { stations, routes } = atlas.network;
  const [, name = text, within = ""] = /^(.*\S)\s*\(([^)]+)\)?\s*$/.exec(text) ?? [];
  const lines = words(within).map((word) =>
    routes.filter(({ id, label }) => [id, label].some((each) => each.toLowerCase() === word)),
  );
  if (!lines.length || lines.some((each) => !each.length)) return [text, stations];
  const serves = (station: Station) =>
    lines.every((each) => each.some(({ id }) => station.routes.includes(id)));
  return [name, stations.filter(serves)];
}

/** A complex such as "14 St / 8 Av" goes by its whole name and by each part. */
function isCalled({ name }: Station, text: string): boolean {
  const typed = words(text).join(" ");
  return [name, ...name.split(" / ")].some((part) => words(part).join(" ") === typed);
}

export function routesBetween(atlas: Atlas, from: string, to: string): string[] {
  if (from === to) return [];
  return atlas.network.routes
    .filter(({ patterns }) => patterns.some((stops) => stops.includes(from) && stops.includes(to)))
    .map(({ id }) => id);
}

function candidates(atlas: Atlas, { id, text }: End): Station[] {
  if (id) return atlas.network.stations.filter((station) => station.id === id);
  const [name, stations] = withLines(atlas, text);
  return stations.filter((station) => isCalled(station, name));
}

/** Stations for a text: those on a line with the other end first, then the closest matches. */
export function suggest(atlas: Atlas, typedText: string, other: End): Station[] {
  const [text, stations] = withLines(atlas, typedText);
  const typed = words(text);
  if (!typed.length) return [];
  const others = candidates(atlas, other);
  const score = (station: Station) =>
    Number(others.some(({ id }) => routesBetween(atlas, id, station.id).length > 0)) * 400 +
    Number(isCalled(station, text)) * 200 +
    Number(words(station.name).join(" ").startsWith(typed.join(" "))) * 100 +
    station.routes.length;
  return stations
    .filter(({ name }) => {
      const own = words(name);
      return typed.every((word) => own.some((each) => each.startsWith(word)));
    })
    .map((station) => ({ station, score: score(station) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ station }) => station);
}

export interface Resolved {
  from?: string;
  to?: string;
  /** The lines that can be ticked, and those that are. */
  offered: string[];
  routes: string[];
}

export function resolve(atlas: Atlas, draft: Draft): Resolved {
  const froms = candidates(atlas, draft.from);
  const tos = candidates(atlas, draft.to);
  // Many stations share a name, but a line usually joins only one pair of them.
  const pairs = froms.flatMap((from) =>
    tos
      .map((to) => ({ from: from.id, to: to.id, routes: routesBetween(atlas, from.id, to.id) }))
      .filter(({ routes }) => routes.length > 0),
  );
  const only = (stations: Station[]) => (stations.length === 1 ? stations[0]?.id : undefined);
  const pair = pairs.length === 1 ? pairs[0] : undefined;

  const possible =
    froms.length && tos.length ? pairs : [...froms, ...tos].map(({ routes }) => ({ routes }));
  const known = froms.length + tos.length > 0;
  const offered = atlas.network.routes
    .map(({ id }) => id)
    .filter((id) => !known || possible.some(({ routes }) => routes.includes(id)));
  const ticked = draft.routes ?? (pair || offered.length === 1 ? offered : []);
  return {
    from: pair?.from ?? only(froms),
    to: pair?.to ?? only(tos),
    offered,
    routes: offered.filter((id) => ticked.includes(id)),
  };
}

/** A click sets the first end, or the second when the first is waiting for one. */
export function pickStation(draft: Draft, station: Station): Draft {
  if (draft.from.id === station.id && !draft.to.text) return EMPTY_DRAFT;
  return draft.from.text && !draft.to.text
    ? { from: draft.from, to: endAt(station) }
    : { ...EMPTY_DRAFT, from: endAt(station) };
}

/** The segments that a draft would close, to draw it before it is sent. */
export function previewLinks(atlas: Atlas, { from, to, routes }: Resolved): number[] {
  if (!from || !to) return [];
  return routes.flatMap((route) => {
    const stops =
      atlas.routes.get(route)?.patterns.find((each) => each.includes(from) && each.includes(to)) ??
      [];
    const ends = [stops.indexOf(from), stops.indexOf(to)];
    const within = stops.slice(Math.min(...ends), Math.max(...ends) + 1);
    return atlas.network.segments
      .filter(
        (segment) =>
          segment.route === route && within.includes(segment.from) && within.includes(segment.to),
      )
      .map(({ id }) => id);
  });
}

export function nameStretch(atlas: Atlas | undefined, stretch: Disruption): string {
  const { routes, from, to, service } = stretch;
  const lines = routes.map((id) => routeLabel(atlas, id)).join(", ");
  const ends = `${shortName(stationName(atlas, from))} to ${shortName(stationName(atlas, to))}`;
  return `${lines}: ${ends}${service ? `, at ${service}%` : ""}`;
}

/** A picked station's id, or else what was typed. */
export const nameOrId = ({ id, text }: End): string => id ?? text.trim();

const STRETCHES_NAMED = 3;

export function nameStretches(atlas: Atlas | undefined, stretches: Disruption[]): string {
  const named = stretches.slice(0, STRETCHES_NAMED).map((each) => nameStretch(atlas, each));
  const others = stretches.length - named.length;
  return named.join("; ") + (others ? `; and ${others} more` : "");
}

const EARTH_RADIUS_METERS = 6_371_000;

function metersBetween(a: Station, b: Station): number {
  const rad = (degrees: number) => (degrees * Math.PI) / 180;
  const haversine =
    Math.sin(rad(b.lat - a.lat) / 2) ** 2 +
    Math.cos(rad(a.lat)) * Math.cos(rad(b.lat)) * Math.sin(rad(b.lon - a.lon) / 2) ** 2;
  return Math.round(2 * EARTH_RADIUS_METERS * Math.asin(Math.sqrt(haversine)));
}

/** The two stations of a draft, or why it has none. */
export function resolveEnds(atlas: Atlas, draft: Draft): [Station, Station] | string {
  const ends: Station[] = [];
  for (const end of [draft.from, draft.to]) {
    const [found, other] = candidates(atlas, end);
    if (!end.text.trim()) return "Pick a station for each end.";
    if (!found) return `No station is called “${end.text.trim()}”. Pick one from the list.`;
    if (other) return `Several stations are called “${end.text.trim()}”. Pick one from the list.`;
    ends.push(found);
  }
  const [from, to] = ends as [Station, Station];
  return from === to ? "Pick two different stations." : [from, to];
}

/** The stations between two on a closed stretch, or nothing if no closure has both. */
export function closedBetween(atlas: Atlas, from: string, to: string): string[] | undefined {
  for (const closure of atlas.network.closures) {
    const links = closure.segments.flatMap((id) => atlas.links.get(id) ?? []);
    const stations = new Set([closure, ...links].flatMap((each) => [each.from, each.to]));
    if (!stations.has(from) || !stations.has(to)) continue;
    const ways = closure.routes
      .flatMap((id) => atlas.routes.get(id)?.patterns ?? [])
      .filter((stops) => stops.includes(from) && stops.includes(to))
      .map((stops) => (stops.indexOf(from) < stops.indexOf(to) ? stops : stops.toReversed()))
      .map((stops) => stops.slice(stops.indexOf(from) + 1, stops.indexOf(to)));
    const longest = ways.toSorted((a, b) => b.length - a.length)[0] ?? [];
    return longest.filter((id) => stations.has(id));
  }
}

/** The two stations of a shuttle's leg, or why it can't be one. */
export function resolveLeg(atlas: Atlas, draft: Draft): { from: string; to: string } | string {
  const ends = resolveEnds(atlas, draft);
  if (typeof ends === "string") return ends;
  const [from, to] = ends;
  const [meters, most] = [metersBetween(from, to), atlas.network.max_bridge_meters];
  return meters > most && !closedBetween(atlas, from.id, to.id)
    ? `They are ${formatNumber(meters)} m apart, and a shuttle spans ${formatNumber(most)} m at most. You can change that under Assumptions.`
    : { from: from.id, to: to.id };
}
