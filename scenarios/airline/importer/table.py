"""Finds a flights file's columns, and picks out the rows of one day."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from forkyard.kit import BadInput, Notes, Progress
from forkyard.kit.tables import Columns, Record, Table, cells, first_table, open_sheets, times

NAME = "flights"
# A month of BTS data with every column is about 300 MB, and a year of the main ones about 600.
MAX_BYTES = 2**30
MAX_ROWS_A_DAY = 100_000
PROGRESS_ROWS = 50_000

_SPELLINGS = {
    "date": "fldate flightdate date",
    "year": "year",
    "month": "month",
    "day": "dayofmonth day",
    "carrier": "opuniquecarrier opcarrier reportingairline iatacodereportingairline "
    "operatingairline uniquecarrier carrier carriercode airlinecode mktuniquecarrier airline",
    "flight": "op_carrier_fl_num flight_number flight_num flightnumberreportingairline "
    "flightnumberoperatingairline flnum flnumber mktcarrierflnum flight flightno flightid id",
    "tail": "tail_num tail_number tail registration aircraft",
    "crew": "crew crewid",
    "origin": "origin origin_airport from",
    "destination": "dest destination_airport destination destairport to",
    "departure": "crs_dep_time scheduled_departure sched_dep_time scheddep std departure "
    "departs dep",
    "arrival": "crs_arr_time scheduled_arrival sched_arr_time schedarr sta arrival arrives arr",
    "actual_departure": "deptime departuretime actualdeparture actualdeptime actualdep atd",
    "actual_arrival": "arrtime arrivaltime actualarrival actualarrtime actualarr ata",
    "elapsed": "crselapsedtime scheduledtime scheduledelapsedtime",
    "passengers": "passengers pax",
    "cancelled": "cancelled canceled",
    "diverted": "diverted",
    "arrival_delay": "arrdelay arrivaldelay",
    "late_aircraft": "lateaircraftdelay delayduelateaircraft",
}
FLIGHTS = Columns(_SPELLINGS, ("origin", "destination", "flight", "tail", "departure", "arrival"))
_IF_ABSENT = {
    "diverted": "The file has no column of diversions, so no flight was diverted.",
    "arrival_delay": "The file has no column of arrival delays, so nothing is set against reality.",
}


@dataclass(frozen=True)
class OneDay:
    records: list[Record]
    """The rows of every carrier."""
    day: date | None
    day_first: bool


def read_day(path: Path, wanted: date | None, notes: Notes, progress: Progress) -> OneDay:
    with open_sheets(path, NAME, MAX_BYTES) as sheets:
        table = first_table(sheets, NAME, FLIGHTS, notes)
        found = _one_day(table, wanted, notes, progress)
    table.report(notes)
    for column, assumed in _IF_ABSENT.items():
        if column not in table.headers:
            notes.assumed(assumed)
    return found


def _one_day(table: Table, wanted: date | None, notes: Notes, progress: Progress) -> OneDay:
    """Pick a day's rows. Both date orders are kept until the file shows which it uses."""
    parts = ["date"] if "date" in table.headers else ["year", "month", "day"]
    by_column = set(parts) <= table.headers.keys()
    kept: list[tuple[str, Record]] = []
    keeps: dict[str, bool] = {}
    first_rows: dict[str, Record] = {}
    for count, record in enumerate(table, 1):
        if count % PROGRESS_ROWS == 0:
            share = 0.5 * count / (count + 10 * PROGRESS_ROWS)
            progress(f"Reading row {record.row.number:,}", share)
        text = _date_text(record, parts if by_column else [])
        if text not in keeps:
            first_rows[text] = record
            keeps[text] = wanted is None or not text or wanted in times.readings(text)
        if keeps[text]:
            kept.append((text, record))
            if len(kept) > MAX_ROWS_A_DAY:
                advice = "" if wanted else " Choose a date."
                raise BadInput(f"{NAME} has over {MAX_ROWS_A_DAY:,} rows to import.{advice}")

    day_first = _day_first(list(keeps), wanted, notes)
    column, days = parts[-1] if by_column else "departure", dict[str, date]()
    for text, record in first_rows.items():
        try:
            if text or by_column:
                days[text] = times.day_of(text, day_first)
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


def _date_text(record: Record, columns: Iterable[str]) -> str:
    """A row's date as it is written: in columns of its own, or else with its departure."""
    if parts := [record[column] for column in columns]:
        return "-".join(str(cells.as_whole(part) or part) for part in parts)
    departure = times.as_moment(record["departure"])
    return departure.day if departure else ""


def _day_first(texts: list[str], wanted: date | None, notes: Notes) -> bool:
    if (told := times.is_day_first(texts)) is not None:
        return told
    if not (unclear := [text for text in texts if len(times.readings(text)) > 1]):
        return False
    # Month first is BTS's way. Only a date that is in the file the other way says otherwise.
    usual = {times.as_day(text, False) for text in texts}
    day_first = wanted not in usual and any(wanted in times.readings(text) for text in texts)
    first = "day" if day_first else "month"
    notes.assumed(f"Dates such as {unclear[0][:20]} have the {first} first.")
    return day_first
