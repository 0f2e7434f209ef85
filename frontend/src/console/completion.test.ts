import { expect, test } from "vitest";
import { optionsAfter } from "./completion";
import { foundIn } from "./found";
import type { Rows, Schema } from "./values";

const entry = (name: string, ...keys: string[]) => ({
  name,
  properties: keys.map((key) => ({ name: key })),
});
const schema = {
  labels: [entry("City", "id", "born in"), entry("Port", "depth")],
  relationships: [entry("ROAD", "km")],
} as Schema;
const offered = (before: string) => optionsAfter(before, schema).map((o) => o.apply ?? o.label);

test("labels, types, properties and algorithms are offered each in its place", () => {
  expect(offered("MATCH (c:")).toEqual(["City", "Port"]);
  expect(offered("MATCH (c)-[r:")).toEqual(["ROAD"]);
  expect(offered("MATCH (c:City), (p:Port) RETURN c.")).toEqual(["id", "`born in`"]);
  expect(offered("MATCH (n) RETURN n.")).toEqual(["id", "`born in`", "depth", "km"]);
  expect(offered("CALL algo.")).toContain("pageRank");
  expect(offered("MATCH (c {id:")).toContain("count");
});

test("a picture is given the names, pairs and keys in the rows", () => {
  const node = (id: number) => ({
    $type: "node",
    id,
    key: id * 10,
    labels: [],
    properties: { id: `S${id}` },
  });
  const edge = {
    $type: "relationship",
    id: 0,
    key: 0,
    type: "R",
    start: 1,
    end: 2,
    properties: {},
  };
  const rows = { rows: [[node(1), edge, node(2), ["Kiel"], 7]], plan: null } as Rows;
  expect(foundIn(rows)).toEqual({
    names: new Set(["Kiel", "S1", "S2"]),
    pairs: [["S1", "S2"]],
    nodes: [10, 20],
    edges: [0],
  });
});
