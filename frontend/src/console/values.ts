import type { Schemas } from "../api/types";

export type Rows = Schemas["Rows"];
export type Schema = Schemas["Schema"];

type Properties = Record<string, unknown>;

export interface Node {
  id: number;
  key?: number;
  labels: string[];
  properties: Properties;
}

export interface Relationship {
  id: number;
  key?: number;
  type: string;
  start: number;
  end: number;
  properties: Properties;
}

interface Path {
  nodes: Node[];
  relationships: Relationship[];
}

const isMap = (value: unknown): value is Properties =>
  typeof value === "object" && value !== null && !Array.isArray(value);

// A query can return a map that has a `$type` of its own, so the whole shape is checked.
export const isNode = (value: unknown): value is Node =>
  isMap(value) &&
  value.$type === "node" &&
  typeof value.id === "number" &&
  Array.isArray(value.labels) &&
  value.labels.every((label) => typeof label === "string") &&
  isMap(value.properties);

export const isRelationship = (value: unknown): value is Relationship =>
  isMap(value) &&
  value.$type === "relationship" &&
  typeof value.type === "string" &&
  [value.id, value.start, value.end].every((each) => typeof each === "number") &&
  isMap(value.properties);

const isPath = (value: unknown): value is Path =>
  isMap(value) &&
  value.$type === "path" &&
  Array.isArray(value.nodes) &&
  value.nodes.every(isNode) &&
  Array.isArray(value.relationships) &&
  value.relationships.every(isRelationship);

export function caption({ id, labels, properties }: Node): string {
  const named = ["name", "title", "id", "code", "route"].map((key) => properties[key]);
  const number = [properties.number, properties.id].find((each) => typeof each === "number");
  return (
    named.find((each) => typeof each === "string") ?? `${labels[0] ?? "Node"} ${number ?? `#${id}`}`
  );
}

/** A value as Cypher would write it, but for plain text, which has no quotes. */
export const toText = (value: unknown): string =>
  typeof value === "string" ? value : literal(value);

function literal(value: unknown): string {
  if (isNode(value)) return `(${tagged(value.labels, value.properties)})`;
  if (isRelationship(value)) return `[${tagged([value.type], value.properties)}]`;
  if (isPath(value)) return value.nodes.map((node, at) => hop(value, node, at)).join("");
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (!isMap(value)) return JSON.stringify(value ?? null);
  const pairs = Object.entries(value).map(([key, each]) => `${key}: ${literal(each)}`);
  return `{${pairs.join(", ")}}`;
}

function tagged(names: string[], properties: Properties): string {
  const tags = names.map((name) => `:${name}`).join("");
  return Object.keys(properties).length ? `${tags} ${literal(properties)}`.trim() : tags;
}

function hop({ relationships }: Path, node: Node, at: number): string {
  const next = relationships[at];
  const arrow = next && (next.start === node.id ? `-[:${next.type}]->` : `<-[:${next.type}]-`);
  return `(${caption(node)})${arrow ?? ""}`;
}

/** Every node and relationship in the rows, once each, however deep it lies. */
export function entitiesOf(rows: unknown[][]) {
  const nodes = new Map<number, Node>();
  const relationships = new Map<number, Relationship>();
  function visit(value: unknown) {
    if (isNode(value)) nodes.set(value.id, value);
    else if (isRelationship(value)) relationships.set(value.id, value);
    else if (typeof value === "object" && value) Object.values(value).forEach(visit);
  }
  visit(rows);
  return { nodes: [...nodes.values()], relationships: [...relationships.values()] };
}

export type Entities = ReturnType<typeof entitiesOf>;

/** A name as it must be written in a query. */
export const quoted = (name: string): string =>
  /^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;
