import { useId, useState } from "react";
import type { Query, Step } from "../../api/types";
import { formatMs, formatNumber, plural } from "../../lib/format";
import { CopyButton } from "../../ui/CopyButton";
import { Icon } from "../../ui/Icon";
import { DataView, Disclosure } from "./DataView";
import { goTo } from "./showStep";

const PARAMETER_PREVIEW = 400;

export function StepEvidence({ step, drawn }: { step: Step; drawn: boolean }) {
  const { answer } = step;
  return (
    <>
      <p>{answer?.summary ?? step.reason ?? "No answer yet."}</p>
      {drawn && (
        <button className="button compact to-picture" onClick={() => goTo("picture")}>
          <Icon name="up" />
          See it in the picture
        </button>
      )}
      {answer && (
        <>
          <h4 className="eyebrow">Rows</h4>
          <DataView value={answer.data} label={step.title} />
          <h4 className="eyebrow">
            Cypher · {plural(answer.queries.length, "query", "queries")} ·{" "}
            <span className="unit">
              {formatMs(answer.queries.reduce((sum, query) => sum + query.engine_ms, 0))}
            </span>{" "}
            in the engine
          </h4>
          <div>
            {answer.queries.map((query, index) => (
              <Disclosure
                key={index}
                open={index === 0}
                title={<code>{query.statement}</code>}
                note={formatMs(query.total_ms)}
              >
                <QueryView query={query} />
              </Disclosure>
            ))}
          </div>
        </>
      )}
      <Disclosure
        title={
          <>
            Tool <code>{step.tool}</code>
          </>
        }
        note={answer ? `read revision ${answer.revision}` : undefined}
      >
        <Json label="Arguments" value={step.arguments} />
      </Disclosure>
    </>
  );
}

function QueryView({ query }: { query: Query }) {
  const id = useId();
  return (
    <div className="query">
      <pre id={id} className="cypher">
        {query.cypher}
      </pre>
      <p className="muted">
        {plural(query.rows, "row")} from the {query.graph} graph: {formatMs(query.engine_ms)} in the
        engine, {formatMs(query.total_ms)} in all
      </p>
      {Object.keys(query.parameters).length > 0 && (
        <Json label="Parameters" value={query.parameters} />
      )}
      <CopyButton target={id} label="Copy Cypher" />
    </div>
  );
}

function Json({ label, value }: { label: string; value: unknown }) {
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
