import "./plans.css";

import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { giveVerdict, type Verdict } from "../../api/decisions";
import { refreshSandbox } from "../../api/queries";
import type { Receipt } from "../../api/types";
import { formatNumber, humanize, plural } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, Notice } from "../../ui/States";
import { TableDownloads } from "../../ui/TableDownloads";
import type { Room } from "../room";
import { asOf } from "../RunFindings";
import { faultsOf, planRows, PlanTable, type Comparison, type PlanColumn } from "./PlanTable";
import { ReceiptLine } from "./ReceiptLine";
import { RejectButton } from "./RejectButton";

/** The plan in view: the one picked, approved or in focus, else the best that wasn't rejected. */
export function chosenPlan(room: Room, { plans }: Comparison): PlanColumn | undefined {
  const stateOf = (plan: PlanColumn) =>
    room.decisions.find(({ id }) => id === plan.decisionId)?.state;
  return (
    plans.find(({ decisionId }) => decisionId === room.chosenDecision) ??
    plans.find((plan) => stateOf(plan) === "approved") ??
    plans.find((plan) => plan.inFocus) ??
    plans.find((plan) => stateOf(plan) !== "rejected") ??
    plans[0]
  );
}

/** What a plan changed, such as "With no path: 3,852 to 0". */
function improvements({ measures, plans }: Comparison, decisionId: string): string {
  const { after = [] } = plans.find((plan) => plan.decisionId === decisionId) ?? {};
  const changes = measures.flatMap(({ label, before, better }, row) => {
    const now = after[row] ?? before;
    const worse = better && now < before !== (better === "lower");
    const words = `${label}: ${formatNumber(before)} to ${formatNumber(now)}`;
    return now === before ? [] : [`${words}${worse ? ", which is worse" : ""}.`];
  });
  return changes.join(" ") || "It changes none of the figures.";
}

export function PlansPanel({ room, comparison }: { room: Room; comparison: Comparison }) {
  const [opened, setOpen] = useState<boolean>();
  const footer = useRef<HTMLDivElement>(null);
  const { run, runner } = room;
  const id = run?.sandbox_id ?? "";

  const decide = useMutation({
    mutationFn: (verdict: Verdict) => giveVerdict(id, verdict),
    onSettled: async (_receipt, _error, { decisionId }) => {
      room.chooseDecision(decisionId);
      await refreshSandbox(id);
    },
  });

  // The button that had the focus has gone.
  const decided =
    decide.isSuccess ||
    (decide.isError && room.decisions.every(({ state }) => state !== "proposed"));
  useEffect(() => {
    if (decided) footer.current?.focus({ preventScroll: true });
  }, [decided]);

  const chosen = chosenPlan(room, comparison);
  if (!chosen || !run) return null;
  const { plans } = comparison;
  const nameOf = (decisionId: string) =>
    `plan ${plans.findIndex((plan) => plan.decisionId === decisionId) + 1}`;
  const decision = room.decisions.find(({ id }) => id === chosen.decisionId);
  const approved = room.decisions.find(({ state }) => state === "approved");

  // An approval is the last word only until the next change.
  const justApproved =
    approved?.receipt && (!room.moment || (approved.receipt.event ?? 0) >= room.moment.events);
  const history = room.outdated && !justApproved && room.moment !== undefined;
  const open = opened ?? (!history || room.live?.shown !== room.live?.latest);
  const say = ({ outcome, imported, decision_id }: Receipt) =>
    runner && !imported
      ? `You ${outcome} ${nameOf(decision_id)}`
      : `${humanize(nameOf(decision_id))} was ${outcome}`;

  function whyStale(): string {
    const once = room.decisions.find(({ receipt }) => receipt?.outcome === "approved");
    if (approved)
      return `The sandbox has changed since ${nameOf(approved.id)} was approved, so these figures are history`;
    if (once) return `A rewind took back the approval of ${nameOf(once.id)}. It isn't in effect.`;
    return run?.imported
      ? "These plans were imported, and must be tested here before one is approved"
      : "The sandbox has changed since these plans were tested";
  }

  function renderStale() {
    const { retest } = comparison;
    return (
      <>
        <Notice tone="warn" title={whyStale()} />
        {runner && retest && (
          <BusyButton busy={runner.busy} onClick={() => runner.start.mutate(retest)}>
            Test them again
          </BusyButton>
        )}
      </>
    );
  }

  function renderOutcome(plan: PlanColumn) {
    const { decisionId, effect } = plan;
    if (history) return renderStale();
    if (faultsOf(plan).length) {
      return (
        <Notice
          tone="warn"
          title={`${humanize(nameOf(decisionId))} is refused. Its checks returned:`}
        >
          <ul className="plan-faults small" aria-label="Rows that refuse it" tabIndex={0}>
            {faultsOf(plan).map((fault) => (
              <li key={fault}>{fault}</li>
            ))}
          </ul>
        </Notice>
      );
    }
    if (!decision) return null;
    if (approved?.receipt) {
      return (
        <Notice tone="good" title={`${say(approved.receipt)}: ${approved.title}`}>
          <p className="small">{improvements(comparison, approved.id)}</p>
          <ReceiptLine receipt={approved.receipt} />
        </Notice>
      );
    }
    if (decision.state === "rejected" && decision.receipt) {
      return (
        <Notice icon="stop" title={`${say(decision.receipt)}. The sandbox is unchanged.`}>
          <ReceiptLine receipt={decision.receipt} />
        </Notice>
      );
    }
    if (!runner) {
      return (
        <p className="plans-effect">
          {effect} <span className="muted">No plan had been approved.</span>
        </p>
      );
    }
    if (decision.state === "stale") return renderStale();
    if (comparison.edited) {
      return (
        <Notice tone="warn" title="Your plan has changes that are untested">
          <p className="small">Verify it, or clear it, before you approve a plan.</p>
        </Notice>
      );
    }
    return (
      <>
        <ErrorNotice error={decide.error} />
        <p className="plans-effect">
          {effect} <span className="muted">No plan takes effect until you approve it.</span>
        </p>
        <RejectButton
          key={decisionId}
          id={decisionId}
          plan={nameOf(decisionId)}
          busy={decide.isPending}
          error={decide.error}
          onReject={(reason) => decide.mutate({ approve: false, decisionId, reason })}
        />
        <BusyButton
          className="primary approve"
          icon="check"
          busy={decide.isPending}
          onClick={() => decide.mutate({ approve: true, decisionId })}
        >
          Approve {nameOf(decisionId)}
        </BusyButton>
      </>
    );
  }

  return (
    <section className="plans" aria-labelledby="plans-title">
      <div className="plans-heading">
        <h2 id="plans-title">
          {plural(plans.length, "plan")}, {history ? asOf(run) : "before and after"}
        </h2>
        <details className="plans-ranking">
          <summary className="link">How they rank</summary>
          <p className="card">{comparison.ranking}</p>
        </details>
        {open && <TableDownloads label="Plans" rows={() => planRows(comparison, room.decisions)} />}
        <button
          className="button quiet compact"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {open ? "Hide" : "Compare"}
          <Icon name="chevron" />
        </button>
      </div>
      {open && <PlanTable room={room} comparison={comparison} chosen={chosen} />}
      {open && chosen.remark && (
        <p className="plans-remark small">
          <Icon name="info" />
          {chosen.remark}
        </p>
      )}
      <div ref={footer} className="plans-footer" tabIndex={-1}>
        {renderOutcome(chosen)}
      </div>
    </section>
  );
}
