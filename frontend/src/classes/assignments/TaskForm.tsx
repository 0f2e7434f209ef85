import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Run } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { formatNumber, plural } from "../../lib/format";
import { fieldsOf, valuesOf, type Typed } from "../../lib/schemaForm";
import { BusyButton } from "../../ui/BusyButton";
import { Check, Choice, Field, Form } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Prose } from "../../ui/Prose";
import { SchemaFields } from "../../ui/SchemaFields";
import { ErrorNotice, Notice } from "../../ui/States";
import { Attempts, verdictOf } from "./Attempts";
import { Markup } from "./Markup";
import type { Attempt, MyTask } from "./queries";

export type Send = (task: string, response: Record<string, unknown>) => Promise<Attempt>;

interface Props {
  /** Names its drafts. */
  name: string;
  task: MyTask;
  zone: string;
  /** The run on show, whose steps a written answer can cite. */
  run: Run | undefined;
  locked?: string;
  send: Send;
}

export function TaskForm({ name, task, zone, run, locked, send }: Props) {
  const { kind, points, score, override, choices, attempts, attempts_left: left } = task;
  const fields = task.input_schema ? fieldsOf(task.input_schema) : [];
  const [text, setText] = useDraft(`${name}.text`, "");
  const [typed, setTyped] = useDraft<Typed>(`${name}.typed`, {});
  const [cited, setCited] = useDraft<{ run: string; number: number }[]>(`${name}.cited`, []);
  const [hinted, setHinted] = useState(false);
  const responses = {
    query: () => ({ cypher: text }),
    answer: () => ({ answer: text }),
    state: () => ({}),
    exercise: () => valuesOf(fields, typed),
    written: () => ({ text, steps: cited }),
  };
  const attempt = useMutation({ mutationFn: async () => send(task.id, responses[kind]()) });
  // Staff may have marked it since.
  const latest = attempts.find(({ id }) => id === attempt.data?.id) ?? attempt.data;
  const stopped = locked ?? (left === 0 ? "You have used all your attempts." : undefined);
  const typing = { required: true, value: text, onChange: setText };

  return (
    <Form className="task stack" submits={attempt}>
      <h3>
        {task.title}{" "}
        <span className={`tag ${score === points ? "good" : score ? "warn" : ""}`}>
          {score === null ? plural(points, "point") : `${formatNumber(score)} of ${points}`}
        </span>
      </h3>
      <Markup html={task.brief_html} />
      {kind === "query" && (
        <div className="field code">
          <Prose label="Your query" longest={10_000} help="Try it under Query first." {...typing} />
        </div>
      )}
      {kind === "answer" && !choices.length && <Field label="Your answer" {...typing} />}
      {kind === "answer" && choices.length > 0 && (
        <Choice
          label="Your answer"
          options={[["", "Choose one"], ...choices.map((each): [string, string] => [each, each])]}
          {...typing}
        />
      )}
      <SchemaFields fields={fields} typed={typed} onChange={setTyped} />
      {kind === "written" && <Prose label="Your answer" longest={10_000} {...typing} />}
      {kind === "written" && (run ?? cited.length > 0) && (
        <details>
          <summary>Cite steps ({cited.length} cited)</summary>
          {run?.steps.map(({ number, title }) => {
            const others = cited.filter((each) => each.run !== run.id || each.number !== number);
            return (
              <Check
                key={number}
                checked={others.length < cited.length}
                onChange={(on) => setCited(on ? [...others, { run: run.id, number }] : others)}
              >
                Step {number}: {title}
              </Check>
            );
          })}
          <button type="button" className="link" onClick={() => setCited([])}>
            Cite none
          </button>
        </details>
      )}
      <div className="row">
        {stopped ? (
          <p className="muted">{stopped}</p>
        ) : (
          <BusyButton type="submit" className="compact primary" busy={attempt.isPending}>
            Submit
          </BusyButton>
        )}
        {task.hint && (
          <button
            type="button"
            className="button quiet compact"
            aria-expanded={hinted}
            onClick={() => setHinted(!hinted)}
          >
            <Icon name="bulb" />
            Show the hint
          </button>
        )}
        {!!left && <span className="muted small">{plural(left, "attempt")} left</span>}
      </div>
      {hinted && <Notice icon="bulb">{task.hint}</Notice>}
      <ErrorNotice error={attempt.error} />
      {latest && (
        <Notice
          tone={latest.passed ? "good" : latest.score === null ? "plain" : "warn"}
          title={verdictOf(latest)}
        >
          <p>{latest.reasons.join(" ")}</p>
        </Notice>
      )}
      {override && (
        <Notice title={`Staff set your score to ${formatNumber(override.score)}`}>
          <p>{override.comment}</p>
        </Notice>
      )}
      {attempts.length > 0 && (
        <details open={!latest && kind === "written"}>
          <summary>{plural(attempts.length, "attempt")}. The best counts.</summary>
          <Attempts attempts={attempts} zone={zone} />
        </details>
      )}
    </Form>
  );
}
