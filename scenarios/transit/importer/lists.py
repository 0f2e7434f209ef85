"""Reads the list of stations that may come beside a feed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Columns, Record, cells, first_table, open_sheets
from forkyard.kit.tables.reading import MAX_BYTES
from forkyard.kit.wording import counted
from scenarios.transit.importer.gtfs.places import Places
from scenarios.transit.models.wording import listing

_STATIONS = Columns(
    {
        "stop": "gtfs_stop_id stop_id gtfs_stop_ids stop_ids",
        "complex": "complex_id station_complex_id complex group",
        "access": "ada wheelchair_boarding step_free accessible",
    },
    required=["stop"],
    literal=["stop"],
)


@dataclass
class StationList:
    complexes: dict[str, set[str]] = field(default_factory=dict)
    """The stops of each complex, by its id in the list."""
    step_free: dict[str, bool] = field(default_factory=dict)

    def after_joining(self, places: Places) -> "StationList":
        """A joined station is step-free if all of its listed stops are."""
        step_free: dict[str, bool] = {}
        for stop, is_free in self.step_free.items():
            step_free[places.parent[stop]] = step_free.get(places.parent[stop], True) and is_free
        return StationList(self.complexes, step_free)


def read_list(path: Path, name: str, columns: Columns, notes: Notes) -> list[Record]:
    with open_sheets(path, name, MAX_BYTES) as sheets:
        records = list(table := first_table(sheets, name, columns, notes))
    table.report(notes)
    return records


def read_station_list(path: Path, places: Places, notes: Notes) -> StationList:
    records = read_list(path, "The station list", _STATIONS, notes)
    if records and len(records[0].table.headers) == 1:
        raise BadInput("The station list needs a column complex_id, or step_free, or both.")
    complexes, step_free, unknown = defaultdict(set), dict[str, bool](), []
    complex_of: dict[str, str] = {}
    for record in records:
        cell, group = record["stop"], record["complex"]
        for key in [cell] if cell in places.parent else re.findall(r"[^;,\s]+", cell):
            if (stop_id := places.parent.get(key)) is None:
                unknown.append(key[:40])
                continue
            record.check()
            if group:
                if complex_of.setdefault(stop_id, group) != group:
                    problem = f"stop {key} is already in complex {complex_of[stop_id]}"
                    raise record.fault("complex", problem)
                complexes[group].add(stop_id)
            if "access" in record.table.headers:
                is_free = record.read("access", _is_step_free)
                step_free[stop_id] = step_free.get(stop_id, True) and is_free
    if not (complexes or step_free):
        raise BadInput("The station list names no stop of this feed.", code="bad_table")
    if unknown:
        count = counted(len(unknown), "stop")
        notes.skipped(f"{count} of the station list that the feed lacks: {listing(unknown)}.")
    return StationList(dict(complexes), step_free)


def _is_step_free(text: str) -> bool:
    """In GTFS 2 means no, and in the MTA's list, in part."""
    is_partial = cells.as_whole(text) == 2 or text.lower() in ("partial", "unknown")
    return not is_partial and cells.flag(text)
