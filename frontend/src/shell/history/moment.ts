/** Places on a sandbox's timeline. Event 0 is its start, before anything was written. */
import type { Receipt, Sandbox, Tool } from "../../api/types";

type Log = Pick<Sandbox, "revision" | "events">;

export const startOf = ({ revision, events }: Log): number => revision - events;

/**
 * The event that a revision names, if it is in the present log. A reset, a rewind or an undo starts
 * above every earlier revision, so what was picked before one is no longer found.
 */
export function eventAt(log: Log, revision: number | undefined): number | undefined {
  if (revision === undefined || revision < startOf(log) || revision > log.revision)
    return undefined;
  return revision - startOf(log);
}

export const nameEvent = (event: number): string => (event ? `event ${event}` : "the start");

const PAGE = 200;

/** The page of the log that holds an event. Its limit grows with the log, until it is full. */
export function pageOf({ events }: Log, event: number): { offset: number; limit: number } {
  const offset = Math.floor((event - 1) / PAGE) * PAGE;
  return { offset, limit: Math.min(PAGE, events - offset) };
}

/** Whether an approval's event has left the log. Another may have its number, but not its time. */
export function wasTakenBack(
  log: Log,
  { revision, event, decided_at }: Pick<Receipt, "revision" | "event" | "decided_at">,
  page: { number: number; at: string }[] = [],
): boolean {
  // A fresh receipt may arrive before the sandbox has been read again.
  if (event === null || revision > startOf(log)) return false;
  const logged = page.find(({ number }) => number === event);
  return logged ? Date.parse(logged.at) !== Date.parse(decided_at) : event > log.events;
}

/** The read tools that one click can ask. The picture's own is on show already. */
export const questionsOf = (tools: Tool[], picture: string): Tool[] =>
  tools.filter(
    ({ name, kind, input_schema: { required } }) =>
      kind === "read" && name !== picture && !(Array.isArray(required) && required.length),
  );
