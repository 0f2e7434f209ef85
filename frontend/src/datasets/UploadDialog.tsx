import { useId, useState } from "react";
import { api, body } from "../api/client";
import { queryClient } from "../api/queries";
import type { Scenario } from "../api/types";
import { useDraft } from "../lib/drafts";
import { formatNumber } from "../lib/format";
import { fieldsOf, valuesOf, type Typed } from "../lib/schemaForm";
import { Disclosure } from "../shell/evidence/DataView";
import { ActionDialog } from "../ui/Actions";
import { Check, Choice, Field } from "../ui/Form";
import { SchemaFields } from "../ui/SchemaFields";
import { ColumnPicker } from "./ColumnPicker";

interface Props {
  /** Those that take datasets: at least one. */
  scenarios: Scenario[];
  onClose: () => void;
}

export function UploadDialog({ scenarios, onClose }: Props) {
  const prefix = useId();
  const [scenario, setScenario] = useDraft("upload.scenario", scenarios[0]!.id);
  const [name, setName] = useDraft("upload.name", "");
  const [replace, setReplace] = useState(false);
  const [files, setFiles] = useState<Partial<Record<string, File>>>({});
  // By file, so that another file starts afresh.
  const [columns, setColumns] = useState<Record<string, Record<string, string>>>({});
  const [typed, setTyped] = useDraft<Typed>("upload.typed", {});
  const importer = scenarios.find(({ id }) => id === scenario)!.importer!;
  const all = fieldsOf(importer.options_schema).filter(({ schema }) => !("x-column" in schema));
  // What decides how a previewed file is read stands beside it, and not among the options.
  const switches = importer.previews ? all.filter(({ kind }) => kind === "flag") : [];
  const fields = all.filter((field) => !switches.includes(field));
  const limit = `${formatNumber(importer.most_bytes / 2 ** 20)} MB`;

  async function upload() {
    const form = new FormData();
    let bytes = 0;
    for (const { name: field } of importer.files) {
      const file = files[field];
      if (file) form.set(field, file);
      bytes += file?.size ?? 0;
    }
    if (bytes > importer.most_bytes) throw new Error(`Together, the files are over ${limit}.`);
    const options = JSON.stringify(Object.assign(valuesOf(all, typed), ...Object.values(columns)));
    for (const [field, text] of Object.entries({ scenario, name, options, replace }))
      form.set(field, String(text).trim());
    // The generated type has no room for a FormData, which the client sends as it is.
    await body(api.POST("/api/v1/imports", { body: form as never }));
    await queryClient.invalidateQueries({ queryKey: ["imports"] });
  }

  return (
    <ActionDialog
      draft="upload"
      title="Import a dataset"
      action="Import"
      act={upload}
      onClose={onClose}
    >
      {scenarios.length > 1 && (
        <Choice
          label="Scenario"
          value={scenario}
          options={scenarios.map(({ id, title }) => [id, title])}
          onChange={(next) => {
            setScenario(next);
            setFiles({});
            setColumns({});
            setTyped({});
          }}
        />
      )}
      <Field
        label="Name"
        help={`Letters, digits and hyphens, such as my-network. The files may total ${limit}.`}
        required
        value={name}
        onChange={setName}
      />
      {importer.files.map(({ name: field, title, description, required }) => (
        <div key={`${scenario} ${field}`} className="field">
          <label htmlFor={prefix + field}>
            {title} {!required && <span className="muted">(optional)</span>}
          </label>
          <input
            id={prefix + field}
            type="file"
            required={required}
            aria-describedby={`${prefix}${field}-help`}
            onChange={({ target }) => {
              setFiles({ ...files, [field]: target.files?.[0] });
              setColumns({ ...columns, [field]: {} });
            }}
          />
          <p id={`${prefix}${field}-help`} className="muted small">
            {description}
          </p>
          {importer.previews && files[field] && files[field].size <= importer.most_bytes && (
            <ColumnPicker
              key={`${files[field].name} ${files[field].lastModified}`}
              {...{ scenario, field }}
              file={files[field]}
              chosen={columns[field] ?? {}}
              onChoose={(chosen) => setColumns({ ...columns, [field]: chosen })}
            />
          )}
        </div>
      ))}
      <SchemaFields fields={switches} typed={typed} onChange={setTyped} />
      <Disclosure title="Options">
        <div className="stack">
          <SchemaFields fields={fields} typed={typed} onChange={setTyped} />
          <Check checked={replace} onChange={setReplace}>
            Replace my dataset of this name, and keep it as an earlier version
          </Check>
        </div>
      </Disclosure>
    </ActionDialog>
  );
}
