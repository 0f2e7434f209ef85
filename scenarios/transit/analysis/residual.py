"""What a new link would add to a maximum flow, without solving it again.

More can flow only from the source's side of the cut to the sink's. The two sides share no
station, so the gain is the least of what can reach the link, its capacity, and what can leave it.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from forkyard.kit.reach import Arc, trace
from scenarios.transit.analysis.capacity import SolvedFlow


class Side:
    """One side of the cut, with arcs pointing away from the link and toward the unmet riders."""

    def __init__(self, room: Mapping[Arc, int], unmet: Mapping[str, int], most: int) -> None:
        self.unmet, self._most = dict(unmet), most
        self.room = {(a, b): n for (a, b), n in room.items() if a in unmet and b in unmet}
        self._beside: dict[str, list[str]] = defaultdict(list)
        for a, b in self.room:
            self._beside[a].append(b)
        self._known: dict[str, int] = {}
        self._all = min(most, sum(self.unmet.values()))
        self._wanting = dict(self.unmet)

    def at(self, station: str) -> int:
        """Return the most unmet riders who could pass through this station."""
        if station not in self._known:
            self._known[station] = self._augment(station, self._all, self._wanting, {}, {})
            # A station that can pass them all on is as good as they are, and often much nearer.
            if station in self.unmet and self._known[station] == self._all:
                self._wanting[station] = self._all
        return self._known[station]

    def after(self, station: str, riders: int) -> "Side":
        """Return this side as it is once these riders have passed through the station."""
        used: dict[Arc, int] = {}
        met: dict[str, int] = {}
        self._augment(station, riders, self.unmet, used, met)
        room = {arc: n - used.get(arc, 0) for arc, n in self.room.items()}
        return Side(room, {key: n - met.get(key, 0) for key, n in self.unmet.items()}, self._most)

    def _augment(
        self,
        station: str,
        most: int,
        wanting: Mapping[str, int],
        used: dict[Arc, int],
        met: dict[str, int],
    ) -> int:
        """Push up to `most` riders along augmenting paths, taking several from each search."""
        drawn, before = 0, -1
        while station in self.unmet and before < drawn < most:
            before, came_from, queue = drawn, dict[str, str | None]({station: None}), [station]
            for here in queue:
                if wanted := min(wanting[here] - met.get(here, 0), most - drawn):
                    way = list(pairwise(trace(came_from, here)))
                    more = min([wanted, *(self.room[arc] - used.get(arc, 0) for arc in way)])
                    for a, b in way if more else ():
                        used[a, b] = used.get((a, b), 0) + more
                        used[b, a] = used.get((b, a), 0) - more
                    met[here] = met.get(here, 0) + more
                    if (drawn := drawn + more) == most:
                        break
                for there in self._beside[here]:
                    arc = here, there
                    if there not in came_from and self.room[arc] > used.get(arc, 0):
                        came_from[there] = here
                        queue.append(there)
        return drawn


class Residual:
    """The residual network of one direction's flow."""

    def __init__(self, holding: Side, lacking: Side) -> None:
        self._holding, self._lacking = holding, lacking

    @classmethod
    def of(cls, carried: SolvedFlow, spare: Mapping[Arc, int], most: int) -> "Residual":
        """Build it from a solved flow. Its gains are exact up to `most`."""
        flows, arcs = carried.flows, sorted({*spare, *((b, a) for a, b in spare)})
        room = {
            (a, b): spare.get((a, b), 0) - flows.get((a, b), 0) + flows.get((b, a), 0)
            for a, b in arcs
        }
        backward = {(b, a): n for (a, b), n in room.items()}
        return cls(Side(backward, carried.held, most), Side(room, carried.lacked, most))

    def gain(self, start: str, end: str) -> int:
        if start not in self._holding.unmet or end not in self._lacking.unmet:
            return 0
        return min(self._holding.at(start), self._lacking.at(end))

    def after(self, start: str, end: str, capacity: int) -> "Residual":
        if not (riders := min(self.gain(start, end), capacity)):
            return self
        return Residual(self._holding.after(start, riders), self._lacking.after(end, riders))
