import { QueryClient, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { discardAllDrafts } from "../lib/drafts";
import { readAlternative, readTool } from "./answers";
import { api, body } from "./client";
import { allPages } from "./pages";
import { isGone, isOutage } from "./problem";
import type { Arguments, Decision, Sandbox } from "./types";

const OUTAGE_RETRY_MS = 5000;

class RefreshingClient extends QueryClient {
  // The library lets a first fetch stand, though its answer may be from before the change.
  override invalidateQueries: QueryClient["invalidateQueries"] = (filters, options) => {
    void this.cancelQueries({ ...filters, type: "active" }, { silent: true, revert: false });
    return super.invalidateQueries(filters, options);
  };
}

export const queryClient = new RefreshingClient({
  defaultOptions: {
    // A server on this machine or its network answers even when the browser says "offline".
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      retry: false,
      staleTime: 2000,
      // Nothing is polled, since use renews a sandbox. Only an outage is tried until it ends.
      refetchInterval: (query) => isOutage(query.state.error) && OUTAGE_RETRY_MS,
    },
  },
});

/** The parameters of a route with one `{id}`. */
export const withId = (id: string) => ({ params: { path: { id } } });

const paged = (id: string, offset: number) => ({ params: { path: { id }, query: { offset } } });

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () => body(api.GET("/api/v1/me")),
});

export const accountQuery = queryOptions({
  queryKey: ["account"],
  queryFn: () => body(api.GET("/api/v1/account")),
});

export const scenariosQuery = queryOptions({
  queryKey: ["scenarios"],
  queryFn: () => body(api.GET("/api/v1/scenarios")),
  staleTime: 60_000,
});

export const templatePictureQuery = (scenario: string, dataset: string) =>
  queryOptions({
    queryKey: ["template-picture", scenario, dataset],
    queryFn: () =>
      body(
        api.GET("/api/v1/scenarios/{scenario}/datasets/{dataset}/picture", {
          params: { path: { scenario, dataset } },
        }),
      ),
    staleTime: Infinity,
  });

/** Listing renews no sandbox. */
export const sandboxesQuery = queryOptions({
  queryKey: ["sandboxes"],
  queryFn: () =>
    allPages((offset) =>
      body(api.GET("/api/v1/sandboxes", { params: { query: { offset } } })),
    ).catch((error: unknown) => {
      if (isGone(error)) return [];
      throw error;
    }),
  staleTime: 0,
});

export const sandboxQuery = (id: string) =>
  queryOptions({
    queryKey: ["sandbox", id],
    queryFn: () => body(api.GET("/api/v1/sandboxes/{id}", withId(id))),
  });

export const runsQuery = (id: string) =>
  queryOptions({
    queryKey: ["sandbox", id, "runs"],
    queryFn: () =>
      allPages((offset) => body(api.GET("/api/v1/sandboxes/{id}/runs", paged(id, offset)))),
  });

/** The decisions of one run. The list has the newest run's first, so one page is usually enough. */
export const decisionsQuery = (id: string, runId: string | undefined) =>
  queryOptions({
    queryKey: ["sandbox", id, "decisions", runId],
    queryFn: async () => {
      const ofRun = ({ run_id }: Decision) => run_id === runId;
      const decisions = await allPages(
        (offset) => body(api.GET("/api/v1/sandboxes/{id}/decisions", paged(id, offset))),
        (found) => found.some(ofRun) && !found.slice(-1).some(ofRun),
      );
      return decisions.filter(ofRun);
    },
    enabled: runId !== undefined,
  });

export const pictureQuery = ({ id, revision }: Sandbox, tool: string) =>
  queryOptions({
    queryKey: ["picture", id, revision],
    queryFn: () => readTool(id, tool),
    staleTime: Infinity,
    gcTime: 10_000,
    placeholderData: keepPreviousData,
  });

/** A read tool's answer. A write may overtake a question to the present, so those are kept apart. */
export const answerQuery = (
  id: string,
  tool: string,
  revision: number,
  past: boolean,
  args?: Arguments,
) =>
  queryOptions({
    queryKey: ["answer", id, tool, revision, past, args],
    queryFn: () => readTool(id, tool, args, past ? revision : undefined),
    staleTime: Infinity,
  });

/** `revision` is the sandbox's. It matters only to `now`, since the others never change. */
export const alternativeAnswerQuery = (id: string, which: string, tool: string, revision: number) =>
  queryOptions({
    queryKey: ["answer", id, tool, which === "now" ? revision : 0, which],
    queryFn: () => readAlternative(id, which, tool),
    staleTime: Infinity,
  });

/** Part of the log that starts at a revision. */
export const eventsQuery = (id: string, start: number, query: { offset: number; limit: number }) =>
  queryOptions({
    queryKey: ["events", id, start, query],
    queryFn: async () =>
      (await body(api.GET("/api/v1/sandboxes/{id}/events", { params: { path: { id }, query } })))
        .results,
    staleTime: Infinity,
  });

export const diffQuery = (id: string, from: number | undefined, to: number) =>
  queryOptions({
    queryKey: ["diff", id, from, to],
    queryFn: () =>
      body(
        api.GET("/api/v1/sandboxes/{id}/diff", { params: { path: { id }, query: { from, to } } }),
      ),
    staleTime: Infinity,
  });

export const comparisonQuery = (id: string, other: string) =>
  queryOptions({
    queryKey: ["comparison", id, other],
    queryFn: () =>
      body(api.GET("/api/v1/runs/{id}/compare/{other}", { params: { path: { id, other } } })),
  });

/** A step that has ended, with all of its evidence. */
export const stepQuery = (id: string, number: number) =>
  queryOptions({
    queryKey: ["step", id, number],
    queryFn: () =>
      body(
        api.GET("/api/v1/runs/{id}/steps/{number}", {
          params: { path: { id, number: String(number) } },
        }),
      ),
    staleTime: Infinity,
  });

export const sharesQuery = (id: string) =>
  queryOptions({
    queryKey: ["sandbox", id, "shares"],
    queryFn: () =>
      allPages((offset) => body(api.GET("/api/v1/sandboxes/{id}/shares", paged(id, offset)))),
  });

export const sharedRunQuery = (token: string) =>
  queryOptions({
    queryKey: ["shared", token],
    queryFn: () => body(api.GET("/api/v1/shares/{token}", { params: { path: { token } } })),
    staleTime: Infinity,
    gcTime: 0,
  });

/** Reads a sandbox, its runs and its decisions again. A new revision then brings a new picture. */
export const refreshSandbox = (id: string): Promise<void> =>
  queryClient.invalidateQueries({ queryKey: ["sandbox", id] });

/** After signing in, signing out or recovering, nothing that was fetched is known to be ours. */
export function forgetVisitor(): Promise<void> {
  discardAllDrafts();
  return queryClient.resetQueries({
    predicate: ({ queryKey }) => queryKey[0] !== "template-picture",
  });
}
