import { expect, test } from "vitest";
import { fieldsOf, valuesOf } from "./schemaForm";

const fields = fieldsOf({
  $defs: { Level: { title: "Level", enum: [1, 2] }, Leg: { type: "object" } },
  required: ["riders"],
  properties: {
    riders: { type: "integer", title: "Riders" },
    routes: { type: "array", items: { type: "string" } },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    fog_level: { $ref: "#/$defs/Level" },
    both_ways: { type: "boolean" },
    legs: { type: "array", items: { $ref: "#/$defs/Leg" } },
  },
});

test("each property gets a field of its kind", () => {
  expect(fields.map(({ label, kind, required }) => [label, kind, required])).toEqual([
    ["Riders", "number", true],
    ["Routes", "list", false],
    ["Note", "text", false],
    ["Fog level", "choice", false],
    ["Both ways", "flag", false],
    ["Legs", "json", false],
  ]);
});

test("typed text becomes values, and blanks are left out", () => {
  const typed = { riders: "0", routes: "L, 4,", note: " ", fog_level: "2", both_ways: "false" };
  expect(valuesOf(fields, typed)).toEqual({
    riders: 0,
    routes: ["L", "4"],
    fog_level: 2,
    both_ways: false,
  });
});

test.each(["12345", "12,345", " 12 345 "])("%s is read as a figure", (riders) => {
  expect(valuesOf(fields, { riders })).toEqual({ riders: 12345 });
});

test.each(["many", "1,5", "1,2345"])("%s is refused by its field's name", (riders) => {
  expect(() => valuesOf(fields, { riders })).toThrow(`Riders: “${riders}” is not a number.`);
});
