/** A table as rows of cells, with its header first. */
import { humanize } from "./format";
import { isRecord } from "./records";

export type Cell = string | number | null;

/** As `formatNumber` and `formatChange` write them. So 007 and 12345 are somebody's text. */
const FORMATTED = /^[-−+]?(0|[1-9]\d{0,2}(,\d{3})*)(\.\d+)?$/;
const NOT_CONTENT = "dialog, svg, summary, .button";

function plain(value: unknown): Cell {
  if (typeof value === "string" || typeof value === "number") return value;
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === null || value === undefined ? null : JSON.stringify(value);
}

export function recordRows(
  items: unknown[],
  cell: (value: unknown, field: string) => Cell = plain,
): Cell[][] {
  const records = items.map((item) => (isRecord(item) ? item : { value: item }));
  const fields = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const rows = records.map((record) => fields.map((field) => cell(record[field], field)));
  return [fields.map(humanize), ...rows];
}

export function withNumbers(rows: string[][], mayCount: (column: number) => boolean): Cell[][] {
  const numeric = (rows[0] ?? []).map(
    (_, at) => mayCount(at) && rows.every((row) => !row[at] || FORMATTED.test(row[at])),
  );
  return rows.map((row) =>
    row.map((text, at) =>
      !text ? null : numeric[at] ? Number(text.replaceAll(",", "").replace("−", "-")) : text,
    ),
  );
}

function textOf(cell: Element): string {
  const copy = cell.cloneNode(true) as Element;
  for (const each of copy.querySelectorAll(NOT_CONTENT)) each.remove();
  for (const each of copy.querySelectorAll("time")) each.replaceWith(each.dateTime);
  for (const each of copy.querySelectorAll("small, li, p, div, .tag")) each.before(" ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}

/** What a table shows, without its buttons. Row headings and `data-text` cells stay text. */
export function shownRows(table: HTMLTableElement): Cell[][] {
  const head = [...(table.tHead?.rows[0]?.cells ?? [])];
  const body = [...table.tBodies].flatMap(({ rows }) => [...rows].map(({ cells }) => [...cells]));
  const rows = withNumbers(
    body.map((cells) => cells.map(textOf)),
    (at) => body.every((cells) => !cells[at]?.matches("th, [data-text]")),
  );
  return [...(head.length ? [head.map(textOf)] : []), ...rows].map((row) =>
    row.filter((_, at) => !head[at]?.matches("[data-actions]")),
  );
}
