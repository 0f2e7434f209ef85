"""How long each move takes, usually and with the service as it is."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from scenarios.transit.analysis.state import Link, State
from scenarios.transit.queries import reads
from scenarios.transit.queries.paths import SECOND
from scenarios.transit.schema.dataset import Flow

PlatformKey = tuple[str, str]


class Platform(NamedTuple):
    wait: int
    """Seconds to board, with the full service."""
    delay: int
    step_free: bool


class Timing:
    def __init__(self, state: State) -> None:
        self._links = state.links
        rows = state.graph.read(reads.LINK_TIMES, second=SECOND)
        times = [each for row in rows for each in json.loads(row["times"])]
        self.seconds: dict[int, int] = {link: seconds for link, seconds, _ in times}
        self.delay: dict[int, int] = {link: delay for link, _, delay in times}
        self.platforms: dict[PlatformKey, Platform] = {
            (row["station"], row["route"]): Platform(
                row["weight"] // SECOND - row["delay"], row["delay"], row["step_free"]
            )
            for row in state.graph.read(reads.PLATFORMS)
        }

    def boarding(self, link: Link) -> int:
        """Return the seconds to board for this link now. A walk's or a bus's are in the link."""
        platform = self.platforms.get((link.start, link.route or ""))
        return platform.wait + platform.delay if platform else 0

    def usual_seconds(self, flows: Iterable[Flow]) -> int:
        """Total the travel time of all these flows' riders, with nothing closed."""
        route_of = {key: link.route for key, link in self._links.items()}.__getitem__
        wait = {
            k.id: self.platforms[k.start, k.route].wait if k.route else 0
            for k in self._links.values()
        }
        moving = self.seconds.__getitem__
        return sum(
            riders
            * (sum(map(moving, via)) + sum(wait[next(on)] for _, on in groupby(via, route_of)))
            for _, _, riders, via in flows
        )
