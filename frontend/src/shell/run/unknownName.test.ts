import { expect, test } from "vitest";
import { withSuggestion } from "./unknownName";

const args = { colours: ["red", "bleu"], place: "Pariss" };

test("a suggestion replaces the argument that it is for", () => {
  const unknown = { name: "Pariss", argument: "place", suggestions: [] };
  expect(withSuggestion(args, unknown, "Paris")).toEqual({ ...args, place: "Paris" });
});

test("in a list, it replaces only the unknown name", () => {
  const unknown = { name: "bleu", argument: "colours", suggestions: [] };
  expect(withSuggestion(args, unknown, "blue").colours).toEqual(["red", "blue"]);
});
