/** Runs that follow no script of the scenario's. Their result is only a summary. */
import type { Run, RunSummary, Schemas, Step } from "../../api/types";

export const ANALYST = "model.analyst";
export const AGENT_CALLS = "agent.calls";
export const QUERY_TOOL = "console.query";
/** The one statement of a step that was computed once for a class. */
export const REUSED = "reused_step";
const LONGEST_NAME = 100;

export type RunRequest = Schemas["StartRun"];

export const isFreeform = ({ procedure }: RunSummary): boolean =>
  ["model.ask", ANALYST, AGENT_CALLS].includes(procedure);

/** A model or an agent chose its steps, so they may be any tools in any order. */
export const isLed = (run: RunSummary): boolean => isFreeform(run) || Boolean(run.talk?.question);

/** The oracle follows only scripts that no model had a hand in. */
export const isProvable = ({ mode, talk, imported }: RunSummary): boolean =>
  mode === "scripted" && !talk && !imported;

/** The result of one of the scenario's procedures. */
export const scriptResult = (run: Run | undefined): unknown =>
  run && !isFreeform(run) ? (run.result ?? undefined) : undefined;

/** Makes a room's `resultOf`, which gives a run's result if it is of the procedure named. */
export const resultReader =
  <Results>() =>
  <Name extends keyof Results>(run: Run | undefined, procedure: Name) =>
    run?.procedure === procedure ? (scriptResult(run) as Results[Name] | undefined) : undefined;

/** The steps that headline figures may come from. A later write outdates what a free run has read. */
export function currentSteps(run: Run | undefined): Step[] {
  if (!run || !isFreeform(run)) return run?.steps ?? [];
  const newest = Math.max(...run.steps.map(({ answer }) => answer?.revision ?? 0));
  return run.steps.filter(({ answer }) => answer?.revision === newest);
}

/** The name of a run that its room can't name from a procedure and its arguments. */
export function nameLed(run: RunSummary): string | undefined {
  const question = [...(run.talk?.question ?? "")];
  if (question.length > LONGEST_NAME) return `${question.slice(0, LONGEST_NAME).join("")}…`;
  if (question.length) return question.join("");
  if (run.procedure === AGENT_CALLS) return "An agent's calls";
  return isFreeform(run) ? "The model's own steps" : undefined;
}

/** What would start the same run again. */
export function requestOf({ procedure, arguments: sent, talk }: RunSummary): RunRequest {
  if (talk?.question)
    return { question: talk.question, procedure: procedure === ANALYST ? ANALYST : undefined };
  return { procedure, arguments: sent, mode: talk ? "model" : undefined };
}
