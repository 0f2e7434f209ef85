import { useQuery } from "@tanstack/react-query";
import { answerQuery } from "../api/queries";
import type { Step } from "../api/types";
import type { Room } from "./room";
import { isLed } from "./run/kinds";
import { isActive } from "./run/progress";

const NONE: Step[] = [];

/** A world, and the steps that may be drawn on it. */
export interface Stage {
  world: unknown;
  steps: Step[];
  /** It is the sandbox as the step on show saw it, and no longer the present. */
  then: boolean;
}

/**
 * For a room that draws a run's steps over its picture. A step is drawn only on the world that it
 * saw: the present for as long as that holds, and afterwards the past, while the step is on show.
 */
export function useStage({ run, world, steps, stepOnShow, outdated, moment }: Room): Stage {
  const step = steps.find(({ number }) => number === stepOnShow);
  const led = run !== undefined && isLed(run);
  // A model or an agent may change the world between any two steps.
  const seen = (led ? step?.answer?.revision : undefined) ?? run?.revision ?? 0;
  const moved =
    outdated || (led && !isActive(run) && moment !== undefined && seen < moment.revision);
  const past = useQuery({
    ...answerQuery(moment?.sandbox ?? "", moment?.picture ?? "", seen, true),
    enabled: moved && step !== undefined && moment !== undefined,
  });
  const ofOneWorld = led ? (step ? [step] : NONE) : steps;
  if (!moved) return { world, steps: ofOneWorld, then: false };
  if (!step) return { world, steps: NONE, then: false };
  // A link or a recording has one picture: the world that the run left, with its plan.
  if (!moment) return { world, steps: ofOneWorld, then: true };
  return past.data
    ? { world: past.data.data, steps: ofOneWorld, then: true }
    : { world, steps: NONE, then: false };
}
