import { formatSpan } from "../lib/format";

/** The parts of an RFC 9457 problem document that the site reads. */
interface Problem {
  code?: string;
  detail?: string;
  sandbox_id?: string;
  digest_before?: string;
  digest_after?: string;
  offset?: number;
}

/** A refusal from the server. Status 0 means that no answer came. */
export class ApiError extends Error {
  readonly code: string;
  readonly problem: Problem;
  readonly sandboxId: string | undefined;

  constructor(
    readonly status: number,
    body?: unknown,
    readonly retryAfter?: number,
  ) {
    // A proxy in front of the site answers with HTML, not a problem document.
    const problem: Problem = typeof body === "object" && body ? body : {};
    super(problem.detail ?? `The server answered with status ${status}.`);
    this.problem = problem;
    this.code = problem.code ?? "unknown";
    this.sandboxId = problem.sandbox_id;
  }
}

/** True when a thing has expired, was deleted or isn't this visitor's: the API says the same. */
export const isGone = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === 404 || error.status === 401);

export const hasCode = (error: unknown, code: string): boolean =>
  error instanceof ApiError && error.code === code;

/** True when waiting may help. */
export const isOutage = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === 0 || error.status >= 502);

export interface Explanation {
  title?: string;
  detail: string;
  link?: { href: string; label: string };
}

const TITLES: Record<string, string> = {
  full_house: "The yard is full",
  graph_down: "The graph is not answering",
  accounts_down: "Accounts are unavailable",
  maintenance: "The site is under maintenance",
  blocked: "You are blocked from this site",
  run_active: "You have a run going",
  sandbox_moved: "The sandbox has changed",
  cannot_wake: "This sandbox can't wake up",
  storage_down: "Storage is not answering",
  digest_mismatch: "The digests differ",
  not_a_bundle: "This isn't an exported sandbox",
  bundle_damaged: "This file is damaged",
  bundle_too_new: "This file is from a newer Forkyard",
  bundle_too_large: "This sandbox is too large",
  wrong_template: "This file is for another dataset",
  too_large: "That is too large",
  storage_quota: "That would store too much",
  graph_full: "The site is short of memory",
};

export function explain(error: Error): Explanation {
  if (!(error instanceof ApiError)) return { detail: error.message };
  if (error.status === 0) {
    return { title: "No connection", detail: "The server didn't answer. Check your connection." };
  }
  const seconds = error.retryAfter ?? 0;
  const wait = seconds < 60 ? `${seconds} s` : formatSpan(seconds);
  const explanation: Explanation = {
    title: TITLES[error.code],
    detail:
      seconds && !/try again/i.test(error.message)
        ? `${error.message} Try again in ${wait}.`
        : error.message,
  };
  if (error.code === "run_active" && error.sandboxId) {
    explanation.link = { href: `/sandboxes/${error.sandboxId}`, label: "Go to that run" };
  } else if (error.code === "graph_down") {
    explanation.link = { href: "/recording", label: "Play a saved recording" };
  } else if (["visitor_quota", "storage_quota"].includes(error.code)) {
    // Waiting won't help here, and deleting one will.
    explanation.detail = error.message;
    explanation.link = { href: "/sandboxes", label: "Go to My sandboxes" };
  }
  return explanation;
}
