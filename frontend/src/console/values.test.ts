import { expect, test } from "vitest";
import { layOut, MAX_NODES } from "./layout";
import { entitiesOf, quoted, toText } from "./values";

const node = (id: number) => ({
  $type: "node",
  id,
  labels: ["Stop"],
  properties: { name: `S${id}` },
});
const hop = (id: number, start: number, end: number) => ({
  $type: "relationship",
  id,
  type: "RUNS",
  start,
  end,
  properties: {},
});

test("values read as Cypher, and a path's arrows point the true way", () => {
  const path = {
    $type: "path",
    nodes: [1, 2, 3].map(node),
    relationships: [hop(1, 1, 2), hop(2, 3, 2)],
  };
  expect(toText(path)).toBe("(S1)-[:RUNS]->(S2)<-[:RUNS]-(S3)");
  expect(toText([node(1), null, { a: "b" }])).toBe('[(:Stop {name: "S1"}), null, {a: "b"}]');
  expect(toText({ $type: "node" })).toBe('{$type: "node"}');
  expect(["Stop", "a b`c"].map(quoted)).toEqual(["Stop", "`a b``c`"]);
});

test("each entity is drawn once, and only between nodes that are there", () => {
  const rows = [
    [node(1), { deep: [node(2)] }, hop(1, 1, 2)],
    [node(1), hop(2, 2, 1), hop(3, 2, 9), hop(4, 1, 1)],
  ];
  const { spots, links, drawn } = layOut(entitiesOf(rows));
  expect(links.map(({ relationships }) => relationships.length)).toEqual([2, 1]);
  expect([spots.length, drawn]).toEqual([2, 3]);
  expect(spots.every(({ x, y }) => Number.isFinite(x + y))).toBe(true);
  const many = Array.from({ length: MAX_NODES + 1 }, (_, id) => [node(id)]);
  expect(layOut(entitiesOf(many)).spots).toHaveLength(MAX_NODES);
});
