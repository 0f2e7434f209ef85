import { expect, test } from "vitest";
import { suggestNames } from "./names";

const picture = {
  airports: [
    { code: "ORD", name: "Chicago" },
    { code: "DEN", name: "Denver" },
  ],
  stations: [
    { id: "1", name: "8 Av", routes: ["N"] },
    { id: "2", name: "14 St / 8 Av", routes: ["A", "L"] },
  ],
};
const ids = (list: string, text: string) => suggestNames(picture, [list], text).map(({ id }) => id);

test("a city offers its airport, and a line tells stations apart", () => {
  expect(ids("airports", "Chicago")).toEqual(["ORD"]);
  expect(ids("stations", "8 Av (L)")).toEqual(["14 St / 8 Av (A, L)"]);
  expect(ids("stations", "nowhere")).toEqual([]);
});
