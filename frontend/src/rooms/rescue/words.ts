import { clock, humanize, plural } from "../../lib/format";
import type { Count, Drilled, Lease, Message, Reason, Status, Team, Verdict } from "./types";

export const REASONS: Record<Reason, string> = {
  UNKNOWN_LEASE: "No such lease",
  STALE_EPOCH: "Lease no longer current",
  LEASE_EXPIRED: "Lease expired",
  NOT_LEAD: "Not the lead",
};

export const DRILLS: Record<Drilled["kind"], [title: string, tests: string]> = {
  stale: ["Stale writer", "A former lead writes again"],
  intruder: ["Intruder", "A team shows another's lease"],
  replay: ["Replay", "The same report is sent twice"],
  silence: ["Silence", "A lead stops answering"],
  storm: ["Storm", "A burst of hostile writes"],
};

export const nameStatus = (status: Status): string => humanize(status.toLowerCase());

export const nameAlive = (live: number): string => `${plural(live, "person", "people")} alive`;

/** What a report says. */
export function nameReport({ status, live, place }: Partial<Message>) {
  const parts = [status && nameStatus(status), live != null && nameAlive(live), place];
  return parts.filter(Boolean).join(", ") || "No change";
}

export const nameCount = ({ team, seen }: Count): string => `as ${team} saw at ${clock(seen)}`;

export const nameWelfare = ({ welfare, heard }: Pick<Team, "welfare" | "heard">): string =>
  welfare === "green" ? "Green" : `${humanize(welfare)}: silent since ${clock(heard)}`;

export const isValid = (lease: Lease | null | undefined, minute: number): boolean =>
  lease?.state === "ACTIVE" && lease.expires > minute;

export function nameLease(lease: Lease | null | undefined, minute: number): string {
  if (!lease) return "No lease";
  const { worksite, epoch, expires } = lease;
  if (isValid(lease, minute))
    return `${lease.role === "lead" ? "Leads" : "Supports"} ${worksite} at epoch ${epoch}, until ${clock(expires)}`;
  if (lease.state === "ACTIVE") return `Its lease on ${worksite} expired at ${clock(expires)}`;
  const ended = clock(lease.ended ?? minute);
  return `${lease.state === "FENCED" ? "Fenced off" : "Released"} ${worksite} at ${ended}`;
}

export type Tag = [tone: "good" | "warn" | "bad" | "", text: string];

/** What became of a report. The feed knows less of it than its sender was told. */
export function fateOf(report: Pick<Verdict, "fence"> & Partial<Verdict>): Tag[] {
  const { fence, resend, conflict, escalated } = report;
  if (resend) return [["", "A resend, stored once"]];
  const tags: Tag[] = [fence ? ["warn", `${REASONS[fence]}: fenced, kept`] : ["good", "Counted"]];
  if (conflict) tags.push(["", "Conflicts"]);
  if (escalated) tags.push(["bad", "Raised with a person"]);
  return tags;
}
