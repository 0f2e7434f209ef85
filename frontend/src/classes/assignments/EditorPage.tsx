import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { api, body } from "../../api/client";
import { randomKey } from "../../api/idempotency";
import { hasCode } from "../../api/problem";
import { sandboxesQuery, scenariosQuery, withId } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { discardDraft, useDraft } from "../../lib/drafts";
import { formatMoment, plural } from "../../lib/format";
import { ActionButton } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { Check, Choice, Field, Form } from "../../ui/Form";
import { Panel } from "../../ui/Page";
import { Prose } from "../../ui/Prose";
import { ErrorNotice } from "../../ui/States";
import { changing, type Class } from "../staff/classes";
import { NumberField } from "./fields";
import { at, ONE, pageOf, type Assignment } from "./queries";
import { KINDS, TaskEditor, type Task } from "./TaskEditor";
import { onTheWall } from "./times";

type Draft = Schemas["AssignmentDraft"];

const TIMES = [
  ["opens_at", "Opens"],
  ["due_at", "Due"],
  ["closes_at", "Closes"],
] as const;
const FROM_THE_SERVER = ["id", "points", "start_summary", "warnings"];

function draftOf({ scenarios: [first] }: Class, saved?: Assignment): Draft {
  if (!saved) return { title: "", scenario: first?.scenario, dataset: first?.dataset, tasks: [] };
  const own = Object.entries(saved).filter(([name]) => !FROM_THE_SERVER.includes(name));
  return Object.fromEntries(own) as Draft;
}

export function EditorPage({
  classroom,
  assignment,
}: {
  classroom: Class;
  assignment?: Assignment;
}) {
  const { id, time_zone, scenarios: worlds } = classroom;
  const [, navigate] = useLocation();
  const [draft, setDraft] = useDraft("editor.draft", draftOf(classroom, assignment));
  const change = (changes: Partial<Draft>) => setDraft({ ...draft, ...changes });
  const { tasks } = draft;
  const scenario = useQuery(scenariosQuery).data?.find((each) => each.id === draft.scenario);
  const world = worlds.find((w) => w.scenario === draft.scenario && w.dataset === draft.dataset);
  const starts = useQuery(sandboxesQuery).data?.filter(
    (own) => own.version === world?.version && !own.seat_id && !own.imported,
  );
  const back = assignment
    ? pageOf({ id, assignment: assignment.id })
    : `/classes/${id}/assignments`;

  const save = useMutation({
    mutationFn: (insisting: Partial<Draft> | void) =>
      changing(
        id,
        assignment
          ? api.PUT(ONE, {
              ...at({ id, assignment: assignment.id }),
              body: { ...draft, ...insisting },
            })
          : api.POST("/api/v1/classes/{id}/assignments", { ...withId(id), body: draft }),
      ),
    onSuccess(saved) {
      discardDraft("editor");
      navigate(pageOf({ id, assignment: saved.id }));
    },
  });
  const insist = (changes: Partial<Draft>) => save.mutate({ ...save.variables, ...changes });
  async function prepare() {
    const request = { ...withId(id), body: { scenario: draft.scenario, dataset: draft.dataset } };
    const opened = await body(api.POST("/api/v1/classes/{id}/sandboxes", request));
    navigate(`/sandboxes/${opened.id}`);
  }
  function move(from: number, to: number) {
    const others = tasks.filter((_, index) => index !== from);
    change({
      tasks: [...others.slice(0, to), ...tasks.slice(from, from + 1), ...others.slice(to)],
    });
  }
  const add = (kind: Task["kind"]) =>
    change({ tasks: [...tasks, { id: randomKey().slice(0, 12), kind, points: 10 }] });

  return (
    <Form className="page stack" submits={save}>
      <h1>{assignment ? "Edit the assignment" : "New assignment"}</h1>
      <Panel title="The assignment">
        <Field label="Title" required value={draft.title} onChange={(title) => change({ title })} />
        <Prose
          label="Instructions"
          help="Markdown."
          longest={50_000}
          value={draft.instructions ?? ""}
          onChange={(instructions) => change({ instructions })}
        />
        <div className="inline-form">
          {!assignment && worlds.length > 1 && (
            <Choice
              label="Network"
              value={String(world ? worlds.indexOf(world) : 0)}
              options={worlds.map(({ title }, index) => [String(index), title])}
              onChange={(index) => {
                const { scenario, dataset } = worlds[Number(index)] ?? {};
                change({ scenario, dataset, start: null });
              }}
            />
          )}
          <Choice
            label="Starting point"
            value={draft.start ?? ""}
            options={[
              ["", assignment?.start_summary ?? "The class's own"],
              ...(assignment?.start_summary
                ? [["none", "The class's own"] as [string, string]]
                : []),
              ...(starts ?? []).map((own): [string, string] => [
                own.id,
                `${own.name ?? "Your sandbox"}, ${plural(own.events, "change")}, opened ${formatMoment(own.created_at)}`,
              ]),
            ]}
            onChange={(start) => change({ start: start || null })}
          />
          <ActionButton act={prepare}>Prepare one, then come back</ActionButton>
        </div>
        <Check checked={draft.teams ?? false} onChange={(teams) => change({ teams })}>
          Teams do it together <small>They work in one sandbox, and share their scores.</small>
        </Check>
      </Panel>
      <Panel title={`Deadlines, in ${time_zone}`}>
        <div className="inline-form">
          {TIMES.map(([name, label]) => (
            <Field
              key={name}
              label={label}
              type="datetime-local"
              value={onTheWall(draft[name])}
              onChange={(time) => change({ [name]: time || null })}
            />
          ))}
        </div>
        <div className="inline-form">
          <NumberField
            label="Late penalty, in percent"
            min={0}
            max={100}
            value={draft.late_penalty}
            onChange={(late_penalty) => change({ late_penalty })}
          />
          <NumberField
            label="Attempts at each task (blank for any number)"
            min={1}
            value={draft.attempts}
            onChange={(attempts) => change({ attempts })}
          />
        </div>
        <Check checked={draft.per_day ?? false} onChange={(per_day) => change({ per_day })}>
          The penalty counts for each day late
        </Check>
      </Panel>
      {tasks.map((task, index) => (
        <Panel key={task.id} title={`Task ${index + 1}: ${KINDS[task.kind]}`}>
          <TaskEditor
            task={task}
            scenario={scenario}
            dataset={draft.dataset ?? ""}
            onChange={(next) =>
              change({ tasks: tasks.map((each) => (each === task ? next : each)) })
            }
          />
          <div className="row">
            {index > 0 && (
              <button
                type="button"
                className="button compact"
                onClick={() => move(index, index - 1)}
              >
                Move up
              </button>
            )}
            <button
              type="button"
              className="button compact"
              onClick={() => change({ tasks: tasks.filter((each) => each !== task) })}
            >
              Remove the task
            </button>
          </div>
        </Panel>
      ))}
      <div className="row" role="group" aria-label="Add a task">
        Add a task:
        {Object.entries(KINDS).map(([kind, title]) => (
          <BusyButton key={kind} icon="plus" busy={false} onClick={() => add(kind as Task["kind"])}>
            {title}
          </BusyButton>
        ))}
      </div>
      <Check checked={draft.published ?? false} onChange={(published) => change({ published })}>
        Published{" "}
        <small>Saving then tries each task on several variants, and warns of faults.</small>
      </Check>
      <ErrorNotice error={save.error} />
      <div className="row">
        <BusyButton type="submit" className="primary" busy={save.isPending}>
          Save
        </BusyButton>
        {hasCode(save.error, "assignment_changed") && (
          <BusyButton busy={false} onClick={() => insist({ version: null })}>
            Save mine in place of theirs
          </BusyButton>
        )}
        {hasCode(save.error, "task_has_attempts") && (
          <BusyButton busy={false} onClick={() => insist({ discard_scores: true })}>
            Save, and drop those scores
          </BusyButton>
        )}
        <Link href={back} className="button" onClick={() => discardDraft("editor")}>
          Discard changes
        </Link>
      </div>
    </Form>
  );
}
