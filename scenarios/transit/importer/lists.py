"""Reads the small tables that come beside a feed: their headers, and the list of stations."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Row, fault, sheets_in
from forkyard.kit.wording import counted
from scenarios.transit.importer.gtfs.places import Places
from scenarios.transit.importer.numbers import Numbers
from scenarios.transit.models.wording import listing

HEADER_WITHIN_ROWS = 30

_YES = {"1", "true", "yes", "y"}
_NO = {"", "0", "2", "false", "no", "n", "partial", "unknown"}


def heading(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))


class HeadedTable:
    """The rows under a header, which may have titles above it."""

    def __init__(self, name: str, header: Row, at: dict[str, int], rows: Iterator[Row]) -> None:
        self.name, self.rows = name, (row for row in rows if row.cells != header.cells)
        self._at = at
        self.headings = {role: header.at(column) for role, column in at.items()}

    @classmethod
    def find(
        cls, path: Path, name: str, required: Mapping[str, str], optional: Mapping[str, str]
    ) -> "HeadedTable | None":
        """Find the header row. Each role lists the headings that it may have, the best first."""
        for rows in sheets_in(path, name):
            for row in islice(rows, HEADER_WITHIN_ROWS):
                found = list(map(heading, row.cells))
                at = {
                    role: found.index(best)
                    for role, options in {**required, **optional}.items()
                    if (best := next((each for each in options.split() if each in found), None))
                }
                if at.keys() >= required.keys():
                    return cls(name, row, at, rows)
        return None

    @classmethod
    def read(
        cls, path: Path, name: str, required: Mapping[str, str], optional: Mapping[str, str]
    ) -> "HeadedTable":
        if listed := cls.find(path, name, required, optional):
            return listed
        columns = "; ".join(listing(each.split(), "or", most=5) for each in required.values())
        raise BadInput(f"{name} needs a header with these columns: {columns}.", code="bad_table")

    def text(self, row: Row, role: str) -> str:
        return row.at(self._at[role]) if role in self._at else ""

    def numbers(self, roles: Collection[str]) -> Numbers:
        """Detect the number format of these columns. This consumes the rows."""
        return Numbers(self.name, (self.text(row, role) for row in self.rows for role in roles))

    def riders(self, row: Row, role: str, numbers: Numbers) -> float:
        return numbers.riders(self.text(row, role), row.number, self.headings[role])

    def hour(self, row: Row) -> int:
        text = self.text(row, "hour")
        if (found := re.fullmatch(r"(\d\d?)(\.0|(:00){1,2})?", text)) and int(found[1]) < 24:
            return int(found[1])
        raise self.fault(row, "hour", f"“{text[:40]}” is not an hour from 0 to 23")

    def fault(self, row: Row, role: str, problem: str) -> BadInput:
        return fault(self.name, row.number, self.headings[role], problem)


@dataclass
class StationList:
    complexes: dict[str, set[str]] = field(default_factory=dict)
    """The stops of each complex, by its id in the list."""
    step_free: dict[str, bool] = field(default_factory=dict)


def read_station_list(path: Path, places: Places, notes: Notes) -> StationList:
    optional = {
        "complex": "complex_id station_complex_id complex group",
        "access": "ada wheelchair_boarding step_free accessible",
    }
    stop = {"stop": "gtfs_stop_id stop_id gtfs_stop_ids stop_ids"}
    listed = HeadedTable.read(path, "The station list", stop, optional)
    if len(listed.headings) == 1:
        raise BadInput("The station list needs a column complex_id, or step_free, or both.")
    complexes, step_free, unknown = defaultdict(set), dict[str, bool](), []
    complex_of: dict[str, str] = {}
    for row in listed.rows:
        cell, group = listed.text(row, "stop"), listed.text(row, "complex")
        # pandas writes 1.0 in a column that has blanks.
        access = listed.text(row, "access").casefold().removesuffix(".0")
        if access not in _YES | _NO:
            raise listed.fault(row, "access", f"“{access[:40]}” is not 1, 0, 2, yes or no")
        for key in [cell] if cell in places.parent else re.findall(r"[^;,\s]+", cell):
            if (stop_id := places.parent.get(key)) is None:
                unknown.append(key[:40])
                continue
            if group:
                if complex_of.setdefault(stop_id, group) != group:
                    problem = f"stop {key} is already in complex {complex_of[stop_id]}"
                    raise listed.fault(row, "complex", problem)
                complexes[group].add(stop_id)
            if "access" in listed.headings:
                step_free[stop_id] = step_free.get(stop_id, True) and access in _YES
    if not (complexes or step_free):
        raise BadInput("The station list names no stop of this feed.", code="bad_table")
    if unknown:
        count = counted(len(unknown), "stop")
        notes.skipped(f"{count} of the station list that the feed lacks: {listing(unknown)}.")
    return StationList(dict(complexes), step_free)
