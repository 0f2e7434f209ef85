import "./proof.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, body } from "../api/client";
import { sandboxQuery, scenariosQuery, withId } from "../api/queries";
import type { Scenario, Schemas } from "../api/types";
import { nameDataset } from "../datasets/about";
import { formatMs, plural } from "../lib/format";
import { useTitle } from "../lib/hooks";
import { NotFoundPage } from "../pages/NotFoundPage";
import { REUSED } from "../shell/run/kinds";
import { Disclosure } from "../shell/evidence/DataView";
import { proceduresOn } from "../shell/procedures";
import { BusyButton } from "../ui/BusyButton";
import { Choice, Form } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { JobProgress } from "../ui/JobProgress";
import { Panel, Tabs } from "../ui/Page";
import { ErrorNotice, ErrorPage, Loading } from "../ui/States";
import { ProofView } from "./ProofView";
import { Studies } from "./Studies";
import { proveCase, proveRun } from "./proving";

type Job = Schemas["JobRecord"];

export default function ProofPage(route: { scenario?: string; run?: string }) {
  useTitle("Proof");
  const scenarios = useQuery(scenariosQuery);
  if (scenarios.error) return <ErrorPage error={scenarios.error} retry={scenarios.refetch} />;
  if (!scenarios.data) return <Loading>Opening…</Loading>;
  const provable = scenarios.data.filter((each) => each.provable);
  const scenario = provable.find(({ id }) => id === (route.scenario ?? id));
  if (!scenario) return <NotFoundPage />;
  return (
    <div className="page proof stack">
      <div>
        <h1>The proof: {scenario.title}</h1>
        <p className="muted">
          An oracle works every figure out again from the dataset, with none of the graph's code.
          Only what is marked Recorded is stored in advance.
        </p>
      </div>
      {provable.length > 1 && !route.run && (
        <Tabs
          label="Scenarios"
          shown={`/proof/${scenario.id}`}
          tabs={provable.map(({ id, title }) => [`/proof/${id}`, title])}
        />
      )}
      {route.run ? (
        <OwnRun scenario={scenario} id={route.run} />
      ) : (
        <OnRequest key={scenario.id} scenario={scenario} />
      )}
    </div>
  );
}

function OwnRun({ scenario, id }: { scenario: Scenario; id: string }) {
  const [job, setJob] = useState<Job>();
  const run = useQuery({
    queryKey: ["proved-run", id],
    queryFn: () => body(api.GET("/api/v1/runs/{id}", withId(id))),
    staleTime: Infinity,
  }).data;
  const sandbox = useQuery({ ...sandboxQuery(run?.sandbox_id ?? ""), enabled: Boolean(run) }).data;
  const offered = scenario.datasets.find(({ name }) => name === sandbox?.dataset);
  const proof = useQuery({
    queryKey: ["proof", id],
    queryFn: () => proveRun(id, setJob),
    staleTime: Infinity,
  });
  return (
    <>
      {run && (
        <div className="row">
          <Link href={`/sandboxes/${run.sandbox_id}`} className="button">
            <Icon name="left" />
            Back to the room
          </Link>
          <p className="muted small">
            Your run, with all that had happened in your sandbox by then.
          </p>
        </div>
      )}
      <ErrorNotice error={proof.error} retry={proof.refetch} />
      {proof.isFetching && job && <JobProgress job={job} />}
      <Outcome scenario={scenario} dataset={offered?.name} proof={proof.data} />
    </>
  );
}

function OnRequest({ scenario }: { scenario: Scenario }) {
  const cases = scenario.datasets.flatMap((dataset, place) =>
    // A scenario's own presets name things in its first dataset.
    (place && !dataset.presets.length ? [] : proceduresOn(scenario, dataset)).flatMap((procedure) =>
      procedure.presets.map((preset) => ({
        title: `${nameDataset(dataset)}: ${preset.title}`,
        request: {
          scenario: scenario.id,
          dataset: dataset.name,
          procedure: procedure.name,
          arguments: preset.arguments,
        },
      })),
    ),
  );
  const [chosen, choose] = useState("0");
  const [job, setJob] = useState<Job>();
  const proof = useMutation({
    mutationFn: () => proveCase(cases[Number(chosen)]!.request, setJob),
    onMutate: () => setJob(undefined),
  });
  return (
    <>
      <Form className="inline-form" submits={proof}>
        <Choice
          label="Case"
          value={chosen}
          options={cases.map(({ title }, index) => [String(index), title])}
          onChange={(index) => {
            if (proof.isPending) return;
            choose(index);
            proof.reset();
          }}
        />
        <BusyButton type="submit" className="primary" busy={proof.isPending}>
          Compute both now
        </BusyButton>
      </Form>
      <p className="muted small">To check a run of your own, choose Prove it in its room.</p>
      <ErrorNotice error={proof.error} />
      {proof.isPending &&
        (job ? <JobProgress job={job} /> : <Loading>The graph is running it…</Loading>)}
      <Outcome
        scenario={scenario}
        dataset={cases[Number(chosen)]?.request.dataset}
        proof={proof.data}
      />
    </>
  );
}

interface OutcomeProps {
  scenario: Scenario;
  dataset?: string;
  proof?: Schemas["Proof"];
}

function Outcome({ scenario, dataset, proof }: OutcomeProps) {
  const statements = useQuery({
    queryKey: ["statements", scenario.id],
    queryFn: () =>
      body(
        api.GET("/api/v1/scenarios/{scenario}/statements", {
          params: { path: { scenario: scenario.id } },
        }),
      ),
    staleTime: Infinity,
  });
  const named = new Map(
    statements.data?.map(({ name }) => [
      name,
      statements.data.filter((each) => each.name === name),
    ]),
  );
  const about = scenario.datasets.find(({ name }) => name === dataset);
  const usageOf = (name: string) => proof?.statements.find((each) => each.name === name);
  const reused = usageOf(REUSED);
  return (
    <>
      {proof && <ProofView proof={proof} />}
      {dataset && <Studies scenario={scenario.id} dataset={dataset} />}
      <Panel title="Every statement">
        <p className="muted small">
          All the Cypher that this scenario can run.
          {reused &&
            ` The calls leave out ${plural(reused.times, "step")} that this run reused from its class.`}
        </p>
        <ErrorNotice error={statements.error} retry={statements.refetch} />
        <div>
          {[...named]
            .map(([name, forms]) => ({ name, forms, used: usageOf(name) }))
            .toSorted((a, b) => Number(!a.used) - Number(!b.used))
            .map(({ name, forms, used }) => (
              <Disclosure
                key={name}
                title={<code>{name}</code>}
                note={used && `${plural(used.times, "call")}, ${formatMs(used.engine_ms)}`}
              >
                {forms.map(({ cypher }) => (
                  <pre key={cypher} tabIndex={0}>
                    {cypher}
                  </pre>
                ))}
              </Disclosure>
            ))}
        </div>
      </Panel>
      {about && (
        <p className="muted small">
          {about.notice} {about.credit}
        </p>
      )}
    </>
  );
}
