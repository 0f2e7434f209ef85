import "./exercises.css";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../../api/client";
import { withId } from "../../api/queries";
import type { Sandbox, Schemas } from "../../api/types";
import { Icon } from "../../ui/Icon";
import { ErrorNotice, Loading } from "../../ui/States";
import { Task, type Exercise } from "./Task";

/** A sandbox's exercises, one at a time. They start open in a class, which keeps their scores. */
export function Exercises({ sandbox, locked }: { sandbox: Sandbox; locked?: string }) {
  const seated = sandbox.seat_id !== null;
  const [open, setOpen] = useState(seated);
  const [pickedId, pick] = useState<string>();
  const [earned, setEarned] = useState<Partial<Record<string, number>>>({});
  const list = useQuery({
    queryKey: ["sandbox", sandbox.id, "exercises"],
    queryFn: () => body(api.GET("/api/v1/sandboxes/{id}/exercises", withId(sandbox.id))),
    enabled: open || seated,
  });

  const exercises = list.data ?? [];
  const bestOf = ({ id, best }: Exercise) => Math.max(best ?? 0, earned[id] ?? 0);
  const isPassed = (exercise: Exercise) => bestOf(exercise) >= exercise.points;
  const total = (of: (exercise: Exercise) => number) =>
    exercises.reduce((sum, exercise) => sum + of(exercise), 0);
  const shown =
    exercises.find(({ id }) => id === pickedId) ??
    exercises.find((each) => !isPassed(each)) ??
    exercises[0];
  const next = exercises.find((each) => each !== shown && !isPassed(each));

  function record({ exercise, score }: Schemas["Attempt"]) {
    // Or passing would move on to the next task before its verdict is read.
    pick((picked) => picked ?? exercise);
    setEarned((now) => ({ ...now, [exercise]: Math.max(score, now[exercise] ?? 0) }));
    if (seated) void list.refetch();
  }

  function goOn(id: string) {
    pick(id);
    // The button that had the focus goes with its task.
    document.getElementById(`exercise-${id}`)?.focus();
  }

  if (list.data?.length === 0) return null;
  return (
    <section className="exercises" aria-label="Exercises">
      <h2>
        <button className="exercises-toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name="flag" />
          Exercises{" "}
          <span className="muted">
            {list.data && `${total(bestOf)} of ${total(({ points }) => points)} points`}
          </span>
          <Icon name="chevron" />
        </button>
      </h2>
      <div className="exercises-body stack" hidden={!open}>
        <ErrorNotice error={list.error} retry={list.refetch} />
        {list.isLoading && <Loading>Reading the exercises…</Loading>}
        <ol className="exercise-steps" hidden={exercises.length < 2}>
          {exercises.map((exercise, index) => {
            const label = `${exercise.title}: ${bestOf(exercise)} of ${exercise.points}`;
            return (
              <li key={exercise.id}>
                <button
                  id={`exercise-${exercise.id}`}
                  aria-label={`${index + 1}. ${label}`}
                  title={label}
                  aria-current={exercise === shown ? "step" : undefined}
                  onClick={() => pick(exercise.id)}
                >
                  <span>
                    {index + 1} {isPassed(exercise) && <Icon name="check" />}
                  </span>
                  <progress aria-hidden max={exercise.points} value={bestOf(exercise)} />
                </button>
              </li>
            );
          })}
        </ol>
        {/* All stay mounted, so that typed answers outlast a look at another task. */}
        {exercises.map((exercise) => (
          <Task
            key={exercise.id}
            sandbox={sandbox}
            exercise={exercise}
            best={bestOf(exercise)}
            hidden={exercise !== shown}
            locked={locked}
            onGraded={record}
            onNext={next && (() => goOn(next.id))}
          />
        ))}
        {!seated && list.data && <p className="muted small">Only a class keeps scores.</p>}
      </div>
    </section>
  );
}
