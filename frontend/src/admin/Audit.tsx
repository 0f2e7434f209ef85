import { api, body } from "../api/client";
import { humanize } from "../lib/format";
import { Moment } from "../ui/Page";
import { PagedTable } from "../ui/Table";

function Outcome({ status }: { status: number | null }) {
  if (status === null) return <span className="tag warn">Unknown</span>;
  if (status < 400) return <span className="tag good">Done</span>;
  return (
    <span className="tag bad">
      {status < 500 ? "Refused" : "Failed"} ({status})
    </span>
  );
}

const inWords = (details: Record<string, unknown>) =>
  Object.entries(details)
    .filter(([, value]) => value !== "")
    .map(
      ([name, value]) =>
        `${humanize(name)}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    )
    .join(". ");

export function Audit() {
  return (
    <PagedTable
      label="Audit log"
      columns={["When", "Who", "What", "Outcome"]}
      queryKey={["admin", "audit"]}
      fetchPage={(query) => body(api.GET("/api/v1/admin/audit", { params: { query } }))}
      search="Search by person, class or act"
      empty="Nothing has been logged yet."
    >
      {({ id, at, actor, email, action, target, names, details, status }) => (
        <tr key={id}>
          <td>
            <Moment at={at} />
          </td>
          <td>{email ?? actor}</td>
          <th scope="row">
            {humanize(action)}
            <small>{names.join(", ") || target}</small>
            <small>{inWords(details)}</small>
          </th>
          <td>
            <Outcome status={status} />
          </td>
        </tr>
      )}
    </PagedTable>
  );
}
