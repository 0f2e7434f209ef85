import { formatMoment, formatSpan, plural } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, Loading } from "../../ui/States";
import { goTo } from "../evidence/showStep";
import { StepEvidence } from "../evidence/StepEvidence";
import type { Live } from "../useLiveRoom";
import { nameEvent } from "./moment";
import type { Timeline } from "./useTimeline";
import { useReplace } from "./useReplace";

/** What stands in a run's place while the room shows one moment of the log. */
export function MomentHeading({ live }: { live: Live }) {
  const { timeline, sandbox } = live;
  const { past, event, record } = timeline;
  const replace = useReplace(live);
  return (
    <>
      <div className="run-heading">
        <div>
          <h2>{past ? `As of ${nameEvent(event)}` : "As it is now"}</h2>
          <p className="run-state small">
            Revision {timeline.revision}
            {record && ` · ${formatMoment(record.at)}`}
          </p>
        </div>
        {!past && (
          <button
            className="button compact"
            onClick={() => {
              timeline.close();
              goTo("picture");
            }}
          >
            Done
          </button>
        )}
      </div>
      {record && (
        <p className="findings-summary">
          {!past && "Latest event: "}
          {record.summary}{" "}
          {record.imported && <span className="muted">Imported: it didn't happen here.</span>}
        </p>
      )}
      {past && (
        <div className="moment-continue">
          <BusyButton
            className="primary"
            icon="fork"
            busy={replace.isPending}
            onClick={() => replace.mutate(timeline.revision)}
          >
            Continue from here
          </BusyButton>
          <p className="muted small">
            Makes this the present, and sets aside {plural(sandbox.events - event, "later event")}.
            You can undo it for {formatSpan(sandbox.undo_seconds)}.
            {live.runner.busy && " The run in progress will be cancelled."}
          </p>
        </div>
      )}
      <ErrorNotice error={replace.error} />
    </>
  );
}

export function Questions({ timeline }: { timeline: Timeline }) {
  const { questions, question, past, event } = timeline;
  if (!questions.length) return null;
  return (
    <section className="rail questions" aria-labelledby="questions-title">
      <div className="rail-heading">
        <h2 id="questions-title" className="eyebrow">
          Ask, as of {past ? nameEvent(event) : "now"}
        </h2>
      </div>
      <ul className="steps">
        {questions.map(({ name, title, description }) => {
          const open = question?.name === name;
          return (
            <li key={name} className="step" data-lit={open || undefined}>
              <h3>
                <button
                  className="step-line"
                  aria-expanded={open}
                  title={description}
                  onClick={() => timeline.ask(open ? undefined : name)}
                >
                  <span className="step-title">{title}</span>
                  <span className="step-time">
                    <Icon name="chevron" />
                  </span>
                </button>
              </h3>
              {open && (
                <div className="step-evidence">
                  <ErrorNotice error={question.error} retry={question.retry} />
                  {question.step ? (
                    <StepEvidence step={question.step} drawn={timeline.steps.length > 0} />
                  ) : (
                    !question.error && <Loading>Asking…</Loading>
                  )}
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
