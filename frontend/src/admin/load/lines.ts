/** A report's ticks, as the lines of its charts. */
import type { Line } from "./Chart";
import type { Report } from "./loadTests";

type Tick = Report["ticks"][number];

// Clients that wait for each answer hide a stall, so their latencies are not drawn.
const UNPACED = ["baseline", "flat out"];

export const lineOf = (name: string, { ticks }: Report, of: (t: Tick) => number | null): Line => ({
  name,
  points: ticks.map((tick) => [tick.second, tick.phase === "baseline" ? null : of(tick)]),
});

export const latencyOf = (rank: "p50_ms" | "p95_ms" | "p99_ms") => (tick: Tick) =>
  UNPACED.includes(tick.phase) ? null : (tick.latency?.[rank] ?? null);

export function rateLines(report: Report): Line[] {
  const { ticks, plan, baseline_per_s } = report;
  const baseline = ({ phase, reads_per_s }: Tick) =>
    plan.profile === "graph" ? baseline_per_s : phase === "baseline" ? reads_per_s : null;
  return [
    lineOf("Reads", report, (tick) => tick.reads_per_s),
    lineOf("Writes", report, (tick) => tick.writes_per_s),
    { name: "Baseline", points: ticks.map((tick) => [tick.second, baseline(tick)]) },
    ...(plan.profile === "burst" ? [lineOf("Opens", report, (tick) => tick.opens_per_s)] : []),
  ];
}

export const phaseMarks = ({ ticks }: Report): [number, string][] =>
  ticks.flatMap(({ phase }, index): [number, string][] =>
    phase === ticks[index - 1]?.phase ? [] : [[ticks[index - 1]?.second ?? 0, phase]],
  );
