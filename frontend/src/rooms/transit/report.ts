/** The transit room's numbers and words, in the shell's terms. */
import { formatNumber, plural } from "../../lib/format";
import type { Figure, Findings } from "../../shell/Figures";
import type { Comparison } from "../../shell/plans/PlanTable";
import type { Present } from "../../shell/PresentFigures";
import type { Room } from "../../shell/room";
import type { RunRequest } from "../../shell/run/kinds";
import { distinctName, type Atlas } from "./atlas";
import { nameStretches } from "./stretch";
import {
  lastOf,
  typedSteps,
  type ClosureResult,
  type Network,
  type Plan,
  type TransitStep,
} from "./types";

export const demandNote = (demand: Network["demand"]): string => `Riders an hour, ${demand} demand`;

/** Each figure is read from its step's answer, so it appears as soon as that step ends. */
export function findings(
  steps: TransitStep[],
  result: ClosureResult | undefined,
): Findings | undefined {
  const hit = lastOf(steps, "who_is_hit");
  const detours = lastOf(steps, "where_they_go");
  const capacity = lastOf(steps, "what_it_carries");
  if (!hit) return undefined;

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
  const { added_rider_minutes: minutes, headroom_percent: percent } = detours?.data ?? {};
  if (detours && typeof minutes === "number")
    figures.push({
      label: `rider-minutes ${minutes < 0 ? "saved" : "added"}`,
      value: Math.abs(minutes),
      step: detours.number,
    });
  if (detours && typeof percent === "number") {
    const label = percent < 0 ? "fewer riders would end crowding" : "more riders would still fit";
    figures.push({ label, value: Math.abs(percent), unit: "%", step: detours.number });
  }
  return { summary: result?.summary, figures, note: `${demandNote(hit.data.demand)}.` };
}

/** The same figures, read from the network as it is. */
export function present(atlas: Atlas): Present {
  const { closures, shuttles } = atlas.network;
  if (!closures.length)
    return { title: "Every line is running", tools: [], findings: () => undefined };
  const buses = shuttles.length ? `, with ${plural(shuttles.length, "shuttle")}` : "";
  return {
    title: nameStretches(atlas, closures) + buses,
    tools: ["who_is_hit", "where_they_go", "what_it_carries"],
    findings: (steps) => findings(typedSteps(steps), undefined),
  };
}

/** A shuttle of the visitor's own is tested again too, unless it is running by now. */
export function retest(
  { decisions }: Room,
  network: Network | undefined,
  { plans, rank_by }: ClosureResult,
): RunRequest | undefined {
  if (!network?.closures.length) return undefined;
  const own = plans.find(({ drawn }) => drawn);
  const running = decisions.some(
    ({ id, state }) => id === own?.decision_id && state === "approved",
  );
  const legs = running ? [] : (own?.legs ?? []).map(({ from, to, buses }) => ({ from, to, buses }));
  return { procedure: "review", arguments: { legs, rank_by } };
}

function effectOf({ buses, steering }: Plan): string {
  const alert = `riders at ${plural(steering.alert_stations.length, "station")}`;
  return buses
    ? `Adds ${plural(buses, "bus", "buses")} an hour each way, and alerts ${alert}.`
    : `Adds no buses, and alerts ${alert}${steering.prefer.length ? " to lines with room" : ""}.`;
}

const STEERING_REMARK =
  "Before and after are the same, as expected. Steering adds no capacity, and the figures keep " +
  "every rider on their fastest path: they don't guess how many will follow advice.";

const MEASURES = [
  { key: "stranded_riders", label: "With no path", better: "lower" },
  { key: "shortfall", label: "Can't be carried", better: "lower" },
  { key: "overflow", label: "Over capacity", better: "lower" },
  { key: "buses", label: "Buses an hour", better: undefined },
] as const;

export function nameLegs(atlas: Atlas | undefined, legs: { from: string; to: string }[]): string[] {
  const name = (id: string) => distinctName(atlas, id);
  return legs.length
    ? legs.map(({ from, to }) => `${name(from)} ↔ ${name(to)}`)
    : ["Steer riders, no buses"];
}

const thrift = (plans: Plan[]) =>
  "Plans are ranked by gain per bus: stranded riders served, plus the riders more that the network " +
  `can carry. In order: ${plans.map((plan) => formatNumber(plan.gain_per_bus ?? 0)).join("; ")}. ` +
  "Among those within 1% of the best, a score decides. ";

export function comparison(
  atlas: Atlas | undefined,
  { plans, weights, demand, rank_by }: ClosureResult,
  again?: RunRequest,
): Comparison | undefined {
  const before = plans[0]?.before;
  if (!before) return undefined;
  return {
    measures: MEASURES.map(({ key, label, better }) => ({ label, better, before: before[key] })),
    plans: plans.map((plan) => ({
      decisionId: plan.decision_id,
      step: plan.step,
      inFocus: plan.drawn,
      parts: nameLegs(atlas, plan.legs).map((leg) => (plan.drawn ? `${leg} (yours)` : leg)),
      effect: effectOf(plan),
      remark: plan.legs.length ? plan.warning || undefined : STEERING_REMARK,
      after: MEASURES.map(({ key }) => plan.after[key]),
    })),
    retest: again,
    note: demandNote(demand),
    ranking:
      (rank_by === "gain_per_bus" ? thrift(plans) : "") +
      `A plan earns ${plural(weights.stranded_served, "point")} for each stranded rider it serves and ` +
      `${weights.flow_gained} for each more rider the network can carry. It loses ${weights.overflow_added} ` +
      `for each rider it adds over capacity and ${weights.bus} for each bus. ` +
      `The scores, in order: ${plans.map(({ score }) => formatNumber(score)).join("; ")}.`,
  };
}
