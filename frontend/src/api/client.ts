import createClient from "openapi-fetch";
import { syncClock } from "../lib/clock";
import { ApiError } from "./problem";
import type { paths } from "./schema";

function send(request: Request): Promise<Response> {
  // Read for each request: another tab may have replaced the cookie.
  const token = /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1];
  if (token && request.method !== "GET") request.headers.set("X-CSRFToken", token);
  return fetch(request).catch(() => {
    throw new ApiError(0);
  });
}

export const api = createClient<paths>({ fetch: send });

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
