/** Each write gets a key, so that the server carries it out once however often it is sent. */

const HEADER = "Idempotency-Key";
const DOUBLE_CLICK_MS = 600;
const UNANSWERED_MS = 10 * 60_000;

/** For a POST that only reads. */
export const NO_KEY = { [HEADER]: "" };

interface Sent {
  key: string;
  at: number;
  state: "waiting" | "unanswered" | "answered";
}

/** By what was asked. It stays in memory, since a request may hold a password. */
const sent = new Map<string, Sent>();
let repeatedClickAt = 0;
globalThis.addEventListener?.(
  "click",
  ({ detail }) => (repeatedClickAt = detail > 1 ? Date.now() : 0),
  true,
);

// crypto.randomUUID and navigator.locks are missing on plain-http origins, such as a classroom's.
export function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function signature(request: Request): Promise<string> {
  const boundary = /boundary=(.+)/.exec(request.headers.get("Content-Type") ?? "")?.[1];
  const text = await request.clone().text();
  return `${request.method} ${request.url} ${boundary ? text.replaceAll(boundary, "") : text}`;
}

function isRepeatOf({ at, state }: Sent): boolean {
  const now = Date.now();
  if (state !== "answered") return now - at < UNANSWERED_MS;
  return now - at < DOUBLE_CLICK_MS && now - repeatedClickAt < DOUBLE_CLICK_MS;
}

/**
 * Sends a write under a key. The same request has the same key while the first is under way, if
 * that got no answer, and on the second click of a double click. Otherwise it is meant anew.
 */
export async function once(request: Request, send: () => Promise<Response>): Promise<Response> {
  if (request.method === "GET" || request.headers.has(HEADER)) return send();
  const asked = await signature(request);
  const earlier = sent.get(asked);
  const key = earlier && isRepeatOf(earlier) ? earlier.key : randomKey();
  const attempt: Sent = { key, at: Date.now(), state: "waiting" };
  sent.set(asked, attempt);
  request.headers.set(HEADER, key);
  try {
    const response = await send();
    // A proxy's or the server's failure may have come after the write.
    if (response.status < 500) attempt.state = "answered";
    // After other work, the same request is a new wish.
    if (response.ok)
      for (const [other, { state }] of sent)
        if (other !== asked && state !== "waiting") sent.delete(other);
    return response;
  } finally {
    if (attempt.state === "waiting") attempt.state = "unanswered";
  }
}
