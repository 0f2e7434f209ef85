"""Reads one service of a GTFS feed."""

import csv
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class BadFeed(Exception):
    """The feed can't be built into a dataset; the message says why."""


class Stop(NamedTuple):
    """A GTFS station, with the ids of its platforms."""

    name: str
    lat: float
    lon: float
    children: list[str]


class Line(NamedTuple):
    label: str
    name: str
    color: str
    text_color: str


class Call(NamedTuple):
    stop: str
    departure: int


class Trip(NamedTuple):
    route: str
    direction: str
    calls: list[Call]


@dataclass(frozen=True)
class Timetable:
    stops: dict[str, Stop]
    lines: dict[str, Line]
    transfers: list[tuple[str, str]]
    trips: list[Trip]


def read_timetable(path: Path, service: str) -> Timetable:
    try:
        with zipfile.ZipFile(path) as feed:
            stops = _stops(feed)
            parent = {child: key for key, stop in stops.items() for child in [key, *stop.children]}
            transfers = [
                (parent[start], parent[end])
                for start, end in _rows(feed, "transfers.txt", "from_stop_id", "to_stop_id")
            ]
            return Timetable(stops, _lines(feed), transfers, _trips(feed, service, parent))
    except zipfile.BadZipFile as error:
        raise BadFeed(f"{path.name} is not a readable zip file: {error}") from error
    except KeyError as error:
        raise BadFeed(f"{path.name} uses stop {error}, which stops.txt lacks") from error
    except ValueError as error:
        raise BadFeed(f"{path.name} holds a malformed value: {error}") from error


def _rows(feed: zipfile.ZipFile, name: str, *columns: str) -> Iterator[list[str]]:
    if name not in feed.namelist():
        raise BadFeed(f"The feed has no {name}")
    with io.TextIOWrapper(feed.open(name), encoding="utf-8-sig", newline="") as text:
        reader = csv.reader(text)
        header = [cell.strip() for cell in next(reader, [])]
        if missing := [column for column in columns if column not in header]:
            raise BadFeed(f"{name} has no column {missing[0]}")
        places = [header.index(column) for column in columns]
        for row in filter(None, reader):
            yield [row[place].strip() if place < len(row) else "" for place in places]


def _stops(feed: zipfile.ZipFile) -> dict[str, Stop]:
    columns = "stop_id", "parent_station", "stop_name", "stop_lat", "stop_lon"
    rows = sorted(_rows(feed, "stops.txt", *columns))
    stops = {
        key: Stop(name, float(lat), float(lon), [])
        for key, parent, name, lat, lon in rows
        if not parent
    }
    for key, parent, *_ in rows:
        if parent:
            stops[parent].children.append(key)
    return stops


def _lines(feed: zipfile.ZipFile) -> dict[str, Line]:
    columns = "route_id", "route_short_name", "route_long_name", "route_color", "route_text_color"
    return {
        key: Line(label, name, f"#{color or 'FFFFFF'}", f"#{text_color or '000000'}")
        for key, label, name, color, text_color in _rows(feed, "routes.txt", *columns)
    }


def _trips(feed: zipfile.ZipFile, service: str, parent: dict[str, str]) -> list[Trip]:
    columns = "trip_id", "service_id", "route_id", "direction_id"
    wanted = {
        key: (route, direction)
        for key, runs_on, route, direction in _rows(feed, "trips.txt", *columns)
        if runs_on == service
    }
    if not wanted:
        raise BadFeed(f"trips.txt has no trip in service {service}")
    calls: dict[str, list[tuple[int, Call]]] = defaultdict(list)
    columns = "trip_id", "stop_sequence", "stop_id", "departure_time"
    for key, sequence, stop, departure in _rows(feed, "stop_times.txt", *columns):
        if key in wanted:
            calls[key].append((int(sequence), Call(parent[stop], _seconds(departure))))
    return [Trip(*wanted[key], [call for _, call in sorted(calls[key])]) for key in sorted(calls)]


def _seconds(clock: str) -> int:
    hours, minutes, seconds = map(int, clock.split(":"))
    return hours * 3600 + minutes * 60 + seconds
