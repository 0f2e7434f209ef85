import { useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { meQuery, queryClient } from "../api/queries";
import { useDraft } from "../lib/drafts";
import { formatMs, formatNumber, plural } from "../lib/format";
import { ActionButton, ActionDialog, Opener } from "../ui/Actions";
import { Field } from "../ui/Form";
import { Panel } from "../ui/Page";
import { ErrorNotice, Loading, Notice } from "../ui/States";
import { Table, Totals } from "../ui/Table";

const REFRESH_MS = 5000;

const megabytes = (bytes: number) => `${formatNumber(Math.round(bytes / 1e6))} MB`;

export function Overview() {
  const { data, error, refetch } = useQuery({
    queryKey: ["admin", "overview"],
    queryFn: () => body(api.GET("/api/v1/admin/overview")),
    refetchInterval: REFRESH_MS,
  });
  if (error) return <ErrorNotice error={error} retry={refetch} />;
  if (!data) return <Loading>Asking the engines and workers…</Loading>;
  return (
    <>
      <Totals
        totals={[
          ["Sandboxes", formatNumber(data.sandboxes)],
          ["Awake", formatNumber(data.awake)],
          ["Runs under way", formatNumber(data.runs_running)],
          ["Runs queued", formatNumber(data.runs_queued)],
        ]}
      />
      <div className="panels">
        <Table label="Engines" columns={["Engine", "State", "Ping", "Memory"]}>
          {data.engines.map(({ name, up, version, ping_ms, ...rest }) => (
            <tr key={name}>
              <th scope="row">
                {name}
                <small>
                  {[version, rest.replicas !== null && plural(rest.replicas, "replica")]
                    .filter(Boolean)
                    .join(", ")}
                </small>
              </th>
              <td>
                <span className={`tag ${up ? "good" : "bad"}`}>{up ? "Up" : "Down"}</span>
              </td>
              <td>{ping_ms !== null && formatMs(ping_ms)}</td>
              <td>
                {rest.memory_bytes !== null && megabytes(rest.memory_bytes)}
                {rest.used_bytes !== null && rest.limit_bytes !== null && (
                  <small>
                    {Math.round((100 * rest.used_bytes) / rest.limit_bytes)}% of{" "}
                    {megabytes(rest.limit_bytes)} in use
                  </small>
                )}
              </td>
            </tr>
          ))}
        </Table>
        {data.workers.length ? (
          <Table label="Workers" columns={["Worker", "Queues", "Busy"]}>
            {data.workers.map(({ name, queues, busy, concurrency }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{queues.join(", ")}</td>
                <td>
                  {busy} of {concurrency}
                </td>
              </tr>
            ))}
          </Table>
        ) : (
          <Notice tone="bad" title="No worker answers">
            Runs wait until one does.
          </Notice>
        )}
        <Table label="Pools" columns={["Pool", "Copies ready"]}>
          {data.pools.map(({ scenario, dataset, shard, ready, wanted }, index) => (
            <tr key={index}>
              <th scope="row">
                {scenario} / {dataset}
                {data.pools.some((pool) => pool.shard > 1) && <small>Shard {shard}</small>}
              </th>
              <td>
                {formatNumber(ready)} of {formatNumber(wanted)}
              </td>
            </tr>
          ))}
        </Table>
        <Table label="Queues" columns={["Queue", "Tasks waiting"]}>
          {data.queues.map(({ name, waiting }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{formatNumber(waiting)}</td>
            </tr>
          ))}
        </Table>
      </div>
      <Maintenance runs={data.runs_running + data.runs_queued} />
    </>
  );
}

const announce = () => queryClient.invalidateQueries({ queryKey: meQuery.queryKey });

function Maintenance({ runs }: { runs: number }) {
  const on = useQuery(meQuery).data?.maintenance != null;
  return (
    <Panel title="Maintenance mode">
      <p className="muted">
        {on
          ? `It is on. Runs still to finish: ${formatNumber(runs)}.`
          : "It refuses new sandboxes, runs and writes. Reads go on, and runs in flight finish."}
      </p>
      <div>
        {on ? (
          <ActionButton act={() => body(api.DELETE("/api/v1/admin/maintenance")).then(announce)}>
            End maintenance
          </ActionButton>
        ) : (
          <Opener label="Start maintenance" icon="pause">
            {(close) => <StartMaintenance onClose={close} />}
          </Opener>
        )}
      </div>
    </Panel>
  );
}

function StartMaintenance({ onClose }: { onClose: () => void }) {
  const [message, setMessage] = useDraft("maintenance.message", "");
  const start = () =>
    body(api.PUT("/api/v1/admin/maintenance", { body: message ? { message } : {} })).then(announce);
  return (
    <ActionDialog
      draft="maintenance"
      drastic
      title="Start maintenance?"
      action="Start"
      act={start}
      onClose={onClose}
    >
      <Field label="What visitors are told (optional)" value={message} onChange={setMessage} />
    </ActionDialog>
  );
}
