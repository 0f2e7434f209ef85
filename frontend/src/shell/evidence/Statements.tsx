import { useId, useState } from "react";
import type { Query } from "../../api/types";
import { formatMs, formatNumber, plural } from "../../lib/format";
import { CopyButton } from "../../ui/CopyButton";
import { Disclosure } from "./DataView";

const PARAMETER_PREVIEW = 240;

const total = (queries: Query[], field: "engine_ms" | "total_ms") =>
  queries.reduce((sum, query) => sum + (query.earlier ? 0 : query[field]), 0);

function noteOn(calls: Query[]): string {
  if (calls.every(({ earlier }) => earlier)) return "ran earlier";
  const count = calls.length > 1 ? `${calls.length} calls, ` : "";
  return count + formatMs(total(calls, "total_ms"));
}

/** Each statement once, with all of its calls. The one that did most of the work starts open. */
export function Statements({
  queries,
  heading: Heading = "h4",
}: {
  queries: Query[];
  heading?: "h2" | "h4";
}) {
  const groups = [...new Set(queries.map(({ statement }) => statement))].map((statement) => ({
    statement,
    calls: queries.filter((query) => query.statement === statement),
  }));
  const [longest] = [...groups].sort(
    (a, b) => total(b.calls, "engine_ms") - total(a.calls, "engine_ms"),
  );
  return (
    <>
      <div className="evidence-heading">
        <Heading className="eyebrow">Cypher</Heading>
        <span className="muted">
          {plural(queries.length, "query", "queries")}, {formatMs(total(queries, "engine_ms"))} in
          the engine
        </span>
      </div>
      <div>
        {groups.map(({ statement, calls }) => (
          <Disclosure
            key={statement}
            open={calls === longest?.calls}
            title={<code>{statement}</code>}
            note={noteOn(calls)}
          >
            <Statement calls={calls} />
          </Disclosure>
        ))}
      </div>
    </>
  );
}

function Statement({ calls }: { calls: Query[] }) {
  const id = useId();
  const [index, setIndex] = useState(0);
  const query = calls[index];
  if (!query) return null;
  return (
    <div className="query">
      <pre id={id} className="cypher">
        {query.cypher}
      </pre>
      <div className="row">
        <CopyButton target={id} label="Copy Cypher" />
        {calls.length > 1 && (
          <select
            className="button compact"
            aria-label="Call to show"
            value={index}
            onChange={({ target }) => setIndex(Number(target.value))}
          >
            {calls.map((_, each) => (
              <option key={each} value={each}>
                Call {each + 1} of {calls.length}
              </option>
            ))}
          </select>
        )}
      </div>
      <p className="muted">
        {plural(query.rows, "row")} from the {query.graph} graph, in {formatMs(query.total_ms)}{" "}
        (engine {formatMs(query.engine_ms)})
        {query.earlier && ". It ran before this step, on data that is still the same."}
      </p>
      {Object.keys(query.parameters).length > 0 && (
        <Json label="Parameters" value={query.parameters} />
      )}
    </div>
  );
}

export function Json({ label, value }: { label: string; value: unknown }) {
  const [whole, setWhole] = useState(false);
  const text = JSON.stringify(value);
  const long = text.length > PARAMETER_PREVIEW;
  return (
    <div className="query">
      <pre className="json" role="group" aria-label={label} tabIndex={whole ? 0 : undefined}>
        <span className="muted">{label} </span>
        {long && !whole ? `${text.slice(0, PARAMETER_PREVIEW)}…` : text}
      </pre>
      {long && (
        <button className="link" onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : `Show all ${formatNumber(text.length)} characters`}
        </button>
      )}
    </div>
  );
}
