import { expect, test } from "vitest";
import { merged, type Report } from "./loadTests";
import { ceilingOf, pathOf } from "./scales";

const report = (state: string, ...numbers: number[]) =>
  ({ state, ticks: numbers.map((number) => ({ number })) }) as Report;

test("ticks that a reconnected socket sends again are kept once, in order", () => {
  expect(merged(report("finished", 1, 2, 4), report("running", 2, 3))).toEqual(
    report("finished", 1, 2, 3, 4),
  );
});

test.each([
  [0, 1],
  [0.3, 0.3],
  [0.31, 0.4],
  [7195, 8000],
  [1000, 1000],
  [1001, 2000],
])("an axis for %d ends at %d", (most, end) => {
  expect(ceilingOf(most)).toBeCloseTo(end);
});

test("a line breaks where there is no value, and a lone value still shows", () => {
  const same = (value: number) => value;
  const points: [number, number | null][] = [
    [1, 5],
    [2, 6],
    [3, null],
    [4, 7],
  ];
  expect(pathOf(points, same, same)).toBe("M1,5h0L2,6M4,7h0");
});
