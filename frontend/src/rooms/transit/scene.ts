/** What the map draws, as a function of the network, the steps so far and the selection. */
import { formatNumber } from "../../lib/format";
import { routeLabel, type Atlas } from "./atlas";
import {
  lastOf,
  type Leg,
  type Overload,
  type Steering,
  type ToolData,
  type TransitStep,
} from "./types";

const LABELLED = 4;
/** The map frames the stations where this share of the displaced riders board. */
const FRAMED_SHARE = 0.4;

export interface LinkMark {
  kind: "closed" | "reduced" | "picked" | "gain" | "overload" | "cut" | "prefer";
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
  kind: "candidate" | "proposed" | "running";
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

const markBuses = (kind: BusMark["kind"], legs: Leg[]): BusMark[] =>
  legs.map(({ from, to, buses }) => ({ kind, from, to, label: `${buses} buses/h` }));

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
      const most = gains[0]?.riders ?? 1;
      const detours = gains.flatMap(({ link, riders }) =>
        markLinks(atlas, "gain", [link]).map((mark) => ({ ...mark, weight: riders / most })),
      );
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
      return { buses: legs.map(({ from, to }) => ({ kind: "candidate", from, to })) };
    }
    case "try_plan": {
      const { legs, steering, overloaded, cut_off_stations } = step.data;
      return {
        links: [...markSteering(atlas, steering), ...markOverloads(atlas, overloaded)],
        stations: markCutOff(cut_off_stations),
        buses: markBuses("proposed", legs),
        // Steering has no buses to look at. It is about the crowding.
        frame: legs.length ? undefined : ends(overloaded.slice(0, LABELLED)),
      };
    }
    default:
      return {};
  }
}

function standingLayer(atlas: Atlas, detours: Selection["detours"]): Partial<Scene> {
  const overloads = markOverloads(atlas, detours?.overloaded ?? []);
  return {
    links: [...markSteering(atlas, atlas.network.steering), ...overloads],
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
  const layer = shown ? layerOf(atlas, shown) : standingLayer(atlas, selection.detours);

  // A step shows the world that it saw, so only the approved plan's own step has its shuttles.
  const approved = steps.find(({ number }) => number === selection.approvedStep);
  const later =
    approved?.tool === "try_plan" && shown && shown !== approved
      ? markBuses("running", approved.data.legs)
      : [];
  const running = markBuses("running", network.shuttles).filter((bus) => !isAmong(later, bus));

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
