import type { Run, Schemas } from "../../api/types";
import { resultReader, scriptResult } from "../../shell/run/kinds";

export type Picture = Schemas["RescuePicture"];
export type Ground = Schemas["RescueMap"];
export type Clock = Schemas["RescueClock"];
export type Worksite = Schemas["RescueWorksite"];
export type Team = Schemas["RescueTeam"];
export type Lease = Schemas["RescueLease"];
export type Observation = Schemas["RescueObservation"];
export type Count = Schemas["RescueCount"];
export type Message = Schemas["RescueMessage"];
export type Verdict = Schemas["RescueVerdict"];
export type Known = Schemas["RescueKnown"];
export type Why = Schemas["RescueWhy"];
export type Proposal = Schemas["RescueProposal"];
export type PolicyOutcome = Schemas["RescuePolicyOutcome"];
export type Outcome = Schemas["RescueOutcome"];
export type Asked = Schemas["RescueAsked"];
export type Told = Schemas["RescueTold"];
export type Swarmed = Schemas["RescueSwarmed"];
export type Drilled = Schemas["RescueDrilled"];
export type Status = Worksite["status"];
export type Welfare = Team["welfare"];
export type Reason = NonNullable<Observation["fence"]>;

interface Results {
  late_message: Asked;
  late_sync: Told;
  swarm: Swarmed;
  drill: Drilled;
}

export const resultOf = resultReader<Results>();

export const outcomeOf = (run: Run | undefined) => scriptResult(run) as Outcome | undefined;
