import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { recordRows, withNumbers } from "./cells";
import { toCsv, toXlsx } from "./spreadsheet";

test("a CSV quotes what needs it, and keeps text from running as a formula", () => {
  expect(toCsv([["=1+1", " @x", "＝A1", 'a "b", c', "x;=y", -5, null, NaN]])).toBe(
    `\ufeff'=1+1,' @x,'＝A1,"a ""b"", c","x;=y",-5,,\r\n`,
  );
});

test("a workbook escapes its text, and names columns beyond Z", () => {
  const wide = Array.from({ length: 28 }, (_, at) => at);
  const files = unzipSync(toXlsx([wide, ["<b>\0_x0041_"]]));
  const sheet = strFromU8(files["xl/worksheets/sheet1.xml"]!);
  expect(sheet).toContain('<c r="AB1"><v>27</v></c>');
  expect(sheet).toContain("&#60;b&#62;\ufffd_x005F_x0041_");
  expect(() => toXlsx([["x".repeat(40_000)]])).toThrow("Download CSV");
});

test("only a column that is wholly of formatted numbers becomes numbers", () => {
  const rows = [
    ["7", "1,234", "007", "12345", "5"],
    ["8", "−0.5", "8", "6", "L"],
    ["9", "", "9", "7", "6"],
  ];
  expect(withNumbers(rows, (column) => column > 0)).toEqual([
    ["7", 1234, "007", "12345", "5"],
    ["8", -0.5, "8", "6", "L"],
    ["9", null, "9", "7", "6"],
  ]);
});

test("records give a column to every field that any of them has", () => {
  expect(recordRows([{ run_id: "007" }, { riders: 2, on: ["A"], shut: true }])).toEqual([
    ["Run id", "Riders", "On", "Shut"],
    ["007", null, null, null],
    [null, 2, '["A"]', "yes"],
  ]);
});
