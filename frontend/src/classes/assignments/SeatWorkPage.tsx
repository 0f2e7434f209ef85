import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, body } from "../../api/client";
import { formatNumber, plural } from "../../lib/format";
import { ActionDialog, Opener } from "../../ui/Actions";
import { Field } from "../../ui/Form";
import { Panel } from "../../ui/Page";
import { Prose } from "../../ui/Prose";
import { ErrorPage, Loading, Notice } from "../../ui/States";
import { Table } from "../../ui/Table";
import { changing, seatsQuery, teaches } from "../staff/classes";
import { Attempts, termsOf } from "./Attempts";
import { Markup } from "./Markup";
import { at, ONE, pageOf, placeOf } from "./queries";
import type { MyTask, PageProps, Place, SeatWork } from "./queries";
import { formatIn, onTheWall } from "./times";

type SeatPlace = Place & { seat: string };

/** One learner's variants and attempts, and what staff have ruled for them. */
export function SeatWorkPage({ seat, ...page }: PageProps & { seat: string }) {
  const place = { ...placeOf(page), seat };
  const name = useQuery(seatsQuery(place.id)).data?.find(({ id }) => id === seat)?.name;
  const { data, error, refetch } = useQuery({
    queryKey: ["class", place.id, "assignments", place.assignment, seat],
    queryFn: () => body(api.GET(`${ONE}/seats/{seat}`, at(place))),
    staleTime: 0,
  });
  if (!data)
    return error ? <ErrorPage error={error} retry={refetch} /> : <Loading>Opening…</Loading>;
  return (
    <div className="page stack">
      <div className="page-heading">
        <div>
          <h1>{name ?? "A learner"}</h1>
          <p className="muted">
            <Link href={pageOf(place)}>{data.title}</Link> · {formatNumber(data.score)} of{" "}
            {data.points} points. {termsOf(data)}
          </p>
        </div>
        {teaches(page.classroom) && (
          <Opener label="Extension" icon="clock">
            {(close) => <ExtensionDialog place={place} work={data} onClose={close} />}
          </Opener>
        )}
      </div>
      {data.tasks.map((task) => (
        <TaskWork key={task.id} place={place} work={data} task={task} />
      ))}
      {data.rulings.length > 0 && <Rulings work={data} />}
    </div>
  );
}

function TaskWork({ place, work, task }: { place: SeatPlace; work: SeatWork; task: MyTask }) {
  const variant = Object.entries(work.variants[task.id] ?? {});
  const override = (score: number | null, comment: string) =>
    changing(
      place.id,
      api.PUT(`${ONE}/seats/{seat}/tasks/{task}/override`, {
        ...at({ ...place, task: task.id }),
        body: { score, comment },
      }),
    );
  const mark = (attempt: string) => (score: number | null, comment: string) =>
    changing(
      place.id,
      api.PUT(`${ONE}/attempts/{attempt}`, {
        ...at({ ...place, attempt }),
        body: { score: score ?? 0, comment },
      }),
    );
  return (
    <Panel title={task.title}>
      <Markup html={task.brief_html} />
      {variant.length > 0 && (
        <p className="muted small">
          Variant: {variant.map(([name, value]) => `${name} ${String(value)}`).join(", ")}
        </p>
      )}
      <div className="row">
        <strong>
          {task.score === null ? "No score yet" : `${formatNumber(task.score)} of ${task.points}`}
          {task.override && ", by an override"}
        </strong>
        <Opener label="Override" aria-label={`Override ${task.title}`} className="compact">
          {(close) => (
            <ScoreDialog overrides points={task.points} save={override} onClose={close} />
          )}
        </Opener>
      </div>
      <Attempts attempts={task.attempts} zone={work.time_zone}>
        {({ id }) => (
          <div className="row">
            {work.faults[id] && <Notice tone="bad">{work.faults[id]}</Notice>}
            <Link href={`${pageOf(place)}/attempts/${id}`}>Open at its revision</Link>
            {task.kind === "written" && (
              <Opener label="Mark" className="compact primary">
                {(close) => <ScoreDialog points={task.points} save={mark(id)} onClose={close} />}
              </Opener>
            )}
          </div>
        )}
      </Attempts>
    </Panel>
  );
}

interface ScoreProps {
  overrides?: boolean;
  points: number;
  save: (score: number | null, comment: string) => Promise<unknown>;
  onClose: () => void;
}

function ScoreDialog({ overrides = false, points, save, onClose }: ScoreProps) {
  const [score, setScore] = useState("");
  const [comment, setComment] = useState("");
  return (
    <ActionDialog
      title={overrides ? "Override the score" : "Mark this answer"}
      action="Save the score"
      act={() => save(score === "" ? null : Number(score), comment)}
      onClose={onClose}
    >
      <Field
        label={`Score, of ${points}`}
        help={overrides ? "Blank goes back to the attempts." : "Before any late penalty."}
        type="number"
        step="any"
        min={0}
        max={points}
        required={!overrides}
        value={score}
        onChange={setScore}
      />
      <Prose
        label="Comment"
        help="The learner reads it."
        longest={2000}
        required={overrides}
        value={comment}
        onChange={setComment}
      />
    </ActionDialog>
  );
}

function ExtensionDialog(props: { place: SeatPlace; work: SeatWork; onClose: () => void }) {
  const { place, work, onClose } = props;
  const last = work.rulings.filter(({ task }) => task === null).at(-1);
  const [due, setDue] = useState(onTheWall(last?.due_at));
  const [closes, setCloses] = useState(onTheWall(last?.closes_at));
  const [more, setMore] = useState(String(last?.more_attempts ?? 0));
  const [comment, setComment] = useState("");
  const given = { due_at: due || null, closes_at: closes || null, more_attempts: Number(more) };
  const request = { ...at(place), body: { ...given, comment } };
  return (
    <ActionDialog
      title="An extension"
      action="Save the extension"
      act={() => changing(place.id, api.PUT(`${ONE}/seats/{seat}/extension`, request))}
      onClose={onClose}
    >
      <p>Times are in {work.time_zone}. One that is blank stays the assignment's.</p>
      <Field label="Due" type="datetime-local" value={due} onChange={setDue} />
      <Field label="Closes" type="datetime-local" value={closes} onChange={setCloses} />
      <Field label="More attempts" type="number" min={0} value={more} onChange={setMore} />
      <Field label="Note for staff" value={comment} onChange={setComment} />
    </ActionDialog>
  );
}

function Rulings({ work: { rulings, tasks, time_zone: zone } }: { work: SeatWork }) {
  function what({ task, score, due_at, closes_at, more_attempts }: SeatWork["rulings"][number]) {
    const title = tasks.find(({ id }) => id === task)?.title ?? "A task that is gone";
    if (task)
      return `${title}: ${score === null ? "back to the attempts" : plural(score, "point")}`;
    const parts = [
      due_at && `due ${formatIn(due_at, zone)}`,
      closes_at && `closes ${formatIn(closes_at, zone)}`,
      more_attempts && plural(more_attempts, "more attempt"),
    ];
    return `Extension: ${parts.filter(Boolean).join(", ") || "ended"}`;
  }
  return (
    <Table label="On the record" columns={["When", "What", "By", "Comment"]}>
      {rulings.map((ruling, index) => (
        <tr key={index}>
          <td>{formatIn(ruling.at, zone)}</td>
          <td>{what(ruling)}</td>
          <td>{ruling.by}</td>
          <td>{ruling.comment}</td>
        </tr>
      ))}
    </Table>
  );
}
