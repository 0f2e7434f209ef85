/** The editor's fields. Each keeps what is typed, and hands on the value that it stands for. */
import { useState, type ComponentProps, type ReactNode } from "react";
import { Field, type FieldProps } from "../../ui/Form";
import { Prose } from "../../ui/Prose";

interface Valued<Value> extends Omit<FieldProps, "value" | "onChange"> {
  value: Value | null | undefined;
  onChange: (value: Value | undefined) => void;
}

interface ParsedProps<Value> extends Valued<Value> {
  /** It throws, with a message for the author, if the text stands for no value. */
  parse: (text: string) => Value;
  show: (value: Value) => string;
}

function ParsedField<Value>({ value, onChange, parse, show, ...rest }: ParsedProps<Value>) {
  const shown = value == null ? "" : show(value);
  const [typed, setTyped] = useState({ text: shown, of: shown });
  if (typed.of !== shown) setTyped({ text: shown, of: shown });
  function read(input: HTMLInputElement) {
    const text = input.value;
    try {
      const next = text.trim() ? parse(text) : undefined;
      input.setCustomValidity("");
      setTyped({ text, of: next === undefined ? "" : show(next) });
      onChange(next);
    } catch (error) {
      input.setCustomValidity((error as Error).message);
      setTyped({ text, of: shown });
    }
  }
  return (
    <Field
      {...rest}
      value={typed.text}
      onChange={() => undefined}
      onInput={({ currentTarget }) => read(currentTarget)}
    />
  );
}

export const NumberField = (props: Valued<number>) => (
  <ParsedField type="number" parse={Number} show={String} {...props} />
);

function parseBound(text: string): number | string {
  if (/^\{\{\w+\}\}$/.test(text.trim())) return text.trim();
  if (!Number.isFinite(Number(text))) throw new Error("Give a number, or a {{parameter}}.");
  return Number(text);
}

export const BoundField = (props: Valued<number | string>) => (
  <ParsedField parse={parseBound} show={String} {...props} />
);

export const ListField = (props: Valued<string[]>) => (
  <ParsedField
    parse={(text) => text.split("|").flatMap((each) => each.trim() || [])}
    show={(items) => items.join(" | ")}
    {...props}
  />
);

export const ArgumentsField = (props: Valued<Record<string, unknown>>) => (
  <ParsedField
    parse={(text) => JSON.parse(text) as Record<string, unknown>}
    show={(value) => JSON.stringify(value)}
    placeholder='{"from": "{{station}}"}'
    {...props}
  />
);

interface CypherProps extends Omit<ComponentProps<typeof Prose>, "value" | "onChange"> {
  value: string | null | undefined;
  onChange: (cypher: string | undefined) => void;
}

export const CypherField = ({ value, onChange, ...rest }: CypherProps) => (
  <div className="field code">
    <Prose
      {...rest}
      longest={10_000}
      value={value ?? ""}
      onChange={(text) => onChange(text || undefined)}
    />
  </div>
);

interface PartsProps<Part> {
  name: string;
  parts: Part[] | undefined;
  blank: Part;
  onChange: (parts: Part[]) => void;
  children: (part: Part, replace: (part: Part) => void) => ReactNode;
}

/** A list of checks, steps or variations. */
export function Parts<Part>({ name, parts = [], blank, onChange, children }: PartsProps<Part>) {
  return (
    <>
      {parts.map((part, index) => (
        <div
          key={index}
          className="task-part stack"
          role="group"
          aria-label={`${name} ${index + 1}`}
        >
          {children(part, (next) => onChange(parts.map((each, n) => (n === index ? next : each))))}
          <div>
            <button
              type="button"
              className="link"
              onClick={() => onChange(parts.filter((_, n) => n !== index))}
            >
              Remove this {name}
            </button>
          </div>
        </div>
      ))}
      <div>
        <button
          type="button"
          className="button compact"
          onClick={() => onChange([...parts, blank])}
        >
          Add a {name}
        </button>
      </div>
    </>
  );
}
