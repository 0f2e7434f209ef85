import { useEffect, useRef } from "react";
import type { Decision } from "../../api/types";
import type { Cell } from "../../lib/cells";
import { formatChange, formatNumber } from "../../lib/format";
import { Icon } from "../../ui/Icon";
import { showStep } from "../evidence/showStep";
import type { Room } from "../room";
import type { RunRequest } from "../run/kinds";

export interface Measure {
  label: string;
  before: number;
  /** Which way is an improvement. A cost has none. */
  better?: "lower" | "higher";
}

export interface PlanCheck {
  label: string;
  title: string;
  /** The rows that it returned. With any, the plan is refused. */
  faults: string[];
}

export interface PlanColumn {
  /** A refused plan has no decision, and takes any other text that tells it from the rest. */
  decisionId: string;
  /** The step that tested it. */
  step: number;
  /** What it consists of, a short line for each part. */
  parts: string[];
  /** What approving it does, in a sentence. */
  effect: string;
  /** Why its figures are what they are, where they might look like a fault. */
  remark?: string;
  /** One value for each measure. */
  after: number[];
  checks?: PlanCheck[];
  /** It is in view to begin with, such as the visitor's own. */
  inFocus?: boolean;
}

export const faultsOf = ({ checks = [] }: PlanColumn): string[] =>
  checks.flatMap(({ faults }) => faults);

export interface Comparison {
  measures: Measure[];
  /** Best first. */
  plans: PlanColumn[];
  /** Units, and whether the data is modelled. */
  note: string;
  /** How the plans were ranked. */
  ranking: string;
  /** Tests plans on the sandbox as it is, and writes nothing. Absent if nothing needs a plan. */
  retest?: RunRequest;
  /** The visitor has changed their own plan since this was tested. */
  edited?: boolean;
}

/** One row for each plan, after one for the sandbox as it was. */
export function planRows({ measures, plans, note }: Comparison, decisions: Decision[]): Cell[][] {
  const labels = measures.map(({ label }) => label);
  return [
    ["Plan", "Consists of", ...labels, "State", "Refused for", "Step", "Note"],
    ["Before", null, ...measures.map(({ before }) => before), null, null, null, note],
    ...plans.map((plan, index) => [
      `Plan ${index + 1}`,
      plan.parts.join("; "),
      ...measures.map(({ before }, row) => plan.after[row] ?? before),
      decisions.find(({ id }) => id === plan.decisionId)?.state ?? null,
      faultsOf(plan).join("; "),
      plan.step,
      note,
    ]),
  ];
}

interface Props {
  room: Room;
  comparison: Comparison;
  chosen: PlanColumn;
}

const STATE_TAGS: Partial<Record<Decision["state"], string>> = {
  approved: "Approved",
  rejected: "Rejected",
};

export function PlanTable({ room, comparison: { measures, plans, note }, chosen }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const view = scroller.current;
    const column = view?.querySelector<HTMLElement>('thead [data-chosen="true"]');
    if (!view || !column) return;
    const hidden = column.offsetLeft + column.offsetWidth - view.clientWidth;
    view.scrollLeft = Math.max(view.scrollLeft, hidden);
  }, [chosen.decisionId]);
  return (
    <div ref={scroller} className="plan-scroll">
      <table className="plan-table" aria-labelledby="plans-title">
        <thead>
          <tr>
            <td className="plan-note">{note}</td>
            <th scope="col" className="plan-before">
              Before
            </th>
            {plans.map((plan, index) => {
              const state = room.decisions.find(({ id }) => id === plan.decisionId)?.state;
              const refused = faultsOf(plan).length > 0;
              const tag = refused
                ? "Refused"
                : ((state && STATE_TAGS[state]) ?? (index === 0 && plans.length > 1 && "Best"));
              return (
                <th key={plan.decisionId} scope="col" data-chosen={plan === chosen}>
                  <label>
                    <span className="plan-name">
                      <input
                        type="radio"
                        name="plan"
                        checked={plan === chosen}
                        onChange={() => room.chooseDecision(plan.decisionId)}
                      />
                      Plan {index + 1}{" "}
                      {tag && (
                        <span className={`tag ${refused || state === "rejected" ? "bad" : "good"}`}>
                          {tag}
                        </span>
                      )}
                    </span>{" "}
                    {plan.parts.map((part) => (
                      <span key={part} className="plan-part">
                        {part}{" "}
                      </span>
                    ))}
                  </label>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {measures.map((measure, row) => (
            <tr key={measure.label}>
              <th scope="row">{measure.label}</th>
              <td className="plan-before">{formatNumber(measure.before)}</td>
              {plans.map((plan) => (
                <td
                  key={plan.decisionId}
                  data-chosen={plan === chosen}
                  onClick={() => room.chooseDecision(plan.decisionId)}
                >
                  <Change measure={measure} after={plan.after[row] ?? measure.before} />
                </td>
              ))}
            </tr>
          ))}
          {chosen.checks && (
            <tr>
              <th scope="row">Checks</th>
              <td className="plan-before" />
              {plans.map((plan) => (
                <td
                  key={plan.decisionId}
                  data-chosen={plan === chosen}
                  onClick={() => room.chooseDecision(plan.decisionId)}
                >
                  <Checks checks={plan.checks ?? []} />
                </td>
              ))}
            </tr>
          )}
          <tr className="plan-evidence">
            <th scope="row">Fork test</th>
            <td className="plan-before" />
            {plans.map((plan) => (
              <td key={plan.decisionId} data-chosen={plan === chosen}>
                <button className="link" onClick={() => showStep(room, plan.step)}>
                  Step {plan.step}
                </button>
              </td>
            ))}
          </tr>
        </tbody>
      </table>
    </div>
  );
}

function Checks({ checks }: { checks: PlanCheck[] }) {
  return (
    <ul className="plan-checks">
      {checks.map(({ label, title, faults }) => (
        <li key={label} title={title} data-failed={faults.length > 0}>
          <Icon name={faults.length ? "cross" : "check"} />
          {label}
          <span className="visually-hidden"> {faults.length ? "fails" : "passes"}</span>
        </li>
      ))}
    </ul>
  );
}

function Change({ measure: { before, better }, after }: { measure: Measure; after: number }) {
  const change = after - before;
  const verdict = change < 0 === (better === "lower") ? "better" : "worse";
  return (
    <>
      <b>{formatNumber(after)}</b>{" "}
      {change === 0 && better && <span className="change muted">same</span>}
      {change !== 0 && better && (
        <span
          className={`change ${verdict}`}
          title={`${formatNumber(Math.abs(change))} ${verdict}`}
        >
          <Icon name={verdict === "better" ? "check" : "alert"} />
          {formatChange(change)}
          <span className="visually-hidden"> {verdict}</span>
        </span>
      )}
    </>
  );
}
