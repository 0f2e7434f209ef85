import { describe, expect, test } from "vitest";
import { atlas } from "./example";
import { EMPTY_DRAFT, pickStation, previewLinks, resolve, suggest } from "./stretch";

const typed = (from: string, to: string, routes?: string[]) =>
  resolve(atlas, { from: { text: from }, to: { text: to }, routes });
const suggested = (text: string, other = "") =>
  suggest(atlas, text, { text: other }).map(({ id }) => id);

describe("typed names", () => {
  test("find their stations and every line between them", () => {
    expect(typed(" north avenue", "SOUTH FERRY")).toEqual({
      from: "n",
      to: "s",
      offered: ["1", "2"],
      routes: ["1", "2"],
    });
  });

  test("that two stations share mean the one on a line with the other end", () => {
    expect(typed("North Av", "8th Ave").to).toBe("m");
    expect(typed("Garden", "8 Av").to).toBe("f");
  });

  test("that match nothing are left for the server, on the known end's lines", () => {
    expect(typed("Eglise", "Nowhere")).toEqual({
      from: "e",
      to: undefined,
      offered: ["X"],
      routes: ["X"],
    });
    expect(typed("North Av", "Nowhere")).toMatchObject({ offered: ["1", "2"], routes: [] });
  });

  test("with no line between them offer none", () => {
    expect(typed("North Av", "Garden").offered).toEqual([]);
    expect(typed("North Av", "North Av").offered).toEqual([]);
  });
});

test("suggestions match the starts of words, and favour the other end's lines", () => {
  expect(suggested("fer")).toEqual(["s"]);
  expect(suggested("8", "Garden")).toEqual(["f", "m"]);
  expect(suggested("8", "North Av")).toEqual(["m", "f"]);
  expect(suggested("(")).toEqual([]);
});

test("clicks set one end, then the other, then start again", () => {
  const click = (...ids: string[]) =>
    ids.reduce((draft, id) => pickStation(draft, atlas.stations.get(id)!), EMPTY_DRAFT);
  expect(click("n", "s")).toMatchObject({ from: { id: "n" }, to: { id: "s" } });
  expect(click("n", "s", "m")).toMatchObject({ from: { id: "m" }, to: { text: "" } });
  expect(click("n", "n")).toEqual(EMPTY_DRAFT);
});

test("the preview covers the ticked lines only", () => {
  expect(previewLinks(atlas, typed("South Ferry", "North Av", ["1"]))).toEqual([0, 1, 2, 3]);
});
