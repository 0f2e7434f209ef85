import { useQuery } from "@tanstack/react-query";
import { use } from "react";
import { api, body } from "../../api/client";
import { diffQuery, sandboxQuery, scenariosQuery, withId } from "../../api/queries";
import type { Decision, Run, Sandbox, Scenario } from "../../api/types";
import { formatMoment, formatMs, formatNumber, humanize, plural } from "../../lib/format";
import { describeValue, NamerContext } from "../../shell/evidence/DataView";
import { faultsOf, planRows, type Comparison } from "../../shell/plans/PlanTable";
import type { FrameProps } from "../../shell/RoomFrame";
import { nameLed } from "../../shell/run/kinds";
import { ErrorNotice, ErrorPage, Loading } from "../../ui/States";
import { Table } from "../../ui/Table";
import { Picture, Report, RoomParts, Section, Terms } from "./Report";

export default function RunReport({ id, run }: { id: string; run: string }) {
  const sandbox = useQuery(sandboxQuery(id));
  const scenarios = useQuery(scenariosQuery);
  // The run with the world that it left, whatever has happened in the sandbox since.
  const recording = useQuery({
    queryKey: ["recording", run],
    queryFn: () => body(api.GET("/api/v1/runs/{id}/recording", withId(run))),
    staleTime: Infinity,
    gcTime: 0,
  });
  const failed = [sandbox, scenarios, recording].find(({ error }) => error);
  if (failed?.error) return <ErrorPage error={failed.error} retry={failed.refetch} />;
  const scenario = scenarios.data?.find((each) => each.id === recording.data?.scenario);
  if (!sandbox.data || !recording.data || !scenario) return <Loading>Writing the report…</Loading>;
  const about = { sandbox: sandbox.data, scenario, run: recording.data.run };
  // A recording numbers its picture anew. The sandbox knows that world by the run's last write.
  const decided = recording.data.decisions.map(({ receipt }) =>
    receipt?.event ? receipt.revision : 0,
  );
  const picture = { ...recording.data.picture, revision: Math.max(about.run.revision, ...decided) };
  return (
    <RoomParts
      view={{ ...recording.data, picture }}
      reported={{ sandbox: id }}
      layout={(parts) => <Pages {...about} parts={parts} />}
    />
  );
}

interface Props {
  sandbox: Sandbox;
  scenario: Scenario;
  run: Run;
  parts: FrameProps;
}

function Pages({ sandbox, scenario, run, parts }: Props) {
  const { room, picture, findings, comparison } = parts;
  const name = use(NamerContext);
  const procedure = scenario.procedures.find((each) => each.name === run.procedure);
  const given = Object.entries(run.arguments).filter(
    ([, value]) => value !== null && !(Array.isArray(value) && !value.length),
  );
  const summary = findings?.summary ?? run.result?.summary ?? run.reason;
  const approved = room.decisions.some(({ state }) => state === "approved");
  return (
    <Report
      sandbox={sandbox}
      eyebrow={`Report of a run · ${scenario.title}`}
      title={nameLed(run) ?? parts.nameRun(run)}
      back={{ href: `/sandboxes/${sandbox.id}`, label: "Back to the room" }}
    >
      <Section title="The question">
        <p>{run.talk?.question || procedure?.description || "An agent chose these calls."}</p>
        <Terms
          terms={[
            ...given.map(([key, value]): [string, string] => [
              humanize(key),
              describeValue(value, key, name),
            ]),
            ["Run", formatMoment(run.created_at)],
          ]}
        />
      </Section>
      <Section title="What it found">
        {run.imported && (
          <p className="report-notice">
            This run was imported. Its figures are its file's word, and were not computed on this
            site.
          </p>
        )}
        {run.talk && (
          <p className="muted">A language model took part. The figures are its steps'.</p>
        )}
        {typeof summary === "string" && <p className="report-lead">{summary}</p>}
        {!!findings?.figures.length && (
          <>
            <ul className="report-figures">
              {findings.figures.map(({ label, value, unit, of, step }) => (
                <li key={label}>
                  <b>
                    {formatNumber(value)}
                    {unit}
                  </b>{" "}
                  {of !== undefined && `of ${formatNumber(of)} `}
                  {label} <small className="muted">Step {step}</small>
                </li>
              ))}
            </ul>
            <p className="muted">{findings.note}</p>
          </>
        )}
        <Picture caption={`As the run left it${approved ? ", with what was approved" : ""}.`}>
          {picture}
        </Picture>
      </Section>
      {parts.inReport}
      {comparison ? (
        <Plans comparison={comparison} decisions={room.decisions} />
      ) : (
        room.decisions.length > 0 && (
          <Section title="The plans">
            <ol className="report-list">
              {room.decisions.map((decision) => (
                <li key={decision.id}>
                  <b>{decision.title}.</b> {decision.summary}{" "}
                  <span className="muted">
                    Step {decision.step}. {verdictOf(decision)}
                  </span>
                </li>
              ))}
            </ol>
          </Section>
        )
      )}
      <Changes id={sandbox.id} revision={run.revision} />
      <Section title="The steps">
        <ol className="report-list">
          {run.steps.map((step) => {
            const queries = step.answer?.queries ?? [];
            const statements = [...new Set(queries.map(({ statement }) => statement))];
            const ms = queries.reduce((sum, each) => sum + (each.earlier ? 0 : each.engine_ms), 0);
            return (
              <li key={step.number} value={step.number}>
                <b>{parts.nameStep(step)}.</b> {step.answer?.summary ?? step.reason}
                <small className="muted">
                  <code>{step.tool}</code>: {plural(queries.length, "query", "queries")},{" "}
                  {formatMs(ms)} in the engine. {statements.join(", ")}
                </small>
              </li>
            );
          })}
        </ol>
      </Section>
    </Report>
  );
}

function verdictOf(decision: Decision | undefined): string {
  const receipt = decision?.receipt;
  if (!receipt) return "Not decided.";
  const why = receipt.reason ? ` Reason: ${receipt.reason}` : "";
  return `${humanize(receipt.outcome)} ${formatMoment(receipt.decided_at)}.${why}`;
}

function Plans({ comparison, decisions }: { comparison: Comparison; decisions: Decision[] }) {
  const { measures, plans, note, ranking } = comparison;
  return (
    <Section title="The plans">
      <ol className="report-list">
        {plans.map((plan) => (
          <li key={plan.decisionId}>
            <b>{plan.parts.join("; ")}.</b> {plan.effect} {plan.remark}{" "}
            <span className="muted">
              {faultsOf(plan).length
                ? `Refused: ${faultsOf(plan).join("; ")}`
                : verdictOf(decisions.find(({ id }) => id === plan.decisionId))}
            </span>
          </li>
        ))}
      </ol>
      <Table
        label="Plans"
        className="comparison"
        columns={[note, ...measures.map(({ label }) => label), "Step"]}
        rows={() => planRows(comparison, decisions)}
      >
        <tr>
          <th scope="row">Before</th>
          {measures.map(({ label, before }) => (
            <td key={label}>{formatNumber(before)}</td>
          ))}
          <td />
        </tr>
        {plans.map(({ decisionId, after, step }, at) => (
          <tr key={decisionId}>
            <th scope="row">Plan {at + 1}</th>
            {measures.map(({ label, before }, row) => (
              <td key={label}>{formatNumber(after[row] ?? before)}</td>
            ))}
            <td>{step}</td>
          </tr>
        ))}
      </Table>
      <p className="muted">{ranking}</p>
    </Section>
  );
}

const CHANGES_SHOWN = 15;

/** A run's figures cover all that was changed before it, too. */
function Changes({ id, revision }: { id: string; revision: number }) {
  const { data, error, refetch } = useQuery(diffQuery(id, undefined, revision));
  // What was added or removed is usually the cause of what changed.
  const changes = (data?.changes ?? []).toSorted(
    (a, b) => Number(a.kind === "changed") - Number(b.kind === "changed"),
  );
  return (
    <Section title="How the sandbox differed from its dataset when the run ended">
      <ErrorNotice error={error} retry={refetch} />
      {data && !changes.length && <p>It didn't.</p>}
      <Terms
        terms={changes
          .slice(0, CHANGES_SHOWN)
          .map(({ subject, before, after }) => [
            subject,
            `${after ?? "Gone"}${before ? ` (was: ${before})` : ""}`,
          ])}
      />
      {changes.length > CHANGES_SHOWN && (
        <p className="muted">And {plural(changes.length - CHANGES_SHOWN, "more difference")}.</p>
      )}
    </Section>
  );
}
