/** What is drawn, as a function of the graph, the chosen scales and what is lit. */
import type { Point } from "../../shell/map/geometry";
import type { Scale } from "./scales";
import {
  hasFailed,
  type AddedEdge,
  type Edge,
  type Lit,
  type Node,
  type Picked,
  type Picture,
} from "./types";

export const PALETTES = {
  light: {
    node: "#4c5863",
    edge: "#a5adb3",
    faint: "#d2d7d9",
    lit: "#1456d8",
    failed: "#b5231b",
    added: "#0a6b62",
    ink: "#161b20",
    paper: "#ebeeed",
  },
  dark: {
    node: "#b5c0cb",
    edge: "#56616c",
    faint: "#2c353e",
    lit: "#8db8ff",
    failed: "#ff9388",
    added: "#5fd4c4",
    ink: "#e9edf1",
    paper: "#0c1014",
  },
};
export type Palette = typeof PALETTES.light;

const NAMED_WHEN_LIT = 30;
const BEND = 0.22;

interface Mark {
  id: string;
  size: number;
  color: string;
  label: string;
  forceLabel: boolean;
  zIndex: number;
}
export type NodeMark = Mark & Point & { lit: boolean };
export type EdgeMark = Mark & { from: string; to: string; curvature: number; lit: boolean };

export interface Scene {
  directed: boolean;
  nodes: NodeMark[];
  edges: EdgeMark[];
}

export interface Look {
  palette: Palette;
  colour?: Scale;
  size?: Scale;
  lit?: Lit;
  /** A repair that is not in the graph. */
  proposed?: AddedEdge[];
  picked?: Picked;
}

export function buildScene(picture: Picture, positions: Map<number, Point>, look: Look): Scene {
  const { palette, lit, proposed = [], picked } = look;
  const litKeys = { node: new Set(lit?.nodes), edge: new Set(lit?.edges) };
  const dimmed = litKeys.node.size + litKeys.edge.size > 0;
  const base = Math.max(1.5, Math.min(6, 60 / Math.sqrt(picture.nodes.length)));
  const down = new Set(picture.nodes.filter(hasFailed).map(({ key }) => key));
  const fewFailed = down.size + picture.edges.filter(hasFailed).length <= NAMED_WHEN_LIT * 4;

  function mark(of: Picked["of"], element: Node | Edge, usual: number, name: string) {
    const [failed, on] = [hasFailed(element), litKeys[of].has(element.key)];
    const chosen = picked?.of === of && picked.key === element.key;
    const added = of === "edge" && element.properties.added === true;
    const scaled = look.colour?.of === of ? look.colour.colour(element) : undefined;
    const share = look.size?.of === of ? look.size.share(element) : undefined;
    const size = share === undefined ? usual : usual * (0.5 + 2.5 * Math.sqrt(share));
    const plain = dimmed ? (of === "edge" ? palette.faint : palette.edge) : (scaled ?? palette[of]);
    const stands = on || chosen || failed || added;
    return {
      id: String(element.key),
      size: stands ? Math.max(size * 1.4, of === "node" ? 4 : 3) : size,
      color: failed ? palette.failed : on || chosen ? palette.lit : added ? palette.added : plain,
      // A sign tells what has failed or is new, so that colour is not alone.
      label: failed ? `✕ ${name}`.trim() : added ? "+" : name,
      forceLabel:
        chosen || ((failed || added) && fewFailed) || (on && litKeys[of].size <= NAMED_WHEN_LIT),
      zIndex: Number(stands),
      lit: on,
    };
  }

  const edges: Omit<EdgeMark, "curvature">[] = [
    ...picture.edges.map((edge) => ({
      ...mark("edge", edge, Math.max(0.8, base / 2.5), ""),
      ...((down.has(edge.start) || down.has(edge.end)) &&
        !hasFailed(edge) && { color: palette.faint }),
      from: String(edge.start),
      to: String(edge.end),
    })),
    ...proposed
      .filter(({ start, end }) => positions.has(start) && positions.has(end))
      .map(({ start, end }, at) => ({
        ...{ id: `proposed ${at}`, from: String(start), to: String(end), size: 4, zIndex: 1 },
        ...{ color: palette.added, label: "+ proposed", forceLabel: at === 0, lit: true },
      })),
  ];
  return {
    directed: picture.directed,
    nodes: picture.nodes.map((node) => ({
      ...mark("node", node, base, node.name),
      ...positions.get(node.key)!,
    })),
    edges: bent(edges.filter(({ from, to }) => from !== to)),
  };
}

/** Edges between the same two nodes fan out. */
function bent(edges: Omit<EdgeMark, "curvature">[]): EdgeMark[] {
  const pairOf = ({ from, to }: { from: string; to: string }) =>
    from < to ? `${from} ${to}` : `${to} ${from}`;
  const [totals, seen] = [new Map<string, number>(), new Map<string, number>()];
  for (const edge of edges) totals.set(pairOf(edge), (totals.get(pairOf(edge)) ?? 0) + 1);
  return edges.map((edge) => {
    const [total, place] = [totals.get(pairOf(edge))!, seen.get(pairOf(edge)) ?? 0];
    seen.set(pairOf(edge), place + 1);
    const offset = (place - (total - 1) / 2) * Math.min(BEND, 1.5 / total);
    // A bypass often runs almost along what it skips, and would hide it.
    const bend = offset || (edge.id.startsWith("proposed") ? 2 * BEND : 0);
    return { ...edge, curvature: edge.from < edge.to ? bend : 0 - bend };
  });
}
