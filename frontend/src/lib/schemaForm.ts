/** Turns the JSON Schema of some arguments into a form's fields, and what was typed into values. */
import { humanize } from "./format";

interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  items?: Schema;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}

const PLAIN = ["string", "integer", "number"];

export interface Field {
  name: string;
  label: string;
  help?: string;
  required: boolean;
  /** JSON is the last resort, for a nested value. */
  kind: "text" | "number" | "flag" | "choice" | "list" | "json";
  schema: Schema;
}

export type Typed = Partial<Record<string, string>>;

/** Follows a reference, and takes an optional value for the value itself. */
function plain(schema: Schema, root: Schema): Schema {
  const { $ref, anyOf, ...own } = schema;
  const options = anyOf?.filter(({ type }) => type !== "null");
  const inner = $ref ? root.$defs?.[$ref.replace("#/$defs/", "")] : options?.[0];
  if (!inner || (options && options.length > 1)) return own;
  return { ...plain(inner, root), title: undefined, ...own };
}

function kindOf({ type, enum: choices, items }: Schema): Field["kind"] {
  if (choices) return "choice";
  if (type === "string") return "text";
  if (type === "integer" || type === "number") return "number";
  if (type === "boolean") return "flag";
  return type === "array" && PLAIN.includes(items?.type ?? "") ? "list" : "json";
}

export function fieldsOf(root: Schema): Field[] {
  return Object.entries(root.properties ?? {}).map(([name, given]) => {
    const schema = plain(given, root);
    if (schema.items) schema.items = plain(schema.items, root);
    return {
      name,
      label: schema.title ?? humanize(name),
      help: schema.description,
      required: root.required?.includes(name) ?? false,
      kind: kindOf(schema),
      schema,
    };
  });
}

/** People copy figures as the page shows them, with commas between thousands. */
function toNumber(text: string, label: string): number {
  const number = Number(text.replace(/(?<=\d)[,\s](?=\d{3}(?!\d))/g, "").replace("−", "-"));
  if (!Number.isFinite(number)) throw new Error(`${label}: “${text}” is not a number.`);
  return number;
}

function valueOf({ kind, schema, label }: Field, text: string): unknown {
  switch (kind) {
    case "text":
      return text;
    case "number":
      return toNumber(text, label);
    case "flag":
      return text === "true";
    case "choice":
      return schema.enum?.find((choice) => String(choice) === text);
    case "list": {
      const items = text.split(",").flatMap((item) => item.trim() || []);
      return schema.items?.type === "string" ? items : items.map((item) => toNumber(item, label));
    }
    case "json":
      try {
        return JSON.parse(text);
      } catch {
        throw new Error(`${label}: this is not valid JSON.`);
      }
  }
}

/** A blank field is left out, so that its default holds. */
export function valuesOf(fields: Field[], typed: Typed): Record<string, unknown> {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const text = typed[field.name]?.trim();
      return text ? [[field.name, valueOf(field, text)]] : [];
    }),
  );
}
