import { Link } from "wouter";
import { api, body } from "../api/client";
import { withId } from "../api/queries";
import type { Schemas } from "../api/types";
import { ConfirmButton } from "../ui/Actions";
import { Moment } from "../ui/Page";
import { PagedTable } from "../ui/Table";
import { BlockButton } from "./Blocks";
import { refresh } from "./refresh";

export function Sandboxes() {
  return (
    <PagedTable
      label="Sandboxes"
      columns={["Sandbox", "Owner", "Last used", ""]}
      queryKey={["admin", "sandboxes"]}
      fetchPage={(query) => body(api.GET("/api/v1/admin/sandboxes", { params: { query } }))}
      search="Search by name, id, owner, scenario, class, email or IP"
      empty="There are no sandboxes."
    >
      {(sandbox) => <Row key={sandbox.id} sandbox={sandbox} />}
    </PagedTable>
  );
}

function Row({ sandbox }: { sandbox: Schemas["SandboxEntry"] }) {
  const { id, owner, email, address, class_id, class_name, learner, blocked } = sandbox;
  const targets: [string, string][] = [[owner, email ?? "This visitor"]];
  if (address) targets.push([address, "The address that opened it"]);
  return (
    <tr>
      <th scope="row">
        {sandbox.scenario} / {sandbox.dataset}{" "}
        {sandbox.hibernating && <span className="tag">Hibernating</span>}
        <small>{id}</small>
      </th>
      <td>
        {class_id ? (
          <Link href={`/classes/${class_id}`}>
            {learner ?? "A seat"} in {class_name ?? "a class"}
          </Link>
        ) : (
          email
        )}
        {!class_id && !email && "A visitor"} {blocked && <span className="tag bad">Blocked</span>}
        <small>{owner}</small>
      </td>
      <td>
        <Moment at={sandbox.used_at} />
      </td>
      <td className="actions">
        {!class_id && !blocked && <BlockButton targets={targets} />}
        <ConfirmButton
          label="Reset"
          className="compact"
          title="Reset this sandbox?"
          action="Reset sandbox"
          act={() => body(api.POST("/api/v1/admin/sandboxes/{id}/reset", withId(id))).then(refresh)}
        >
          <p>A run in flight is cancelled. Its owner can undo the reset.</p>
        </ConfirmButton>
        <ConfirmButton
          label="Delete"
          className="compact"
          title="Delete this sandbox?"
          action="Delete sandbox"
          act={() => body(api.DELETE("/api/v1/admin/sandboxes/{id}", withId(id))).then(refresh)}
        >
          <p>Its owner loses its runs, plans and shared links. This can't be undone.</p>
        </ConfirmButton>
      </td>
    </tr>
  );
}
