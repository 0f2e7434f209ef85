import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, body } from "../../api/client";
import type { Schemas } from "../../api/types";
import { useFeed } from "../../classes/useFeed";
import { queryClient } from "../../api/queries";
import { formatMs, formatNumber, humanize, plural } from "../../lib/format";

export type LoadTest = Schemas["LoadTest"];
export type Report = Schemas["LoadReport"];
/** A report spells out every default. */
type Plan = Required<LoadTest["plan"]>;
export type Profile = Plan["profile"];

export const HISTORY_KEY = ["admin", "load-tests"];

export const withTest = (test: string) => ({ params: { path: { test } } });

export const linkTo = (test: string, against?: string): string =>
  `/admin/load-tests?${new URLSearchParams({ test, ...(against && { against }) }).toString()}`;

export const isGoing = ({ state }: LoadTest): boolean => state === "queued" || state === "running";

/** Each message has the test as it is now, but only the ticks that are new. */
export function merged(news: Report, known: Report | undefined): Report {
  const ticks = new Map([...(known?.ticks ?? []), ...news.ticks].map((t) => [t.number, t]));
  return { ...news, ticks: [...ticks.values()].sort((a, b) => a.number - b.number) };
}

export function useReport(id: string) {
  const options = queryOptions({
    queryKey: ["load-test", id],
    queryFn: () => body(api.GET("/api/v1/admin/load-tests/{test}", withTest(id))),
  });
  const query = useQuery(options);
  const live = query.data && (isGoing(query.data) || !query.data.cleaned_up);
  useFeed<{ type: "load_test"; report: Report }, Report>(
    live ? `load-tests/${id}` : undefined,
    options.queryKey,
    (news, known) => merged(news.report, known),
  );
  const state = query.data?.state;
  useEffect(() => void queryClient.invalidateQueries({ queryKey: HISTORY_KEY }), [state]);
  return query;
}

export function describePlan(test: LoadTest): string {
  const plan = test.plan as Plan;
  return [
    plural(plan.tenants ?? 0, "tenant"),
    plural(plan.readers, "reader"),
    plural(plan.writers, "writer"),
    `${formatNumber(plan.seconds)} s`,
    plan.rate && `${formatNumber(plan.rate)} a second`,
    plan.sockets && plural(plan.sockets, "idle socket"),
  ]
    .filter(Boolean)
    .join(", ");
}

const TITLES: Record<string, string> = {
  reads_per_s: "Reads a second",
  writes_per_s: "Writes a second",
  baseline_per_s: "Baseline a second",
  p50_ms: "Latency, median",
  p95_ms: "Latency, p95",
  p99_ms: "Latency, p99",
  quiet_p95_ms: "p95 in quiet",
  slowdown: "Slowdown beside noise",
  heavy_calls: "Noisy tenant's calls",
};

export const titleOf = (figure: string): string => TITLES[figure] ?? humanize(figure);

export function formatFigure(figure: string, value: number | null): string {
  if (value === null) return "–";
  if (figure.endsWith("_ms")) return formatMs(value).replace(" ", "\u00a0");
  if (figure === "slowdown") return `${formatNumber(value)}×`;
  return formatNumber(value >= 100 ? Math.round(value) : value);
}
