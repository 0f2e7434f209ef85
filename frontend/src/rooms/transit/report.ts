/** The transit room's numbers and words, in the shell's terms. */
import { plural } from "../../lib/format";
import type { Figure, Findings } from "../../shell/Figures";
import type { Present } from "../../shell/PresentFigures";
import { addedService, distinctName, routeLabel, type Atlas } from "./atlas";
import { nameStretches } from "./stretch";
import {
  lastOf,
  typedSteps,
  type Network,
  type Parts,
  type RankingResult,
  type ToolData,
  type TransitStep,
} from "./types";

export interface Demand {
  demand: Network["demand"];
  hour_share?: number | null;
}

export const demandNote = ({ demand, hour_share: share }: Demand): string =>
  `Riders an hour, ${demand} demand` +
  (share
    ? `, scaled to ${Number((100 * share).toFixed(2))}% of a day's, with no peak direction`
    : "");

/** Each figure is read from its step's answer, so it appears as soon as that step ends. */
export function findings(
  steps: TransitStep[],
  result: { summary: string } | undefined,
): Findings | undefined {
  const hit = lastOf(steps, "who_is_hit");
  const detours = lastOf(steps, "where_they_go");
  const capacity = lastOf(steps, "what_it_carries");
  if (!hit) return detours && { ...withNothingClosed(detours), summary: result?.summary };

  const figures: Figure[] = [
    { label: "riders displaced", value: hit.data.displaced_riders, step: hit.number },
    { label: "board at closed stations", value: hit.data.boarding_at_closed, step: hit.number },
  ];
  if (detours) {
    figures.push({
      label: "have no path left",
      value: detours.data.stranded_riders,
      step: detours.number,
    });
  }
  if (capacity) {
    const { max_flow, required_flow } = capacity.data;
    figures.push({
      label: "can still be carried",
      value: max_flow,
      of: required_flow,
      step: capacity.number,
    });
  }
  if (detours) figures.push(...timeAndRoom(detours));
  const { stranded_minutes: penalty, stranded_riders: stranded } = detours?.data ?? {};
  const each = penalty && stranded ? ` A stranded rider counts as ${penalty} minutes.` : "";
  const note = `${demandNote(detours?.data ?? hit.data)}.${each}`;
  return { summary: result?.summary, figures, note };
}

type Detours = { number: number; data: ToolData["where_they_go"] };

function timeAndRoom({ number: step, data }: Detours): Figure[] {
  const figures: Figure[] = [];
  const { lost_rider_minutes: lost, headroom_percent: percent } = data;
  const minutes = lost ?? data.added_rider_minutes;
  if (typeof minutes === "number") {
    const verb = minutes < 0 ? "saved" : typeof lost === "number" ? "lost" : "added";
    figures.push({ label: `rider-minutes ${verb}`, value: Math.abs(minutes), step });
  }
  // Room on the trains means little while some riders can't get to one.
  if (typeof percent === "number" && (percent < 0 || !data.stranded_riders)) {
    const label =
      percent < 0 ? "fewer riders would end crowding" : "more riders would fit the trains";
    figures.push({ label, value: Math.abs(percent), unit: "%", step });
  }
  return figures;
}

function withNothingClosed(detours: Detours): Findings {
  const figures = timeAndRoom(detours).filter(({ value, unit }) => value || unit);
  return { figures, note: `${demandNote(detours.data)}.` };
}

export function rankingFindings(result: RankingResult): Findings {
  const figures = result.ranking.slice(0, 1).flatMap(({ step, ...worst }) => [
    { label: "rider-minutes lost, at worst", value: worst.lost_rider_minutes, step },
    { label: "would have no path there", value: worst.stranded_riders, step },
  ]);
  return { summary: result.summary, figures, note: `${demandNote(result)}.` };
}

/** The same figures, read from the network as it is. */
export function present(atlas: Atlas): Present {
  const { closures, shuttles } = atlas.network;
  const { trains = [], new_links = [] } = addedService(atlas.network);
  const added = trains.length + new_links.length ? nameParts(atlas, { trains, new_links }) : [];
  if (!closures.length) {
    return {
      title: ["Every line is running", ...added].join("; "),
      tools: added.length ? ["where_they_go"] : [],
      findings: (steps) => findings(typedSteps(steps), undefined),
    };
  }
  const buses = shuttles.length ? `, with ${plural(shuttles.length, "shuttle")}` : "";
  return {
    title: [nameStretches(atlas, closures) + buses, ...added].join("; "),
    tools: ["who_is_hit", "where_they_go", "what_it_carries"],
    findings: (steps) => findings(typedSteps(steps), undefined),
  };
}

export function nameParts(atlas: Atlas | undefined, plan: Parts): string[] {
  const { legs = [], trains = [], new_links = [] } = plan;
  const ends = ({ from, to }: { from: string; to: string }) =>
    `${distinctName(atlas, from)} ↔ ${distinctName(atlas, to)}`;
  const parts = [
    ...legs.map(
      (leg) => ends(leg) + (leg.stops?.length ? `, ${plural(leg.stops.length, "stop")}` : ""),
    ),
    ...trains.map(
      (each) => `${plural(each.trains, "more train")} on the ${routeLabel(atlas, each.route)}`,
    ),
    ...new_links.map((link) => `New link ${ends(link)}`),
  ];
  return parts.length ? parts : ["Steer riders, no buses"];
}
