import { useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import type { Schemas } from "../api/types";
import { useDraft } from "../lib/drafts";
import { formatNumber, humanize } from "../lib/format";
import { ActionButton, ActionDialog, Opener } from "../ui/Actions";
import { Field } from "../ui/Form";
import { ErrorNotice, Loading } from "../ui/States";
import { Table } from "../ui/Table";
import { refresh } from "./refresh";

const save = (name: string, value: number | null) =>
  body(api.PATCH("/api/v1/admin/quotas", { body: { quotas: { [name]: value } } })).then(refresh);

export function Quotas() {
  const { data, error, refetch } = useQuery({
    queryKey: ["admin", "quotas"],
    queryFn: () => body(api.GET("/api/v1/admin/quotas")),
  });
  if (!data)
    return error ? <ErrorNotice error={error} retry={refetch} /> : <Loading>Reading…</Loading>;
  return (
    <>
      <p className="muted">
        A change holds at once, and across restarts. Nothing over a quota is deleted.
      </p>
      <Table label="Quotas" columns={["Quota", "Now", "The operator's setting", ""]}>
        {data.map((quota) => (
          <tr key={quota.name}>
            <th scope="row">
              {humanize(quota.name)} <small>{quota.description}</small>
            </th>
            <td>{formatNumber(quota.value)}</td>
            <td className="muted">{formatNumber(quota.default)}</td>
            <td className="actions">
              {quota.value !== quota.default && (
                <ActionButton className="compact" act={() => save(quota.name, null)}>
                  Restore
                </ActionButton>
              )}
              <Opener label="Change" className="compact">
                {(close) => <Change quota={quota} onClose={close} />}
              </Opener>
            </td>
          </tr>
        ))}
      </Table>
    </>
  );
}

function Change({ quota, onClose }: { quota: Schemas["Quota"]; onClose: () => void }) {
  const [typed, setTyped] = useDraft(`quota ${quota.name}.typed`, String(quota.value));
  const act = () => save(quota.name, Number(typed));
  return (
    <ActionDialog
      draft={`quota ${quota.name}`}
      title="Change a quota"
      action="Save"
      act={act}
      onClose={onClose}
    >
      <Field
        label={humanize(quota.name)}
        help={quota.description}
        type="number"
        required
        min={quota.least}
        value={typed}
        onChange={setTyped}
      />
    </ActionDialog>
  );
}
