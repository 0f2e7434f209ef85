import { useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { allPages } from "../api/pages";
import { queryClient } from "../api/queries";
import type { Schemas } from "../api/types";
import { formatMoment, plural } from "../lib/format";
import { ConfirmButton } from "../ui/Actions";
import { ErrorNotice } from "../ui/States";

const queryKey = ["datasets", "versions"];

export function RemovalCost() {
  return (
    <p>
      Sandboxes and classes that have it keep it. Once the last of them has gone,{" "}
      <strong>exported files that were made on it can’t be imported</strong>, unless you import the
      same dataset again under the same name.
    </p>
  );
}

export function EarlierVersions({ admin }: { admin: boolean }) {
  const versions = useQuery({
    queryKey,
    queryFn: () =>
      allPages((offset) =>
        body(api.GET("/api/v1/dataset-versions", { params: { query: { offset } } })),
      ),
  });
  if (!versions.data?.length)
    return <ErrorNotice error={versions.error} retry={versions.refetch} />;
  return (
    <section className="dataset card stack" aria-label="Earlier versions">
      <h2>Earlier versions</h2>
      <p className="muted small">
        A replaced dataset is kept until you delete it, so that exports made on it still import.
      </p>
      <ul className="dataset-versions stack">
        {versions.data.map((each) => (
          <Version key={each.id} version={each} admin={admin} />
        ))}
      </ul>
    </section>
  );
}

function Version({ version, admin }: { version: Schemas["VersionRecord"]; admin: boolean }) {
  const { id, name, title, sandboxes, classes } = version;
  const remove = () =>
    body(api.DELETE("/api/v1/dataset-versions/{version}", { params: { path: { version: id } } }));
  return (
    <li>
      <div>
        <strong>{title}</strong> <code className="muted small">{name}</code>
        <p className="muted small">
          Version <code>{id.slice(0, 8)}</code>, imported {formatMoment(version.imported_at)}. In{" "}
          {plural(sandboxes, "sandbox", "sandboxes")} and {plural(classes, "class", "classes")}.
        </p>
      </div>
      {(admin || !version.public) && (
        <ConfirmButton
          label="Delete"
          className="quiet"
          title={`Delete version ${id.slice(0, 8)} of ${name}?`}
          action="Delete it"
          act={() => remove().then(() => queryClient.invalidateQueries({ queryKey }))}
        >
          <RemovalCost />
        </ConfirmButton>
      )}
    </li>
  );
}
