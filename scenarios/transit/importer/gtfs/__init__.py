"""Reads one hour of one day from a GTFS feed."""

import re
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from forkyard.kit import Notes
from forkyard.kit.wording import counted
from scenarios.transit.importer.gtfs.calendar import Calendar
from scenarios.transit.importer.gtfs.feed import BadFeed, Feed, one_line, open_feed
from scenarios.transit.importer.gtfs.modes import MAX_ROUTE_TYPE, mode_of
from scenarios.transit.importer.gtfs.places import Places, Transfer, read_places, read_transfers
from scenarios.transit.importer.gtfs.positions import estimate_positions
from scenarios.transit.importer.gtfs.trips import MAX_DAYS_LONG, Planned, Trip, TripReader
from scenarios.transit.models.wording import listing

_COLOR = re.compile(r"#?([0-9A-Fa-f]{6})")


class Line(NamedTuple):
    label: str
    name: str
    color: str
    """#RRGGBB, or blank."""
    text_color: str
    route_type: int
    agency: str


@dataclass(frozen=True)
class Timetable:
    day: date
    hour: int
    agencies: dict[str, str]
    """The names, by id, of the agencies that run the wanted routes."""
    places: Places
    lines: dict[str, Line]
    transfers: list[Transfer]
    trips: list[Trip]
    estimated: frozenset[str]
    """The stops that had no real position, and were put among their neighbours."""


def read_timetable(
    path: Path,
    day: date | None,
    hour: int,
    route_types: Container[int],
    notes: Notes,
    read: Callable[[float], None] = lambda _: None,
) -> Timetable:
    with open_feed(path) as feed:
        places, all_lines = read_places(feed, notes), _lines(feed)
        lines = _of_types(all_lines, route_types, notes)
        day, planned = _plan(feed, all_lines, lines, day, notes)
        reader = TripReader(feed, places, notes)
        if not (trips := reader.in_hour(planned, hour, read)):
            nothing = f"Nothing departs from {hour:02}:00 to {hour:02}:59 on {day}."
            raise BadFeed(f"{nothing} {reader.advice_for_no_trips()}")
        places, estimated = estimate_positions(places, trips, notes)
        agencies = {
            key: one_line(name)
            for key, name in feed.table("agency.txt", "", "agency_id agency_name")
        }
        running = {line.agency for line in lines.values()}
        agencies = {key: name for key, name in agencies.items() if key in running} or agencies
        transfers = read_transfers(feed, places, notes)
        return Timetable(day, hour, agencies, places, lines, transfers, trips, estimated)


def _lines(feed: Feed) -> dict[str, Line]:
    optional = "route_short_name route_long_name route_color route_text_color agency_id"
    table = feed.table("routes.txt", "route_id route_type", optional)
    lines: dict[str, Line] = {}
    for key, kind, short, long, color, text_color, agency in table:
        table.new_id("route_id", key, lines)
        label = one_line(short) or one_line(long) or key
        route_type = table.whole("route_type", kind, 0, MAX_ROUTE_TYPE)
        name = one_line(long) or label
        lines[key] = Line(label, name, _color(color), _color(text_color), route_type, agency)
    return lines


def _color(text: str) -> str:
    return f"#{found[1]}" if (found := _COLOR.fullmatch(text)) else ""


def _of_types(lines: dict[str, Line], wanted: Container[int], notes: Notes) -> dict[str, Line]:
    kept = {key: line for key, line in lines.items() if line.route_type in wanted}
    others = Counter(mode_of(line.route_type) for key, line in lines.items() if key not in kept)
    named = listing([counted(count, f"{mode} route") for mode, count in others.items()], most=11)
    if not kept:
        raise BadFeed(f"The feed has no route of the chosen modes. It has {named or 'no routes'}.")
    if others:
        notes.skipped(f"{named}: not among the chosen modes.")
    return kept


def _plan(
    feed: Feed, all_lines: Container[str], lines: Container[str], day: date | None, notes: Notes
) -> tuple[date, dict[str, Planned | None]]:
    calendar = Calendar(feed)
    table = feed.table("trips.txt", "trip_id route_id service_id", "direction_id")
    planned: dict[str, Planned | None] = {}
    wanted = []
    for key, route, service, direction in table:
        if not key or key in planned:
            table.new_id("trip_id", key, planned)
        if route not in all_lines:
            raise table.not_a("route_id", route, "in routes.txt")
        planned[key] = None
        if route in lines:
            wanted.append((key, route, service, direction))
    trips = Counter(service for _, _, service, _ in wanted)
    if undated := sum(count for each, count in trips.items() if each not in calendar.services):
        notes.skipped(f"{counted(undated, 'trip')} whose service_id is in neither calendar file.")
    if day is None:
        if (day := calendar.typical_weekday(trips)) is None:
            raise BadFeed("No trip of the chosen modes runs on any day of the feed's calendar.")
        notes.assumed(f"The date is {day:%A} {day}, a typical day of the feed ({calendar.span()}).")
    running = [calendar.services_on(day - timedelta(ago)) for ago in range(MAX_DAYS_LONG)]
    if running[0].isdisjoint(trips) and running[1].isdisjoint(trips):
        raise BadFeed(f"Nothing runs on {day}. The feed's calendar covers {calendar.span()}.")
    days_ago = {each: [n for n, on in enumerate(running) if each in on] for each in trips}
    for key, route, service, direction in wanted:
        if days_ago[service]:
            planned[key] = Planned(route, direction, days_ago[service])
    return day, planned
