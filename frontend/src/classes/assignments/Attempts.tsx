import type { ReactNode } from "react";
import { formatNumber } from "../../lib/format";
import type { Attempt, MyAssignment } from "./queries";
import { formatIn } from "./times";

interface Cited {
  run: string;
  number: number;
  title: string;
  summary: string | null;
}

export function verdictOf({ score, points, late, penalty }: Attempt): string {
  const when = penalty ? `, late (${penalty}% off)` : late ? ", late" : "";
  return (score === null ? "Not marked yet" : `${formatNumber(score)} of ${points} points`) + when;
}

export function Response({ attempt: { response } }: { attempt: Attempt }) {
  const { steps = [], ...given } = response as { steps?: Cited[] };
  const text = Object.values(given).map(String).join(", ");
  return (
    <>
      {text && <p className="response">{text}</p>}
      {steps.map(({ run, number, title, summary }) => (
        <p key={`${run} ${number}`} className="muted small">
          Cites step {number}, {title}: {summary}
        </p>
      ))}
    </>
  );
}

interface Props {
  attempts: Attempt[];
  zone: string;
  /** What staff can do with one. */
  children?: (attempt: Attempt) => ReactNode;
}

/** Newest first. */
export function Attempts({ attempts, zone, children }: Props) {
  return (
    <ol className="attempts" aria-label="Attempts">
      {[...attempts].reverse().map((attempt) => (
        <li key={attempt.id} className="task-part">
          <p>
            <strong>{verdictOf(attempt)}</strong>{" "}
            <span className="muted small">
              {formatIn(attempt.arrived_at, zone)}
              {attempt.by_teammate && ", by a teammate"}
            </span>
          </p>
          <Response attempt={attempt} />
          <p className="muted">{attempt.reasons.join(" ")}</p>
          {children?.(attempt)}
        </li>
      ))}
    </ol>
  );
}

/** When it is due, and what lateness costs. */
export function termsOf(assignment: MyAssignment): string {
  const { open, closed, opens_at, due_at, closes_at, late_penalty, per_day } = assignment;
  const when = (iso: string) => formatIn(iso, assignment.time_zone);
  return [
    !open && opens_at && `Opens ${when(opens_at)}.`,
    due_at ? `Due ${when(due_at)}.` : !closes_at && "No deadline.",
    assignment.extended && "That is with an extension.",
    due_at && late_penalty && `Late work loses ${late_penalty}%${per_day ? " a day" : ""}.`,
    closes_at && `${closed ? "Closed" : "Closes"} ${when(closes_at)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
