/** What the map draws, as a function of the network, the steps so far and the selection. */
import type { Found } from "../../console/found";
import { formatNumber } from "../../lib/format";
import { addedService, routeLabel, type Atlas } from "./atlas";
import {
  lastOf,
  type Leg,
  type Overload,
  type Parts,
  type SectionHarm,
  type Steering,
  type ToolData,
  type TransitStep,
} from "./types";

const LABELLED = 4;
/** The map frames the stations where this share of the displaced riders board. */
const FRAMED_SHARE = 0.4;

export interface LinkMark {
  kind: "closed" | "reduced" | "picked" | "gain" | "overload" | "cut" | "prefer" | "more" | "harm";
  from: string;
  to: string;
  route?: string;
  /** From 0 to 1, against the largest of its kind. */
  weight?: number;
  label?: string;
}

export interface StationMark {
  kind: "boarding" | "stranded" | "cutOff" | "end";
  station: string;
  riders?: number;
}

export interface BusMark {
  kind: "candidate" | "proposed" | "running" | "link";
  from: string;
  to: string;
  label?: string;
}

export interface Scene {
  links: LinkMark[];
  stations: StationMark[];
  buses: BusMark[];
  /** Stations to keep in view. With none, the heart of the network. */
  frame: string[];
}

export interface Selection {
  /** A step shown by itself. */
  step?: number;
  /** The step that tested the plan in view, shown when no other step is. */
  planStep?: number;
  /** The step that tested the plan that has since been approved. */
  approvedStep?: number;
  /** The run is still going. */
  running?: boolean;
  /** Where riders go on this very network, for when no step is shown. */
  detours?: ToolData["where_they_go"];
}

const ends = (items: { from: string; to: string }[]) => items.flatMap(({ from, to }) => [from, to]);

export function markLinks(atlas: Atlas, kind: LinkMark["kind"], ids: number[]): LinkMark[] {
  return ids.flatMap((id) => {
    const link = atlas.links.get(id);
    return link ? [{ kind, from: link.from, to: link.to, route: link.route }] : [];
  });
}

function markOverloads(atlas: Atlas, overloaded: Overload[]): LinkMark[] {
  return overloaded
    .filter(({ kind }) => kind !== "bus")
    .map(({ link, from, to, load, capacity }, index) => {
      const route = atlas.links.get(link)?.route;
      const name = route === undefined ? "Walk" : routeLabel(atlas, route);
      const label = `${name}: ${formatNumber(Math.round((100 * load) / (capacity || 1)))}% full`;
      return { kind: "overload", from, to, route, label: index < LABELLED ? label : undefined };
    });
}

type Route = NonNullable<Parts["legs"]>[number];

/** A leg with stops is an arc for each hop. */
export function hopsOf({ from, to, stops = [] }: Route): { from: string; to: string }[] {
  return [...stops, to].map((end, at) => ({ from: stops[at - 1] ?? from, to: end }));
}

const markBuses = (kind: BusMark["kind"], legs: Leg[]): BusMark[] =>
  legs.flatMap((leg) =>
    hopsOf(leg).map((hop, at) => ({
      kind,
      ...hop,
      label: at ? undefined : `${leg.buses} buses/h`,
    })),
  );

const markNewLinks = ({ new_links = [] }: Parts): BusMark[] =>
  new_links.map(({ from, to, trains }) => ({
    kind: "link",
    from,
    to,
    label: `${trains} trains/h`,
  }));

function markMoreTrains(atlas: Atlas, { trains = [] }: Parts): LinkMark[] {
  const boosted = atlas.network.segments.filter(({ route }) =>
    trains.some((each) => each.route === route),
  );
  return markLinks(
    atlas,
    "more",
    boosted.map(({ id }) => id),
  );
}

function markGains(atlas: Atlas, gains: ToolData["where_they_go"]["gains"] = []): LinkMark[] {
  const most = gains[0]?.riders ?? 1;
  return gains.flatMap(({ link, riders }) =>
    markLinks(atlas, "gain", [link]).map((mark) => ({ ...mark, weight: riders / most })),
  );
}

/** Sections by what closing them costs, against the worst, which is drawn last. */
function markHarm(sections: SectionHarm[]): Partial<Scene> {
  const ranked = sections.toSorted((a, b) => b.lost_rider_minutes - a.lost_rider_minutes);
  const most = Math.max(ranked[0]?.lost_rider_minutes ?? 0, 1);
  const links = ranked.map(({ from, to, lost_rider_minutes: lost }, at): LinkMark => {
    const label = at < LABELLED ? `${at + 1}: ${formatNumber(lost)} min` : undefined;
    return { kind: "harm", from, to, weight: Math.max(lost, 0) / most, label };
  });
  return { links: links.toReversed(), frame: [] };
}

const isAmong = (buses: BusMark[], bus: BusMark) =>
  buses.some(({ from, to, label }) => from === bus.from && to === bus.to && label === bus.label);

const markCutOff = (ids: string[]): StationMark[] =>
  ids.map((station) => ({ kind: "cutOff", station }));

const markSteering = (atlas: Atlas, steering: Steering | null) =>
  markLinks(atlas, "prefer", steering?.prefer ?? []);

/** Trips with no path, at both of their ends, largest first. */
function markStranded(data: ToolData["where_they_go"]): StationMark[] {
  const totals = new Map<string, number>();
  for (const { station, riders } of [...data.stranded_origins, ...data.stranded_destinations]) {
    totals.set(station, (totals.get(station) ?? 0) + riders);
  }
  return [...totals]
    .sort((a, b) => b[1] - a[1])
    .map(([station, riders]) => ({ kind: "stranded", station, riders }));
}

function mainBoardingStations({ boarding, displaced_riders }: ToolData["who_is_hit"]): string[] {
  let left = displaced_riders * FRAMED_SHARE;
  return boarding
    .filter(({ riders }) => (left -= riders) + riders > 0)
    .map(({ station }) => station);
}

function layerOf(atlas: Atlas, step: TransitStep): Partial<Scene> {
  switch (step.tool) {
    case "who_is_hit":
      return {
        stations: step.data.boarding.map(({ station, riders }) => ({
          kind: "boarding",
          station,
          riders,
        })),
        frame: mainBoardingStations(step.data),
      };
    case "where_they_go": {
      const { gains, overloaded } = step.data;
      const detours = markGains(atlas, gains);
      return {
        links: [...detours, ...markOverloads(atlas, overloaded)],
        stations: markStranded(step.data),
        frame: ends([...overloaded.slice(0, LABELLED), ...detours.slice(0, LABELLED)]),
      };
    }
    case "what_it_carries": {
      const { directions, cut_off_stations } = step.data;
      const cut = markLinks(
        atlas,
        "cut",
        directions.flatMap(({ min_cut }) => min_cut),
      );
      return {
        links: cut,
        stations: markCutOff(cut_off_stations),
        frame: [...cut_off_stations, ...ends(cut)],
      };
    }
    case "find_shuttles": {
      const legs = step.data.plans.flatMap(({ legs = [] }) => legs);
      return { buses: legs.flatMap(hopsOf).map((hop) => ({ kind: "candidate", ...hop })) };
    }
    case "try_plan": {
      const { legs, steering, overloaded, cut_off_stations } = step.data;
      const links = markNewLinks(step.data);
      const more = markMoreTrains(atlas, step.data);
      // With no crowding to show, the plan is seen by the riders whom it moves.
      const gains = legs.length || overloaded.length ? [] : markGains(atlas, step.data.gains);
      const crowding = ends(overloaded.slice(0, LABELLED));
      return {
        links: [
          ...gains,
          ...more,
          ...markSteering(atlas, steering),
          ...markOverloads(atlas, overloaded),
        ],
        stations: markCutOff(cut_off_stations),
        buses: [...markBuses("proposed", legs), ...links],
        // Without buses to look at, it is about the crowding, or the service that it adds.
        frame: legs.length
          ? undefined
          : crowding.length && !links.length
            ? crowding
            : ends([...links, ...more]),
      };
    }
    default:
      return {};
  }
}

function standingLayer(atlas: Atlas, detours: Selection["detours"]): Partial<Scene> {
  const overloads = markOverloads(atlas, detours?.overloaded ?? []);
  return {
    links: [
      ...markMoreTrains(atlas, addedService(atlas.network)),
      ...markSteering(atlas, atlas.network.steering),
      ...overloads,
    ],
    stations: detours && markStranded(detours),
  };
}

export function buildScene(atlas: Atlas, steps: TransitStep[], selection: Selection): Scene {
  const { network } = atlas;
  const closing = lastOf(steps, "close_stretch")?.data;
  const service = new Map(
    network.segments.map(({ id, closed, service }) => [id, closed ? 0 : service]),
  );
  // During a run, the step's answer arrives before the network is read again.
  const { segments = [], service: left = 0 } = (selection.running && closing?.closure) || {};
  for (const id of segments) if (service.get(id) !== 0) service.set(id, left);
  const having = (test: (percent: number) => boolean) =>
    [...service].flatMap(([id, percent]) => (test(percent) ? [id] : []));
  const closed = [
    ...markLinks(
      atlas,
      "reduced",
      having((percent) => percent > 0 && percent < 100),
    ),
    ...markLinks(
      atlas,
      "closed",
      having((percent) => percent === 0),
    ),
  ];

  const shown = steps.find(({ number }) => number === (selection.step ?? selection.planStep));
  // A ranking fills the map as its steps arrive, and any one of them is seen among the rest.
  const ranked = steps.flatMap((step) => (step.tool === "try_closures" ? step.data.sections : []));
  const single = shown ? layerOf(atlas, shown) : standingLayer(atlas, selection.detours);
  const layer = ranked.length ? markHarm(ranked) : single;

  // A step shows the world that it saw, so only the approved plan's own step has its shuttles.
  const approved = steps.find(({ number }) => number === selection.approvedStep);
  const later =
    approved?.tool === "try_plan" && shown && shown !== approved
      ? markBuses("running", approved.data.legs)
      : [];
  const running = [
    ...markBuses("running", network.shuttles).filter((bus) => !isAmong(later, bus)),
    ...markNewLinks(addedService(network)),
  ];

  // Every plan is seen in one frame, so that the map holds still while they are compared.
  const bridges = lastOf(steps, "find_shuttles")?.data.plans.flatMap(({ legs = [] }) => legs) ?? [];
  const incident = [
    ...markLinks(atlas, "closed", closing?.closure.segments ?? []),
    ...closed,
    ...running,
  ];
  return {
    links: [...(layer.links ?? []), ...closed],
    stations: layer.stations ?? [],
    buses: [...running, ...(layer.buses ?? []).filter((bus) => !isAmong(running, bus))],
    frame: [...new Set([...ends(incident), ...(layer.frame ?? ends(bridges))])],
  };
}

/** Adds the stations and the track that a query returned, and frames them. */
export function withFound(atlas: Atlas, scene: Scene, { names, pairs }: Found): Scene {
  const ids = atlas.network.stations.flatMap(({ id, name }) =>
    names.has(id) || names.has(name) ? [id] : [],
  );
  const joined = new Set(pairs.map((pair) => pair.join("\n")));
  const track = atlas.network.segments.filter(({ from, to }) => joined.has(`${from}\n${to}`));
  return {
    ...scene,
    links: [
      ...scene.links,
      ...markLinks(
        atlas,
        "picked",
        track.map(({ id }) => id),
      ),
    ],
    stations: [...scene.stations, ...ids.map((station) => ({ kind: "end" as const, station }))],
    frame: ids.length ? ids : scene.frame,
  };
}
