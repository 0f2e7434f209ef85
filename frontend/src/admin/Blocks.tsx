import { api, body } from "../api/client";
import { useDraft } from "../lib/drafts";
import { ActionButton, ActionDialog, Opener } from "../ui/Actions";
import { Choice, Field } from "../ui/Form";
import { Moment } from "../ui/Page";
import { PagedTable } from "../ui/Table";
import { refresh } from "./refresh";

type Targets = [key: string, name: string][];

const lift = (block: string) =>
  body(api.DELETE("/api/v1/admin/blocks/{block}", { params: { path: { block } } })).then(refresh);

export function Blocks() {
  return (
    <PagedTable
      label="Blocks"
      columns={["Who", "Reason", "Since", ""]}
      queryKey={["admin", "blocks"]}
      fetchPage={(query) => body(api.GET("/api/v1/admin/blocks", { params: { query } }))}
      empty="Nobody is blocked. Block a visitor from the list of sandboxes."
      actions={
        <Opener label="Block an address" icon="stop">
          {(close) => <BlockDialog targets={[]} onClose={close} />}
        </Opener>
      }
    >
      {({ key, kind, email, reason, created_at }) => (
        <tr key={key}>
          <th scope="row">
            {email ?? (kind === "address" ? "A network address" : "A visitor")}
            <small>{key}</small>
          </th>
          <td>{reason}</td>
          <td>
            <Moment at={created_at} />
          </td>
          <td className="actions">
            <ActionButton className="compact" act={() => lift(key)}>
              Lift
            </ActionButton>
          </td>
        </tr>
      )}
    </PagedTable>
  );
}

export function BlockButton({ targets }: { targets: Targets }) {
  return (
    <Opener label="Block" className="compact">
      {(close) => <BlockDialog targets={targets} onClose={close} />}
    </Opener>
  );
}

function BlockDialog({ targets, onClose }: { targets: Targets; onClose: () => void }) {
  const [target, setTarget] = useDraft(
    `block ${targets[0]?.[0] ?? ""}.target`,
    targets[0]?.[0] ?? "",
  );
  const [reason, setReason] = useDraft(`block ${targets[0]?.[0] ?? ""}.reason`, "");
  const block = () =>
    body(api.POST("/api/v1/admin/blocks", { body: { target, reason } })).then(refresh);
  return (
    <ActionDialog
      draft={`block ${targets[0]?.[0] ?? ""}`}
      drastic
      title="Block"
      action="Block them"
      act={block}
      onClose={onClose}
    >
      <p>
        They are shut out until you lift the block. Many people can share one address, as a class
        does.
      </p>
      {targets.length ? (
        <Choice label="Who" value={target} options={targets} onChange={setTarget} />
      ) : (
        <Field label="IP address" required value={target} onChange={setTarget} />
      )}
      <Field label="Reason (optional)" value={reason} onChange={setReason} />
    </ActionDialog>
  );
}
