"""Turns a plan's actions into who flies what. The checks decide whether that is allowed."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from forkyard.kit import BadInput
from forkyard.kit.names import find
from forkyard.kit.wording import counted, listing
from scenarios.airline.analysis.day import VIAS, Day, Owner, in_order, owner_of
from scenarios.airline.analysis.geography import block_minutes
from scenarios.airline.models.requests import Action
from scenarios.airline.models.world import Flight, Via, Weights
from scenarios.airline.models.writes import Adoption, Link

_NOUNS = {
    "cancel": ("cancellation", ""),
    "spare": ("spare aircraft", "spare aircraft"),
    "ferry": ("ferry", "ferries"),
    "swap": ("tail swap", ""),
    "reserve": ("reserve crew", ""),
}
MAX_ACTIONS_IN_TITLE = 2


def title_of(actions: Sequence[Action]) -> str:
    kinds = Counter[str](action.kind for action in actions)
    tally = [counted(kinds[kind], *nouns) for kind, nouns in _NOUNS.items() if kinds[kind]]
    spelt = listing(list(map(str, actions[:MAX_ACTIONS_IN_TITLE])))
    title = spelt if len(actions) <= MAX_ACTIONS_IN_TITLE and len(spelt) < 100 else listing(tally)
    return title[:1].upper() + title[1:] or "Do nothing"


def price_of(actions: Sequence[Action], weights: Weights) -> int:
    """Price the actions, except cancellations, which the graph counts."""
    return sum(getattr(weights, action.kind) for action in actions if action.kind != "cancel")


def ferry_minutes(day: Day, origin: str, destination: str) -> int | None:
    if (origin, destination) in day.quickest:
        return day.quickest[origin, destination]
    a, b = day.airports[origin], day.airports[destination]
    if a.latitude is None or a.longitude is None or b.latitude is None or b.longitude is None:
        return None
    return block_minutes((a.latitude, a.longitude), (b.latitude, b.longitude))


class PlanDraft:
    def __init__(self, day: Day, actions: Sequence[Action]) -> None:
        self.day = day
        self.changed: dict[Owner, list[Flight]] = {}
        self.cancelled: dict[str, Flight] = {}
        self.ferries: list[Flight] = []
        self._owners: dict[tuple[Via, str], str] = {}
        self.actions = [self._make(action) for action in actions]

    def legs(self, owner: Owner) -> list[Flight]:
        return self.changed[owner] if owner in self.changed else self.day.legs.get(owner, [])

    def _make(self, action: Action) -> Action:
        """Apply an action, and return it with its names as the graph spells them."""
        flight, using = self._flying(action.flight, "flight"), action.using
        if action.kind == "cancel":
            self._cancel(flight)
        elif action.kind == "ferry":
            self._ferry(flight)
        elif action.kind == "swap":
            using = self._swap(flight, self._flying(using or "", "using"))
        else:
            using = self._hand_over(flight, VIAS[action.kind == "reserve"], using or "")
        return Action(kind=action.kind, flight=flight.id, using=using)

    def _flying(self, name: str, argument: str) -> Flight:
        flight = self.day.flight(name, argument)
        if flight.status != "scheduled" or flight.id in self.cancelled:
            raise BadInput(f"{flight.id} is cancelled already, so a plan can't change it.")
        return flight

    def _owner(self, flight: Flight, via: Via) -> str | None:
        return self._owners.get((via, flight.id)) or owner_of(flight, via)

    def _split(self, flight: Flight, via: Via) -> tuple[Owner, list[Flight], list[Flight]]:
        """Return a flight's aircraft or crew, its legs before the flight, and the rest."""
        if (name := self._owner(flight, via)) is None:
            raise BadInput(f"{flight.id} is a ferry, flown by a crew outside the roster.")
        legs = self.legs((via, name))
        at = [leg.id for leg in legs].index(flight.id)
        return (via, name), legs[:at], legs[at:]

    def _give(self, owner: Owner, legs: list[Flight]) -> None:
        self.changed[owner] = sorted(legs, key=in_order)
        self._owners.update({(owner[0], leg.id): owner[1] for leg in legs})

    def _cancel(self, flight: Flight) -> None:
        for via in VIAS:
            if self._owner(flight, via):
                owner, before, rest = self._split(flight, via)
                self._give(owner, before + rest[1:])
        self.cancelled[flight.id] = flight

    def _hand_over(self, flight: Flight, via: Via, name: str) -> str:
        if name not in (known := self.day.resources(via)):
            name = find(name, known, via, "using")
        if busy := self.legs((via, name)):
            advice = "a spare, or swap tails" if via == "aircraft" else "a reserve crew"
            raise BadInput(f"{name} isn't free: it flies {busy[0].id}. Choose {advice}.")
        owner, before, rest = self._split(flight, via)
        self._give(owner, before)
        self._give((via, name), rest)
        return name

    def _swap(self, flight: Flight, other: Flight) -> str:
        one, its_past, its_rest = self._split(flight, "aircraft")
        two, their_past, their_rest = self._split(other, "aircraft")
        if one == two:
            raise BadInput(f"{flight.id} and {other.id} have the same aircraft, {one[1]}.")
        self._give(one, its_past + their_rest)
        self._give(two, their_past + its_rest)
        return other.id

    def _place(self, flight: Flight, via: Via) -> str:
        (_, name), before, _ = self._split(flight, via)
        return before[-1].destination if before else self.day.resources(via)[name].starts_at

    def _ferry(self, flight: Flight) -> None:
        """Add a ferry at the latest time. The flight's crew flies it if they are at its origin."""
        day, origin = self.day, self._place(flight, "aircraft")
        if origin == flight.origin:
            raise BadInput(f"The aircraft of {flight.id} is at {origin} already, with no ferry.")
        if (minutes := ferry_minutes(day, origin, flight.origin)) is None:
            raise BadInput(f"The distance from {origin} to {flight.origin} isn't known.")
        crew = self._owner(flight, "crew")
        taken = day.flights.keys() | {each.id for each in self.ferries}
        arrives = flight.departs - max(day.rules.min_turn, day.rules.min_rest)
        ferry = Flight(
            id=next(name for n in count(1) if (name := f"FERRY{n}") not in taken),
            origin=origin,
            destination=flight.origin,
            departs=arrives - minutes,
            arrives=arrives,
            tail=self._owner(flight, "aircraft"),
            crew=crew if crew and self._place(flight, "crew") == origin else None,
            status="scheduled",
            ferry=True,
        )
        self.ferries.append(ferry)
        for via in VIAS:
            if owner := owner_of(ferry, via):
                self._give((via, owner), [*self.legs((via, owner)), ferry])

    def adoption(self) -> Adoption:
        touched = {leg.id: leg for legs in self.changed.values() for leg in legs} | self.cancelled
        now = {id_: self._as_planned(leg) for id_, leg in sorted(touched.items())}
        ferries = [now.pop(ferry.id) for ferry in self.ferries]
        return Adoption(
            version=self.day.version,
            title=title_of(self.actions),
            actions=self.actions,
            ferries=ferries,
            assigned=[leg for leg in now.values() if leg != self.day.flights[leg.id]],
            aircraft_links=self._links("aircraft"),
            crew_links=self._links("crew"),
        )

    def _as_planned(self, leg: Flight) -> Flight:
        status = "cancelled" if leg.id in self.cancelled else "scheduled"
        owners = {"tail": self._owner(leg, "aircraft"), "crew": self._owner(leg, "crew")}
        return leg.model_copy(update={"status": status, **owners})

    def _links(self, via: Via) -> list[Link]:
        """List the flights whose previous flight has changed."""
        owners = [owner for owner in self.changed if owner[0] == via]
        old = _predecessors([self.day.legs.get(owner, []) for owner in owners])
        new = _predecessors([self.changed[owner] for owner in owners])
        return [
            Link(flight=id_, follows=new.get(id_))
            for id_ in sorted(old.keys() | new.keys())
            if old.get(id_) != new.get(id_)
        ]


def _predecessors(days: list[list[Flight]]) -> dict[str, str]:
    return {leg.id: legs[at].id for legs in days for at, leg in enumerate(legs[1:])}
