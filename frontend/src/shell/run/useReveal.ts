import { useEffect, useState } from "react";
import type { Run } from "../../api/types";
import { prefersStillness } from "../../lib/hooks";
import { endedPrefix, isActive } from "./progress";

const DWELL_MS = 1600;
const WHAT_IF_DWELL_MS = 450;

/**
 * Paces the picture. A run is over in seconds, so each step stays on the picture long enough to be
 * seen. Only the picture waits: the rail, the figures and the plans are shown as they come.
 */
export function useReveal(run: Run | undefined, play = false) {
  // `at` is the step on show; Infinity is the end, where a run that is already over starts,
  // unless it is to be played.
  const [state, setState] = useState({ id: "", at: Infinity });
  if (run && run.id !== state.id) {
    setState({ id: run.id, at: (play || isActive(run)) && !prefersStillness() ? 0 : Infinity });
  }

  const { at } = state;
  const ended = endedPrefix(run?.steps ?? []);
  const over = !run || !isActive(run);
  const next = at < ended ? at + 1 : over ? Infinity : at;
  const onShow = run?.steps[at - 1];
  const dwell =
    !onShow?.answer || onShow.answer.shape === "unknown_name"
      ? 0
      : onShow.kind === "what_if"
        ? WHAT_IF_DWELL_MS
        : DWELL_MS;
  const [dwelt, setDwelt] = useState<typeof state>();

  useEffect(() => {
    const timer = setTimeout(() => setDwelt(state), dwell);
    return () => clearTimeout(timer);
  }, [state, dwell]);
  if (dwelt === state && next !== at) setState({ ...state, at: next });

  return {
    /** How many steps the picture may draw. */
    count: at,
    pacing: run !== undefined && at !== Infinity,
    skip: () => setState((now) => ({ ...now, at: Infinity })),
    replay: () => setState((now) => ({ ...now, at: 0 })),
  };
}
