import { useQuery } from "@tanstack/react-query";
import { eventsQuery } from "../../api/queries";
import type { Decision, Sandbox } from "../../api/types";
import { pageOf, startOf, wasTakenBack } from "./moment";

/** A run's decisions, where an approval that a rewind took back is stale, and keeps its receipt. */
export function usePresentDecisions(sandbox: Sandbox, decisions: Decision[]): Decision[] {
  const approved = decisions.find(({ state }) => state === "approved");
  const event = approved?.receipt?.event ?? 0;
  const page = useQuery({
    ...eventsQuery(sandbox.id, startOf(sandbox), pageOf(sandbox, event)),
    enabled: event > 0 && event <= sandbox.events,
  });
  if (!approved?.receipt || !wasTakenBack(sandbox, approved.receipt, page.data)) return decisions;
  return decisions.map((each) => (each === approved ? { ...each, state: "stale" } : each));
}
