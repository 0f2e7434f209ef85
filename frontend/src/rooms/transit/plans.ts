/** A run's plans, in the terms of the shell's table. */
import { formatNumber, plural } from "../../lib/format";
import type { Comparison, Measure } from "../../shell/plans/PlanTable";
import type { Room } from "../../shell/room";
import type { RunRequest } from "../../shell/run/kinds";
import type { Atlas } from "./atlas";
import { demandNote, nameParts } from "./report";
import type { ClosureResult, ImprovementResult, Network, Parts, Plan, PlanRequest } from "./types";

type Result = ImprovementResult | ClosureResult;

/** A plan of the visitor's own is tested again too, unless it is running by now. */
export function retest(
  room: Room,
  network: Network | undefined,
  result: Result,
): RunRequest | undefined {
  const own = result.plans.find(({ drawn }) => drawn);
  const running = room.decisions.some(
    ({ id, state }) => id === own?.decision_id && state === "approved",
  );
  const step = running ? undefined : room.run?.steps.find(({ number }) => number === own?.step);
  const { legs = [], ...service } = (step?.arguments ?? {}) as PlanRequest;
  if (!("closure" in result)) return { procedure: "improve", arguments: service };
  if (!network?.closures.length) return undefined;
  return { procedure: "review", arguments: { legs, ...service, rank_by: result.rank_by } };
}

function effectOf(plan: Plan): string {
  const { buses, steering } = plan;
  const { trains = [], new_links = [] }: Parts = plan;
  const departures = [...trains, ...new_links].reduce((sum, each) => sum + (each.trains ?? 0), 0);
  const added = [buses && plural(buses, "bus", "buses"), departures && plural(departures, "train")];
  const stations = steering.alert_stations.length;
  const alert = stations ? `, and alerts riders at ${plural(stations, "station")}` : "";
  return buses || departures
    ? `Adds ${added.filter(Boolean).join(" and ")} an hour each way${alert}.`
    : `Adds no buses${alert}${steering.prefer.length ? " to lines with room" : ""}.`;
}

const STEERING_REMARK =
  "Before and after are the same, as expected. Steering adds no capacity, and the figures keep " +
  "every rider on their fastest path: they don't guess how many will follow advice.";

type Row = Omit<Measure, "before"> & {
  /** One of the figures before and after; or one of the plan's own, which is 0 before. */
  of: keyof Plan["after"] | ((plan: Plan) => number | null | undefined);
};

const ROWS: Row[] = [
  { label: "With no path", better: "lower", of: "stranded_riders" },
  { label: "Can't be carried", better: "lower", of: "shortfall" },
  { label: "Over capacity", better: "lower", of: "overflow" },
  { label: "Fullest train, %", better: "lower", of: "fullest_percent" },
  { label: "Minutes saved", of: (plan) => plan.rider_minutes_saved },
  { label: "Vehicles needed", of: (plan) => plan.vehicles },
  { label: "Cost an hour", of: (plan) => plan.cost },
];

const afterOf = ({ of }: Row, plan: Plan) => (typeof of === "string" ? plan.after[of] : of(plan));

const inOrder = (plans: Plan[], figure: "score" | "benefit" | "gain_per_bus") =>
  plans.map((plan) => formatNumber(plan[figure] ?? 0)).join("; ");

function ranking(result: Result): string {
  const { plans, assumed } = result;
  if (!("closure" in result) || result.rank_by === "benefit") {
    return (
      `Plans are ranked by benefit: the time that riders save, at ${assumed?.hour_value} an hour, less the cost. ` +
      `A stranded rider loses ${assumed?.stranded_minutes} minutes, and one over capacity ${assumed?.crowding_minutes} on each such link. ` +
      `A bus costs ${formatNumber(assumed?.bus_cost ?? 0)} an hour and a train ${formatNumber(assumed?.train_cost ?? 0)}. ` +
      `These are placeholders, and you can change them under Assumptions. In order: ${inOrder(plans, "benefit")}.`
    );
  }
  const { weights, rank_by } = result;
  const thrift =
    "Plans are ranked by gain per bus: stranded riders served, plus the riders more that the network " +
    `can carry. In order: ${inOrder(plans, "gain_per_bus")}. Among those within 1% of the best, a score decides. `;
  return (
    (rank_by === "gain_per_bus" ? thrift : "") +
    `A plan earns ${plural(weights.stranded_served, "point")} for each stranded rider it serves and ` +
    `${weights.flow_gained} for each more rider the network can carry. It loses ${weights.overflow_added} ` +
    `for each rider it adds over capacity and ${weights.bus} for each bus. ` +
    `The scores, in order: ${inOrder(plans, "score")}.`
  );
}

export function comparison(
  atlas: Atlas | undefined,
  result: Result,
  again?: RunRequest,
): Comparison | undefined {
  const { plans } = result;
  const before = plans[0]?.before;
  if (!before) return undefined;
  const beforeOf = ({ of }: Row) => (typeof of === "string" ? (before[of] ?? 0) : 0);
  // A row of noughts says nothing. Riders with no path are always worth a look, after a closure.
  const rows = ROWS.filter(
    (row, at) =>
      (!at && "closure" in result) || beforeOf(row) || plans.some((plan) => afterOf(row, plan)),
  );
  return {
    measures: rows.map((row) => ({ label: row.label, better: row.better, before: beforeOf(row) })),
    plans: plans.map((plan) => ({
      decisionId: plan.decision_id,
      step: plan.step,
      inFocus: plan.drawn,
      parts: nameParts(atlas, plan).map((part) => (plan.drawn ? `${part} (yours)` : part)),
      effect: effectOf(plan),
      remark: plan.kind === "steering" ? STEERING_REMARK : plan.warning || undefined,
      after: rows.map((row) => afterOf(row, plan) ?? 0),
    })),
    retest: again,
    note: demandNote(result),
    ranking: ranking(result),
  };
}
