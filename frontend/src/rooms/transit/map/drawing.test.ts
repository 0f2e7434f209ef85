import { expect, test } from "vitest";
import { atlas, example } from "../example";
import { buildScene } from "../scene";
import { bulletColours, casingColour } from "./colour";
import { draw } from "./drawing";
import { between, distance, overlaps } from "../../../shell/map/geometry";
import { segmentNear, stationNear } from "./hit";
import { placeLabels } from "./labels";
import { buildLayout } from "./layout";

const layout = buildLayout(example);

test("north is up, and distances are kilometres", () => {
  const [north, south] = [layout.points.get("n")!, layout.points.get("s")!];
  expect(south.y - north.y).toBeCloseTo(2.224, 2);
});

test("an express follows the local track", () => {
  expect(layout.way("s", "n")).toEqual(["s", "m", "n"]);
});

test("lines of one colour share a strand far out, and lie side by side close up", () => {
  function gap(scale: number) {
    const { course, strand } = draw(atlas, layout, scale);
    return distance(course("n", "m", "1")[0]!, course("n", "s", "2")[0]!) / strand;
  }
  expect(gap(20)).toBe(0);
  expect(gap(300)).toBeGreaterThan(1);
});

test("a line keeps its side through a station", () => {
  const [, arriving, leaving] = draw(atlas, layout, 300).course("n", "s", "2");
  expect(distance(arriving!, leaving!)).toBeLessThan(1);
});

test("labels never overlap, and zooming in names more stations", () => {
  const names = [8, 40, 300].map((scale) => {
    const labels = placeLabels(
      atlas,
      layout,
      draw(atlas, layout, scale),
      buildScene(atlas, [], {}),
    );
    for (const label of labels)
      expect(labels.filter(({ box }) => overlaps(box, label.box))).toEqual([label]);
    return labels.filter(({ kind }) => kind === "name").length;
  });
  expect(names[0]).toBeLessThan(example.stations.length);
  expect(names[2]).toBe(example.stations.length);
});

test("a click finds the station or the line under it, or nothing", () => {
  const drawing = draw(atlas, layout, 100);
  const midway = between(drawing.at("m"), drawing.at("e"));
  expect(stationNear(atlas, drawing, drawing.at("e"), 9)?.id).toBe("e");
  expect(stationNear(atlas, drawing, midway, 9)).toBeUndefined();
  expect(segmentNear(atlas, drawing, midway, 9)?.route).toBe("X");
});

test("a bullet's letter can be read on its colour", () => {
  expect(["#0062CF", "#F6BC26", "#009952"].map(bulletColours)).toEqual([
    { background: "rgb(0 98 207)", color: "#fff" },
    { background: "#F6BC26", color: "#000" },
    { background: "rgb(0 134 70)", color: "#fff" },
  ]);
});

test("only a pale line gets an edge, and only in the light theme", () => {
  expect(casingColour("#FFFF33")).toMatch(/^light-dark\(rgb\(.*\), transparent\)$/);
  expect(casingColour("#009952")).toBeUndefined();
});
