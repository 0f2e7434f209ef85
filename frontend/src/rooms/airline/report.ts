/** The airline room's numbers and words, in the shell's terms. */
import { hasData } from "../../api/answers";
import type { Step } from "../../api/types";
import { formatNumber } from "../../lib/format";
import type { Findings } from "../../shell/Figures";
import type { Comparison } from "../../shell/plans/PlanTable";
import type { Present } from "../../shell/PresentFigures";
import type { Room } from "../../shell/room";
import { dataOf, type Action, type Containment, type Schedule } from "./types";
import { nameAction } from "./words";

const MEASURES = [
  { key: "delay_minutes", label: "Delay minutes" },
  { key: "cancellations", label: "Cancellations" },
  { key: "missed_connections", label: "Missed connections" },
  { key: "cost", label: "Cost" },
] as const;
const SHORT = {
  duty_limit: "Duty",
  minimum_turn: "Turn",
  tail_continuity: "Tail",
  final_status: "Status",
};
const ACTIONS_SPELT_OUT = 3;

/** Each figure is read from its step's answer, so it appears as soon as that step ends. */
export function findings(steps: Step[], result: Containment | undefined, generated: string) {
  const found = steps.findLast(({ tool, answer }) => tool === "blast_radius" && hasData(answer));
  const blast = dataOf(found, "blast_radius");
  if (!found || !blast) return undefined;
  const step = found.number;
  return {
    summary: result?.summary,
    figures: [
      { label: "flights late", value: blast.day.late_flights, step },
      {
        label: "minutes are knock-on",
        value: blast.knock_on_minutes,
        of: blast.day.delay_minutes,
        step,
      },
      { label: "passengers delayed", value: blast.passengers, step },
      { label: "miss a connection", value: blast.day.missed_connections, step },
    ],
    note: `${generated}.`,
  } satisfies Findings;
}

/** The same figures, read from the day as it is. */
export function present({ late, flights, disruptions, generated }: Schedule): Present {
  const untouched = !late.length && !flights.some(({ status }) => status === "cancelled");
  return {
    title: disruptions.length || !untouched ? "The day as it stands" : "Every flight is on time",
    tools: disruptions.length || !untouched ? ["blast_radius"] : [],
    findings: (steps) => findings(steps, undefined, generated),
  };
}

function excuses(checks: Containment["plans"][number]["checks"]): string | undefined {
  const counts = checks.flatMap(({ title, excused }) =>
    excused ? [`${title.toLowerCase()} (${formatNumber(excused)})`] : [],
  );
  return counts.length
    ? `Excused, as no worse than with no disruption: ${counts.join(", ")}.`
    : undefined;
}

const spelt = (actions: Action[]) => actions.map(nameAction).join().toLowerCase();

export const isTested = ({ plans }: Containment, own: Action[]): boolean =>
  plans.some(({ actions }) => spelt(actions) === spelt(own));

/** `own` is the plan that the visitor is building. */
export function comparison(room: Room, result: Containment, own: Action[]): Comparison {
  const { plans, before, weights } = result;
  const theirs = plans.find((plan) => plan.own);
  const flown = room.decisions.some(
    ({ id, state }) => id === theirs?.decision_id && state === "approved",
  );
  const actions = flown ? [] : own.length ? own : (theirs?.actions ?? []);
  const disrupted = (room.world as Schedule | undefined)?.disruptions.length;
  return {
    retest: disrupted ? { procedure: "review", arguments: { actions } } : undefined,
    edited: own.length > 0 && !isTested(result, own),
    measures: MEASURES.map(({ key, label }) => ({ label, better: "lower", before: before[key] })),
    plans: plans.map(({ decision_id, step, label, title, actions, after, checks, own }) => ({
      decisionId: decision_id ?? `refused at step ${step}`,
      step,
      inFocus: own,
      parts: [label, `${actions.length || "No"} action${actions.length === 1 ? "" : "s"}`],
      effect: `${actions.length && actions.length <= ACTIONS_SPELT_OUT ? actions.map(nameAction).join(". ") : title}.`,
      after: MEASURES.map(({ key }) => after[key]),
      remark: excuses(checks),
      checks: checks.map(({ invariant, title, faults }) => ({
        label: SHORT[invariant],
        title,
        faults: faults.map(({ text }) => text),
      })),
    })),
    note: "Found by a heuristic",
    ranking:
      `Verified plans come first, cheapest first. A minute of delay costs ${weights.delay_minute}, ` +
      `a passenger's missed connection ${weights.missed_connection}, a cancellation ` +
      `${weights.cancellation}, a spare aircraft ${weights.spare}, a tail swap ${weights.swap}, a ` +
      `reserve crew ${weights.reserve} and a ferry ${weights.ferry}. The search is a heuristic, and ` +
      "may miss a cheaper plan. The proof page says by how much.",
  };
}
