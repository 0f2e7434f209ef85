import { use, useId, useRef, type ChangeEvent } from "react";
import { isBlank, textOf, typedOf, type Field, type Typed } from "../lib/schemaForm";
import { Combobox } from "./Combobox";
import { Check } from "./Form";
import { Icon } from "./Icon";
import { PictureContext, suggestNames } from "./names";

interface Props {
  fields: Field[];
  typed: Typed;
  /** They are those of an optional group that nobody has touched, so none is required yet. */
  idle?: boolean;
  onChange: (typed: Typed) => void;
}

interface EntryProps<Entry> {
  field: Field;
  entry: Entry | undefined;
  required: boolean;
  onChange: (entry: Entry) => void;
}

const FORMATS: Partial<Record<Field["kind"], string>> = {
  list: "Put commas between several.",
  json: "As JSON.",
};

const INPUT_TYPES: Partial<Record<Field["kind"], string>> = {
  date: "date",
  moment: "datetime-local",
};

function choicesOf({ kind, schema }: Field): string[][] | undefined {
  if (kind === "flag")
    return [
      ["true", "Yes"],
      ["false", "No"],
    ];
  return schema.enum?.map((choice) => [String(choice), String(choice)]);
}

const mustFill = ({ required, nullable }: Field) => required && !nullable;

/** The fields of a tool's arguments, or of an exercise's response. */
export function SchemaFields({ fields, typed, idle = false, onChange }: Props) {
  return fields.map((field) => {
    const { name, kind } = field;
    const entry = typed[name];
    const shared = {
      field,
      required: !idle && mustFill(field),
      onChange: (changed: Typed[string]) => onChange({ ...typed, [name]: changed }),
    };
    if (kind === "rows")
      return <Rows key={name} {...shared} entry={Array.isArray(entry) ? entry : undefined} />;
    if (kind === "group") {
      const inner = typeof entry === "object" && !Array.isArray(entry) ? entry : undefined;
      return <Group key={name} {...shared} entry={inner} />;
    }
    return <Single key={name} {...shared} entry={typeof entry === "string" ? entry : undefined} />;
  });
}

function Label({ field }: { field: Field }) {
  return (
    <>
      {field.label} {!mustFill(field) && <span className="muted">(optional)</span>}
    </>
  );
}

function Single({ field, entry = "", required, onChange }: EntryProps<string>) {
  const id = useId();
  const picture = use(PictureContext);
  const { label, kind, schema } = field;
  const standIn = textOf(field, schema.default);
  if (kind === "flag" && standIn && !field.nullable) {
    return (
      <Check checked={(entry || standIn) === "true"} onChange={(on) => onChange(String(on))}>
        {label} <small>{field.help}</small>
      </Check>
    );
  }

  const lists = schema["x-among"];
  // The same field before the picture has come: replacing it would drop what is being typed.
  if (lists) {
    return (
      <Combobox
        label={mustFill(field) ? label : `${label} (optional)`}
        placeholder="Type a name"
        optional={!required}
        text={entry}
        options={picture ? suggestNames(picture, lists, entry) : undefined}
        render={({ id, about }) => (
          <>
            {id} <span className="muted small">{about}</span>
          </>
        )}
        onType={onChange}
        onPick={({ id }) => onChange(id)}
      />
    );
  }

  const among = schema.items?.enum && `Any of: ${schema.items.enum.join(", ")}.`;
  const help = [field.help, among, FORMATS[kind]].filter(Boolean).join(" ");
  const choices = choicesOf(field);
  const example = textOf(field, schema.examples?.[0]);
  const control = {
    id,
    required,
    className: "input",
    value: choices ? entry || standIn : entry,
    "aria-describedby": help ? `${id}-help` : undefined,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange(target.value),
  };
  const whole = schema.type === "integer" && (schema.minimum ?? -1) >= 0;
  return (
    <div className="field">
      <label htmlFor={id}>
        <Label field={field} />
      </label>
      {choices ? (
        <select {...control}>
          {!standIn && <option value="" />}
          {choices.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...control}
          type={INPUT_TYPES[kind]}
          autoComplete="off"
          inputMode={whole ? "numeric" : undefined}
          maxLength={schema.maxLength}
          placeholder={standIn || (example && `Such as ${example}`)}
        />
      )}
      {help && (
        <p id={`${id}-help`} className="muted small">
          {help}
        </p>
      )}
    </div>
  );
}

function Group({ field, entry = {}, required, onChange }: EntryProps<Typed>) {
  return (
    <fieldset className="field-group">
      <legend>
        <Label field={field} />
      </legend>
      {field.help && <p className="muted small">{field.help}</p>}
      <SchemaFields
        fields={field.fields}
        typed={entry}
        idle={!required && isBlank(entry)}
        onChange={onChange}
      />
    </fieldset>
  );
}

function Rows({ field, entry: rows = [], onChange }: EntryProps<Typed[]>) {
  const { label, fields, schema } = field;
  const add = useRef<HTMLButtonElement>(null);
  const full = rows.length >= (schema.maxItems ?? Infinity);
  return (
    <fieldset className="field-group">
      <legend>
        <Label field={field} />
      </legend>
      {field.help && <p className="muted small">{field.help}</p>}
      {rows.map((row, index) => (
        <fieldset key={index} className="field-group">
          <legend>Row {index + 1}</legend>
          <SchemaFields
            fields={fields}
            typed={row}
            onChange={(changed) => onChange(rows.with(index, changed))}
          />
          <button
            type="button"
            className="button quiet compact"
            onClick={() => {
              onChange(rows.toSpliced(index, 1));
              add.current?.focus();
            }}
          >
            <Icon name="trash" />
            Remove row {index + 1}
          </button>
        </fieldset>
      ))}
      <button
        ref={add}
        type="button"
        className="button compact"
        aria-disabled={full}
        onClick={() => full || onChange([...rows, typedOf(fields)])}
      >
        <Icon name="plus" />
        Add to {label.toLowerCase()}
      </button>
    </fieldset>
  );
}
