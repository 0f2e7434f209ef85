import "./result.css";

import { lazy, Suspense, useMemo, useState } from "react";
import type { Query } from "../api/types";
import { formatMs, plural } from "../lib/format";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Loading, Notice } from "../ui/States";
import { PlanTree } from "./PlanTree";
import { ResultTable } from "./ResultTable";
import { entitiesOf, type Rows } from "./values";

const ResultGraph = lazy(() => import("./ResultGraph"));

const VIEWS = ["Table", "Graph"] as const;
const CUTS = {
  rows: "The query has more rows than the console shows. Narrow it, count, or go on with SKIP.",
  size: "The reply was too large. Return a few properties in place of whole nodes, or add LIMIT.",
};

interface Props {
  rows: Rows;
  /** The evidence of the answer that has these rows, or the Cypher alone. */
  query: Query | string;
  /** The Cypher is on show already. */
  hideQuery?: boolean;
}

/** A query's rows, as a table or a graph. Give each new result a new `key`. */
export function Result({ rows, query, hideQuery }: Props) {
  const entities = useMemo(() => entitiesOf(rows.rows), [rows]);
  const drawable = entities.nodes.length > 0;
  const [view, setView] = useState(drawable && entities.relationships.length ? "Graph" : "Table");
  const count = rows.rows.length;
  if (rows.plan) return <PlanTree plan={rows.plan} />;

  return (
    <div className="result">
      {!hideQuery && (
        <pre className="result-query">{typeof query === "string" ? query : query.cypher}</pre>
      )}
      <div className="result-bar">
        <p className="small">
          <strong>{rows.cut ? `The first ${plural(count, "row")}` : plural(count, "row")}</strong>
          {typeof query !== "string" && (
            <span className="muted"> in {formatMs(query.engine_ms)}</span>
          )}
        </p>
        {drawable && (
          <div role="group" aria-label="Show the rows as">
            {VIEWS.map((name) => (
              <button
                key={name}
                type="button"
                className="button quiet compact"
                aria-pressed={name === view}
                onClick={() => setView(name)}
              >
                {name}
              </button>
            ))}
          </div>
        )}
      </div>
      {rows.cut_by && (
        <Notice tone="warn" title="Rows were cut">
          {CUTS[rows.cut_by]}
        </Notice>
      )}
      {count === 0 ? (
        <p className="empty card">Nothing matches. Names and values are case-sensitive.</p>
      ) : drawable && view === "Graph" ? (
        <ErrorBoundary fallback={<ResultTable rows={rows} />}>
          <Suspense fallback={<Loading>Drawing…</Loading>}>
            <ResultGraph entities={entities} />
          </Suspense>
        </ErrorBoundary>
      ) : (
        <ResultTable rows={rows} />
      )}
    </div>
  );
}
