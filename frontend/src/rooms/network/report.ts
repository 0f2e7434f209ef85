/** The network room's numbers and words, in the shell's terms. */
import { hasData } from "../../api/answers";
import type { RunSummary, Step } from "../../api/types";
import { formatNumber } from "../../lib/format";
import type { Findings } from "../../shell/Figures";
import type { Comparison } from "../../shell/plans/PlanTable";
import type { Present } from "../../shell/PresentFigures";
import { hasFailed, type CutOff, type Outcome, type Picture, type Served } from "./types";

const noteOn = (modelled: boolean) =>
  `Demand ${modelled ? "is modelled, and " : ""}takes its cheapest path, whatever the capacities.`;

/** Each figure is read from its step's answer, so it appears as soon as that step ends. */
export function findings(steps: Step[], result?: Outcome): Findings | undefined {
  const last = (name: string) =>
    steps.findLast(({ tool, answer }) => tool === name && hasData(answer));
  const [demand, parts] = [last("demand_served"), last("cut_off")];
  if (!demand) return undefined;
  const [served, step] = [demand.answer?.data as Served, demand.number];
  return {
    summary: result?.summary,
    figures: [
      { label: "demand has a path", value: served.served, of: served.demand, step },
      { label: "demand goes round", value: served.detoured, step },
      { label: "extra cost", value: served.extra_cost, step },
      ...(parts
        ? [
            {
              label: "nodes cut off",
              value: (parts.answer?.data as CutOff).cut_off,
              step: parts.number,
            },
          ]
        : []),
    ],
    note: noteOn(served.modelled),
  };
}

export function present({ nodes, edges }: Picture): Present {
  return {
    title:
      nodes.some(hasFailed) || edges.some(hasFailed)
        ? "The network as it stands"
        : "Nothing has failed",
    tools: ["demand_served", "cut_off"],
    findings,
  };
}

export function comparison(result: Outcome, modelled: boolean): Comparison {
  return {
    retest: { procedure: "review", arguments: {} },
    measures: [
      { label: "Demand with no path", better: "lower", before: result.unserved },
      { label: "Extra cost", better: "lower", before: result.extra_cost },
      { label: "Nodes cut off", better: "lower", before: result.cut_off },
    ],
    plans: result.plans.map(
      ({ decision_id, step, addition, own, unserved, extra_cost, cut_off }) => ({
        decisionId: decision_id,
        step,
        inFocus: own,
        parts: [addition.title, `Cost ${formatNumber(addition.edges[0]!.cost)}`],
        effect: `Adds ${addition.title}, with a capacity of ${formatNumber(addition.edges[0]!.capacity)}.`,
        after: [unserved, extra_cost, cut_off],
      }),
    ),
    note: `New links are modelled${modelled ? ", as is the demand" : ""}`,
    ranking:
      "Least demand with no path first, and then least extra cost. A suggested link skips two edges " +
      "in a row, one of which is out. It has their costs added, and the smaller of their capacities.",
  };
}

export function nameRun({ procedure, arguments: sent, result }: RunSummary): string {
  if (procedure === "review") return "A review of the network";
  const { failed = [] } = (result ?? {}) as Partial<Outcome>;
  if (failed.length) return `${failed.join("–")} fails`;
  return sent.node || sent.element === "node" ? "A node fails" : "A link fails";
}
