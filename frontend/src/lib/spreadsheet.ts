/** Writes tables in which text stays text, by the rules of the server's grade sheets. */
import { strToU8, zipSync } from "fflate";
import type { Cell } from "./cells";

// Apostrophes count as padding, so that guarding can always be undone.
const FORMULA = /^[\s'\ufeff\u200b]*?[=+\-@\t\r]/;
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const [MIN_WIDTH, MAX_WIDTH] = [8, 60];
/** Excel refuses a file with a longer cell. */
const MAX_CELL_LENGTH = 32_767;

const isFormula = (text: string) => FORMULA.test(text.normalize("NFKC"));

/** With the byte-order mark that Excel needs in order to recognise UTF-8. */
export function toCsv(rows: Cell[][]): string {
  const field = (cell: Cell) => {
    if (typeof cell !== "string") return Number.isFinite(cell) ? String(cell) : "";
    const text = isFormula(cell) ? `'${cell}` : cell;
    // Some spreadsheets also split at semicolons and tabs.
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return `\ufeff${rows.map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
}

function escaped(text: string): string {
  if (text.length > MAX_CELL_LENGTH)
    throw new Error("A cell is longer than the 32,767 characters that xlsx holds. Download CSV.");
  return text
    .replace(NOT_XML, "\ufffd")
    .replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_")
    .replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) +
  String.fromCharCode(65 + (index % 26));

function cellXml(cell: Cell, column: number, row: number): string {
  const at = `${columnName(column)}${row + 1}`;
  if (typeof cell !== "string")
    return Number.isFinite(cell) ? `<c r="${at}"><v>${cell}</v></c>` : "";
  const style = (row === 0 ? 1 : 0) + (isFormula(cell) ? 2 : 0);
  return `<c r="${at}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escaped(cell)}</t></is></c>`;
}

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATED = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";
export const XLSX_TYPE = `${TYPE}.sheet`;

const relationships = (...targets: [kind: string, path: string][]) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(
      ([kind, path]) => `<Relationship Id="${kind}" Type="${RELATED}/${kind}" Target="${path}"/>`,
    )
    .join("")}</Relationships>`;

// The styles are plain, bold, and both again as text that stays text when its cell is edited.
const FIXED_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Override PartName="/xl/workbook.xml" ContentType="${TYPE}.sheet.main+xml"/>
    <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}.worksheet+xml"/>
    <Override PartName="/xl/styles.xml" ContentType="${TYPE}.styles+xml"/></Types>`,
  "_rels/.rels": relationships(["officeDocument", "xl/workbook.xml"]),
  "xl/_rels/workbook.xml.rels": relationships(
    ["worksheet", "worksheets/sheet1.xml"],
    ["styles", "styles.xml"],
  ),
  "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATED}"><bookViews><workbookView/></bookViews>
    <sheets><sheet name="Table" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
  "xl/styles.xml": `<styleSheet ${MAIN}>
    <fonts><font><sz val="11"/><name val="Calibri"/></font>
      <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
    <fills><fill><patternFill patternType="none"/></fill>
      <fill><patternFill patternType="gray125"/></fill></fills>
    <borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
    <cellXfs><xf/><xf fontId="1" applyFont="1"/><xf quotePrefix="1"/>
      <xf fontId="1" applyFont="1" quotePrefix="1"/></cellXfs>
    <cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

/** One sheet, whose first row is the header. A character that XML forbids becomes U+FFFD. */
export function toXlsx(rows: Cell[][]): Uint8Array<ArrayBuffer> {
  const columns = (rows[0] ?? [""]).map((_, at) => {
    const widest = rows.reduce((most, row) => Math.max(most, `${row[at]}`.length + 2), MIN_WIDTH);
    return `<col min="${at + 1}" max="${at + 1}" width="${Math.min(widest, MAX_WIDTH)}" customWidth="1"/>`;
  });
  const data = rows.map(
    (row, at) => `<row r="${at + 1}">${row.map((cell, i) => cellXml(cell, i, at)).join("")}</row>`,
  );
  const sheet = `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">
    <pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
    <cols>${columns.join("")}</cols><sheetData>${data.join("")}</sheetData></worksheet>`;
  const parts = Object.entries({ ...FIXED_PARTS, "xl/worksheets/sheet1.xml": sheet });
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  return new Uint8Array(
    zipSync(Object.fromEntries(parts.map(([name, xml]) => [name, strToU8(declaration + xml)]))),
  );
}
