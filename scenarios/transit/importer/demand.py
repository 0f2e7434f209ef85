"""Reads riders between stations, as a list of pairs or a matrix, and counts at stations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, islice
from pathlib import Path
from typing import Literal

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Row, fault, sheets_in
from forkyard.kit.wording import counted
from scenarios.transit.importer.codes import Codes
from scenarios.transit.importer.gtfs.calendar import DAYS
from scenarios.transit.importer.lists import HEADER_WITHIN_ROWS, HeadedTable, heading
from scenarios.transit.importer.numbers import Numbers

DEMAND, COUNTS = "The demand file", "The counts file"
MAX_CELLS = 4_000_000
HOURS_OF_A_DAYS_SERVICE = 16

Orientation = Literal["origins", "destinations"]
Riders = dict[tuple[str, str], float]

_WHEN = {
    "hour": "hour_of_day hour",
    "day": "day_of_week",
    "month": "month",
    "year": "year",
    "date": "date",
}
_PAIR = {
    "origin": "origin_station_complex_id origin origin_id origin_stop_id origin_station "
    "from from_stop_id from_station entry_station",
    "destination": "destination_station_complex_id destination destination_id destination_stop_id "
    "destination_station to to_stop_id to_station exit_station",
    "riders": "estimated_average_ridership riders ridership trips passengers count flow demand",
}
_COUNT = {
    "station": "complex_id station_complex_id stop_id gtfs_stop_id station_id code station",
    "entries": "entries boardings ons",
    "exits": "exits alightings offs",
}
_TOTAL = re.compile(r"|exits|entries|sum|(grand_)?totals?(_\w+)?")
_EXITS_FIRST = re.compile(r"(exit|destination|to)(_|s_|s?$)")


@dataclass(frozen=True)
class DemandContext:
    codes: Codes
    day: date
    hour: int
    hour_share: float | None
    notes: Notes


def read_demand(path: Path, rows: Orientation | None, context: DemandContext) -> Riders:
    """Read riders an hour, by origin and destination station."""
    if listed := HeadedTable.find(path, DEMAND, _PAIR, _WHEN):
        numbers = listed.numbers(["riders"])
        listed = HeadedTable.read(path, DEMAND, _PAIR, _WHEN)
        found = _of_the_hour(listed, numbers, ("origin", "destination"), ("riders",), context)
        coded = {(origin, end): riders for (origin, end), [riders] in found.items()}
        column = listed.headings["origin"]
    else:
        share = _share(DEMAND, context)
        coded, column = {k: n * share for k, n in _matrix(path, rows, context).items()}, ""
    used = {code for pair in coded for code in pair}
    station = context.codes.match(used, column, DEMAND, context.notes)
    riders: Riders = defaultdict(float)
    left: dict[str, float] = defaultdict(float)
    for (origin, end), count in sorted(coded.items()):
        if origin not in station or end not in station:
            left["to or from a station that is unknown, or has no segment in the hour"] += count
        elif station[origin] == station[end]:
            left["who leave at the station where they entered"] += count
        else:
            riders[station[origin], station[end]] += count
    for why, count in left.items():
        if count:
            context.notes.skipped(f"{counted(round(count), 'rider')} an hour {why}.")
    return dict(sorted(riders.items()))


def read_counts(path: Path, context: DemandContext) -> tuple[dict[str, float], dict[str, float]]:
    """Read entries and exits an hour, by station."""
    listed, numbers = _counts(path)
    coded = _of_the_hour(listed, numbers, ("station",), ("entries", "exits"), context)
    used = {code for (code,) in coded}
    station = context.codes.match(used, listed.headings["station"], COUNTS, context.notes)
    entries, exits, left = defaultdict[str, float](float), defaultdict[str, float](float), 0.0
    for (code,), (entered, exited) in sorted(coded.items()):
        if code in station:
            entries[station[code]] += entered
            exits[station[code]] += exited
        else:
            left += entered
    if left:
        context.notes.skipped(f"{left:,.0f} entries at stations with no segment in the hour.")
    if not (any(entries.values()) and any(exits.values())):
        raise BadInput(f"{COUNTS} needs both entries and exits in that hour.", code="bad_table")
    return entries, exits


def mean_trip_minutes(path: Path) -> float | None:
    """Estimate it from a whole day's counts, by Little's law: rider-hours inside, per entry.

    The system is taken to be empty at its emptiest hour.
    """
    listed, numbers = _counts(path)
    if "hour" not in listed.headings:
        return None
    entries, exits = defaultdict[int, float](float), defaultdict[int, float](float)
    for row in listed.rows:
        if any(row.cells[1:]) and not _TOTAL.fullmatch(heading(listed.text(row, "station"))):
            entries[listed.hour(row)] += listed.riders(row, "entries", numbers)
            exits[listed.hour(row)] += listed.riders(row, "exits", numbers)
    if len(entries) < HOURS_OF_A_DAYS_SERVICE:
        return None
    entered, left = sum(entries.values()), sum(exits.values())
    inside = list(accumulate(entries[hour] / entered - exits[hour] / left for hour in range(24)))
    minutes = 60 * (sum(inside) - 24 * min(inside))
    return minutes if minutes > 1 else None


def _counts(path: Path) -> tuple[HeadedTable, Numbers]:
    numbers = HeadedTable.read(path, COUNTS, _COUNT, _WHEN).numbers(["entries", "exits"])
    return HeadedTable.read(path, COUNTS, _COUNT, _WHEN), numbers


def _of_the_hour(
    listed: HeadedTable,
    numbers: Numbers,
    keys: tuple[str, ...],
    values: tuple[str, ...],
    context: DemandContext,
) -> dict[tuple[str, ...], list[float]]:
    """Sum the hour's rows by key. Given several days, average those most like the chosen one."""
    hourly = "hour" in listed.headings
    sums: dict[str, dict[tuple[str, ...], list[float]]] = defaultdict(dict)
    periods = defaultdict(set)
    for row in listed.rows:
        key = tuple(listed.text(row, role) for role in keys)
        if _TOTAL.fullmatch(heading(key[0])) and not context.codes.knows(key[0]):
            if not key[0] and any(key):
                raise listed.fault(row, keys[0], "the station is blank")
            continue
        if not any(row.cells[1:]) or (hourly and listed.hour(row) != context.hour):
            continue
        day = listed.text(row, "day").casefold()[:3]
        periods[day].add(tuple(listed.text(row, role) for role in ("day", "month", "year", "date")))
        totals = sums[day].setdefault(key, [0.0] * len(values))
        for place, role in enumerate(values):
            totals[place] += listed.riders(row, role, numbers)
        if len(sums[day]) > MAX_CELLS:
            raise BadInput(f"{listed.name} has over {MAX_CELLS:,} pairs.", code="too_large")
    if not sums:
        when = f" for hour {context.hour}" if hourly else ""
        raise BadInput(f"{listed.name} has no rows{when}.", code="bad_table")
    days = _most_similar_days(list(sums), context.day)
    count = sum(len(periods[day]) for day in days)
    if count > 1 or len(days) < len(sums):
        named = f" ({', '.join(day.title() for day in days)})" if all(days) else ""
        context.notes.assumed(f"{listed.name} is averaged over {counted(count, 'day')}{named}.")
    if hourly and context.hour_share is not None:
        raise BadInput(f"{listed.name} is by the hour already. Leave out the hour's share.")
    factor = (1 if hourly else _share(listed.name, context)) / count
    found: dict[tuple[str, ...], list[float]] = {}
    for day in days:
        for key, totals in sums[day].items():
            so_far = found.get(key, [0.0] * len(values))
            found[key] = [a + b * factor for a, b in zip(so_far, totals, strict=True)]
    return found


def _most_similar_days(days: list[str], chosen: date) -> list[str]:
    names = [day[:3] for day in DAYS]
    alike = names[:5] if chosen.weekday() < 5 else names[5:]
    same = [day for day in days if day == names[chosen.weekday()]]
    return same or [day for day in days if day in alike] or days


def _share(name: str, context: DemandContext) -> float:
    if context.hour_share is None:
        context.notes.assumed(f"{name} holds one hour. If it holds a day, give the hour's share.")
        return 1
    context.notes.assumed(f"The hour has {context.hour_share * 100:g}% of the file's riders.")
    return context.hour_share


def _matrix(path: Path, rows: Orientation | None, context: DemandContext) -> Riders:
    sheets = sheets_in(path, DEMAND)
    for number, sheet in enumerate(sheets, 1):
        top = list(islice(sheet, HEADER_WITHIN_ROWS))
        if (found := _corner(top)) is None:
            continue
        if len(sheets) > 1:
            context.notes.assumed(f"The matrix is on sheet {number} of {len(sheets)}.")
        place, side = found
        if rows is None:
            corner = [heading(row.at(side)) for row in top[: place + 1]]
            rows = "destinations" if any(map(_EXITS_FIRST.match, corner)) else "origins"
            context.notes.assumed(f"The matrix's rows are {rows}.")
        cells = _cells(
            top[place], side, (*top[place + 1 :], *islice(sheet, MAX_CELLS // 2)), context.codes
        )
        return {(a, b) if rows == "origins" else (b, a): riders for a, b, riders in cells}
    raise BadInput(
        f"{DEMAND} is neither a list, with the columns origin, destination and riders, "
        "nor a matrix, with the same station codes along its top and down its side.",
        code="bad_table",
    )


def _corner(top: list[Row]) -> tuple[int, int] | None:
    """Find a matrix's header row and label column: the first where the same codes are in both."""
    for place, header in enumerate(top):
        for side in range(3):
            below = [row.at(side) for row in top[place + 1 :] if row.at(side)]
            shared = set(below) & set(header.cells[side + 1 :])
            if len(shared) >= 2 and 2 * len(shared) >= len(below):
                return place, side
    return None


def _cells(
    header: Row, side: int, body: Sequence[Row], codes: Codes
) -> Iterator[tuple[str, str, float]]:
    def is_station(code: str) -> bool:
        return bool(code) and (codes.knows(code) or not _TOTAL.fullmatch(heading(code)))

    columns: dict[str, int] = {}
    for column, code in enumerate(header.cells):
        if column > side and is_station(code) and columns.setdefault(code, column) != column:
            raise fault(DEMAND, header.number, code[:40], "the station heads two columns")
    if len(body) * len(columns) > MAX_CELLS:
        raise BadInput(f"{DEMAND} has over {MAX_CELLS:,} pairs.", code="too_large")
    numbers = Numbers(DEMAND, (row.at(column) for row in body for column in columns.values()))
    seen = set()
    for row in body:
        label = row.at(side)
        if not is_station(label) or not any(row.cells[side + 1 :]) or row.cells == header.cells:
            continue
        if label in seen:
            problem = f"“{label[:40]}” heads two rows"
            raise fault(DEMAND, row.number, "ABC"[side], problem)
        seen.add(label)
        for code, column in columns.items():
            yield label, code, numbers.riders(row.at(column), row.number, code[:40])
