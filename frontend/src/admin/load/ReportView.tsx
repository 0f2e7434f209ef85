import { api, body, download } from "../../api/client";
import { formatNumber, humanize } from "../../lib/format";
import { ActionButton } from "../../ui/Actions";
import { Moment } from "../../ui/Page";
import { ErrorNotice, Loading, Notice } from "../../ui/States";
import { Table, Totals } from "../../ui/Table";
import { Chart } from "./Chart";
import { latencyOf, lineOf, phaseMarks, rateLines } from "./lines";
import {
  describePlan,
  formatFigure,
  isGoing,
  titleOf,
  useReport,
  withTest,
  type Report,
} from "./loadTests";
import { Verdict } from "./Verdict";

const SPEEDS = ["reads_per_s", "writes_per_s", "baseline_per_s", "p95_ms"] as const;
const FAULTS = ["errors", "leaks", "lost_writes", "doubled_writes"] as const;
const RANKS = ["p50_ms", "p95_ms", "p99_ms", "max_ms"] as const;

export function ReportView({ id }: { id: string }) {
  const { data: report, error, refetch } = useReport(id);
  if (!report)
    return error ? <ErrorNotice error={error} retry={refetch} /> : <Loading>Reading…</Loading>;
  const going = isGoing(report);
  const save = (format: "json" | "csv") => () =>
    download(
      api.GET(`/api/v1/admin/load-tests/{test}/report.${format}`, {
        ...withTest(id),
        parseAs: "blob",
      }),
    );
  const cancel = () => body(api.POST("/api/v1/admin/load-tests/{test}/cancel", withTest(id)));
  const marks = phaseMarks(report);
  return (
    <section className="stack" aria-label="Report">
      <div className="row load-heading">
        <div>
          <h2>
            The {report.plan.profile} profile <Verdict test={report} />
          </h2>
          <p className="muted small">
            {describePlan(report)} · <Moment at={report.created_at} />
            {report.machine && ` · ${report.machine}`}
          </p>
        </div>
        {going ? (
          <ActionButton icon="stop" act={cancel}>
            Cancel the test
          </ActionButton>
        ) : (
          (["json", "csv"] as const).map((format) => (
            <ActionButton key={format} icon="download" act={save(format)}>
              {format.toUpperCase()}
            </ActionButton>
          ))
        )}
      </div>
      <ErrorNotice error={error} retry={refetch} />
      <Standing report={report} />
      {report.state === "finished" && (
        <Totals
          totals={[...SPEEDS, ...FAULTS].map((name, index) => [
            titleOf(name),
            formatFigure(name, report[name]),
            index >= SPEEDS.length && report[name] ? "bad" : "",
          ])}
        />
      )}
      <div className="panels">
        <Chart
          title="Requests a second"
          lines={rateLines(report)}
          marks={marks}
          empty={going ? "The load has not begun yet." : "Nothing was measured."}
        />
        <Chart
          title="Latency in ms"
          lines={RANKS.flatMap((rank) =>
            rank === "max_ms" ? [] : lineOf(rank.slice(0, 3), report, latencyOf(rank)),
          )}
          marks={marks}
          empty={going ? "It is taken once requests go at set times." : "Nothing was measured."}
        />
        {report.state === "finished" && <Details report={report} />}
      </div>
    </section>
  );
}

function Standing({ report }: { report: Report }) {
  if (isGoing(report))
    return <Notice icon="spinner">{report.doing ?? "Waiting for the worker"}…</Notice>;
  if (report.state !== "finished")
    return (
      <Notice tone={report.state === "failed" ? "bad" : "plain"}>
        {report.reason} Its tenants {report.cleaned_up ? "have been" : "are being"} deleted.
      </Notice>
    );
  if (report.passed)
    return (
      <Notice icon="check">
        Each of {formatNumber(report.writes_checked ?? 0)} acknowledged writes is there exactly
        once, and no tenant saw another's.
      </Notice>
    );
  return (
    <Notice tone="bad" title="What went wrong">
      {report.findings.map((finding) => (
        <p key={finding}>{finding}</p>
      ))}
    </Notice>
  );
}

function Details({ report: { phases, targets } }: { report: Report }) {
  return (
    <>
      <Table label="Phases" columns={["Phase", "A second", "p50", "p95", "p99", "Slowest"]}>
        {phases.map(({ name, paced, per_s, latency }) => (
          <tr key={name}>
            <th scope="row">{humanize(name)}</th>
            <td>{formatNumber(Math.round(Object.values(per_s).reduce((a, b) => a + b, 0)))}</td>
            {RANKS.map((rank) => (
              <td key={rank}>{formatFigure(rank, paced && latency ? latency[rank] : null)}</td>
            ))}
          </tr>
        ))}
      </Table>
      {targets.length > 0 && (
        <Table label="Targets" columns={["Target", "Measured", "Goal", "Result"]}>
          {targets.map(({ name, value, goal, met }) => (
            <tr key={name}>
              <th scope="row">{titleOf(name)}</th>
              <td>{formatFigure(name, value)}</td>
              <td>{goal}</td>
              <td>
                <span className={`tag ${met ? "good" : "warn"}`}>{met ? "Met" : "Missed"}</span>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
