import { useId, type ChangeEvent } from "react";
import type { Field, Typed } from "../lib/schemaForm";

interface Props {
  fields: Field[];
  typed: Typed;
  onChange: (typed: Typed) => void;
}

const FORMATS: Partial<Record<Field["kind"], string>> = {
  list: "Put commas between several.",
  json: "As JSON.",
};

function choicesOf({ kind, schema }: Field): string[][] | undefined {
  if (kind === "flag")
    return [
      ["true", "Yes"],
      ["false", "No"],
    ];
  return schema.enum?.map((choice) => [String(choice), String(choice)]);
}

/** The fields of a tool's arguments, or of an exercise's response. */
export function SchemaFields({ fields, typed, onChange }: Props) {
  const prefix = useId();
  return fields.map((field) => {
    const { name, label, kind, required, schema } = field;
    const id = `${prefix}-${name}`;
    const help = [field.help, FORMATS[kind]].filter(Boolean).join(" ");
    const choices = choicesOf(field);
    const control = {
      id,
      required,
      className: "input",
      value: typed[name] ?? "",
      "aria-describedby": help ? `${id}-help` : undefined,
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
        onChange({ ...typed, [name]: target.value }),
    };
    const whole = schema.type === "integer" && (schema.minimum ?? -1) >= 0;
    return (
      <div key={name} className="field">
        <label htmlFor={id}>
          {label} {!required && <span className="muted">(optional)</span>}
        </label>
        {choices ? (
          <select {...control}>
            <option value="" />
            {choices.map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        ) : (
          <input
            {...control}
            autoComplete="off"
            inputMode={whole ? "numeric" : undefined}
            maxLength={schema.maxLength}
          />
        )}
        {help && (
          <p id={`${id}-help`} className="muted small">
            {help}
          </p>
        )}
      </div>
    );
  });
}
