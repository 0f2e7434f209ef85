import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../../api/client";
import type { Sandbox, Schemas } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { plural } from "../../lib/format";
import { fieldsOf, valuesOf, type Typed } from "../../lib/schemaForm";
import { BusyButton } from "../../ui/BusyButton";
import { Icon } from "../../ui/Icon";
import { SchemaFields } from "../../ui/SchemaFields";
import { ErrorNotice, Notice } from "../../ui/States";

export type Exercise = Schemas["ExerciseProgress"];
type Attempt = Schemas["Attempt"];

interface Props {
  sandbox: Sandbox;
  exercise: Exercise;
  best: number;
  hidden: boolean;
  locked?: string;
  onGraded: (attempt: Attempt) => void;
  onNext?: () => void;
}

export function Task({ sandbox, exercise, best, hidden, locked, onGraded, onNext }: Props) {
  const { title, brief, hint, points, attempts, reason } = exercise;
  const fields = fieldsOf(exercise.input_schema);
  const [typed, setTyped] = useDraft<Typed>(`task ${exercise.id}.typed`, {});
  const [hinted, setHinted] = useState(false);
  const check = useMutation({
    mutationFn: async () =>
      body(
        api.POST("/api/v1/sandboxes/{id}/exercises/{exercise}/attempts", {
          params: { path: { id: sandbox.id, exercise: exercise.id } },
          body: valuesOf(fields, typed),
        }),
      ),
    onSuccess: onGraded,
  });
  // A verdict describes one revision.
  const verdict = check.data && check.data.revision >= sandbox.revision ? check.data : undefined;
  const passed = best >= points;

  return (
    <form
      className="task stack"
      hidden={hidden}
      onSubmit={(event) => {
        event.preventDefault();
        if (!locked && !check.isPending) check.mutate();
      }}
    >
      <h3>
        {title}{" "}
        <span className={`tag ${passed ? "good" : best ? "warn" : ""}`}>
          {passed ? "Passed" : best ? `Best: ${best} of ${points}` : plural(points, "point")}
        </span>
      </h3>
      <p>{brief}</p>
      {!sandbox.watching && <SchemaFields fields={fields} typed={typed} onChange={setTyped} />}
      <div className="row">
        {locked ? (
          <p className="muted">{locked}</p>
        ) : (
          <BusyButton
            type="submit"
            className={`compact ${passed ? "" : "primary"}`}
            busy={check.isPending}
          >
            Check my work
          </BusyButton>
        )}
        <button
          type="button"
          className="button quiet compact"
          aria-expanded={hinted}
          onClick={() => setHinted(!hinted)}
        >
          <Icon name="bulb" />
          Hint
        </button>
        {passed && onNext && (
          <button type="button" className="button primary compact task-next" onClick={onNext}>
            Next task
            <Icon name="arrow" />
          </button>
        )}
      </div>
      {hinted && <Notice icon="bulb">{hint}</Notice>}
      <ErrorNotice error={check.error} />
      {verdict ? (
        <Verdict attempt={verdict} best={best} />
      ) : (
        !passed &&
        reason && (
          <p className="muted">
            {plural(attempts, "attempt")}. The latest: {reason}
          </p>
        )
      )}
    </form>
  );
}

function Verdict({ attempt, best }: { attempt: Attempt; best: number }) {
  const { score, points, passed, reasons } = attempt;
  const word = passed ? "Solved" : score ? "Partly there" : "Not yet";
  return (
    <Notice tone={passed ? "good" : "warn"} title={`${word}: ${score} of ${points} points`}>
      {reasons.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
      {best > score && <p className="muted">Your best score, {best}, still counts.</p>}
    </Notice>
  );
}
