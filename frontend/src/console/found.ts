/** What a query returned, in terms that any room can look for in its picture. */
import { entitiesOf, type Node, type Rows } from "./values";

export interface Found {
  /** Text in the rows, and the ids, codes and names of their nodes. */
  names: Set<string>;
  /** The ids at the ends of each relationship whose nodes are in the rows too. */
  pairs: [string, string][];
  /** The keys that nodes and relationships have in a scenario that takes writing Cypher. */
  nodes: number[];
  edges: number[];
}

const namesOf = ({ properties: { id, code, name } }: Node) =>
  [id, code, name].filter((each) => typeof each === "string");
const keysOf = (entities: { key?: number }[]) => entities.flatMap(({ key }) => key ?? []);

export function foundIn({ rows, plan }: Rows): Found | undefined {
  if (plan || !rows.length) return undefined;
  const { nodes, relationships } = entitiesOf(rows);
  const ids = new Map(nodes.map((node) => [node.id, namesOf(node)[0]]));
  const texts = rows.flat(2).filter((cell) => typeof cell === "string");
  return {
    names: new Set([...texts, ...nodes.flatMap(namesOf)]),
    pairs: relationships.flatMap(({ start, end }): [string, string][] => {
      const [from, to] = [ids.get(start), ids.get(end)];
      return from && to ? [[from, to]] : [];
    }),
    nodes: keysOf(nodes),
    edges: keysOf(relationships),
  };
}
