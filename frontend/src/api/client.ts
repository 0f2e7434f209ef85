import createClient from "openapi-fetch";
import { syncClock } from "../lib/clock";
import { saveFile } from "../lib/saveFile";
import { once } from "./idempotency";
import { ApiError } from "./problem";
import type { paths } from "./schema";

const csrfToken = () => /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1] ?? "";

function attempt(request: Request, token: string): Promise<Response> {
  const copy = request.clone();
  if (copy.method !== "GET") copy.headers.set("X-CSRFToken", token);
  return fetch(copy).catch(() => {
    throw new ApiError(0);
  });
}

async function send(request: Request): Promise<Response> {
  const token = csrfToken();
  const response = await attempt(request, token);
  // Another tab's first page load can replace the cookie while a request is setting out.
  return response.status === 403 && csrfToken() !== token
    ? attempt(request, csrfToken())
    : response;
}

export const api = createClient<paths>({
  fetch: (request) => once(request, () => send(request)),
});

/** The body of a successful call. Anything else is thrown as an ApiError. */
export async function body<Data>(
  call: Promise<{ data?: Data; error?: unknown; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await call;
  syncClock(response.headers.get("Date"));
  if (response.ok) return data as Data;
  throw new ApiError(
    response.status,
    error,
    Number(response.headers.get("Retry-After")) || undefined,
  );
}

/** Saves the body of a successful call as a file, under the name that the server gave it. */
export async function download(
  call: Promise<{ data?: Blob; error?: unknown; response: Response }>,
): Promise<void> {
  const content = await body(call);
  const disposition = (await call).response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=utf-8''(.+)/.exec(disposition)?.[1];
  const plain = /filename="(.+)"/.exec(disposition)?.[1];
  saveFile(content, encoded ? decodeURIComponent(encoded) : (plain ?? ""));
}
