import "./datasets.css";

import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { SignedIn } from "../account/SignedIn";
import { api, body } from "../api/client";
import { allPages } from "../api/pages";
import { queryClient, scenariosQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { formatNumber, humanize, plural } from "../lib/format";
import { useTitle } from "../lib/hooks";
import { OpenDataset } from "../pages/OtherNetworks";
import { Disclosure } from "../shell/evidence/DataView";
import { ActionButton, ConfirmButton, Opener } from "../ui/Actions";
import { JobProgress } from "../ui/JobProgress";
import { ErrorNotice, Loading, StatePage } from "../ui/States";
import { aboutUpload } from "./about";
import { EarlierVersions, RemovalCost } from "./EarlierVersions";
import { UploadDialog } from "./UploadDialog";

const POLL_MS = 700;

const refresh = () =>
  queryClient.invalidateQueries({
    predicate: ({ queryKey }) => ["datasets", "scenarios"].includes(String(queryKey[0])),
  });

/** Earlier failures of that name go too, or the next would take its place. */
async function dismiss(imports: Schemas["ImportRecord"][], name: string) {
  for (const { id: job } of imports.filter((each) => each.name === name && each.failure))
    await body(api.DELETE("/api/v1/imports/{job}", { params: { path: { job } } }));
  await queryClient.invalidateQueries({ queryKey: ["imports"] });
}

export default function DatasetsPage() {
  useTitle("Datasets");
  return (
    <SignedIn>
      {({ role }) =>
        role === "member" ? (
          <StatePage icon="info" title="Datasets are for instructors">
            <p className="muted">An admin can make you one.</p>
          </StatePage>
        ) : (
          <Datasets admin={role === "admin"} />
        )
      }
    </SignedIn>
  );
}

function Datasets({ admin }: { admin: boolean }) {
  const scenarios = useQuery(scenariosQuery).data?.filter(({ importer }) => importer) ?? [];
  const datasets = useQuery({
    queryKey: ["datasets"],
    queryFn: () =>
      allPages((offset) => body(api.GET("/api/v1/datasets", { params: { query: { offset } } }))),
  });
  const imports = useQuery({
    queryKey: ["imports"],
    queryFn: async () => (await body(api.GET("/api/v1/imports"))).results,
    refetchInterval: ({ state }) =>
      state.data?.some((each) => ["queued", "running"].includes(each.state)) ? POLL_MS : false,
  });
  const finished = imports.data?.find(({ state }) => state === "finished")?.id;
  useEffect(() => {
    if (finished) void refresh();
  }, [finished]);
  // A failure is old news once that name has been tried again.
  const latest = imports.data?.filter(
    (each, index, all) => all.findIndex(({ name }) => name === each.name) === index,
  );

  return (
    <div className="page stack">
      <div className="page-heading">
        <div>
          <h1>Datasets</h1>
          <p className="muted">
            What you import is private to you and your classes, until an admin publishes it.
          </p>
        </div>
        {scenarios.length > 0 && (
          <Opener label="Import a dataset" icon="upload" className="primary">
            {(close) => <UploadDialog scenarios={scenarios} onClose={close} />}
          </Opener>
        )}
      </div>
      <ErrorNotice error={datasets.error ?? imports.error} retry={datasets.refetch} />
      {latest?.map(
        (each) =>
          each.state !== "finished" && (
            <section
              key={each.id}
              className="dataset card stack"
              aria-label={`Import of ${each.name}`}
            >
              <h2>{each.failure ? `${each.name} was not imported` : `Importing ${each.name}`}</h2>
              <JobProgress job={each} />
              {each.failure && (
                <div>
                  <ActionButton
                    aria-label={`Dismiss the import of ${each.name}`}
                    act={() => dismiss(imports.data ?? [], each.name)}
                  >
                    Dismiss
                  </ActionButton>
                </div>
              )}
            </section>
          ),
      )}
      {datasets.isPending && <Loading>Reading…</Loading>}
      {datasets.data
        ?.toSorted((a, b) => (b.imported_at ?? "").localeCompare(a.imported_at ?? ""))
        .map((each) => (
          <Dataset key={`${each.scenario} ${each.name}`} dataset={each} admin={admin} />
        ))}
      <EarlierVersions admin={admin} />
    </div>
  );
}

function Dataset({ dataset, admin }: { dataset: Schemas["DatasetRecord"]; admin: boolean }) {
  const { scenario, name, title, bundled, mine, figures, notes } = dataset;
  const route = "/api/v1/scenarios/{scenario}/datasets/{dataset}";
  const params = { path: { scenario, dataset: name } };
  const publish = () =>
    body(api.PATCH(route, { params, body: { public: !dataset.public } })).then(refresh);
  return (
    <section className="dataset card stack" aria-label={title}>
      <h2>
        {title} <code className="muted small">{name}</code>{" "}
        <span className={`tag ${dataset.public ? "good" : "warn"}`}>
          {bundled ? "Bundled" : dataset.public ? "Public" : "Private"}
        </span>
      </h2>
      {!bundled && <p className="small">{aboutUpload(dataset, mine ? "you" : dataset.owner)}</p>}
      <p className="muted small">
        {dataset.description} <strong>{dataset.notice}</strong> {dataset.credit}
      </p>
      {!bundled && (
        <dl className="dataset-figures">
          {Object.entries(figures).map(([label, value]) => (
            <div key={label}>
              <dt className="muted small">{humanize(label)}</dt>
              <dd>{typeof value === "number" ? formatNumber(value) : value}</dd>
            </div>
          ))}
        </dl>
      )}
      {notes.length > 0 && (
        <Disclosure title="What was skipped or assumed" note={plural(notes.length, "note")}>
          <ul className="stack small">
            {notes.map(({ kind, text }) => (
              <li key={text}>
                <span className={`tag ${kind === "skipped" ? "warn" : ""}`}>{humanize(kind)}</span>{" "}
                {text}
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
      <div className="row">
        {(dataset.public || mine) && (
          <OpenDataset scenario={scenario} dataset={name} title={title} />
        )}
        {admin && !bundled && (
          <ActionButton act={publish}>{dataset.public ? "Make private" : "Publish"}</ActionButton>
        )}
        {!bundled && (admin || !dataset.public) && (
          <ConfirmButton
            label="Remove"
            className="quiet"
            title={`Remove ${title}?`}
            action="Remove it"
            act={() => body(api.DELETE(route, { params })).then(refresh)}
          >
            <p>Nobody can open a new copy, and its earlier versions go too.</p>
            <RemovalCost />
          </ConfirmButton>
        )}
      </div>
    </section>
  );
}
