"""The airline in plain Python, with delay computed in one pass in order of departure."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import atan2, cos, hypot, radians, sin
from typing import Any, NamedTuple, Self

from scenarios.airline.schema.dataset import Dataset

KEYS = {"aircraft": "tail", "crew": "crew"}


class Leg(NamedTuple):
    id: str
    origin: str
    destination: str
    departs: int
    arrives: int
    tail: str | None
    crew: str | None
    passengers: int
    status: str
    ferry: bool = False


class Closed(NamedTuple):
    id: int
    kind: str
    target: str
    starts: int
    ends: int


Rosters = dict[tuple[str, str], list[Leg]]
Fault = tuple[str, str, str, int | str]
"""The invariant, the flight or crew, which part of it is at fault, and what was found."""


@dataclass(frozen=True)
class Published:
    """What no plan changes."""

    dataset: Dataset

    @cached_property
    def world(self) -> "World":
        legs = {each.id: Leg._make((*each, False)) for each in self.dataset.flights}
        settings = self.dataset.rules.model_dump() | self.dataset.weights.model_dump()
        return World(self, legs, (), settings)

    @cached_property
    def standby(self) -> dict[tuple[str, str], str]:
        spares = {("aircraft", each.id): each.base for each in self.dataset.spares}
        return spares | {("crew", each.id): each.base for each in self.dataset.reserves}

    @cached_property
    def starts(self) -> dict[tuple[str, str], str]:
        return {key: legs[0].origin for key, legs in self.world.rosters.items()} | self.standby

    @cached_property
    def faults(self) -> dict[tuple[str, str, str], int | str]:
        return {fault[:3]: fault[3] for fault in self.world.static_faults(self.world.rosters)}


@dataclass(frozen=True)
class World:
    published: Published
    legs: Mapping[str, Leg]
    closed: tuple[Closed, ...]
    settings: Mapping[str, int]

    @cached_property
    def flying(self) -> list[Leg]:
        flying = (leg for leg in self.legs.values() if leg.status == "scheduled")
        return sorted(flying, key=lambda leg: (leg.departs, leg.id))

    @cached_property
    def rosters(self) -> Rosters:
        rosters = defaultdict(list)
        for leg in self.flying:
            for via, key in KEYS.items():
                if name := getattr(leg, key):
                    rosters[via, name].append(leg)
        return dict(rosters)

    def minimum(self, via: str) -> int:
        return self.settings["min_turn" if via == "aircraft" else "min_rest"]

    def release(self, leg: Leg, delay: int) -> int:
        """Push a departure past every window that it, or its landing, falls in."""
        for window in self.closed:
            names = {"flight": leg.id, "aircraft": leg.tail, "airport": leg.origin}
            times = [leg.departs] * (names[window.kind] == window.target)
            times += [leg.arrives] * ((window.kind, window.target) == ("airport", leg.destination))
            for time in times:
                if window.starts <= time + delay < window.ends:
                    return self.release(leg, window.ends - time)
        return delay

    @cached_property
    def lateness(self) -> dict[str, tuple[int, str | None, str | None]]:
        """Each late flight's delay, the flight that it waits for, and the kind of hand-off."""
        late: dict[str, tuple[int, str | None, str | None]] = {}
        last: dict[tuple[str, str], Leg] = {}
        for leg in self.flying:
            own, passed = self.release(leg, 0), 0
            cause: tuple[str | None, str | None] = None, None
            for via, key in KEYS.items():
                if (name := getattr(leg, key)) is None:
                    continue
                if (before := last.get((via, name))) and before.id in late:
                    turn = min(self.minimum(via), leg.departs - before.arrives)
                    wait = before.arrives + late[before.id][0] + turn - leg.departs
                    if wait > max(own, passed):
                        passed, cause = wait, (before.id, via)
                last[via, name] = leg
            if delay := self.release(leg, max(own, passed)):
                late[leg.id] = (delay, *cause)
        return late

    def delay(self, flight: str) -> int:
        return self.lateness[flight][0] if flight in self.lateness else 0

    def chain(self, flight: str) -> list[str]:
        chain = [flight] if flight in self.lateness else []
        while chain and (before := self.lateness[chain[-1]][1]):
            chain.append(before)
        return chain[::-1]

    def duty(self, crew: str) -> int:
        if not (legs := self.rosters.get(("crew", crew))):
            return 0
        ends = max(leg.arrives + self.delay(leg.id) for leg in legs)
        return ends - legs[0].departs + self.settings["duty_overhead"]

    def longest_duty(self, crew: str) -> int:
        return max(self.settings["duty_limit"], self.published.world.duty(crew))

    def static_faults(self, rosters: Rosters) -> Iterator[Fault]:
        for (via, name), legs in rosters.items():
            places = [self.published.starts[via, name], *(leg.destination for leg in legs)]
            for place, leg in zip(places, legs, strict=False):
                if place != leg.origin:
                    yield "tail_continuity", leg.id, via, place
            for a, b in pairwise(legs):
                if b.departs - a.arrives < self.minimum(via):
                    yield "minimum_turn", b.id, via, b.departs - a.arrives

    def is_new(self, fault: Fault) -> bool:
        known = self.published.faults.get(fault[:3])
        return int(fault[3]) < known if isinstance(known, int) else fault[3] != known

    def faults(self) -> list[Fault]:
        """List the faults, except those that were published and are no worse now."""
        found = [fault for fault in self.static_faults(self.rosters) if self.is_new(fault)]
        for via, crew in self.rosters:
            if via == "crew" and self.duty(crew) > self.longest_duty(crew):
                found.append(("duty_limit", crew, "crew", self.duty(crew)))
        for flight, (delay, _, _) in self.lateness.items():
            if delay > self.settings["max_delay"]:
                found.append(("final_status", flight, "delay", delay))
        return sorted(found)

    def figures(self, actions: Sequence[Mapping[str, Any]] = ()) -> dict[str, int]:
        delays = [late[0] for id_, late in self.lateness.items() if not self.legs[id_].ferry]
        cancelled = [
            leg for leg in self.legs.values() if leg.status == "cancelled" and not leg.ferry
        ]
        missed = 0
        for inbound, outbound, passengers in self.published.dataset.connections:
            a, b = self.legs[inbound], self.legs[outbound]
            ready = a.arrives + self.delay(a.id) + self.settings["min_connection"]
            if "cancelled" in (a.status, b.status) or ready > b.departs + self.delay(b.id):
                missed += passengers
        price = self.settings
        return {
            "delay_minutes": sum(delays),
            "late_flights": len(delays),
            "cancellations": len(cancelled),
            "missed_connections": missed,
            "cost": price["delay_minute"] * sum(delays)
            + price["cancellation"] * len(cancelled)
            + price["missed_connection"] * missed
            + sum(price[action["kind"]] for action in actions if action["kind"] != "cancel"),
        }

    def after(self, actions: Sequence[Mapping[str, Any]]) -> Self:
        world = self
        for action in actions:
            world = replace(world, legs={**world.legs, **{x.id: x for x in world._changes(action)}})
        return world

    def _changes(self, action: Mapping[str, Any]) -> list[Leg]:
        kind, leg, using = action["kind"], self.legs[action["flight"]], action.get("using")
        if kind == "cancel":
            return [leg._replace(status="cancelled")]
        if kind == "reserve":
            return [each._replace(crew=using) for each in self._from("crew", leg)]
        if kind == "spare":
            return [each._replace(tail=using) for each in self._from("aircraft", leg)]
        if kind == "swap":
            other = self.legs[action["using"]]
            sides = (leg, other.tail), (other, leg.tail)
            return [x._replace(tail=tail) for at, tail in sides for x in self._from("aircraft", at)]
        origin = self._position_before("aircraft", leg)
        lands = leg.departs - max(map(self.minimum, KEYS))
        crew = leg.crew if leg.crew and self._position_before("crew", leg) == origin else None
        number = min(n for n in range(1, len(self.legs) + 2) if f"FERRY{n}" not in self.legs)
        times = lands - self.flying_time(origin, leg.origin), lands
        return [
            Leg(f"FERRY{number}", origin, leg.origin, *times, leg.tail, crew, 0, "scheduled", True)
        ]

    def _from(self, via: str, leg: Leg) -> list[Leg]:
        roster = self.rosters[via, getattr(leg, KEYS[via])]
        return roster[roster.index(leg) :]

    def _position_before(self, via: str, leg: Leg) -> str:
        key = via, getattr(leg, KEYS[via])
        at = self.rosters[key].index(leg)
        return self.rosters[key][at - 1].destination if at else self.published.starts[key]

    def flying_time(self, origin: str, destination: str) -> int:
        route = [
            x for x in self.legs.values() if (x.origin, x.destination) == (origin, destination)
        ]
        if route:
            return min(leg.arrives - leg.departs for leg in route)
        places = {each.code: each for each in self.published.dataset.airports}
        a, b = (radians(places[code].latitude or 0) for code in (origin, destination))
        apart = radians((places[origin].longitude or 0) - (places[destination].longitude or 0))
        across = hypot(cos(b) * sin(apart), cos(a) * sin(b) - sin(a) * cos(b) * cos(apart))
        km = 6371 * atan2(across, sin(a) * sin(b) + cos(a) * cos(b) * cos(apart))
        return 30 + 5 * round(km / 65)
