import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Point } from "../shell/map/geometry";
import type { Entities, Node, Relationship } from "./values";

export const MAX_NODES = 300;
export const LINK_LENGTH = 110;
const TICKS = 250;

export interface Spot extends Point {
  node: Node;
}

/** All the relationships between two nodes, drawn as one line. */
export interface Link {
  source: Spot;
  target: Spot;
  relationships: Relationship[];
}

export type Layout = ReturnType<typeof layOut>;

/** The same rows always give the same picture. */
export function layOut({ nodes, relationships }: Entities) {
  const placed = nodes.slice(0, MAX_NODES).map((node) => ({ node, x: NaN, y: NaN }));
  const spots = new Map<number, Spot>(placed.map((spot) => [spot.node.id, spot]));
  const pairs = new Map<string, Link>();
  for (const each of relationships) {
    const [source, target] = [spots.get(each.start), spots.get(each.end)];
    if (!source || !target) continue;
    const key = [each.start, each.end].sort().join();
    if (!pairs.has(key)) pairs.set(key, { source, target, relationships: [] });
    pairs.get(key)!.relationships.push(each);
  }
  const links = [...pairs.values()];
  forceSimulation<Spot>(placed)
    .force("links", forceLink<Spot, Link>(links).distance(LINK_LENGTH))
    .force("apart", forceManyBody().strength(-420))
    .force("room", forceCollide(LINK_LENGTH / 3))
    .force("x", forceX().strength(0.025))
    .force("y", forceY().strength(0.07))
    .stop()
    .tick(TICKS);
  const drawn = links.reduce((sum, link) => sum + link.relationships.length, 0);
  return { spots: placed as Spot[], links, drawn };
}
