import { useState } from "react";
import { formatNumber } from "../lib/format";
import { Table } from "../ui/Table";
import { toText, type Rows } from "./values";

const PAGE = 100;
const CELL_LENGTH = 220;

function Cell({ value }: { value: unknown }) {
  const [whole, setWhole] = useState(false);
  const text = toText(value);
  const long = text.length > CELL_LENGTH;
  return (
    <td data-kind={value === null ? "null" : typeof value}>
      {long && !whole ? `${text.slice(0, CELL_LENGTH)}…` : text}{" "}
      {long && (
        <button type="button" className="link" onClick={() => setWhole(!whole)}>
          {whole ? "Less" : "More"}
        </button>
      )}
    </td>
  );
}

export function ResultTable({ rows: { columns, rows } }: { rows: Rows }) {
  const [count, setCount] = useState(PAGE);
  const headings = columns.map((name, at) => (
    <span key={at} data-kind={typeof rows.find((row) => row[at] !== null)?.[at]}>
      {name}
    </span>
  ));
  const whole = () => [
    columns,
    ...rows.map((row) =>
      row.map((each) => (each === null || typeof each === "number" ? each : toText(each))),
    ),
  ];
  return (
    <>
      <Table label="Rows" columns={headings} className="result-table" rows={whole}>
        {rows.slice(0, count).map((row, index) => (
          <tr key={index}>
            {row.map((value, at) => (
              <Cell key={at} value={value} />
            ))}
          </tr>
        ))}
      </Table>
      {count < rows.length && (
        <button type="button" className="button compact" onClick={() => setCount(rows.length)}>
          Show the other {formatNumber(rows.length - count)}
        </button>
      )}
    </>
  );
}
