/** Reports that a tablet has written and the memory hasn't acknowledged. They outlive a reload. */
import * as v from "valibot";

/** What one `sync` takes. */
export const MAX_QUEUED = 200;

export const STATUSES = ["OPEN", "SEARCH", "RESCUE", "CLOSED"] as const;
export const PLACES = [
  "north",
  "north-east",
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
] as const;

const entry = v.object({
  team: v.string(),
  /** The revision at which the log began. A reset or a rewind gives it another. */
  log: v.number(),
  report: v.object({
    message: v.string(),
    worksite: v.string(),
    lease: v.optional(v.number()),
    epoch: v.optional(v.number()),
    status: v.optional(v.picklist(STATUSES)),
    live: v.optional(v.number()),
    place: v.optional(v.picklist(PLACES)),
    seen: v.number(),
  }),
});

export type Entry = v.InferOutput<typeof entry>;

type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem">;

/** One damaged entry costs no other. */
function parse(text: string | null): Entry[] {
  try {
    return (JSON.parse(text ?? "[]") as unknown[]).filter((each) => v.is(entry, each));
  } catch {
    return [];
  }
}

/** `crypto.randomUUID` is missing on a site served without TLS. */
export const newMessageId = (): string =>
  `tablet-${[...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("")}`;

/** Every change starts from what is stored, since another tab may share the outbox. */
export function openOutbox(sandboxId: string, shelf: () => Shelf = () => localStorage) {
  const key = `forkyard.tablet.${sandboxId}`;
  const listeners = new Set<() => void>();
  let text: string | null = null;
  let state = { entries: [] as Entry[], stored: true };

  function read() {
    try {
      const found = state.stored ? shelf().getItem(key) : text;
      if (found !== text) state = { entries: parse(found), stored: true };
      text = found;
    } catch {
      state = { ...state, stored: false };
    }
    return state;
  }

  function save(entries: Entry[]) {
    text = entries.length ? JSON.stringify(entries) : null;
    state = { entries, stored: true };
    try {
      if (text) shelf().setItem(key, text);
      else shelf().removeItem(key);
    } catch {
      state.stored = false;
    }
    for (const notify of listeners) notify();
  }

  return {
    /** `stored` is false where the browser refuses to keep them. */
    read,
    add(added: Entry) {
      const { entries } = read();
      if (entries.filter(({ team }) => team === added.team).length >= MAX_QUEUED)
        throw new Error(`A tablet holds ${MAX_QUEUED} reports at most. Sync it first.`);
      save([...entries, added]);
    },
    remove: (messages: string[]) =>
      save(read().entries.filter(({ report }) => !messages.includes(report.message))),
    subscribe: (notify: () => void) => {
      listeners.add(notify);
      addEventListener("storage", notify);
      return () => {
        listeners.delete(notify);
        removeEventListener("storage", notify);
      };
    },
  };
}
