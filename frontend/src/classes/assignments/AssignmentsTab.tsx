import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, download } from "../../api/client";
import { withId } from "../../api/queries";
import { plural } from "../../lib/format";
import { ActionButton } from "../../ui/Actions";
import { BusyButton } from "../../ui/BusyButton";
import { FileDrop } from "../../ui/FileDrop";
import { Panel } from "../../ui/Page";
import { ErrorNotice, Loading, Notice } from "../../ui/States";
import { Table } from "../../ui/Table";
import { changing, teaches, type Class } from "../staff/classes";
import { assignmentsQuery, pageOf } from "./queries";
import { formatIn } from "./times";

const COURSE = "/api/v1/classes/{id}/course";

export function AssignmentsTab({ classroom }: { classroom: Class }) {
  const { id, time_zone } = classroom;
  const list = useQuery(assignmentsQuery(id));
  return (
    <>
      {teaches(classroom) && (
        <div className="row">
          <Link href={`/classes/${id}/new-assignment`} className="button primary">
            New assignment
          </Link>
          {!!list.data?.length && (
            <ActionButton
              icon="download"
              act={() => download(api.GET(COURSE, { ...withId(id), parseAs: "blob" }))}
            >
              Export all, with solutions
            </ActionButton>
          )}
        </div>
      )}
      <ErrorNotice error={list.error} retry={list.refetch} />
      {list.isLoading && <Loading>Reading the assignments…</Loading>}
      {list.data?.length === 0 && <p className="empty card">No assignments yet.</p>}
      {!!list.data?.length && (
        <Table label="Assignments" columns={["Assignment", "State", "Due", "Tasks", "Points"]}>
          {list.data.map((each) => (
            <tr key={each.id}>
              <th scope="row">
                <Link href={pageOf({ id, assignment: each.id })}>{each.title}</Link>
              </th>
              <td>
                {each.published ? "Published" : "Draft"}{" "}
                {each.warnings.length > 0 && (
                  <span className="tag warn">{plural(each.warnings.length, "warning")}</span>
                )}
              </td>
              <td>{each.due_at ? formatIn(each.due_at, time_zone) : "No deadline"}</td>
              <td>{each.tasks.length}</td>
              <td>{each.points}</td>
            </tr>
          ))}
        </Table>
      )}
      {teaches(classroom) && <Import id={id} />}
    </>
  );
}

function Import({ id }: { id: string }) {
  const add = useMutation({
    mutationFn: async (file: File | undefined) => {
      if (!file) return changing(id, api.POST("/api/v1/classes/{id}/example-course", withId(id)));
      const content = await file.arrayBuffer();
      const headers = { "Content-Type": "application/octet-stream" };
      const request = { ...withId(id), headers, body: "", bodySerializer: () => content };
      return changing(id, api.POST(COURSE, request));
    },
  });
  return (
    <Panel title="Bring assignments in">
      <FileDrop label="Import a course file" busy={add.isPending} onFile={add.mutate}>
        A YAML file that a class exported, of up to 16 MiB. Its assignments arrive as drafts.
      </FileDrop>
      <div className="row">
        <BusyButton busy={add.isPending} onClick={() => add.mutate(undefined)}>
          Add the three-week course
        </BusyButton>
        <p className="muted small">A model wrote it. Read it before you publish it.</p>
      </div>
      <ErrorNotice error={add.error} />
      {add.data && (
        <Notice
          tone={add.data.skipped.length ? "warn" : "good"}
          title={`Added ${plural(add.data.added.length, "assignment")}`}
        >
          {add.data.skipped.map((reason) => (
            <p key={reason}>{reason}</p>
          ))}
        </Notice>
      )}
    </Panel>
  );
}
