"""Finds a table's columns by their headers, on every sheet that has them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from forkyard.kit import BadInput
from forkyard.kit.tables import Row, Sheet, fault, is_error, is_total_label, read_table
from forkyard.kit.tables.sheet import MAX_BYTES
from forkyard.kit.wording import listing, quoted
from scenarios.precedent.importer.report import Report

T = TypeVar("T")

TITLE_ROWS = 20
_BLANKS = {"-", "--", "\u2013", "\u2014", "n/a", "na", "nan", "null", "\\n"}
_UNIT = re.compile(r"\(.*?\)|\[.*?\]|\b(in )?(min|mins|minutes|h|hrs|hours|local|utc)\W*$")
_INVISIBLE = re.compile("[\x00-\x08\u200b\ufeff\xad]")


class TableSpec(NamedTuple):
    spellings: Mapping[str, str]
    """Each column's headers, without case or punctuation. If a file has two, the earlier wins."""
    required: Sequence[str]
    joined: Sequence[str] = ()
    """Columns that may be repeated under one header, as a tracker's comments are."""


@dataclass(frozen=True)
class Record:
    source: str
    """The file, and its sheet if it has several."""
    sheet: str
    number: int
    values: dict[str, str]
    headers: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.values.get(column, "")

    @property
    def place(self) -> str:
        return f"{self.sheet} row {self.number}".strip()

    def read(self, column: str, parse: Callable[[str], T]) -> T:
        try:
            return parse(self[column])
        except ValueError as error:
            raise self.fault(column, str(error)) from None

    def optional(self, column: str, parse: Callable[[str], T]) -> T | None:
        return self.read(column, parse) if self[column] else None

    def fault(self, column: str, problem: str) -> BadInput:
        return fault(self.source, self.number, self.headers.get(column, column), problem)


class TableFile:
    """A CSV or xlsx file, whose sheets may hold different tables."""

    def __init__(self, path: Path, name: str, report: Report) -> None:
        self._name, self._report = name, report
        with path.open("rb") as file:
            try:
                self._sheets = read_table(file.read(MAX_BYTES + 1))
            except BadInput as refusal:
                raise BadInput(f"{name}: {refusal.detail}", code=refusal.code) from None
        self._unread = list(self._sheets)
        if encoding := self._sheets[0].guessed_encoding:
            report.notes.assumed(f"{name} is not UTF-8, and was read as {encoding}.")

    def records(self, spec: TableSpec, *, needed: bool = True) -> list[Record]:
        found, lacking, unread = list[Record](), list(spec.required), len(self._unread)
        for sheet in list(self._unread):
            for at, row in enumerate(sheet.rows[:TITLE_ROWS]):
                columns = _columns(row, spec)
                missing = [each for each in spec.required if each not in columns]
                lacking = min(lacking, missing, key=len)
                if not missing:
                    self._unread.remove(sheet)
                    found += self._records_below(sheet, at, columns, spec)
                    break
        if needed and len(self._unread) == unread:
            detail = f"{self._name} has no column for {listing(lacking)}."
            raise BadInput(f"{detail} It needs {listing(spec.required)}.", code="bad_table")
        return found

    def report_unread(self) -> None:
        if titles := [quoted(sheet.title) for sheet in self._unread]:
            unread = f"Sheets of {self._name} that lack a needed column: {listing(titles)}."
            self._report.notes.skipped(unread)

    def _records_below(
        self, sheet: Sheet, at: int, columns: dict[str, int], spec: TableSpec
    ) -> Iterator[Record]:
        header, title = sheet.rows[at], sheet.title if len(self._sheets) > 1 else ""
        source = f"{self._name}, sheet {title}" if title else self._name
        headers = {column: _clean(header.at(n))[:60] for column, n in columns.items()}
        titles = list(map(_clean, header.cells))
        places = {
            column: [i for i, each in enumerate(titles) if each == titles[n]]
            for column, n in columns.items()
        }
        for column, found in places.items():
            if len(found) > 1 and column not in spec.joined:
                raise fault(source, header.number, headers[column], "two columns have this name")
        used = {n for found in places.values() for n in found}
        unused = [cell for n, cell in enumerate(header.cells) if cell and n not in used]
        if unused:
            names = listing(list(map(quoted, dict.fromkeys(unused))), 20)
            self._report.notes.skipped(f"Columns of {source} that are not used: {names}.")
        for row in sheet.rows[at + 1 :]:
            texts = {
                column: _clean("\n".join(filter(None, map(row.at, found))))
                for column, found in places.items()
            }
            values = {column: text for column, text in texts.items() if text.lower() not in _BLANKS}
            record = Record(source, title, row.number, values, headers)
            if row.cells == header.cells or _is_heading_or_total(row, record, spec):
                self._report.add("no_record", f"{self._name} {record.place}")
                continue
            # In a CSV file, extra cells mean a misplaced comma. In a workbook they are remarks.
            if len(row.cells) > len(header.cells) and not sheet.title:
                problem = "the row has more cells than the header. Put text with commas in quotes"
                raise fault(source, row.number, str(len(header.cells) + 1), problem)
            for column in filter(lambda each: is_error(record[each]), columns):
                raise record.fault(column, f"a formula gives {record[column]} in place of a value")
            yield record


def _is_heading_or_total(row: Row, record: Record, spec: TableSpec) -> bool:
    filled = list(filter(None, row.cells))
    units = (cell in _BLANKS or _UNIT.fullmatch(cell) for cell in map(str.lower, filled))
    if len(filled) == 1 or all(units):
        return True
    return is_total_label(filled[0]) and not all(record[each] for each in spec.required[:3])


def _clean(text: str) -> str:
    lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines).strip()


def _key(header: str, known: set[str]) -> str:
    """What is in brackets counts only where it tells columns apart, as in "Delay (final)"."""
    words = " ".join(unicodedata.normalize("NFKC", header).lower().replace("_", " ").split())
    whole, bare = (re.sub(r"[^a-z]", "", each) for each in (words, _UNIT.sub("", words)))
    return whole if whole in known else bare


def _columns(header: Row, spec: TableSpec) -> dict[str, int]:
    known = set(" ".join(spec.spellings.values()).split())
    keys, columns = [_key(cell, known) for cell in header.cells], dict[str, int]()
    for column, spellings in spec.spellings.items():
        places = (keys.index(each) for each in spellings.split() if each in keys)
        if free := [at for at in places if at not in columns.values()]:
            columns[column] = free[0]
    return columns
