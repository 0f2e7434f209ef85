import { expect, test } from "vitest";
import { positionsOf } from "./positions";
import { choicesOf, scaleOf } from "./scales";
import { buildScene, PALETTES } from "./scene";
import type { Picture } from "./types";

const node = (key: number, properties: object) => ({
  key,
  id: `n${key}`,
  name: `n${key}`,
  labels: ["Town"],
  properties,
});
const edge = (key: number, start: number, end: number, properties = {}) => ({
  key,
  start,
  end,
  type: "ROAD",
  properties,
});
const picture = {
  directed: true,
  positions: "planar",
  nodes: [
    node(0, { x: 0, y: 0, people: 10 }),
    node(1, { x: 90, y: 0, people: 60, failed: true }),
    node(2, {}),
    node(3, {}),
  ],
  edges: [
    edge(0, 0, 1, { kind: "a" }),
    edge(1, 1, 0, { failed: true }),
    edge(2, 2, 0),
    edge(3, 2, 2),
  ],
} as Picture;
const positions = positionsOf(picture);
const palette = PALETTES.light;

test("a node with no position is drawn by its neighbour, and no two share a spot", () => {
  const { x, y } = positions.get(2)!;
  expect(Math.hypot(x, y)).toBeLessThan(45);
  expect(new Set([...positions.values()].map((at) => `${at.x} ${at.y}`)).size).toBe(4);
});

test("what has failed has a sign, and opposite edges lie apart", () => {
  const { nodes, edges } = buildScene(picture, positions, {
    palette,
    lit: { nodes: [], edges: [2] },
  });
  expect([nodes[1]!.label, edges[1]!.label]).toEqual(["✕ n1", "✕"]);
  expect(edges.map(({ color }) => color)).toEqual([palette.faint, palette.failed, palette.lit]);
  // Each bends to the same side of its own direction.
  expect(edges.map(({ curvature }) => Math.sign(curvature))).toEqual([-1, -1, 0]);
});

test("numbers get a ramp and a size, and anything else a colour of its own", () => {
  const people = scaleOf(picture, "node people")!;
  expect(picture.nodes.map(people.share)).toEqual([0, 1, undefined, undefined]);
  expect([people.legend[0]![1], people.colour(picture.nodes[2]!)]).toEqual(["10 to 20", undefined]);
  expect(scaleOf(picture, "edge ")!.legend.map(([, says]) => says)).toEqual(["ROAD"]);
  expect(choicesOf(picture, true).map(([by]) => by)).toEqual(["node people", "node x", "node y"]);
});
