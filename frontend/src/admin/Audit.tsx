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

export function Audit() {
  return (
    <PagedTable
      label="Audit log"
      columns={["When", "Who", "What", "Outcome"]}
      queryKey={["admin", "audit"]}
      fetchPage={(query) => body(api.GET("/api/v1/admin/audit", { params: { query } }))}
      search="Search by person, act or target"
      empty="Nothing has been logged yet."
    >
      {({ id, at, actor, email, action, target, details, status }) => (
        <tr key={id}>
          <td>
            <Moment at={at} />
          </td>
          <td>{email ?? actor}</td>
          <th scope="row">
            {humanize(action)}
            <small>{target}</small>
            {Object.keys(details).length > 0 && <small>{JSON.stringify(details)}</small>}
          </th>
          <td>
            <Outcome status={status} />
          </td>
        </tr>
      )}
    </PagedTable>
  );
}
