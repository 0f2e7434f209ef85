"""Finds a flights file's columns, and picks out the rows of one day."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import TypeVar

from forkyard.kit import BadInput, Notes, Progress
from forkyard.kit.tables import fault, is_total_label
from forkyard.kit.wording import counted, listing
from scenarios.airline.importer import cells
from scenarios.airline.importer.unpacking import NAME, Rows

T = TypeVar("T")

# Each column's headers, without case or punctuation. Where a file has two, the earlier wins.
SPELLINGS = {
    "date": "fldate flightdate date",
    "year": "year",
    "month": "month",
    "day": "dayofmonth day",
    "carrier": "opuniquecarrier opcarrier reportingairline iatacodereportingairline "
    "operatingairline uniquecarrier carrier carriercode airlinecode mktuniquecarrier airline",
    "flight": "opcarrierflnum flightnumberreportingairline flightnumberoperatingairline flnum "
    "flnumber flightnum flightnumber mktcarrierflnum flight flightno flightid id",
    "tail": "tailnum tailnumber tail registration aircraft",
    "crew": "crew crewid",
    "origin": "origin originairport from",
    "destination": "dest destinationairport destination destairport to",
    "departure": "crsdeptime scheduleddeparture scheddeptime scheddep std departure departs dep",
    "arrival": "crsarrtime scheduledarrival schedarrtime schedarr sta arrival arrives arr",
    "actual_departure": "deptime departuretime actualdeparture actualdeptime actualdep atd",
    "actual_arrival": "arrtime arrivaltime actualarrival actualarrtime actualarr ata",
    "elapsed": "crselapsedtime scheduledtime scheduledelapsedtime",
    "passengers": "passengers pax",
    "cancelled": "cancelled canceled",
    "diverted": "diverted",
    "arrival_delay": "arrdelay arrivaldelay",
    "late_aircraft": "lateaircraftdelay delayduelateaircraft",
}
REQUIRED = ("flight", "tail", "origin", "destination", "departure", "arrival")
TITLE_ROWS = 20
MAX_ROWS_A_DAY = 100_000
PROGRESS_ROWS = 50_000


@dataclass(frozen=True)
class Record:
    number: int
    values: dict[str, str]
    headers: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.values.get(column, "")

    def read(self, column: str, parse: Callable[[str], T]) -> T:
        try:
            return parse(self[column])
        except ValueError as error:
            raise self.fault(column, str(error)) from None

    def optional(self, column: str) -> int | None:
        return self.read(column, cells.whole) if self[column] else None

    def fault(self, column: str, problem: str) -> BadInput:
        return fault(NAME, self.number, self.headers.get(column, column), problem)


@dataclass(frozen=True)
class OneDay:
    records: list[Record]
    """The rows of every carrier."""
    day: date | None
    day_first: bool


def _key(header: str) -> str:
    return re.sub(r"[^a-z]", "", header.lower())


class Table:
    def __init__(self, sheets: list[Rows]) -> None:
        lacking = list(REQUIRED)
        for rows in sheets:
            for _, header in islice(rows, TITLE_ROWS):
                self._rows, self._header = rows, header
                keys = list(map(_key, self._header))
                self._columns = {
                    column: keys.index(found[0])
                    for column, spellings in SPELLINGS.items()
                    if (found := [each for each in spellings.split() if each in keys])
                }
                if not (missing := [each for each in REQUIRED if each not in self._columns]):
                    self._headers = {c: self._header[at].strip() for c, at in self._columns.items()}
                    return
                lacking = min(lacking, missing, key=len)
        wanted = [f"{each} (BTS's {SPELLINGS[each].split()[0].upper()})" for each in lacking]
        raise BadInput(f"{NAME} has no column for {listing(wanted, 6)}.", code="bad_table")

    def _record(self, number: int, row: list[str]) -> Record:
        found = ((c, row[at].strip()) for c, at in self._columns.items() if at < len(row))
        return Record(
            number, {c: v for c, v in found if v.upper() not in cells.BLANKS}, self._headers
        )

    def _is_total(self, row: list[str]) -> bool:
        ends = self._columns["origin"], self._columns["destination"]
        if all(at < len(row) and row[at].strip() for at in ends):
            return False
        return is_total_label(next(filter(str.strip, row), ""))

    def one_day(self, wanted: date | None, notes: Notes, progress: Progress) -> OneDay:
        """Pick a day's rows. Both date orders are kept until the file shows which it uses."""
        parts = ["date"] if "date" in self._columns else ["year", "month", "day"]
        by_column = set(parts) <= self._columns.keys()
        places = [self._columns[each] for each in (parts if by_column else ["departure"])]
        kept: list[tuple[str, Record]] = []
        keeps: dict[str, bool] = {}
        first_rows: dict[str, Record] = {}
        totals = 0
        for count, (number, row) in enumerate(self._rows, 1):
            if count % PROGRESS_ROWS == 0:
                progress(f"Reading row {number:,}", 0.5 * count / (count + 10 * PROGRESS_ROWS))
            if row == self._header:
                continue
            if self._is_total(row):
                totals += 1
                continue
            text = "-".join(row[at].strip() if at < len(row) else "" for at in places)
            text = text if by_column or cells.has_date(text) else ""
            if text not in keeps:
                first_rows[text] = self._record(number, row)
                keeps[text] = wanted is None or not text or wanted in _readings(text)
            if keeps[text]:
                kept.append((text, self._record(number, row)))
                if len(kept) > MAX_ROWS_A_DAY:
                    advice = "" if wanted else " Choose a date."
                    raise BadInput(f"{NAME} has over {MAX_ROWS_A_DAY:,} rows to import.{advice}")

        if totals:
            notes.skipped(f"{counted(totals, 'row')} of totals.")
        day_first = _day_first(list(keeps), wanted, notes)
        column, days = parts[-1] if by_column else "departure", dict[str, date]()
        for text, record in first_rows.items():
            try:
                if text or by_column:
                    days[text] = cells.day_of(text, day_first)
            except ValueError as error:
                raise record.fault(column, str(error)) from None
        span = sorted(set(days.values()))
        covers = " to ".join(map(str, dict.fromkeys([*span[:1], *span[-1:]])))
        # A schedule's last legs may leave after midnight.
        if wanted is None and span and (span[-1] - span[0]).days > (not by_column):
            raise BadInput(f"{NAME} covers {covers}. Choose a date.")
        records = [r for text, r in kept if wanted is None or days.get(text, wanted) == wanted]
        if not records:
            has = f" on {wanted}. It covers {covers}" if span else ""
            raise BadInput(f"{NAME} has no flights{has}.")
        return OneDay(records, wanted or min(span, default=None), day_first)


def _readings(text: str) -> set[date]:
    found = set()
    for day_first in (False, True):
        with suppress(ValueError):
            found.add(cells.day_of(text, day_first))
    return found


def _day_first(texts: list[str], wanted: date | None, notes: Notes) -> bool:
    votes = Counter(map(cells.is_day_first, texts))
    if votes[True] or votes[False]:
        return votes[True] > votes[False]
    if not any(len(_readings(text)) > 1 for text in texts):
        return False
    # Month first is BTS's way. Only a date that is in the file the other way says otherwise.
    usual = {cells.day_of(text, False) for text in texts if _readings(text)}
    day_first = wanted not in usual and any(wanted in _readings(text) for text in texts)
    notes.assumed(
        f"Dates such as {texts[0][:20]} have the {'day' if day_first else 'month'} first."
    )
    return day_first
