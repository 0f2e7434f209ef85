import { Fragment, lazy, Suspense } from "react";
import type { Step } from "../../api/types";
import { formatMs } from "../../lib/format";
import { ErrorBoundary } from "../../ui/ErrorBoundary";
import { Icon } from "../../ui/Icon";
import { Loading } from "../../ui/States";
import type { Room } from "../room";
import { AGENT_CALLS, QUERY_TOOL } from "../run/kinds";
import { isActive } from "../run/progress";
import { RunOptions, type NameRun } from "../run/RunOptions";
import { RemarkRow } from "../talk/Remark";
import { isReused } from "./ReusedStep";
import { goTo, showStep } from "./showStep";
import { StepEvidence } from "./StepEvidence";
import { asOf } from "../RunFindings";

const QueryRows = lazy(() => import("../talk/QueryRows"));

interface Props {
  room: Room;
  nameRun: NameRun;
  nameStep: (step: Step) => string;
}

export function EvidenceRail({ room, nameRun, nameStep }: Props) {
  const { run, live, reveal } = room;
  const steps = run?.steps ?? [];
  const { question, remarks = [] } = run?.talk ?? {};
  // A remark may be heard of before the step that it follows.
  const remarksAfter = (count: number) =>
    remarks.map(
      (remark, place) =>
        Math.min(remark.after_step, steps.length) === count && (
          <RemarkRow key={place} room={room} remark={remark} />
        ),
    );
  return (
    <section className="rail" aria-labelledby="rail-title">
      <div className="rail-heading">
        <h2 id="rail-title" className="eyebrow">
          Evidence{run && room.outdated && room.moment && `, ${asOf(run)}`}
        </h2>
        {run?.state === "finished" && steps.length > 0 && !live?.shown?.before_reset && (
          <button
            className="button quiet compact"
            onClick={() => {
              room.selectStep(undefined);
              reveal.replay();
              goTo("picture");
            }}
          >
            <Icon name="skip" />
            Show step by step
          </button>
        )}
      </div>
      {room.loading && !room.error && <Loading>Reading the steps…</Loading>}
      {!room.loading && !steps.length && !run?.talk && (
        <p className="rail-empty muted small">
          Each step of a run appears here, with its rows, its Cypher and its timings.
        </p>
      )}
      <ol className="steps">
        {run && question && question !== nameRun(run) && (
          <li className="remark">
            <span className="remark-speaker">The question</span>{" "}
            <span className="remark-text">{question}</span>
          </li>
        )}
        {remarksAfter(0)}
        {steps.map((step, place) => (
          <Fragment key={`${run?.id} ${step.number}`}>
            <StepRow room={room} step={step} name={nameStep(step)} />
            {remarksAfter(place + 1)}
          </Fragment>
        ))}
      </ol>
      {run?.talk && run.state === "running" && !steps.some(isActive) && (
        <p className="rail-note">
          <Icon name="spinner" />
          Waiting for the model…
        </p>
      )}
      {run && !isActive(run) && remarks.length > 0 && (
        <p className="rail-note">
          A link shows where a number stands, and not that the sentence is right.
        </p>
      )}
      {live &&
        run?.procedure === AGENT_CALLS &&
        live.shown === live.latest &&
        live.agents.count > 0 && (
          <p className="rail-note">Your agent's next call will appear here.</p>
        )}
      {live && live.runs.length > (run ? 1 : 0) && (
        <div className="rail-history field">
          <label htmlFor="run-history">Runs in this sandbox</label>
          <select
            id="run-history"
            className="input"
            value={live.shown?.id ?? ""}
            onChange={({ target }) => live.showRun(target.value || undefined)}
          >
            {!live.latest && <option value="">Now: no run</option>}
            <RunOptions runs={live.runs} nameRun={nameRun} />
          </select>
        </div>
      )}
    </section>
  );
}

const STATES = {
  queued: { icon: "clock", label: "Waiting" },
  running: { icon: "spinner", label: "Running" },
  failed: { icon: "alert", label: "Failed" },
  stopped: { icon: "stop", label: "Stopped" },
} as const;

function StepRow({ room, step, name }: { room: Room; step: Step; name: string }) {
  const open = room.selectedStep === step.number;
  const id = `step-${step.number}`;
  return (
    <li
      className={`step ${step.state}`}
      data-lit={step.number === room.stepOnShow || open || undefined}
    >
      <h3>
        <button
          id={id}
          className="step-line"
          aria-expanded={open}
          aria-controls={`${id}-evidence`}
          title={step.answer?.summary}
          onClick={() => (open ? room.selectStep(undefined) : showStep(room, step.number))}
        >
          <span className="step-number">{step.number}</span>{" "}
          <span className="step-title">{name}</span>{" "}
          <span className="step-time">
            {step.kind === "what_if" && (
              <span title="Tested on a fork">
                <Icon name="fork" />
                <span className="visually-hidden">on a fork,</span>
              </span>
            )}{" "}
            {step.answer?.shape === "unknown_name" ? (
              <>
                <Icon name="search" />
                Not found
              </>
            ) : isReused(step) ? (
              "Reused"
            ) : step.state === "finished" ? (
              formatMs(step.duration_ms ?? 0)
            ) : (
              <>
                <Icon name={STATES[step.state].icon} />
                {STATES[step.state].label}
              </>
            )}
            <Icon name="chevron" />
          </span>
        </button>
      </h3>
      {step.tool === QUERY_TOOL && (
        <div className="step-query">
          <ErrorBoundary fallback={<pre>{String(step.arguments.cypher)}</pre>}>
            <Suspense fallback={<Loading>Reading the rows…</Loading>}>
              <QueryRows step={step} />
            </Suspense>
          </ErrorBoundary>
        </div>
      )}
      <div id={`${id}-evidence`} className="step-evidence" hidden={!open}>
        {open && (
          <StepEvidence
            step={step}
            drawn={room.steps.includes(step)}
            sandbox={room.moment?.sandbox}
            run={room.run?.id}
          />
        )}
      </div>
    </li>
  );
}
