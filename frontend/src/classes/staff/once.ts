import { isOutage } from "../../api/problem";
import { randomKey } from "../../api/visitor";

// After this long, the same request is a new wish and no longer a second try.
const RETRY_MS = 120_000;

const unanswered = new Map<string, { key: string; at: number }>();

/** Sends a write with an idempotency key, which a second try keeps if no answer came. */
export async function once<Data>(
  request: unknown[],
  send: (headers: { "Idempotency-Key": string }) => Promise<Data>,
): Promise<Data> {
  const name = JSON.stringify(request);
  const earlier = unanswered.get(name);
  const key = earlier && Date.now() - earlier.at < RETRY_MS ? earlier.key : randomKey();
  unanswered.delete(name);
  try {
    return await send({ "Idempotency-Key": key });
  } catch (error) {
    if (isOutage(error)) unanswered.set(name, { key, at: Date.now() });
    throw error;
  }
}
