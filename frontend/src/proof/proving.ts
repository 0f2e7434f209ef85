import { api, body } from "../api/client";
import { withId } from "../api/queries";
import type { Arguments, Schemas } from "../api/types";
import { isActive } from "../shell/run/progress";

const POLL_MS = 500;

type Caller = { credentials?: "omit"; headers?: Record<string, string> };
type Watch = (job: Schemas["JobRecord"]) => void;

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));

export async function proveRun(
  runId: string,
  watch: Watch,
  as: Caller = {},
): Promise<Schemas["Proof"]> {
  let record = await body(api.POST("/api/v1/runs/{id}/proof", { ...as, ...withId(runId) }));
  while (!record.proof) {
    if (!record.job || record.job.failure)
      throw new Error(record.job?.failure?.detail ?? "The proof is no longer kept. Ask again.");
    watch(record.job);
    await pause();
    record = await body(api.GET("/api/v1/runs/{id}/proof", { ...as, ...withId(runId) }));
  }
  return record.proof;
}

export interface Case {
  scenario: string;
  dataset: string;
  procedure: string;
  arguments: Arguments;
}

/** A visitor apart from the browser's own, so that a proof takes none of its sandboxes. */
async function guestFor({ scenario, dataset }: Case): Promise<Caller> {
  const apart = { credentials: "omit" } as const;
  const offered = await body(api.GET("/api/v1/scenarios", apart));
  const datasets = offered.find(({ id }) => id === scenario)?.datasets ?? [];
  // A private dataset opens only for its owner.
  if (!datasets.some(({ name }) => name === dataset)) return {};
  const { token } = await body(api.POST("/api/v1/visitors", apart));
  return { ...apart, headers: { Authorization: `Bearer ${token}` } };
}

/** Runs a case in a sandbox of its own, which is deleted afterwards. */
export async function proveCase(asked: Case, watch: Watch) {
  const { scenario, dataset, ...request } = asked;
  const as = await guestFor(asked);
  const { id } = await body(api.POST("/api/v1/sandboxes", { ...as, body: { scenario, dataset } }));
  const sandbox = { ...as, ...withId(id) };
  try {
    const run = await body(api.POST("/api/v1/sandboxes/{id}/runs", { ...sandbox, body: request }));
    // The list leaves out the steps, which are large.
    for (let going = true; going;) {
      await pause();
      const { results } = await body(api.GET("/api/v1/sandboxes/{id}/runs", sandbox));
      going = results.some(isActive);
    }
    return await proveRun(run.id, watch, as);
  } finally {
    await api.DELETE("/api/v1/sandboxes/{id}", sandbox).catch(() => undefined);
  }
}
