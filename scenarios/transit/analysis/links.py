"""A network's links and platforms, as the graph has them."""

from typing import NamedTuple

from scenarios.transit.models.network import Direction, LinkKind
from scenarios.transit.models.requests import FULL_SERVICE

PlatformKey = tuple[str, str]
"""A station, and a route or a shuttle's line."""

_KINDS: dict[str, LinkKind] = {"RUNS": "segment", "WALK": "walk", "BUS": "bus", "LINK": "link"}


class Platform(NamedTuple):
    wait: int
    """Seconds to board, with the timetable's service."""
    delay: int
    saved: int
    step_free: bool

    @property
    def wait_now(self) -> int:
        return self.wait + self.delay - self.saved


class Link(NamedTuple):
    id: int
    type: str
    start: str
    end: str
    capacity: int
    load: int
    route: str | None
    trains: int | None
    closed: Direction | None
    """The segment's direction, if it is closed or its service is reduced."""
    service: int | None = None
    """The percentage that still runs, where it is reduced."""
    added: int | None = None
    """Its trains an hour beyond the timetable's."""
    line: str | None = None
    """Names the shuttle that it is part of, if that has stops on the way."""
    seconds: int = 0
    """With the timetable's service. Where it has no platforms, any wait is part of this."""
    delay: int = 0
    """The longer wait of those who enter a reduced stretch by it."""

    @property
    def is_timetabled(self) -> bool:
        return self.type in ("RUNS", "WALK")

    @property
    def ends(self) -> tuple[str, str] | tuple[PlatformKey, PlatformKey]:
        """Its two platforms; or its stations, where any wait is part of its own time."""
        if (line := self.route or self.line) is None:
            return self.start, self.end
        return (self.start, line), (self.end, line)

    @property
    def trains_now(self) -> int:
        return (self.trains or 0) + (self.added or 0)

    @property
    def percent(self) -> int:
        return (self.service or 0) if self.closed else FULL_SERVICE

    @property
    def capacity_now(self) -> int:
        added = self.capacity * (self.added or 0) // (self.trains or 1)
        return (self.capacity + added) * self.percent // FULL_SERVICE

    @property
    def kind(self) -> LinkKind:
        return _KINDS[self.type]
