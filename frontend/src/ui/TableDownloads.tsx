import "./table.css";

import { useRef } from "react";
import { shownRows, type Cell } from "../lib/cells";
import { saveFile } from "../lib/saveFile";
import { ActionButton } from "./Actions";

/** Every row, with the header first. */
export type WholeTable = () => Cell[][] | Promise<Cell[][]>;

interface Props {
  /** Names the file. */
  label: string;
  /** Without it, the file has what the table just before these buttons shows. */
  rows?: WholeTable;
}

const MAX_NAME_LENGTH = 80;

/** The files are made in the browser, so that links and recordings have them too. */
export function TableDownloads({ label, rows }: Props) {
  const self = useRef<HTMLDivElement>(null);
  const name =
    label
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-") ?? "table";

  async function save(format: "csv" | "xlsx") {
    const cells = await (rows?.() ??
      shownRows(self.current?.previousElementSibling as HTMLTableElement));
    const { toCsv, toXlsx, XLSX_TYPE } = await import("../lib/spreadsheet");
    const content =
      format === "csv"
        ? new Blob([toCsv(cells)], { type: "text/csv" })
        : new Blob([toXlsx(cells)], { type: XLSX_TYPE });
    saveFile(content, `${name.slice(0, MAX_NAME_LENGTH)}.${format}`);
  }

  return (
    <div ref={self} className="table-downloads">
      <ActionButton
        className="quiet compact"
        icon="download"
        aria-label="Download as CSV"
        act={() => save("csv")}
      >
        CSV
      </ActionButton>
      <ActionButton
        className="quiet compact"
        aria-label="Download as xlsx"
        act={() => save("xlsx")}
      >
        xlsx
      </ActionButton>
    </div>
  );
}
