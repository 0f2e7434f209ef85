/** Colour and size by any property. */
import { formatNumber } from "../../lib/format";
import type { Edge, Node, Picture } from "./types";

/** Such as "edge capacity". With no name, it is a node's labels or an edge's type. */
export type By = `${"node" | "edge"} ${string}` | "";

export interface Scale {
  of: "node" | "edge";
  /** From 0 to 1 for a number. Undefined for an element that has none. */
  share: (element: Node | Edge) => number | undefined;
  colour: (element: Node | Edge) => string | undefined;
  legend: [colour: string, says: string][];
}

/** These can be told apart with any common colour blindness, on both themes. */
const KINDS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#8c6d31", "#7f56d9"];
const OTHER = "#8a9198";
const RAMP = ["#5aa9e6", "#3f8fa8", "#7a9a3d", "#d99a1e", "#c2571a"];

function valueOf(element: Node | Edge, name: string): unknown {
  if (name) return element.properties[name];
  return "labels" in element ? element.labels.join(":") : element.type;
}

export function choicesOf({ nodes, edges }: Picture, numeric: boolean): [By, string][] {
  return (["node", "edge"] as const).flatMap((of) => {
    const names = new Set<string>();
    for (const { properties } of of === "node" ? nodes : edges)
      for (const [name, value] of Object.entries(properties))
        if (!numeric || typeof value === "number") names.add(name);
    const word = of === "node" ? "Node" : "Edge";
    const own: [By, string][] = numeric
      ? []
      : [[`${of} `, `${word} ${of === "node" ? "label" : "type"}`]];
    return [
      ...own,
      ...[...names].sort().map((name): [By, string] => [`${of} ${name}`, `${word}: ${name}`]),
    ];
  });
}

export function scaleOf(picture: Picture, by: By): Scale | undefined {
  if (!by) return undefined;
  const [of, name] = [by.slice(0, 4) as Scale["of"], by.slice(5)];
  const values = (of === "node" ? picture.nodes : picture.edges).map((each) => valueOf(each, name));
  const given = values.filter((value) => value !== undefined);
  const numbers = given.filter((value) => typeof value === "number");
  const least = numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const most = numbers.reduce((a, b) => Math.max(a, b), -Infinity);
  function share(element: Node | Edge) {
    const value = valueOf(element, name);
    return typeof value === "number"
      ? most > least
        ? (value - least) / (most - least)
        : 0.5
      : undefined;
  }

  if (numbers.length && numbers.length === given.length) {
    const steps = RAMP.length;
    const bound = (at: number) => formatNumber(least + ((most - least) * at) / steps);
    const legend = RAMP.map((colour, at): [string, string] => [
      colour,
      `${bound(at)} to ${bound(at + 1)}`,
    ]);
    const colour = (element: Node | Edge) =>
      RAMP[Math.min(Math.floor((share(element) ?? NaN) * steps), steps - 1)];
    return { of, share, colour, legend: most > least ? legend : [[RAMP[2]!, formatNumber(most)]] };
  }

  const text = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const counts = new Map<string, number>();
  for (const value of given) counts.set(text(value), (counts.get(text(value)) ?? 0) + 1);
  const common = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, KINDS.length)
    .map(([value]) => value);
  const legend = common.map((value, at): [string, string] => [KINDS[at]!, value || "None"]);
  if (counts.size > common.length) legend.push([OTHER, "Others"]);
  function colour(element: Node | Edge) {
    const value = valueOf(element, name);
    return value === undefined ? undefined : (KINDS[common.indexOf(text(value))] ?? OTHER);
  }
  return { of, share, colour, legend };
}
