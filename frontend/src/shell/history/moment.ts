/** Places on a sandbox's timeline. Event 0 is its start, before anything was written. */
import type { Sandbox, Tool } from "../../api/types";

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

/** The read tools that one click can ask. The picture's own is on show already. */
export const questionsOf = (tools: Tool[], picture: string): Tool[] =>
  tools.filter(
    ({ name, kind, input_schema: { required } }) =>
      kind === "read" && name !== picture && !(Array.isArray(required) && required.length),
  );
