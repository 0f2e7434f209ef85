"""Reads one hour of one day from a GTFS feed."""

from collections import Counter
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from forkyard.kit import Notes
from forkyard.kit.wording import counted
from scenarios.transit.importer.gtfs.calendar import Calendar
from scenarios.transit.importer.gtfs.feed import BadFeed, Faults, Feed, one_line, open_feed
from scenarios.transit.importer.gtfs.places import Places, Transfer, read_places, read_transfers
from scenarios.transit.importer.gtfs.positions import estimate_positions
from scenarios.transit.importer.gtfs.routes import Line, read_lines
from scenarios.transit.importer.gtfs.selection import Selection
from scenarios.transit.importer.gtfs.trips import MAX_DAYS_LONG, Planned, Trip, TripReader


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
    zone: ZoneInfo | None


class _TripRow(NamedTuple):
    route: str
    service: str
    direction: str


def read_timetable(
    path: Path,
    day: date | None,
    hour: int,
    selection: Selection,
    notes: Notes,
    read: Callable[[float], None] = lambda _: None,
) -> Timetable:
    with open_feed(path) as feed:
        places, (all_lines, bad_routes) = read_places(feed, notes), read_lines(feed)
        lines, bad_trips = _chosen_lines(selection, all_lines, bad_routes, notes), Faults()
        wanted = _wanted_trips(feed, all_lines, lines, bad_routes, bad_trips)
        day, planned = _plan(feed, wanted, day, notes)
        reader = TripReader(feed, places, bad_trips, notes)
        if not (trips := reader.in_hour(planned, hour, read)):
            nothing = f"Nothing departs from {hour:02}:00 to {hour:02}:59 on {day}."
            raise BadFeed(f"{nothing} {reader.advice_for_no_trips()}")
        places.faults.report("stop", notes)
        bad_routes.report("route", notes)
        places, estimated = estimate_positions(places, trips, notes)
        trips = selection.trips(trips, places, notes)
        called = {call.stop for trip in trips for call in trip.calls}
        transfers = read_transfers(feed, places, called, notes)
        agencies, zone = _agencies(feed, {line.agency for line in lines.values()})
        for name, encoding in feed.guessed_encodings.items():
            notes.assumed(f"{name} is not UTF-8, and was read as {encoding}.")
        return Timetable(day, hour, agencies, places, lines, transfers, trips, estimated, zone)


def _chosen_lines(
    selection: Selection, lines: dict[str, Line], faults: Faults, notes: Notes
) -> dict[str, Line]:
    try:
        return selection.lines(lines, notes)
    except BadFeed as missing:
        if not faults:
            raise
        # The route that is missing may be a faulty one.
        first = next(iter(faults.values()))
        detail = f"{missing.detail} A faulty route was left out: {first.detail}"
        raise BadFeed(detail, **first.extra) from None


def _agencies(feed: Feed, running: Container[str]) -> tuple[dict[str, str], ZoneInfo | None]:
    agencies, zone = {}, None
    for key, name, place in feed.table("agency.txt", "", "agency_id agency_name agency_timezone"):
        agencies[key] = one_line(name)
        with suppress(KeyError, ValueError, OSError):
            zone = zone or ZoneInfo(place)
    return {key: name for key, name in agencies.items() if key in running} or agencies, zone


def _wanted_trips(
    feed: Feed, all_lines: Container[str], lines: Container[str], bad_routes: Faults, faults: Faults
) -> dict[str, _TripRow | None]:
    """List every trip, with None for those of routes that were not chosen."""
    table = feed.table("trips.txt", "trip_id route_id service_id", "direction_id")
    listed: dict[str, _TripRow] = {}
    for key, route, service, direction in table:
        with table.deferring(faults, key):
            table.define("trip_id", key, _TripRow(route, service, direction), listed)
            bad_routes.refuse(route)
            if route not in all_lines:
                raise table.not_a("route_id", route, "in routes.txt")
    # A faulty trip may be of any route, so it stays until its times show that it isn't needed.
    return {k: trip if trip.route in lines or k in faults else None for k, trip in listed.items()}


def _plan(
    feed: Feed, listed: dict[str, _TripRow | None], day: date | None, notes: Notes
) -> tuple[date, dict[str, Planned | None]]:
    calendar = Calendar(feed)
    planned: dict[str, Planned | None] = dict.fromkeys(listed)
    wanted = [(key, *trip) for key, trip in listed.items() if trip]
    for _, _, service, _ in wanted:
        calendar.faults.refuse(service)
    calendar.faults.report("service", notes)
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
