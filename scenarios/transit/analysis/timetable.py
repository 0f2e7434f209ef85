"""A city as it was loaded. No write changes this, so a process reads it once for all sandboxes."""

import json
from dataclasses import dataclass

from forkyard.kit import Reader, Row
from scenarios.transit.analysis.links import Link, Platform, PlatformKey
from scenarios.transit.models.network import Station
from scenarios.transit.queries import reads
from scenarios.transit.queries.paths import SECOND


@dataclass(frozen=True)
class Timetable:
    facts: Row
    stations: dict[str, Station]
    """In the order of their ids."""
    routes: list[Row]
    links: dict[int, Link]
    """Their ids count from 0."""
    platforms: dict[PlatformKey, Platform]
    barred: dict[PlatformKey, list[str]]
    """Which of `boards` and `alights` is forbidden."""

    @property
    def min_trains(self) -> int:
        return int(self.facts["assumptions"]["min_trains"])


def read_timetable(template: Reader) -> Timetable:
    times = (json.loads(row["times"]) for row in template.read(reads.LINK_TIMES, second=SECOND))
    seconds = {link: each for listed in times for link, each, _ in listed}
    links = (Link(**row, seconds=seconds[row["id"]]) for row in template.read(reads.LINKS))
    stations = sorted(template.read(reads.STATIONS), key=lambda row: row["id"])
    return Timetable(
        facts=template.read(reads.FACTS)[0],
        stations={row["id"]: Station(**row) for row in stations},
        routes=template.read(reads.ROUTES),
        links={link.id: link for link in sorted(links)},
        platforms=platforms_in(template.read(reads.PLATFORMS)),
        barred={(r["station"], r["route"]): r["barred"] for r in template.read(reads.BARRED)},
    )


def read_tracks(template: Reader) -> list[Row]:
    """Each segment's id, route, usual load, and the stations that it calls at or passes."""
    routes = template.once_per_template(read_timetable).routes
    return template.read(reads.TRACKS, routes=[route["id"] for route in routes])


def platforms_in(rows: list[Row]) -> dict[PlatformKey, Platform]:
    return {
        (row["station"], row["route"]): Platform(
            row["weight"] // SECOND - row["delay"] + row["saved"],
            row["delay"],
            row["saved"],
            row["step_free"],
        )
        for row in rows
    }
