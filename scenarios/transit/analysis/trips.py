"""Exact routes for single riders. The search leaves out the moves that a rider can't make."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Literal, NamedTuple

from forkyard.kit import Finding, Fork
from forkyard.kit.reach import Pair
from scenarios.transit.analysis import costs, memory
from scenarios.transit.analysis.links import Link, PlatformKey
from scenarios.transit.analysis.state import State
from scenarios.transit.models.riders import Itinerary, Ride
from scenarios.transit.queries import reads, trips
from scenarios.transit.queries.paths import SECOND

# The penalty for riding an overloaded segment, when riders are steered.
CROWDING_SECONDS = 300

_WAYS = {"walk": "a walk", "bus": "the shuttle bus", "link": "the new link"}

Place = str | PlatformKey
When = Literal["usual", "now", "steered"]


class Move(NamedTuple):
    start: Place
    end: Place
    kind: str
    weight: int
    delay: int = 0
    link: Link | None = None


class Planner:
    def __init__(self, state: State, scratch: Fork) -> None:
        self._state, self._scratch = state, scratch
        self.elevators = memory.elevators(state.graph)
        self._accessible = {key[0] for key, each in self._state.platforms.items() if each.step_free}
        self._moves = [*self._boardings(), *self._rides()]
        places: list[Place] = [*state.stations, *self._state.platforms]
        self._number: dict[Place, int] = {place: n for n, place in enumerate(places)}
        steering = state.graph.read(reads.STEERING)
        self.crowded = set(steering[0]["avoid"] if steering else ())
        arcs = []
        for start, end, kind, weight, delay, link in self._moves:
            crowding = CROWDING_SECONDS if link and link.id in self.crowded else 0
            arc = [self._number[start], self._number[end], trips.KINDS.index(kind), weight]
            arcs.append([*arc, delay, crowding] if delay or crowding else arc)
        scratch.change(trips.BUILD, places=len(places), arcs=arcs, second=SECOND)

    def routes(
        self, pairs: Collection[Pair], when: When, *, step_free: bool, outages: bool = True
    ) -> dict[Pair, list[Move]]:
        """Find each connected pair's fastest route. "usual" ignores closures and outages."""
        kinds = {"OPEN", "CLOSED", "LIFT_OUT"} if when == "usual" else {"OPEN", "BUS"}
        if not step_free:
            kinds |= {"STAIRS", "LIFT_OUT"} | ({"BUS_STAIRS"} if "BUS" in kinds else set())
        if not outages:
            kinds.add("LIFT_OUT")
        # The engine refuses a type that no edge has.
        kinds &= {move.kind for move in self._moves}
        if not (pairs and kinds):
            return {}
        asked = {(self._number[a], self._number[b]): (a, b) for a, b in pairs}
        rows = self._scratch.read(
            trips.FASTEST, trips=list(map(list, asked)), kinds=sorted(kinds), weight=when
        )
        return {
            asked[row["origin"], row["destination"]]: [self._moves[arc] for arc in row["arcs"]]
            for row in rows
        }

    def elevator_reports(self, *routes: Sequence[Move]) -> list[Finding]:
        """The elevator reports for platforms where these routes board or leave."""
        used = (end for route in routes for move in route if not move.link for end in move[:2])
        return [
            self.elevators[key] for key in used if isinstance(key, tuple) and key in self.elevators
        ]

    def itinerary(self, route: Sequence[Move], *, usual: bool = False) -> Itinerary:
        links = [move.link for move in route if move.link]
        rides = []
        for _, stage in groupby(links, lambda link: link.route or link.line or link.id):
            on = list(stage)
            rides.append(
                Ride(
                    kind=on[0].kind,
                    route=on[0].route,
                    from_=on[0].start,
                    to=on[-1].end,
                    links=[link.id for link in on],
                )
            )
        seconds = sum(m.weight // SECOND + (0 if usual else m.delay) for m in route)
        text = ", then ".join(map(self._words, rides))
        return Itinerary(rides=rides, minutes=round(seconds / 60), text=text)

    def _words(self, ride: Ride) -> str:
        way = f"the {self._state.sign(ride.route)}" if ride.route else _WAYS[ride.kind]
        return f"{way} to {self._state.stations[ride.to].name}"

    def _boardings(self) -> Iterator[Move]:
        for key, platform in self._state.platforms.items():
            kind, barred = self._access(key), self._state.barred.get(key, ())
            if "boards" not in barred:
                weight = costs.board_weight(*key, platform.wait)
                yield Move(key[0], key, kind, weight, platform.wait_now - platform.wait)
            if "alights" not in barred:
                yield Move(key, key[0], kind, costs.alight_weight(*key))

    def _access(self, key: PlatformKey) -> str:
        if key[1] not in self._state.bullets:
            return "BUS" if key[0] in self._accessible else "BUS_STAIRS"
        if not self._state.platforms[key].step_free:
            return "STAIRS"
        return "LIFT_OUT" if key in self.elevators and not self.elevators[key].value else "OPEN"

    def _rides(self) -> Iterator[Move]:
        for link in self._state.usable_links:
            weight = costs.link_weight(link.id, link.seconds)
            if link.route or link.line:
                kind = "BUS" if link.line else "OPEN" if link.percent else "CLOSED"
                start, end = link.ends
                yield Move(start, end, kind, weight, link.delay, link)
                continue
            kinds = ("OPEN", "STAIRS") if link.is_timetabled else ("BUS", "BUS_STAIRS")
            kind = kinds[not self._accessible.issuperset((link.start, link.end))]
            yield Move(link.start, link.end, kind, weight, 0, link)


@contextmanager
def planning(state: State) -> Iterator[Planner]:
    with state.graph.scratch() as scratch:
        yield Planner(state, scratch)
