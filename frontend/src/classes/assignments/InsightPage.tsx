import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { api, body, download } from "../../api/client";
import type { Schemas } from "../../api/types";
import { formatNumber, plural } from "../../lib/format";
import { ActionButton, ConfirmButton } from "../../ui/Actions";
import { JobProgress } from "../../ui/JobProgress";
import { Moment, Panel } from "../../ui/Page";
import { ErrorNotice, Loading, Notice } from "../../ui/States";
import { Table } from "../../ui/Table";
import { changing, teaches } from "../staff/classes";
import { CopyAssignment } from "./Copying";
import { at, ONE, pageOf, placeOf, type PageProps, type Place } from "./queries";
import { formatIn } from "./times";

type Insight = Schemas["Insight"];

const REFRESH_MS = 10_000;
const REGRADING_REFRESH_MS = 1000;

const isRegrading = (insight?: Insight) =>
  ["queued", "running"].includes(insight?.regrading?.state ?? "");
const shown = (score: number | null) => (score === null ? "–" : formatNumber(score));

export function InsightPage(page: PageProps) {
  const { classroom, assignment } = page;
  const place = placeOf(page);
  const { data, error, refetch } = useQuery({
    queryKey: ["class", place.id, "assignments", place.assignment, "insight"],
    queryFn: () => body(api.GET(`${ONE}/insight`, at(place))),
    staleTime: 0,
    refetchInterval: ({ state }) => (isRegrading(state.data) ? REGRADING_REFRESH_MS : REFRESH_MS),
  });
  return (
    <div className="page wide stack">
      <div className="page-heading">
        <div>
          <h1>{assignment.title}</h1>
          <p className="muted">
            <Link href={`/classes/${place.id}/assignments`}>{classroom.name}</Link> ·{" "}
            {assignment.published ? "Published" : "Draft"} · {plural(assignment.points, "point")}
            {assignment.due_at && ` · Due ${formatIn(assignment.due_at, classroom.time_zone)}`}
          </p>
        </div>
        <Actions {...page} />
      </div>
      {assignment.warnings.length > 0 && (
        <Notice tone="warn" title="Trying its tasks found this">
          {assignment.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      <ErrorNotice error={error} retry={refetch} />
      {!data && !error && <Loading>Reading the scores…</Loading>}
      {data && <Regrading place={place} insight={data} mayRegrade={teaches(classroom)} />}
      {data && <Scores place={place} insight={data} />}
      <div className="panels">
        {data?.tasks.map((task, index) => (
          <TaskInsight key={task.id} place={place} task={task} number={index + 1} />
        ))}
      </div>
    </div>
  );
}

function Actions(page: PageProps) {
  const [, navigate] = useLocation();
  const place = placeOf(page);
  const grades = (format: "csv" | "xlsx") => () =>
    download(api.GET(`${ONE}/grades.${format}`, { ...at(place), parseAs: "blob" }));
  const params = { path: { id: place.id }, query: { assignment: place.assignment } };
  async function preview() {
    const { id } = await body(api.POST(`${ONE}/preview`, at(place)));
    navigate(`${pageOf(place)}/preview/${id}`);
  }
  async function remove() {
    await body(api.DELETE(ONE, at(place)));
    navigate(`/classes/${place.id}/assignments`, { replace: true });
  }
  return (
    <div className="row">
      <ActionButton icon="eye" act={preview}>
        Preview as a learner
      </ActionButton>
      {teaches(page.classroom) && (
        <>
          <Link href={`${pageOf(place)}/edit`} className="button primary">
            Edit
          </Link>
          <ActionButton icon="download" act={grades("csv")}>
            Grades as CSV
          </ActionButton>
          <ActionButton icon="download" act={grades("xlsx")}>
            Grades for Excel
          </ActionButton>
          <ActionButton
            act={() =>
              download(api.GET("/api/v1/classes/{id}/course", { params, parseAs: "blob" }))
            }
          >
            Export
          </ActionButton>
          <CopyAssignment place={place} />
          <ConfirmButton
            label="Delete"
            icon="trash"
            title="Delete this assignment?"
            action="Delete assignment"
            act={remove}
          >
            <p>Every attempt and score goes with it. This can't be undone.</p>
          </ConfirmButton>
        </>
      )}
    </div>
  );
}

interface Props {
  place: Place;
  insight: Insight;
}

function Regrading({ place, insight, mayRegrade }: Props & { mayRegrade: boolean }) {
  const { outdated, regrading, regraded, seats, tasks } = insight;
  const busy = isRegrading(insight);
  if (!outdated && !regraded && !busy) return null;
  return (
    <Panel title="Regrading">
      {regrading && (busy || regrading.failure) && <JobProgress job={regrading} />}
      {outdated > 0 && !busy && (
        <div className="row">
          <p>The tasks as they are now have not marked {plural(outdated, "attempt")}.</p>
          {mayRegrade && (
            <ActionButton
              className="primary"
              act={() => changing(place.id, api.POST(`${ONE}/regrade`, at(place)))}
            >
              Regrade
            </ActionButton>
          )}
        </div>
      )}
      {regraded && (
        <p role="status">
          The regrade of <Moment at={regraded.at} /> marked {plural(regraded.attempts, "attempt")},
          and changed {plural(regraded.changes.length, "score")}.
        </p>
      )}
      {!!regraded?.changes.length && (
        <Table label="Changed scores" columns={["Learner", "Task", "Before", "After"]}>
          {regraded.changes.map(({ seat, task, before, after }) => (
            <tr key={`${seat} ${task}`}>
              <th scope="row">
                {seats.find(({ id }) => id === seat)?.name ?? "A seat that is gone"}
              </th>
              <td>{tasks.find(({ id }) => id === task)?.title ?? "A task that is gone"}</td>
              <td>{shown(before)}</td>
              <td>{shown(after)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Panel>
  );
}

function Scores({ place, insight: { seats, tasks } }: Props) {
  if (!seats.length) return <p className="empty card">Nobody has joined the class yet.</p>;
  const columns = ["Learner", ...tasks.map((_, index) => `Task ${index + 1}`), "Total", "Notes"];
  return (
    <Table label="Scores" columns={columns}>
      {seats.map((seat) => (
        <tr key={seat.id}>
          <th scope="row">
            <Link href={`${pageOf(place)}/seats/${seat.id}`}>{seat.name}</Link>
            {seat.team && <small>{seat.team}</small>}
          </th>
          {seat.scores.map((score, index) => (
            <td key={index}>{shown(score)}</td>
          ))}
          <td>{formatNumber(seat.total)}</td>
          <td>
            {seat.to_mark > 0 && <span className="tag warn">{seat.to_mark} to mark</span>}{" "}
            {[seat.late && "Late", seat.extended && "Extended", seat.overridden && "Overridden"]
              .filter(Boolean)
              .join(", ")}
          </td>
        </tr>
      ))}
    </Table>
  );
}

function TaskInsight(props: { place: Place; task: Schemas["TaskInsight"]; number: number }) {
  const { title, points, mean, spread, wrong } = props.task;
  const scored = spread.reduce((sum, { seats }) => sum + seats, 0);
  return (
    <Panel title={`${props.number}. ${title}`}>
      <p className="muted">
        {mean === null
          ? "Nobody has a score yet."
          : `${plural(scored, "learner")}, with a mean of ${formatNumber(mean)} of ${points}.`}
      </p>
      <ul className="spread" aria-label="Spread of scores">
        {spread.map(({ score, seats }) => (
          <li key={score}>
            <span>{plural(score, "point")}</span>
            <progress aria-hidden max={scored} value={seats} />
            <span>{plural(seats, "learner")}</span>
          </li>
        ))}
      </ul>
      {wrong.length > 0 && <h3>Commonest wrong answers</h3>}
      {wrong.map(({ given, seats, attempt }) => (
        <div key={given}>
          <p className="response">{given}</p>
          <p className="muted small">
            {plural(seats, "learner")}.{" "}
            <Link href={`${pageOf(props.place)}/attempts/${attempt}`}>Open one</Link>
          </p>
        </div>
      ))}
    </Panel>
  );
}
