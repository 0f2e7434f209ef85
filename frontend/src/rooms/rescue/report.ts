/** The rescue room's numbers and words, in the shell's terms. */
import type { Run, RunSummary } from "../../api/types";
import { clock } from "../../lib/format";
import type { Figure, Findings } from "../../shell/Figures";
import type { Present } from "../../shell/PresentFigures";
import { outcomeOf, resultOf, type Drilled, type Picture } from "./types";
import { DRILLS } from "./words";

const NOTE = "Fictional damage and counts.";

export function nameRun({ procedure, arguments: sent }: RunSummary): string {
  const names: Record<string, string> = {
    late_message: "The late message",
    late_sync: "The late message arrives",
    swarm: "The swarm",
    drill: `Drill: ${DRILLS[sent.kind as Drilled["kind"]]?.[0]}`,
  };
  return names[procedure] ?? "What waits for a person";
}

/** `source` is a key of the result's `sources`. */
type Sourced = [value: number, label: string, source: string, of?: number];

function figuresOf(run: Run): Sourced[] {
  const asked = resultOf(run, "late_message");
  if (asked) {
    return [
      [asked.silent_minutes, "minutes of silence", "decided"],
      [asked.standing.queue.length, "waiting for a person", "standing"],
    ];
  }
  const told = resultOf(run, "late_sync");
  if (told) {
    const alive = told.standing.alerts[told.verdict.worksite] ?? 0;
    return [
      [told.unknown_minutes, "minutes unknown", "synced"],
      [alive, "reported alive", "standing"],
    ];
  }
  const claims = resultOf(run, "swarm")?.rounds[0]?.claims;
  if (claims) {
    const count = (wanted: string) => claims.filter(({ outcome }) => outcome === wanted).length;
    return [
      [count("GRANTED"), "won the first round", "round_1", claims.length],
      [count("TAKEN"), "were told who was first", "round_1"],
    ];
  }
  const storm = resultOf(run, "drill")?.storm;
  if (storm) {
    return [
      [storm.got_through, "got through", "held", storm.writes],
      [storm.kept, "reports kept", "held"],
      [storm.resends, "resends, stored once", "held"],
      [Math.round(storm.total_ms), "ms for the storm", "held"],
    ];
  }
  return tallied(outcomeOf(run)!.standing.tally);
}

function tallied(tally: Picture["tally"]): Sourced[] {
  const refused = Object.values(tally.refused).reduce((sum, count) => sum + count, 0);
  return [
    [tally.reports, "reports kept so far", "standing"],
    [refused, "status changes refused", "standing"],
  ];
}

export function findings(run: Run | undefined): Findings | undefined {
  const outcome = outcomeOf(run);
  if (!run || !outcome) return undefined;
  const figures = figuresOf(run).flatMap(([value, label, source, of]): Figure[] => {
    const step = outcome.sources?.[source];
    return step ? [{ value, label, step, of }] : [];
  });
  return { summary: outcome.summary, figures, note: NOTE };
}

/** A silent lead's worksite can't be decided once the exercise has ended. An alert can. */
export const waitsOf = ({ clock, queue, alerts }: Picture) => [
  ...(clock.ended ? [] : queue),
  ...alerts,
];

export function present(picture: Picture): Present {
  const sourced: Sourced[] = [
    ...tallied(picture.tally),
    [waitsOf(picture).length, "waiting for a person", "standing"],
  ];
  const figures = sourced.map(([value, label]) => ({ value, label, step: 1 }));
  return {
    title: `The exercise at ${clock(picture.clock.minute)}`,
    tools: [],
    findings: () => ({ figures, note: NOTE }),
  };
}
