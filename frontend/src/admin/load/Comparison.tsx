import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, body } from "../../api/client";
import { formatNumber } from "../../lib/format";
import { Moment } from "../../ui/Page";
import { ErrorNotice, Loading } from "../../ui/States";
import { Table } from "../../ui/Table";
import { Chart } from "./Chart";
import { latencyOf, lineOf } from "./lines";
import { describePlan, formatFigure, linkTo, titleOf } from "./loadTests";

export function Comparison({ test, other }: { test: string; other: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ["admin", "load-comparison", test, other],
    queryFn: () =>
      body(
        api.GET("/api/v1/admin/load-tests/{test}/compare/{second}", {
          params: { path: { test, second: other } },
        }),
      ),
  });
  if (!data)
    return error ? <ErrorNotice error={error} retry={refetch} /> : <Loading>Reading…</Loading>;
  const both = Object.entries({ First: data.first, Second: data.second });
  const headings = both.map(([name, report]) => (
    <>
      <Link href={linkTo(report.id)}>
        {name}: {report.plan.profile}
      </Link>
      <small>{describePlan(report)}</small>
      <small>
        <Moment at={report.created_at} />
      </small>
    </>
  ));
  return (
    <section className="stack" aria-label="Comparison">
      <h2>Two reports side by side</h2>
      <div className="panels">
        <Chart
          title="Requests a second"
          lines={both.map(([name, report]) =>
            lineOf(name, report, (t) => t.reads_per_s + t.writes_per_s + t.opens_per_s),
          )}
          empty="Nothing was measured."
        />
        <Chart
          title="Latency in ms, p95"
          lines={both.map(([name, report]) => lineOf(name, report, latencyOf("p95_ms")))}
          empty="Nothing was measured."
        />
      </div>
      <Table label="Figures" columns={["Figure", ...headings, "Second over first"]}>
        {data.figures.map(({ name, first, second, ratio }) => (
          <tr key={name}>
            <th scope="row">{titleOf(name)}</th>
            <td>{formatFigure(name, first)}</td>
            <td>{formatFigure(name, second)}</td>
            <td>{ratio === null ? "–" : `${formatNumber(ratio)}×`}</td>
          </tr>
        ))}
      </Table>
    </section>
  );
}
