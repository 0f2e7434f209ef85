import { queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import { api, body } from "../api/client";
import { allPages } from "../api/pages";
import { sandboxQuery, scenariosQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import type { Cell } from "../lib/cells";

export type Alternative = Schemas["Alternative"];
export type Measure = Schemas["MeasureInfo"];
export type Measured = Schemas["MeasuredAlternative"];

export const MAX_COMPARED = 8;
export const [START, NOW] = ["start", "now"];

export interface Compared {
  measures: Measure[];
  columns: Measured[];
}

export const alternativesQuery = (id: string) =>
  queryOptions({
    queryKey: ["sandbox", id, "alternatives"],
    queryFn: () =>
      allPages((offset) =>
        body(
          api.GET("/api/v1/sandboxes/{id}/alternatives", {
            params: { path: { id }, query: { offset } },
          }),
        ),
      ),
    staleTime: 0,
  });

/** Each is measured apart, so that ticking one more doesn't measure the others again. */
const measuredQuery = (id: string, which: string, revision: number) =>
  queryOptions({
    queryKey: ["measured", id, which, which === NOW ? revision : 0],
    queryFn: () =>
      body(
        api.GET("/api/v1/sandboxes/{id}/comparison", {
          params: { path: { id }, query: { of: [which] } },
        }),
      ),
    staleTime: Infinity,
  });

/** A sandbox's alternatives, and the figures of those that the address names in `of`. */
export function useStudy(id: string) {
  const [search, setSearch] = useSearchParams();
  const sandboxResult = useQuery({ ...sandboxQuery(id), staleTime: 0 });
  const scenarios = useQuery(scenariosQuery);
  const listed = useQuery(alternativesQuery(id));
  const [sandbox, saved] = [sandboxResult.data, listed.data];

  const ids = saved?.map((each) => each.id) ?? [];
  const unsaved = sandbox?.events && !saved?.some(({ digest }) => digest === sandbox.digest);
  const named = search.get("of")?.split(",");
  const usual = [START, ...ids, ...(unsaved ? [NOW] : [])];
  const chosen = (
    named ? [START, ...ids, NOW].filter((each) => named.includes(each)) : usual
  ).slice(-MAX_COMPARED);
  const measured = useQueries({
    queries:
      sandbox && saved ? chosen.map((each) => measuredQuery(id, each, sandbox.revision)) : [],
  });
  const compared: Compared = {
    measures: measured.find(({ data }) => data)?.data?.measures ?? [],
    columns: measured
      .flatMap(({ data }) => data?.alternatives ?? [])
      .map((each) => ({
        ...each,
        name: saved?.find(({ id }) => id === each.id)?.name ?? each.name,
      })),
  };
  return {
    sandbox,
    scenario: scenarios.data?.find((each) => each.id === sandbox?.scenario),
    saved,
    failed: [sandboxResult, scenarios, listed].find(({ error }) => error),
    chosen,
    /** Whether the person has picked them. Otherwise they follow what is saved. */
    picked: named !== undefined,
    choose: (which: string[]) => setSearch({ of: which.join(",") }, { replace: true }),
    compared,
    measuring: measured.filter(({ isPending }) => isPending).length,
    unmeasured: measured.find(({ error }) => error),
  };
}

export const letter = (index: number): string => String.fromCharCode(65 + index);

/** The best value, where some other is worse on the same assumptions. The start is no candidate. */
export function bestOf(
  { name, better, assumes }: Measure,
  columns: Measured[],
): number | undefined {
  const valuesOf = (measure: string) =>
    columns.flatMap(({ id, figures }) => (id === START ? [] : (figures[measure] ?? [])));
  const values = valuesOf(name);
  const differs = (measure: string) => new Set(valuesOf(measure)).size > 1;
  if (!better || !differs(name) || assumes.some(differs)) return undefined;
  return better === "lower" ? Math.min(...values) : Math.max(...values);
}

export const comparisonRows = ({ measures, columns }: Compared): Cell[][] => [
  ["Figure", ...columns.map(({ name }) => name), "Better if", "Step"],
  ...measures.map(({ name, title, better, step }) => [
    title,
    ...columns.map(({ figures }) => figures[name] ?? null),
    better,
    step,
  ]),
];
