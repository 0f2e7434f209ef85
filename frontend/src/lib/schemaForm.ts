/** Turns the JSON Schema of some arguments into a form's fields, and what was typed into values. */
import { humanize } from "./format";
import { isRecord } from "./records";

interface Schema {
  type?: string;
  format?: string;
  /** The lists of the picture that have the names to suggest. */
  "x-among"?: string[];
  title?: string;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  enum?: unknown[];
  const?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}

const PLAIN = ["string", "integer", "number"];
/** A schema may refer to itself. Below this many levels, values are typed as JSON. */
const DEEPEST = 3;

export interface Field {
  name: string;
  label: string;
  help?: string;
  required: boolean;
  /** Null is a value of its own, so it may be left blank even where it is required. */
  nullable: boolean;
  /** A group is one record, and rows are a list of them. JSON is the last resort. */
  kind:
    "text" | "date" | "moment" | "number" | "flag" | "choice" | "list" | "group" | "rows" | "json";
  /** Those of a group, or of each row. */
  fields: Field[];
  schema: Schema;
}

/** What was typed, by field. A group holds its own, and rows hold one each. */
export interface Typed {
  [name: string]: string | Typed | Typed[] | undefined;
}

/** Follows a reference, and takes an optional value for the value itself. */
function plain(schema: Schema, root: Schema): Schema {
  const { $ref, anyOf, ...own } = schema;
  const options = anyOf?.filter(({ type }) => type !== "null");
  const inner = $ref ? root.$defs?.[$ref.replace("#/$defs/", "")] : options?.[0];
  if (!inner || (options && options.length > 1)) return own;
  return { ...plain(inner, root), title: undefined, ...own };
}

function kindOf({ type, format, enum: choices, items }: Schema, nested: boolean): Field["kind"] {
  if (nested) return items ? "rows" : "group";
  if (choices) return "choice";
  if (format === "date") return "date";
  if (format === "date-time") return "moment";
  if (type === "string") return "text";
  if (type === "integer" || type === "number") return "number";
  if (type === "boolean") return "flag";
  return type === "array" && PLAIN.includes(items?.type ?? "") ? "list" : "json";
}

export function fieldsOf(record: Schema, root = record, depth = 1): Field[] {
  return Object.entries(record.properties ?? {}).map(([name, given]) => {
    const schema = plain(given, root);
    if (schema.items) schema.items = plain(schema.items, root);
    if (schema.const !== undefined) schema.enum = [schema.const];
    const fields = depth < DEEPEST ? fieldsOf(schema.items ?? schema, root, depth + 1) : [];
    const titled = schema.title?.toLowerCase() !== humanize(name).toLowerCase();
    return {
      name,
      // Pydantic's own title is the name again, with a capital on every word.
      label: (titled && schema.title) || humanize(name),
      help: schema.description,
      required: record.required?.includes(name) ?? false,
      nullable: given.anyOf?.some(({ type }) => type === "null") ?? false,
      kind: kindOf(schema, fields.length > 0),
      fields,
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
    case "date":
      return text;
    case "moment":
      // The picker has no zone, and means this browser's.
      return new Date(text).toISOString();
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
    default:
      try {
        return JSON.parse(text);
      } catch {
        throw new Error(`${label}: this is not valid JSON.`);
      }
  }
}

export const isBlank = (entry: Typed[string]): boolean =>
  typeof entry === "object"
    ? !Array.isArray(entry) && Object.values(entry).every(isBlank)
    : !entry?.trim();

function read(field: Field, entry: Typed[string]): unknown {
  if (entry === undefined || isBlank(entry)) {
    if (!field.required) return undefined;
    if (field.nullable) return null;
    return field.kind === "rows" ? [] : field.kind === "group" ? {} : undefined;
  }
  if (typeof entry === "string") return valueOf(field, entry.trim());
  return Array.isArray(entry)
    ? entry.map((row) => valuesOf(field.fields, row))
    : valuesOf(field.fields, entry);
}

/** A blank field is left out, so that its default holds. */
export function valuesOf(fields: Field[], typed: Typed): Record<string, unknown> {
  return Object.fromEntries(
    fields
      .map((field) => [field.name, read(field, typed[field.name])] as const)
      .filter(([, value]) => value !== undefined),
  );
}

/** One value, as it would be typed. */
export function textOf({ kind }: Field, value: unknown): string {
  if (value === undefined || value === null) return "";
  if (kind === "moment" && typeof value === "string") {
    const at = new Date(value);
    return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
  if (kind === "list" && Array.isArray(value)) return value.join(", ");
  return typeof value === "string" && kind !== "json" ? value : JSON.stringify(value);
}

/** A form filled in with some values, such as an example, and otherwise with its defaults. */
export function typedOf(fields: Field[], values?: unknown): Typed {
  const given = isRecord(values) ? values : {};
  return Object.fromEntries(
    fields.map((field): [string, Typed[string]] => {
      const { name, kind, schema } = field;
      const value = Object.hasOwn(given, name) ? given[name] : schema.default;
      if (kind === "group") return [name, value ? typedOf(field.fields, value) : undefined];
      if (kind !== "rows") return [name, textOf(field, value)];
      return [
        name,
        Array.isArray(value) ? value.map((row) => typedOf(field.fields, row)) : undefined,
      ];
    }),
  );
}
