import { useEffect } from "react";
import { Link, useSearchParams } from "wouter";
import { api, body } from "../../api/client";
import { Moment } from "../../ui/Page";
import { PagedTable } from "../../ui/Table";
import { Comparison } from "./Comparison";
import { describePlan, formatFigure, HISTORY_KEY, linkTo } from "./loadTests";
import { ReportView } from "./ReportView";
import { StartForm } from "./StartForm";
import { Verdict } from "./Verdict";

const SHOWN = ["reads_per_s", "writes_per_s", "p95_ms"] as const;

export function LoadTests() {
  const [search] = useSearchParams();
  const [open, against] = [search.get("test"), search.get("against")];
  useEffect(() => void window.scrollTo(0, 0), [open, against]);
  return (
    <>
      <StartForm />
      {open && against && <Comparison test={open} other={against} />}
      {open && !against && <ReportView key={open} id={open} />}
      <h2>History</h2>
      <PagedTable
        label="Load tests"
        columns={["Test", "Started", "Result", "Reads a second", "Writes a second", "p95", ""]}
        queryKey={HISTORY_KEY}
        fetchPage={({ offset }) =>
          body(api.GET("/api/v1/admin/load-tests", { params: { query: { offset } } }))
        }
        empty="No load test has been run yet."
      >
        {(test) => (
          <tr key={test.id}>
            <th scope="row">
              {test.plan.profile}
              <small>{describePlan(test)}</small>
            </th>
            <td>
              <Moment at={test.created_at} />
            </td>
            <td>
              <Verdict test={test} />
            </td>
            {SHOWN.map((name) => (
              <td key={name}>{formatFigure(name, test[name])}</td>
            ))}
            <td className="actions">
              {open && open !== test.id && test.state === "finished" && (
                <Link className="button compact" href={linkTo(open, test.id)}>
                  Compare
                </Link>
              )}
              <Link className="button compact" href={linkTo(test.id)}>
                Open
              </Link>
            </td>
          </tr>
        )}
      </PagedTable>
    </>
  );
}
