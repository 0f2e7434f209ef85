import { expect, test } from "vitest";
import { NO_KEY, once } from "./idempotency";

async function keyOf(path: string, status: number, init: RequestInit = {}) {
  const request = new Request(`http://site.invalid/${path}`, { method: "POST", ...init });
  const reply = () =>
    status ? Promise.resolve(new Response("", { status })) : Promise.reject(new Error("lost"));
  await once(request, reply).catch(() => undefined);
  return request.headers.get("Idempotency-Key");
}

test.each([
  [0, true],
  [503, true],
  [409, false],
  [200, false],
])("after status %i, the same request keeps its key: %s", async (status, kept) => {
  const first = await keyOf(`a${status}`, status);
  await keyOf("read", 200, { headers: NO_KEY });
  expect((await keyOf(`a${status}`, 200)) === first).toBe(kept);
});

test("requests at the same time share a key only if they are the same", async () => {
  const bodies = ["1", "1", "2"];
  const replies: (() => void)[] = [];
  const requests = bodies.map(
    (body) => new Request("http://site.invalid/b", { method: "POST", body }),
  );
  const held = () =>
    new Promise<Response>((resolve) => {
      if (replies.push(() => resolve(new Response(""))) === bodies.length)
        for (const reply of replies) reply();
    });
  await Promise.all(requests.map((request) => once(request, held)));
  const [first, second, third] = requests.map(({ headers }) => headers.get("Idempotency-Key"));
  expect([first === second, first === third]).toEqual([true, false]);
});

test("after other work, an unanswered request is meant anew", async () => {
  const first = await keyOf("c", 0);
  await keyOf("other", 200);
  expect(await keyOf("c", 200)).not.toBe(first);
});
