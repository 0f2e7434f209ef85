import type { Schemas, Step } from "../../api/types";

export type Network = Schemas["TransitNetwork"];
export type Station = Schemas["TransitStation"];
export type Route = Schemas["TransitRoute"];
export type Segment = Schemas["TransitSegment"];
export type Leg = Schemas["TransitLeg"];
export type Stretch = Schemas["TransitStretch"];
export type Disruption = Schemas["TransitDisruption"];
export type Incident = Schemas["TransitIncident"];
export type LegRequest = Schemas["TransitLegRequest"];
export type Overload = Schemas["TransitOverload"];
export type Steering = Schemas["TransitSteering"];
export type PlanRequest = Schemas["TransitPlanRequest"];
export type Assumed = Schemas["TransitAssumed"];
export type SectionHarm = Schemas["TransitSectionHarm"];
export type RankingResult = Schemas["TransitRankingResult"];
export type ImprovementResult = Schemas["TransitImprovementResult"];
export type Plan = Schemas["TransitPlan"];
export type ClosureResult = Schemas["TransitClosureResult"];

/** What a plan asks for or adds. Runs of the first release have only legs. */
export interface Parts {
  legs?: { from: string; to: string; stops?: string[] }[];
  trains?: { route: string; trains: number }[];
  new_links?: { from: string; to: string; trains?: number }[];
}

/** The data that each tool answers with. */
export interface ToolData {
  close_stretch: Schemas["TransitClosed"];
  who_is_hit: Schemas["TransitHit"];
  where_they_go: Schemas["TransitDetours"];
  what_it_carries: Schemas["TransitCapacity"];
  find_shuttles: Schemas["TransitShuttleOptions"];
  try_plan: Schemas["TransitTrial"];
  try_closures: Schemas["TransitSectionHarms"];
}

export type TransitStep = {
  [Tool in keyof ToolData]: { tool: Tool; number: number; data: ToolData[Tool] };
}[keyof ToolData];

/** Gives answered steps the types of their tools. */
export const typedSteps = (steps: Step[]): TransitStep[] =>
  steps.map(({ tool, number, answer }) => ({ tool, number, data: answer?.data }) as TransitStep);

export function lastOf<Tool extends keyof ToolData>(steps: TransitStep[], tool: Tool) {
  return steps.findLast((step) => step.tool === tool) as
    { number: number; data: ToolData[Tool] } | undefined;
}
