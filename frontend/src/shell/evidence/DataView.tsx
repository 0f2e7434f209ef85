/** Shows any tool's data: single values as a list, and lists of records as tables. */
import "./evidence.css";

import { createContext, use, useState, type ReactNode } from "react";
import { recordRows } from "../../lib/cells";
import { formatNumber, humanize, plural } from "../../lib/format";
import { isRecord } from "../../lib/records";
import { Icon } from "../../ui/Icon";
import { TableDownloads } from "../../ui/TableDownloads";

const FIRST_ROWS = 8;
const MORE_ROWS = 100;
/** A list of so few values fits on the line of its name. */
const INLINE_ITEMS = 2;

/** A room may put a name to an id, given the field that holds it. */
export type Namer = (field: string, value: string | number) => string | undefined;
export const NamerContext = createContext<Namer>(() => undefined);

const isNested = (value: unknown): boolean =>
  isRecord(value) ||
  (Array.isArray(value) && (value.length > INLINE_ITEMS || value.some(isRecord)));

export function describeValue(value: unknown, field: string, name: Namer): string {
  if (typeof value === "string") return name(field, value) ?? value;
  if (typeof value === "number") return name(field, value) ?? formatNumber(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value) && value.length)
    return value.map((item) => describeValue(item, field, name)).join("; ");
  if (!isRecord(value)) return "none";
  return Object.entries(value)
    .map(([key, inner]) => `${key.replaceAll("_", " ")}: ${describeValue(inner, key, name)}`)
    .join(", ");
}

interface DisclosureProps {
  title: ReactNode;
  note?: string;
  open?: boolean;
  children: ReactNode;
}

/** Renders its content only while it is open, because evidence can be large. */
export function Disclosure({ title, note, open: initially = false, children }: DisclosureProps) {
  const [open, setOpen] = useState(initially);
  return (
    <details
      className="disclosure"
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <Icon name="chevron" />
        <span>{title}</span> <span className="muted">{note}</span>
      </summary>
      {open && <div className="disclosure-body">{children}</div>}
    </details>
  );
}

export function DataView({
  value,
  label,
  field = "",
}: {
  value: unknown;
  label: string;
  field?: string;
}) {
  const name = use(NamerContext);
  if (Array.isArray(value)) return <Rows items={value} label={label} field={field} />;
  if (!isRecord(value)) return <p>{describeValue(value, field, name)}</p>;

  const entries = Object.entries(value);
  const firstTable = entries.find(([, inner]) => Array.isArray(inner) && isRecord(inner[0]))?.[0];
  return (
    <div>
      <dl className="values">
        {entries
          .filter(([, inner]) => !isNested(inner))
          .map(([key, inner]) => (
            <div key={key}>
              <dt>{humanize(key)}</dt>
              <dd>{describeValue(inner, key, name)}</dd>
            </div>
          ))}
      </dl>
      {entries
        .filter(([, inner]) => isNested(inner))
        .map(([key, inner]) => (
          <Disclosure
            key={key}
            title={humanize(key)}
            note={Array.isArray(inner) ? plural(inner.length, "row") : undefined}
            open={key === firstTable || isRecord(inner)}
          >
            <DataView value={inner} label={humanize(key)} field={key} />
          </Disclosure>
        ))}
    </div>
  );
}

function Rows({ items, label, field }: { items: unknown[]; label: string; field: string }) {
  const name = use(NamerContext);
  const [count, setCount] = useState(FIRST_ROWS);
  const shown = items.slice(0, count);
  const records = shown.filter(isRecord);

  const isNumeric = (column: string) =>
    records.every((record) => typeof record[column] === "number" && !name(column, record[column]));

  // The rail is narrow, so the numbers come straight after what the row is about.
  const [subject, ...rest] = Object.keys(records[0] ?? {});
  const columns = [
    subject ?? [],
    rest.filter(isNumeric),
    rest.filter((column) => !isNumeric(column)),
  ].flat();

  const whole = () =>
    recordRows(items, (value, column) => {
      const about = records.length ? column : field;
      if (value === null || value === undefined) return null;
      return typeof value === "number"
        ? (name(about, value) ?? value)
        : describeValue(value, about, name);
    });

  let view: ReactNode;
  if (!records.length) {
    view = (
      <ul className="items">
        {shown.map((item, index) => (
          <li key={index}>{describeValue(item, field, name)}</li>
        ))}
      </ul>
    );
  } else if (records.some((record) => Object.values(record).some(isNested))) {
    // Records that hold lists or records of their own would make an unreadable table.
    view = records.map((record, index) => (
      <div key={index} className="record">
        <DataView value={record} label={`${label} ${index + 1}`} />
      </div>
    ));
  } else {
    view = (
      <div className="rows" role="group" aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column} scope="col" data-numeric={isNumeric(column)}>
                  {humanize(column)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {records.map((record, index) => (
              <tr key={index}>
                {columns.map((column) => (
                  <td key={column} data-numeric={isNumeric(column)}>
                    {describeValue(record[column], column, name)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    );
  }

  return (
    <>
      {view}
      <div className="rows-footer">
        {count < items.length && (
          <button className="link" onClick={() => setCount(count + MORE_ROWS)}>
            Show {Math.min(MORE_ROWS, items.length - count)} more
          </button>
        )}
        {items.length > 0 && <TableDownloads label={label} rows={whole} />}
      </div>
    </>
  );
}
