import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, download } from "../../api/client";
import { withId } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { formatNumber, humanize } from "../../lib/format";
import { ActionButton, ConfirmButton } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { TextToCopy } from "../../ui/CopyButton";
import { Choice } from "../../ui/Form";
import { Moment, Panel } from "../../ui/Page";
import { ErrorNotice, Loading, Notice } from "../../ui/States";
import { Table } from "../../ui/Table";
import { changing, teaches, type Class } from "./classes";

const LMS = "/api/v1/classes/{id}/lms";
const REFRESH_MS = 3000;
const LAYOUTS = ["canvas", "brightspace", "moodle", "blackboard"] as const;
const TONES = { sent: "good", waiting: "", refused: "warn" };

export function LmsTab({ classroom }: { classroom: Class }) {
  const { id } = classroom;
  const { data, error, refetch } = useQuery({
    queryKey: ["class", id, "lms"],
    queryFn: () => body(api.GET(LMS, withId(id))),
    refetchInterval: ({ state }) => Boolean(state.data?.course) && REFRESH_MS,
  });
  if (!data)
    return error ? <ErrorNotice error={error} retry={refetch} /> : <Loading>Reading…</Loading>;
  if (data.course) return <Linked classroom={classroom} course={data.course} />;
  if (!teaches(classroom)) return <p className="empty card">This class is linked to no course.</p>;
  return (
    <div className="panels">
      <LinkCode id={id} />
      <GradesFile id={id} />
    </div>
  );
}

function Linked({ classroom, course }: { classroom: Class; course: Schemas["LinkedCourse"] }) {
  const { id } = classroom;
  const { title, platform, roster_at, roster_error, left, retry_at, scores } = course;
  return (
    <>
      <p>
        Linked to <strong>{title || "a course"}</strong> on {platform}.{" "}
        {roster_at && (
          <>
            Its roster was read on <Moment at={roster_at} />.
          </>
        )}{" "}
        {!course.has_roster && "It shares no roster, so nobody who leaves it is noticed."}{" "}
        {left.length > 0 && `Left the course, with their work kept: ${left.join(", ")}.`}
      </p>
      {roster_error && (
        <Notice tone="warn" title="The roster couldn't be read">
          <p>{roster_error}</p>
        </Notice>
      )}
      {retry_at && (
        <Notice tone="warn" title="Scores are waiting for the LMS">
          <p>
            The next try is on <Moment at={retry_at} />.
          </p>
        </Notice>
      )}
      <div className="row">
        <ActionButton icon="reset" act={() => changing(id, api.POST(LMS, withId(id)))}>
          Check now
        </ActionButton>
        {teaches(classroom) && (
          <ConfirmButton
            label="Unlink"
            title="Unlink this course?"
            action="Unlink the course"
            act={() => changing(id, api.DELETE(LMS, withId(id)))}
          >
            <p>No more scores are sent, and launches no longer lead here. Seats and scores stay.</p>
          </ConfirmButton>
        )}
      </div>
      {scores.length === 0 ? (
        <p className="empty card">
          No scores yet. They are sent for each assignment that the course has a link to.
        </p>
      ) : (
        <Table label="Scores for the LMS" columns={["Learner", "Column", "Score", "State", "When"]}>
          {scores.map(({ name, title, score, points, state, reason, at }, index) => (
            <tr key={index}>
              <th scope="row">{name}</th>
              <td>{title}</td>
              <td>{score === null ? "None" : `${formatNumber(score)} of ${points}`}</td>
              <td>
                <span className={`tag ${TONES[state]}`}>{humanize(state)}</span> {reason}
              </td>
              <td>
                <Moment at={at} />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}

function LinkCode({ id }: { id: string }) {
  const make = useMutation({ mutationFn: () => body(api.POST(`${LMS}/link-codes`, withId(id))) });
  return (
    <Panel title="Link a course">
      <p className="muted">
        If an admin has registered your LMS, open Forkyard from your course, and paste a code there
        within an hour. The course's instructors can then run this class.
      </p>
      {make.data && <TextToCopy text={make.data.text} />}
      <div>
        <BusyButton icon="link" busy={make.isPending} onClick={() => make.mutate()}>
          Make a link code
        </BusyButton>
      </div>
      <ErrorNotice error={make.error} />
    </Panel>
  );
}

function GradesFile({ id }: { id: string }) {
  const [layout, setLayout] = useState<(typeof LAYOUTS)[number]>("canvas");
  const params = { path: { id }, query: { layout } };
  return (
    <Panel title="Grades as a file">
      <p className="muted">
        Import your LMS's own export as the roster, and this file has its ids. A typed name is left
        out until you confirm it, under Seats.
      </p>
      <div className="inline-form">
        <Choice
          label="For"
          value={layout}
          options={LAYOUTS.map((each) => [each, humanize(each)])}
          onChange={setLayout}
        />
        <ActionButton
          icon="download"
          act={() =>
            download(api.GET("/api/v1/classes/{id}/grades.csv", { params, parseAs: "blob" }))
          }
        >
          Download
        </ActionButton>
      </div>
    </Panel>
  );
}
