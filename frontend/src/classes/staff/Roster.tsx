import { useMutation } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { formatNumber, humanize, plural } from "../../lib/format";
import { BusyButton } from "../../ui/BusyButton";
import { FileDrop } from "../../ui/FileDrop";
import { Panel } from "../../ui/Page";
import { ErrorNotice, Notice } from "../../ui/States";
import { Table } from "../../ui/Table";
import { changing, type Seat } from "./classes";
import { PersonalLinks } from "./PersonalLinks";

type Report = Schemas["RosterReport"];

const ACTIONS = { add: "New seat", update: "Updated", none: "No change" };

/** A file is read once, so that what is imported is what was previewed. */
export function Roster({ id, seats }: { id: string; seats: Seat[] }) {
  const send = useMutation({
    mutationFn: async ({ file, preview }: { file: Blob; preview: boolean }) => {
      const content = await file.arrayBuffer();
      const call = api.POST("/api/v1/classes/{id}/roster", {
        params: { path: { id }, query: { preview } },
        headers: { "Content-Type": "application/octet-stream" },
        body: "",
        bodySerializer: () => content,
      });
      return { report: await changing(id, call), file: new Blob([content]) };
    },
  });
  const { report, file } = send.data ?? {};
  return (
    <Panel title="Roster">
      <FileDrop
        label="Choose a roster"
        busy={send.isPending}
        onFile={(chosen) => send.mutate({ file: chosen, preview: true })}
      >
        CSV or xlsx, with names, and addresses or student ids if you have them. You see a preview
        first.
      </FileDrop>
      <ErrorNotice error={send.error} />
      {report?.applied && (
        <Notice tone="good" title="Imported">
          {counts(report)}
        </Notice>
      )}
      {report && !report.applied && file && (
        <>
          <Preview report={report} />
          <div className="row">
            {report.added + report.updated > 0 && (
              <BusyButton
                className="primary"
                busy={send.isPending}
                onClick={() => send.mutate({ file, preview: false })}
              >
                Import this roster
              </BusyButton>
            )}
            <button className="button" onClick={send.reset}>
              Discard
            </button>
          </div>
        </>
      )}
      <PersonalLinks id={id} seats={seats} />
    </Panel>
  );
}

const counts = ({ added, updated, unchanged }: Report) =>
  `${plural(added, "new seat")}, ${formatNumber(updated)} updated, ${formatNumber(unchanged)} unchanged.`;

function Preview({ report }: { report: Report }) {
  const { problems, rows, columns } = report;
  const read = Object.entries(columns).map(([field, from]) => `${humanize(field)}: ${from}`);
  return (
    <>
      <Notice title={`Preview: ${counts(report)}`}>
        Nothing has changed yet. Columns read: {read.join("; ")}.
      </Notice>
      {problems.length > 0 && (
        <Table label="Rows left out" className="short" columns={["Row", "Left out", "Why"]}>
          {problems.map(({ row, text, message }, index) => (
            <tr key={index}>
              <td>{row}</td>
              <th scope="row">{text || "(blank)"}</th>
              <td>{message}</td>
            </tr>
          ))}
        </Table>
      )}
      <Table
        label="People in the file"
        className="short"
        columns={["Row", "Name", "Email", "Student id", "Outcome"]}
      >
        {rows.map(({ row, name, email, student_id, action, note }) => (
          <tr key={row}>
            <td>{row}</td>
            <th scope="row">{name}</th>
            <td>{email}</td>
            <td data-text>{student_id}</td>
            <td>
              {ACTIONS[action]} <small>{note}</small>
            </td>
          </tr>
        ))}
      </Table>
    </>
  );
}
