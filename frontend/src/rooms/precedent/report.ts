/** The precedent room's numbers and words, in the shell's terms. */
import type { Run, RunSummary } from "../../api/types";
import type { Figure, Findings } from "../../shell/Figures";
import type { Present } from "../../shell/PresentFigures";
import { resultOf, type Picture } from "./types";

export function nameRun({ procedure, arguments: sent }: RunSummary): string {
  const name = typeof sent.case === "string" ? sent.case : "the first case";
  const names: Record<string, string> = {
    amend: `An action of your own on ${name}`,
    close: `Closing ${name}`,
  };
  return names[procedure] ?? `Handling ${name}`;
}

/** `source` is a key of the result's `sources`. */
type Sourced = Omit<Figure, "step"> & { source: string };

function sourced(sources: Record<string, number>, figures: Sourced[]): Figure[] {
  return figures.flatMap(({ source, ...figure }) => {
    const step = sources[source];
    return step ? [{ ...figure, step }] : [];
  });
}

export function findings(run: Run | undefined): Findings | undefined {
  if (!run) return undefined;
  const handling = resultOf(run, "handle");
  if (handling) {
    const { summary, coverage, precedents, likely_delay, proposals } = handling;
    const { unhandled, connecting } = coverage;
    return {
      summary,
      figures: sourced(handling.sources, [
        { value: unhandled, of: connecting, label: "passengers had a gap", source: "coverage" },
        { value: precedents.length, label: "precedents recalled", source: "precedents" },
        { value: likely_delay, unit: " min", label: "likely delay", source: "proposals" },
        { value: proposals.length, label: "actions proposed", source: "proposals" },
      ]),
      note: "As the case stood when this ran. The likely delay is an estimate from the precedents.",
    };
  }
  const learnt = resultOf(run, "close");
  if (learnt) {
    const { score, stranded_minutes: stranded, simulated } = learnt.case.outcome;
    const source = "case";
    return {
      summary: learnt.summary,
      figures: sourced(learnt.sources, [
        { value: score, of: 5, label: learnt.case.went, source },
        ...(stranded == null ? [] : [{ value: stranded, label: "passenger-minutes lost", source }]),
      ]),
      note: simulated ? "The outcome is simulated." : "The outcome is as a person stated it.",
    };
  }
  const amended = resultOf(run, "amend");
  return amended && { summary: amended.summary, figures: [], note: "" };
}

export function present({ open, resolved, queue }: Picture): Present {
  const figures = [
    { value: open, label: "cases open" },
    { value: queue.reduce((sum, each) => sum + each.unhandled, 0), label: "passengers unhandled" },
    { value: resolved, label: "precedents" },
  ].map((figure) => ({ ...figure, step: 1 }));
  const among = open > queue.length ? `the first ${queue.length} open cases` : "every open case";
  return {
    title: "The desk as it stands",
    tools: [],
    findings: () => ({ figures, note: `Passengers are counted over ${among}.` }),
  };
}
