"""Chooses which shuttle plans to test on forks.

One bridge's gain is exact here, and a second's is estimated. Only the forks' figures are shown.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from forkyard.kit.reach import Arc, Reach
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.capacity import SolvedFlow, spare_capacity
from scenarios.transit.analysis.costs import EARTH_RADIUS_METERS, meters_between
from scenarios.transit.analysis.residual import Residual
from scenarios.transit.analysis.state import State
from scenarios.transit.models.requests import LegRequest, PlanRequest

MAX_SHUTTLE_PLANS = 3
MAX_TWO_LEG_PLANS = 1

Island = frozenset[str]


class Bridge(NamedTuple):
    meters: int
    start: str
    end: str

    @property
    def arcs(self) -> tuple[Arc, Arc]:
        return (self.start, self.end), (self.end, self.start)


class SizedBridge(NamedTuple):
    bridge: Bridge
    buses: int
    gain: int
    """Stranded riders served, plus max flow gained."""

    @property
    def leg(self) -> LegRequest:
        return LegRequest(from_=self.bridge.start, to=self.bridge.end, buses=self.buses)


class GainEstimator:
    """Computes what a bus bridge would add to the network."""

    def __init__(
        self,
        state: State,
        arcs: list[Arc],
        stranded: Iterable[tuple[str, str, int]],
        residuals: list[Residual],
    ) -> None:
        self._state, self._arcs, self._residuals = state, arcs, residuals
        self._reach = Reach(arcs)
        self._stranded = [each for each in stranded if each[1] not in self._reach.onward(each[0])]
        self._stuck: dict[str, Counter[str]] = defaultdict(Counter)
        for origin, destination, riders in self._stranded:
            self._stuck[origin][destination] += riders
        self._waiting_at: dict[Island, Counter[str]] = {}

    @classmethod
    def now(cls, assigned: Assignment, carried: list[SolvedFlow]) -> "GainEstimator":
        state = assigned.state
        # Any one station can stand for its island.
        islands = {key: state.reach.island(key) for key in state.stations}
        stand_ins = {island: key for key, island in islands.items()}
        stranded: Counter[tuple[str, str]] = Counter()
        for (origin, destination), riders in assigned.stranded.items():
            stranded[stand_ins[islands[origin]], stand_ins[islands[destination]]] += riders
        spare = spare_capacity(state)
        # This exceeds what the largest shuttle can carry, however it is rounded up.
        most = (state.assumed.max_buses + 2) * state.assumed.bus_capacity
        return cls(
            state,
            state.arcs(link for link in state.open_links if link.kind != "bus"),
            [(*pair, riders) for pair, riders in stranded.items()],
            [Residual.of(each, spare, most) for each in carried],
        )

    def after(self, built: SizedBridge) -> "GainEstimator":
        residuals, places = self._residuals, self._state.bus_places(built.buses)
        for arc in built.bridge.arcs:
            residuals = [each.after(*arc, places) for each in residuals]
        return GainEstimator(
            self._state, [*self._arcs, *built.bridge.arcs], self._stranded, residuals
        )

    def size(self, bridge: Bridge) -> SizedBridge:
        """Give a bridge enough buses for the riders in its busier direction."""
        served = [self._serves(*arc) for arc in bridge.arcs]
        moved = [[each.gain(*arc) for each in self._residuals] for arc in bridge.arcs]
        buses = self._state.buses_for(max(*served, *map(sum, moved)))
        places = self._state.bus_places(buses)
        return SizedBridge(
            bridge, buses, sum(min(n, places) for way in (served, *moved) for n in way)
        )

    def _serves(self, start: str, end: str) -> int:
        """Count the stranded riders who can reach `start`, and their destination from `end`."""
        island = self._reach.island(start)
        if island not in self._waiting_at:
            self._waiting_at[island] = Counter()
            for origin, destinations in self._stuck.items():
                if start in self._reach.onward(origin):
                    self._waiting_at[island].update(destinations)
        waiting = self._waiting_at[island]
        return sum(waiting[key] for key in self._reach.onward(end).intersection(waiting))


def possible_bridges(assigned: Assignment, carried: list[SolvedFlow]) -> list[Bridge]:
    """List the short bridges from stations that are cut off or outside the main network."""
    state = assigned.state
    isolated = {key for each in carried for key in each.figures.cut_off_stations}
    if assigned.stranded:
        isolated |= state.stations.keys() - state.main_network
    running = {frozenset(leg.stations) for leg in state.shuttles}
    # Measuring is slow, and most stations are too far north or south to need it.
    degrees = math.degrees((state.assumed.max_bridge_meters + 1) / EARTH_RADIUS_METERS)
    bridges = (
        Bridge(meters_between(state.stations[start], other), start, end)
        for start in sorted(isolated)
        for end, other in state.stations.items()
        if abs(other.lat - state.stations[start].lat) <= degrees
        if (end not in isolated or start < end) and frozenset((start, end)) not in running
    )
    return [bridge for bridge in bridges if bridge.meters <= state.assumed.max_bridge_meters]


def shortlist(now: GainEstimator, bridges: Sequence[Bridge]) -> list[PlanRequest]:
    """Pick the bridge that gains most per bus, the one that gains most, and last a pair."""
    helpful = [sized for sized in map(now.size, sorted(bridges)) if sized.gain]
    by_gain_per_bus = sorted(helpful, key=lambda sized: -Fraction(sized.gain, sized.buses))
    by_gain = sorted(helpful, key=lambda sized: (-sized.gain, sized.buses))
    pairs: dict[frozenset[Bridge], PlanRequest] = {}
    for first in _interleave(by_gain, by_gain_per_bus)[:MAX_TWO_LEG_PLANS]:
        others = [
            b for b in bridges if b != first.bridge and frozenset((first.bridge, b)) not in pairs
        ]
        seconds = map(now.after(first).size, sorted(others))
        second = max(seconds, key=lambda sized: (sized.gain, -sized.buses), default=None)
        if second and second.gain:
            pairs[frozenset((first.bridge, second.bridge))] = PlanRequest(
                legs=[first.leg, second.leg]
            )
    singles = _interleave(by_gain_per_bus, by_gain)[: MAX_SHUTTLE_PLANS - len(pairs)]
    return [*(PlanRequest(legs=[sized.leg]) for sized in singles), *pairs.values()]


def _interleave(first: list[SizedBridge], second: list[SizedBridge]) -> list[SizedBridge]:
    """Alternate between two rankings, so that the forks compare different ideas.

    Bridges with equal figures are alike, so repeats go later. Those under half the best go last.
    """
    merged = list(dict.fromkeys(each for pair in zip(first, second, strict=True) for each in pair))
    best = max((sized.gain for sized in merged), default=0)
    seen: Counter[tuple[int, int]] = Counter()
    priority = {}
    for position, sized in enumerate(merged):
        minor = position > 1 and 2 * sized.gain < best
        priority[sized] = len(merged) if minor else seen[sized.gain, sized.buses]
        seen[sized.gain, sized.buses] += 1
    return sorted(merged, key=priority.__getitem__)
