import { expect, test, vi } from "vitest";
import { ApiError } from "../../api/problem";
import { once } from "./once";

async function keyOf(request: string, failure?: ApiError): Promise<string> {
  let key = "";
  await once([request], (headers) => {
    key = headers["Idempotency-Key"];
    return failure ? Promise.reject(failure) : Promise.resolve();
  }).catch(() => undefined);
  return key;
}

test("only a prompt second try at an unanswered request keeps its key", async () => {
  const lost = await keyOf("reset", new ApiError(0));
  expect(await keyOf("surprise")).not.toBe(lost);
  expect(await keyOf("reset")).toBe(lost);
  expect(await keyOf("reset")).not.toBe(lost);
  expect(await keyOf("reset", new ApiError(400))).not.toBe(await keyOf("reset"));

  const stale = await keyOf("reset", new ApiError(503));
  vi.setSystemTime(Date.now() + 600_000);
  expect(await keyOf("reset")).not.toBe(stale);
  vi.useRealTimers();
});
