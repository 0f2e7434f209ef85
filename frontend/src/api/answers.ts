import { api, body } from "./client";
import { NO_KEY } from "./idempotency";
import type { Answer, Arguments } from "./types";

/** The other shapes have no data of the tool's own: only a reason. */
export const hasData = (answer: Pick<Answer, "shape"> | null | undefined): boolean =>
  answer?.shape === "answered" || answer?.shape === "from_memory";

const TOOL = "/api/v1/sandboxes/{id}/tools/{tool}";

/** A tool's answer, of whatever shape. */
export const callTool = (id: string, tool: string, args: Arguments = {}) =>
  body(api.POST(TOOL, { params: { path: { id, tool } }, body: args }));

/** A read tool's answer, now or at a past revision. */
export const readTool = (id: string, tool: string, args: Arguments = {}, revision?: number) =>
  body(
    api.POST(TOOL, {
      params: { path: { id, tool }, query: { revision } },
      body: args,
      headers: NO_KEY,
    }),
  );

/** A read tool's answer in a saved alternative, or in `start` or `now`. */
export const readAlternative = (id: string, alternative: string, tool: string) =>
  body(
    api.POST(TOOL, {
      params: { path: { id, tool }, query: { alternative } },
      body: {},
      headers: NO_KEY,
    }),
  );

/** Calls a tool. Where it has no answer, its reason is thrown. */
export async function ask(id: string, tool: string, args: Arguments = {}): Promise<Answer> {
  const answer = await callTool(id, tool, args);
  if (!hasData(answer)) throw new Error(answer.summary);
  return answer;
}
