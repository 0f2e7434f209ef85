import { clock, plural } from "../../lib/format";
import type { Action, Incident, Window } from "./types";

const STATES = { flight: "held", aircraft: "out of service", airport: "closed" };

export const nameWindow = ({ kind, target, starts, ends }: Window): string =>
  `${target} ${STATES[kind]} from ${clock(starts)} to ${clock(ends)}`;

export const nameIncident = ({ kind, target, start, minutes, also }: Incident): string =>
  `${target} ${STATES[kind]} for ${plural(minutes, "minute")}` +
  (start ? ` from ${start}` : "") +
  (also?.length ? `, and ${also.length} more` : "");

export const nameAction = ({ kind, flight, using }: Action): string =>
  ({
    cancel: `Cancel ${flight}`,
    spare: `Spare ${using} takes over from ${flight}`,
    swap: `Swap the tails of ${flight} and ${using}`,
    reserve: `Reserve ${using} takes over from ${flight}`,
    ferry: `Ferry the aircraft to ${flight}`,
  })[kind];

const WINDOWS_NAMED = 3;

export function nameWindows(windows: Window[]): string {
  const others = windows.length - WINDOWS_NAMED;
  const named = windows.slice(0, WINDOWS_NAMED).map(nameWindow).join("; ");
  return others > 0 ? `${named}; and ${others} more` : named;
}
