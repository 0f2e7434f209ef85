import { expect, test } from "vitest";
import { MAX_QUEUED, openOutbox, type Entry } from "./outbox";

function shelfOf(kept = new Map<string, string>()) {
  return () => ({
    getItem: (key: string) => kept.get(key) ?? null,
    setItem: (key: string, text: string) => void kept.set(key, text),
    removeItem: (key: string) => void kept.delete(key),
  });
}

const entry = (message: string, team = "T1"): Entry => ({
  team,
  log: 0,
  report: { message, worksite: "A-1", live: 0, seen: 480 },
});

test("two tabs share an outbox without losing a report, and an empty one leaves nothing behind", () => {
  const kept = new Map<string, string>();
  const [first, second] = [openOutbox("s", shelfOf(kept)), openOutbox("s", shelfOf(kept))];
  first.add(entry("a"));
  second.add(entry("b"));
  first.remove(["a"]);
  expect(second.read().entries).toEqual([entry("b")]);
  expect(openOutbox("other", shelfOf(kept)).read().entries).toEqual([]);
  second.remove(["b"]);
  expect(kept.size).toBe(0);
});

test.each([
  [JSON.stringify([{ team: 1 }, entry("a"), null]), [entry("a")]],
  ["{}", []],
  ["[{", []],
])("of %s, what is whole is kept", (text, entries) => {
  expect(openOutbox("s", shelfOf(new Map([["forkyard.tablet.s", text]]))).read().entries).toEqual(
    entries,
  );
});

test("where the browser stores nothing, reports are held in the page, and it says so", () => {
  const outbox = openOutbox("s", () => {
    throw new Error("Blocked");
  });
  outbox.add(entry("a"));
  outbox.add(entry("b"));
  expect(outbox.read()).toEqual({ entries: [entry("a"), entry("b")], stored: false });
  expect(outbox.read()).toBe(outbox.read());
});

test("a tablet holds no more than one sync takes", () => {
  const outbox = openOutbox("s", shelfOf());
  for (let number = 0; number < MAX_QUEUED; number++) outbox.add(entry(`${number}`));
  expect(() => outbox.add(entry("more"))).toThrow("Sync it first");
  outbox.add(entry("more", "T2"));
  expect(outbox.read().entries).toHaveLength(MAX_QUEUED + 1);
});
