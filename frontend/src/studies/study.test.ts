import { expect, test } from "vitest";
import { bestOf, type Compared, type Measured } from "./study";

const LOST = { name: "lost", better: "lower", assumes: ["rate"] } as Compared["measures"][number];
const column = (lost: number, rate: number) =>
  ({ id: "a", figures: { lost, rate } }) as unknown as Measured;

test("an alternative is best only among those with the same assumptions", () => {
  expect(bestOf(LOST, [column(5, 60), column(3, 60)])).toBe(3);
  expect(bestOf(LOST, [column(5, 60), column(3, 30)])).toBeUndefined();
});
