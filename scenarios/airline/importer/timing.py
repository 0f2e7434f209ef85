"""Converts a row's local times to minutes since 1970 in UTC, whatever the machine's zone."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache, partial
from typing import NamedTuple

from forkyard.kit.tables import Record, cells, times
from forkyard.kit.tables.times import Moment
from forkyard.kit.wording import quoted
from scenarios.airline.importer import places

DAY = 1440
# Over this, an arrival is more likely before its departure by mistake than on the next day.
MAX_FLIGHT_MINUTES = 20 * 60


class TimeStyle(NamedTuple):
    """How one file writes its times."""

    day_first: bool
    hhmm: bool
    utc: bool


class Timed(NamedTuple):
    departs: int
    arrives: int
    oddities: list[str]


@lru_cache(maxsize=2**16)
def instants(day: date, minutes: int, zone: tzinfo) -> tuple[int, ...]:
    """Convert a local time. It has two answers in the hour that a clock change repeats or skips."""
    wall = datetime.combine(day, time(), zone) + timedelta(minutes=minutes)
    return tuple(dict.fromkeys(int(wall.replace(fold=fold).timestamp()) // 60 for fold in (0, 1)))


def _changes(day: date, zone: tzinfo) -> bool:
    return instants(day, DAY, zone)[0] - instants(day, 0, zone)[0] != DAY


def _zone(moment: Moment, airport: str, utc: bool) -> tzinfo | None:
    if moment.offset is not None:
        return timezone(timedelta(minutes=moment.offset))
    return UTC if utc else places.zone_at(airport)


def _why_unknown(airport: str) -> str:
    if re.fullmatch(r"1\d{4}(\d\d)?(\.0)?", airport):
        return (
            f"{quoted(airport)} looks like one of BTS's numeric airport ids, and three-letter "
            "codes are needed. Download the day from BTS with the fields Origin and Dest"
        )
    return f"{quoted(airport)} is not a known airport's code"


def minutes_in(record: Record, column: str) -> int | None:
    # Among a flight's minutes, 0130 is 130.
    minutes = cells.as_whole(record[column])
    return record.optional(column, times.duration) if minutes is None else minutes


def time_flight(record: Record, day: date, style: TimeStyle) -> Timed:
    read, utc = partial(times.moment, hhmm=style.hhmm), style.utc
    out, back = record.read("departure", read), record.read("arrival", read)
    here = _zone(out, record["origin"].upper(), utc)
    there = _zone(back, record["destination"].upper(), utc)
    day = times.as_day(out.day, style.day_first) or day
    landing_day, elapsed = times.as_day(back.day, style.day_first), minutes_in(record, "elapsed")
    elapsed = elapsed if elapsed and 0 < elapsed <= MAX_FLIGHT_MINUTES else None
    oddities = ["midnight"] * (DAY in (out.minutes, back.minutes))

    # Past the date line, a flight may land on the day before it left.
    days = [landing_day] if landing_day else [day + timedelta(days=n) for n in (-1, 0, 1, 2)]
    if here is None or there is None:
        unknown = "origin" if here is None else "destination"
        if elapsed is None or (known := here or there) is None:
            raise record.fault(unknown, _why_unknown(record[unknown]))
        departs = instants(day, out.minutes, known)[0]
        if here is None:
            options = (instants(each, back.minutes, known)[0] - elapsed for each in days)
            departs = min(options, key=lambda at: abs(at - departs))
        return Timed(departs, departs + elapsed, [*oddities, "unknown_airport"])

    ways = [
        (lands - leaves, leaves, each)
        for leaves in instants(day, out.minutes, here)
        for each in days
        for lands in instants(each, back.minutes, there)
        if 0 < lands - leaves <= MAX_FLIGHT_MINUTES
    ]
    if elapsed and not any(way[0] == elapsed for way in ways):
        ways = [(elapsed, instants(day, out.minutes, here)[0], day)]
        oddities.append("elapsed")
    if not ways:
        problem = f"it is not within {MAX_FLIGHT_MINUTES // 60} hours after the departure"
        raise record.fault("arrival", f"{problem}. Times are {'UTC' if utc else 'local'}")
    minutes, departs, landing = next(way for way in ways if elapsed in (None, way[0]))
    oddities += ["overnight"] * (landing > day or back.minutes > DAY)
    oddities += ["clock_change"] * (_changes(day, here) or _changes(landing, there))
    return Timed(departs, departs + minutes, oddities)
