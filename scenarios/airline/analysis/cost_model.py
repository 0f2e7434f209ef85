"""The day in flat lists, so that the search can price a move in microseconds and undo it."""

from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Any, NamedTuple

from scenarios.airline.analysis.day import Day, Owner
from scenarios.airline.analysis.draft import price_of
from scenarios.airline.analysis.moves import Move
from scenarios.airline.models.world import Flight
from scenarios.airline.queries import reads

NONE = -1
NO_LIMIT = 10**6
# A failed check costs more than any plan, so that passing the checks comes first.
BREACH = 10**15
# Ending a breach counts as much as shortening one by this many minutes.
BREACH_MINUTES = 60

Setting = tuple[list[Any], int, Any]
Holds = tuple[tuple[int, int], ...]


class _Edit(NamedTuple):
    settings: list[Setting]
    price: int
    queue: list[tuple[int, int]]
    """The flights that it sets, each after its departure time, in order."""
    flights: set[int]
    flown: set[int]
    """Those that it cancels or puts back."""


class CostModel:
    def __init__(self, day: Day) -> None:
        self._day = day
        self._weights = day.weights
        self._max_delay = day.rules.max_delay
        self._flights: list[Flight] = []
        self._index: dict[str, int] = {}
        # For the aircraft, then the crew: the flight before with its slack, and the one after.
        self._before: tuple[list[tuple[int, int]], ...] = ([], [])
        self._after: tuple[list[int], ...] = ([], [])
        self._holds: list[Holds] = []
        self._room: list[int] = []
        self._flies: list[bool] = []
        self._delay: list[int] = []
        self._charged: list[int] = []
        self._connects: list[list[tuple[int, int, int, int, int]]] = []
        self._missed: list[bool] = []
        self._grounded = {each.target for each in day.disruptions if each.kind == "aircraft"}
        self._edits: dict[Move, tuple[_Edit, _Edit]] = {}
        self._relinked: dict[Move, list[Setting]] = {}
        self._in_order: list[tuple[int, int]] = []
        self._delay_price: list[int] = []
        self._cancelling_price: list[int] = []
        self._journal: list[Setting] = []
        self.cost = 0
        """It leaves out what no plan can change."""
        self.work = 0

        for flight in day.flights.values():
            self._index[flight.id] = self._add(flight)
        for number, row in enumerate(day.world.read(reads.CONNECTIONS)):
            ends = self._index[row["inbound"]], self._index[row["outbound"]]
            price = row["passengers"] * day.weights.missed_connection
            self._missed.append(False)
            for end in ends:
                self._connects[end].append((number, *ends, row["slack"], price))
        flying = [f.id for f in day.flights.values() if f.status == "scheduled"]
        settings: list[Setting] = [(self._flies, self._index[id_], True) for id_ in flying]
        for owner, legs in day.legs.items():
            settings += self._chain(owner, legs, {})
        self._apply(self._edit(settings, 0))
        self._journal.clear()

    def _add(self, flight: Flight) -> int:
        self._in_order.append((flight.departs, len(self._flights)))
        self._flights.append(flight)
        self._delay_price.append(0 if flight.ferry else self._weights.delay_minute)
        self._cancelling_price.append(0 if flight.ferry else self._weights.cancellation)
        for via in (0, 1):
            self._before[via].append((NONE, 0))
            self._after[via].append(NONE)
        self._holds.append(self._holds_of(flight, None))
        self._room.append(NO_LIMIT)
        self._flies.append(False)
        self._delay.append(0)
        self._charged.append(0)
        self._connects.append([])
        return len(self._flights) - 1

    def _holds_of(self, flight: Flight, tail: str | None) -> Holds:
        moves = {
            ("flight", flight.id): flight.departs,
            ("aircraft", tail): flight.departs,
            ("airport", flight.origin): flight.departs,
            ("airport", flight.destination): flight.arrives,
        }
        hit = ((d, moves.get((d.kind, d.target))) for d in self._day.disruptions)
        return tuple(sorted((d.starts - at, d.ends - at) for d, at in hit if at is not None))

    def _chain(
        self, owner: Owner, legs: list[Flight], ferries: dict[str, int]
    ) -> Iterable[Setting]:
        rules, (via, name) = self._day.rules, owner
        which, minimum = (0, rules.min_turn) if via == "aircraft" else (1, rules.min_rest)
        places = [NONE, *(ferries.get(leg.id) or self._index[leg.id] for leg in legs), NONE]
        for at, leg in enumerate(legs):
            here = places[at + 1]
            slack = max(0, leg.departs - legs[at - 1].arrives - minimum) if at else 0
            yield self._before[which], here, (places[at], slack)
            yield self._after[which], here, places[at + 2]
            if via == "crew":
                duty = leg.arrives - legs[0].departs + rules.duty_overhead
                yield self._room, here, self._allowed(name) - duty if leg is legs[-1] else NO_LIMIT
            elif self._grounded:
                yield self._holds, here, self._holds_of(leg, name)

    def _allowed(self, crew: str) -> int:
        return max(self._day.rules.duty_limit, self._day.rostered(crew))

    def prepare(self, move: Move) -> None:
        """Compute a move's edits and their inverses. Call it before any move is made."""
        draft = move.draft
        ferries = {ferry.id: self._add(ferry) for ferry in draft.ferries}
        settings: list[Setting] = [(self._flies, place, True) for place in ferries.values()]
        settings += [(self._flies, self._index[id_], False) for id_ in draft.cancelled]
        for owner, legs in draft.changed.items():
            settings += self._chain(owner, legs, ferries)
        doing = [(values, at, value) for values, at, value in settings if values[at] != value]
        undoing = [(values, at, values[at]) for values, at, _ in doing]
        if draft.actions[0].kind == "swap" and not self._grounded:
            self._relinked[move] = [each for each in doing if each[0] is self._before[0]]
        price = price_of(draft.actions, self._weights)
        self._edits[move] = (
            (edit := self._edit(doing, price)),
            edit._replace(settings=undoing, price=-price),
        )

    def _edit(self, settings: list[Setting], price: int) -> _Edit:
        flights = {at for _, at, _ in settings}
        flown = {at for values, at, _ in settings if values is self._flies}
        return _Edit(settings, price, sorted(self._in_order[at] for at in flights), flights, flown)

    def make(self, move: Move) -> None:
        self._apply(self._edits[move][0])

    def unmake(self, move: Move) -> None:
        self._apply(self._edits[move][1])

    def mark(self) -> tuple[int, int]:
        return len(self._journal), self.cost

    def back_to(self, mark: tuple[int, int]) -> None:
        length, self.cost = mark
        for values, at, value in reversed(self._journal[length:]):
            values[at] = value
        del self._journal[length:]

    def touched_since(self, mark: tuple[int, int]) -> int:
        """The flights that have changed, as an integer with a bit for each."""
        missed = self._missed
        places = {at for values, at, _ in self._journal[mark[0] :] if values is not missed}
        return sum(1 << at for at in places)

    def could_help(self, move: Move) -> bool:
        """Rule out a swap that leaves both flights waiting as long for an aircraft."""
        if move not in self._relinked:
            return True
        delay = self._delay
        for values, at, (previous, slack) in self._relinked[move]:
            now, slack_now = values[at]
            wait = 0 if now == NONE else delay[now] - slack_now
            if wait > 0 and (previous == NONE or delay[previous] - slack < wait):
                return True
        return False

    def in_breach(self) -> set[str]:
        return {
            f.tail or "" for f, c in zip(self._flights, self._charged, strict=True) if c >= BREACH
        }

    def _apply(self, edit: _Edit) -> None:
        """Make an edit and update the delays and the cost. The search spends its time here."""
        delay, flies, charged, holds = self._delay, self._flies, self._charged, self._holds
        (before_aircraft, before_crew), (after_aircraft, after_crew) = self._before, self._after
        room, max_delay, in_order = self._room, self._max_delay, self._in_order
        keep, cost = self._journal.append, self.cost + edit.price
        for values, at, value in edit.settings:
            keep((values, at, values[at]))
            values[at] = value
        queue, queued, moved = edit.queue.copy(), edit.flights.copy(), edit.flown.copy()
        while queue:
            at, late = heappop(queue)[1], 0
            if flies[at]:
                for previous, slack in before_aircraft[at], before_crew[at]:
                    if previous != NONE and delay[previous] - slack > late:
                        late = delay[previous] - slack
                for least, until in holds[at]:
                    if least <= late < until:
                        late = until
                charge = late * self._delay_price[at]
                if late > room[at] or late > max_delay:
                    charge += BREACH * (BREACH_MINUTES + late - min(room[at], max_delay))
            else:
                charge = self._cancelling_price[at]
            if late != delay[at]:
                keep((delay, at, delay[at]))
                delay[at] = late
                moved.add(at)
                for onward in after_aircraft[at], after_crew[at]:
                    if onward != NONE and onward not in queued:
                        queued.add(onward)
                        heappush(queue, in_order[onward])
            if charge != charged[at]:
                keep((charged, at, charged[at]))
                cost += charge - charged[at]
                charged[at] = charge
        missed = self._missed
        for at in moved:
            for number, a, b, slack, worth in self._connects[at]:
                if missed[number] == (flies[a] and flies[b] and delay[a] - delay[b] <= slack):
                    keep((missed, number, missed[number]))
                    missed[number] = not missed[number]
                    cost += worth if missed[number] else -worth
        self.cost = cost
        self.work += len(queued)
