import type { Answer, Schemas } from "../../api/types";

export type Picture = Schemas["NetworkPicture"];
export type Node = Schemas["NetworkDrawnNode"];
export type Edge = Schemas["NetworkDrawnEdge"];
export type Lit = Schemas["NetworkLit"];
export type Outcome = Schemas["NetworkOutcome"];
export type Served = Schemas["NetworkServed"];
export type CutOff = Schemas["NetworkCutOff"];
export type Trial = Schemas["NetworkTrial"];
export type AddedEdge = Schemas["NetworkAddedEdge"];

export interface Picked {
  of: "node" | "edge";
  key: number;
}

export const litBy = (answer: Answer | null | undefined): Lit | undefined =>
  (answer?.data as { lit?: Lit } | undefined)?.lit;

export const hasFailed = ({ properties }: Node | Edge): boolean => properties.failed === true;

/** How a tool is told a node, whatever a query has done to its id. */
export const byKey = (key: number): string => `#${key}`;
