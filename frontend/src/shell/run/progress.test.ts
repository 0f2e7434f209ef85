import { describe, expect, test } from "vitest";
import type { Run, Step } from "../../api/types";
import { applyMessage, endedPrefix, mergeRun, type Message } from "./progress";

const step = (number: number, state: Step["state"]) => ({ number, state }) as Step;
const run = (state: Run["state"], ...steps: Step[]) =>
  ({ id: "r", state, place: null, steps }) as Run;
const started = (number: number): Message => ({
  type: "step.started",
  step: step(number, "running"),
});
const ended = (number: number): Message => ({ type: "step.ended", step: step(number, "finished") });

function orders<Item>(items: Item[]): Item[][] {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) =>
    orders(items.toSpliced(index, 1)).map((rest) => [item, ...rest]),
  );
}

describe("messages", () => {
  test("give the same run in any order, and when repeated", () => {
    for (const order of orders([started(1), ended(1), started(2), ended(2), started(3)])) {
      expect([...order, ...order].reduce(applyMessage, run("queued"))).toEqual(
        run("running", step(1, "finished"), step(2, "finished"), step(3, "running")),
      );
    }
  });

  test("give a place in the queue only while the run waits", () => {
    const waiting: Message = { type: "run.waiting", place: 3 };
    expect(applyMessage(run("queued"), waiting).place).toBe(3);
    expect(applyMessage(run("running"), waiting).place).toBeNull();
  });

  test("keep the steps when the run ends, and never bring it back", () => {
    const messages: Message[] = [
      ended(1),
      { type: "run.ended", run: run("cancelled") },
      { type: "run.started" },
    ];
    expect(messages.reduce(applyMessage, run("queued"))).toEqual(
      run("cancelled", step(1, "finished")),
    );
  });
});

test("a socket resumes before the first step that is open or missing", () => {
  expect(endedPrefix([])).toBe(0);
  expect(endedPrefix([step(1, "finished"), step(2, "failed")])).toBe(2);
  expect(endedPrefix([step(1, "finished"), step(2, "running"), step(3, "finished")])).toBe(1);
  expect(endedPrefix([step(1, "finished"), step(3, "finished")])).toBe(1);
});

test("a slow fetch adds what it knows and takes nothing back", () => {
  const known = run("finished", step(1, "finished"));
  const fetched = run("running", step(1, "running"), step(2, "finished"));
  expect(mergeRun(known, fetched)).toEqual(
    run("finished", step(1, "finished"), step(2, "finished")),
  );
});
