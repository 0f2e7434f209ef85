import { useQuery } from "@tanstack/react-query";
import { alternativeAnswerQuery } from "../../api/queries";
import type { Sandbox, Scenario } from "../../api/types";
import { useDraft } from "../../lib/drafts";
import { formatMs, plural } from "../../lib/format";
import { Field } from "../../ui/Form";
import { ErrorNotice, ErrorPage, Loading } from "../../ui/States";
import { ComparisonChart } from "../ComparisonChart";
import { ComparisonTable } from "../ComparisonTable";
import { letter, useStudy, type Measured } from "../study";
import { Picture, Report, RoomParts, Section } from "./Report";

const CHANGES_SHOWN = 20;
const MAX_QUESTION_LENGTH = 500;

export default function StudyReport({ id }: { id: string }) {
  const { sandbox, scenario, saved, chosen, compared, measuring, ...study } = useStudy(id);
  const [question, setQuestion] = useDraft("study.question", "");
  const failed = study.failed ?? study.unmeasured;
  if (failed?.error) return <ErrorPage error={failed.error} retry={failed.refetch} />;
  if (!sandbox || !scenario || !saved || measuring)
    return <Loading>Measuring the alternatives…</Loading>;
  const { columns } = compared;
  const usual = `How do these compare: ${columns.map(({ name }) => name).join("; ")}?`;
  return (
    <Report
      sandbox={sandbox}
      eyebrow={`Report of a study · ${scenario.title}`}
      title={sandbox.name ?? `${plural(columns.length, "alternative")} compared`}
      back={{ href: `/sandboxes/${id}/study?of=${chosen.join(",")}`, label: "Back to the study" }}
      options={
        <Field
          label="The question, in your own words"
          maxLength={MAX_QUESTION_LENGTH}
          value={question}
          onChange={setQuestion}
        />
      }
    >
      <Section title="The question">
        <p className="report-lead">{question.trim() || usual}</p>
      </Section>
      <Section title="Side by side">
        <ComparisonTable compared={compared} />
        <p className="muted">
          A tick marks the best, leaving out the untouched dataset. Each alternative's steps are
          listed with it, below.
        </p>
        <ComparisonChart compared={compared} />
      </Section>
      {columns.map((column, at) => (
        <Section key={column.id} title={`${letter(at)}. ${column.name}`}>
          <Details {...{ sandbox, scenario, column }} />
        </Section>
      ))}
    </Report>
  );
}

function Details({
  sandbox,
  scenario,
  column,
}: {
  sandbox: Sandbox;
  scenario: Scenario;
  column: Measured;
}) {
  const { data, error, refetch } = useQuery(
    alternativeAnswerQuery(sandbox.id, column.id, scenario.picture, sandbox.revision),
  );
  const changes = column.changes.slice(-CHANGES_SHOWN);
  const earlier = column.events - changes.length;
  return (
    <>
      <ErrorNotice error={error} retry={refetch} />
      {data && (
        <RoomParts
          view={{ scenario: scenario.id, dataset: sandbox.about, picture: data, decisions: [] }}
          reported={{ sandbox: sandbox.id, alternative: column.id }}
          layout={({ picture }) => <Picture caption={data.summary}>{picture}</Picture>}
        />
      )}
      <h3>What was done</h3>
      {column.imported && (
        <p className="muted">Its sandbox was imported. Its figures were computed here.</p>
      )}
      {earlier > 0 && <p className="muted">After {plural(earlier, "earlier event")}:</p>}
      {changes.length ? (
        <ul className="report-list">
          {changes.map((change, at) => (
            <li key={at}>{change}</li>
          ))}
        </ul>
      ) : (
        <p>Nothing.</p>
      )}
      <h3>The steps</h3>
      <ol className="report-list">
        {column.steps.map(({ number, title, tool, summary, queries, statements, engine_ms }) => (
          <li key={number}>
            <b>{title}.</b> {summary}
            <small className="muted">
              <code>{tool}</code>: {plural(queries, "query", "queries")}, {formatMs(engine_ms)} in
              the engine. {statements.join(", ")}
            </small>
          </li>
        ))}
      </ol>
    </>
  );
}
