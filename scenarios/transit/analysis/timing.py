"""How long each move takes, usually and with the service as it is."""

import json
from collections import defaultdict
from typing import NamedTuple

from forkyard.kit import Reader, Row
from scenarios.transit.queries import reads
from scenarios.transit.queries.paths import SECOND

PlatformKey = tuple[str, str]


class Platform(NamedTuple):
    wait: int
    """Seconds to board, with the timetable's service."""
    delay: int
    saved: int
    step_free: bool

    @property
    def wait_now(self) -> int:
        return self.wait + self.delay - self.saved


class Timing:
    def __init__(self, graph: Reader, added_links: list[Row]) -> None:
        rows = graph.read(reads.LINK_TIMES, second=SECOND)
        times = [each for row in rows for each in json.loads(row["times"])]
        self.seconds: dict[int, int] = {row["id"]: row["seconds"] for row in added_links}
        self.seconds |= {link: seconds for link, seconds, _ in times}
        self.delay = defaultdict[int, int](int, {link: delay for link, _, delay in times})
        self.platforms: dict[PlatformKey, Platform] = {
            (row["station"], row["route"]): Platform(
                row["weight"] // SECOND - row["delay"] + row["saved"],
                row["delay"],
                row["saved"],
                row["step_free"],
            )
            for row in graph.read(reads.PLATFORMS)
        }
