"""Stops, the stations that they belong to, and transfers between those."""

from collections import Counter
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from forkyard.kit import Notes
from forkyard.kit.wording import counted
from scenarios.transit.importer.gtfs.feed import Faults, Feed, Table, one_line

# Entrances and nodes of pathways, where no train calls.
_NOT_FOR_TRAINS = "2", "3"


class Stop(NamedTuple):
    """A GTFS station, or a stop that has none, with the ids of its platforms."""

    name: str
    lat: float
    lon: float
    children: list[str]
    other_names: tuple[str, ...] = ()


class Places(NamedTuple):
    stops: dict[str, Stop]
    parent: dict[str, str]
    """The key in `stops` of every id that a trip may call at."""
    codes: dict[str, str]
    """The key in `stops` of each stop_code."""
    step_free: set[str]
    """The ids, as trips name them, that wheelchair_boarding marks as step-free."""
    faults: Faults
    """The stops that are left out, because their rows can't be read."""


class Transfer(NamedTuple):
    start: str
    end: str
    seconds: int | None
    possible: bool


class _StopRow(NamedTuple):
    parent: str
    name: str
    code: str
    wheelchair: int
    position: tuple[float, float] | None


def read_places(feed: Feed, notes: Notes) -> Places:
    optional = "stop_name parent_station location_type stop_code wheelchair_boarding"
    table = feed.table("stops.txt", "stop_id stop_lat stop_lon", optional)
    listed, rows, faults = dict[str, _StopRow](), dict[str, int](), Faults()
    for key, lat, lon, name, above, kind, code, wheelchair in table:
        if kind in _NOT_FOR_TRAINS:
            continue
        with table.deferring(faults, key):
            table.whole("location_type", kind or "0", 0, 4)
            position = None
            if lat or lon or not above:
                north = _degrees(table, "stop_lat", lat, 90)
                position = north, _degrees(table, "stop_lon", lon, 180)
            access = table.whole("wheelchair_boarding", wheelchair or "0", 0, 2)
            stop = _StopRow(above, one_line(name) or key, code, access, position)
            table.define("stop_id", key, stop, listed)
            rows[key] = table.row

    parent, stops = dict[str, str](), {}
    for key in listed:
        top = _top(listed, key)
        if top is None:
            problem = f"the parents of “{key}” form a loop"
            faults[key] = table.fault("parent_station", problem, rows[key])
        elif fault := faults.get(key) or faults.get(top) or faults.get(listed[top].parent):
            faults[key] = fault
        elif (position := listed[top].position) is None:
            problem = "a stop with no station needs a position"
            faults[key] = table.fault("stop_lat", problem, rows[top])
        else:
            parent[key] = top
            if key == top:
                stops[key] = Stop(listed[key].name, *position, [])
    listed = {key: listed[key] for key in parent}
    for key, top in parent.items():
        if key != top:
            stops[top].children.append(key)
    if lost := sum(each.parent not in listed for each in listed.values() if each.parent):
        notes.assumed(f"{counted(lost, 'stop')} with an unknown parent_station stand alone.")
    return Places(
        stops,
        parent,
        {each.code: parent[key] for key, each in listed.items() if each.code},
        {k for k, each in listed.items() if (each.wheelchair or listed[parent[k]].wheelchair) == 1},
        faults,
    )


def _top(listed: dict[str, _StopRow], key: str) -> str | None:
    """Find a stop's station, which for a boarding area is the parent of its platform."""
    here = key
    for _ in range(4):
        above = listed[here].parent
        if above == here or above not in listed:
            return here
        here = above
    return None


def _degrees(table: Table, column: str, text: str, most: int) -> float:
    with suppress(ValueError):
        if abs(degrees := float(text)) <= most:
            return degrees
    raise table.not_a(column, text, f"a number from -{most} to {most}")


def read_transfers(
    feed: Feed, places: Places, called: Container[str], notes: Notes
) -> list[Transfer]:
    """Read the transfers between stations. A change within one costs the same as any boarding."""
    narrowing = "from_route_id to_route_id from_trip_id to_trip_id"
    columns = f"from_stop_id to_stop_id transfer_type min_transfer_time {narrowing}"
    table = feed.table("transfers.txt", "", columns)
    transfers, left, faults = [], Counter[str](), Faults()
    for start, end, text, time, *narrowed in table:
        with table.deferring(faults, row := str(table.row)):
            kind = table.whole("transfer_type", text or "0", 0, 5)
            seconds = table.whole("min_transfer_time", time, 0, 86_400) if time else None
        if row in faults:
            ends = {places.parent.get(start, ""), places.parent.get(end, "")}
            if len(ends) == 2 and all(each in called for each in ends):
                faults.refuse(row)
        elif kind >= 4:
            left["about staying aboard (types 4 and 5); a change of route costs a boarding"] += 1
        elif start not in places.parent or end not in places.parent:
            left["naming a stop that stops.txt lacks"] += 1
        elif places.parent[start] == places.parent[end]:
            left["within one station, where a change costs a boarding"] += 1
        elif kind == 3 and any(narrowed):
            left["forbidding a change for some routes or trips only"] += 1
        else:
            transfers.append(Transfer(places.parent[start], places.parent[end], seconds, kind != 3))
    for why, count in left.items():
        notes.skipped(f"{counted(count, 'row')} of transfers.txt {why}.")
    faults.report("transfer", notes)
    return transfers
