"""The moves that a suggested plan is made of. docs/airline.md lists them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from forkyard.kit import BadInput
from scenarios.airline.analysis.day import VIAS, Day, Owner
from scenarios.airline.analysis.draft import PlanDraft, ferry_minutes
from scenarios.airline.analysis.invariants import published_gaps
from scenarios.airline.models.requests import Action, ActionKind
from scenarios.airline.models.world import Flight, Via
from scenarios.airline.queries import reads

MAX_ROUND_TRIP_LEGS = 4

Pool = tuple[Via, str]
"""The spares or the reserves at one airport, which are all alike."""


@dataclass(frozen=True, eq=False)
class Move:
    draft: PlanDraft
    claims: frozenset[Owner]
    """A plan has at most one move for each aircraft and each crew."""
    pool: Pool | None

    @property
    def kinds(self) -> set[ActionKind]:
        return {action.kind for action in self.draft.actions}


class MoveFinder:
    def __init__(self, day: Day, in_breach: set[str]) -> None:
        """`in_breach` names the aircraft with a flight that fails a check as things stand."""
        self._day = day
        self._in_breach = in_breach
        self._known = {row["id"]: row for row in day.world.read(reads.KNOWN_FAULTS)}
        gapped = [id_ for id_, row in self._known.items() if any(row["gap"])]
        self._gaps = published_gaps(day.world, gapped)
        self._held = {each.target for each in day.disruptions if each.kind == "flight"}
        grounded = {
            ("aircraft", each.target) for each in day.disruptions if each.kind == "aircraft"
        }
        self.pools: dict[Pool, list[str]] = {}
        for via in VIAS:
            for each in day.resources(via).values():
                if each.standby and (via, each.id) not in day.legs.keys() | grounded:
                    self.pools.setdefault((via, each.starts_at), []).append(each.id)
        self._on_ground: dict[str, list[tuple[int, Flight]]] = defaultdict(list)
        self._landed: dict[str, int] = {}
        for (via, _), legs in day.legs.items():
            for at, leg in enumerate(legs if via == "aircraft" else []):
                self._landed[leg.id] = legs[at - 1].arrives if at else -(10**6)
                self._on_ground[leg.origin].append((self._landed[leg.id], leg))

    def moves(self) -> list[Move]:
        day = self._day
        late = (day.flights[id_] for id_ in sorted(day.late))
        ideas = dict.fromkeys(idea for f in late if not f.ferry for idea in self._candidates(f))
        return [move for actions, pool in ideas if (move := self._move(actions, pool))]

    def _candidates(self, flight: Flight) -> Iterator[tuple[tuple[Action, ...], Pool | None]]:
        def action(kind: ActionKind, using: str | None = None, on: Flight = flight) -> Action:
            return Action(kind=kind, flight=on.id, using=using)

        legs = self._day.legs["aircraft", flight.tail or ""]
        at = [leg.id for leg in legs].index(flight.id)
        for first in range(max(0, at - MAX_ROUND_TRIP_LEGS + 1), at + 1):
            for last in range(at, min(len(legs), first + MAX_ROUND_TRIP_LEGS)):
                if legs[first].origin == legs[last].destination:
                    yield tuple(action("cancel", on=leg) for leg in legs[first : last + 1]), None
        if flight.tail in self._in_breach:
            yield tuple(action("cancel", on=leg) for leg in legs[at:]), None
        if flight.id in self._held and legs[at + 1 :]:
            yield (action("cancel"), action("ferry", on=legs[at + 1])), None

        if spares := self._nearest_spares(flight.origin):
            ferry = () if spares[1] == flight.origin else (action("ferry"),)
            yield (action("spare", self.pools[spares][0]), *ferry), spares
        if (reserves := (VIAS[1], flight.origin)) in self.pools:
            yield (action("reserve", self.pools[reserves][0]),), reserves
        for landed, other in self._on_ground[flight.origin]:
            together = landed <= flight.departs and self._landed[flight.id] <= other.departs
            if together and other.tail != flight.tail and not other.ferry:
                one, two = sorted((flight, other), key=lambda each: each.id)
                yield (action("swap", two.id, on=one),), None

    def _nearest_spares(self, airport: str) -> Pool | None:
        away = [
            (0 if base == airport else ferry_minutes(self._day, base, airport), base)
            for via, base in self.pools
            if via == "aircraft"
        ]
        reachable = [(minutes, base) for minutes, base in away if minutes is not None]
        return ("aircraft", min(reachable)[1]) if reachable else None

    def _move(self, actions: tuple[Action, ...], pool: Pool | None) -> Move | None:
        try:
            draft = PlanDraft(self._day, actions)
        except BadInput:
            return None
        if not all(
            self._passes_static_checks(owner, legs) for owner, legs in draft.changed.items()
        ):
            return None
        return Move(draft, frozenset(o for o in draft.changed if o in self._day.legs), pool)

    def _passes_static_checks(self, owner: Owner, legs: list[Flight]) -> bool:
        """Apply the two checks that don't depend on delay."""
        via, name = owner
        rules, which = self._day.rules, VIAS.index(via)
        minimum = rules.min_turn if via == "aircraft" else rules.min_rest
        place, ready = self._day.resources(via)[name].starts_at, -(10**6)
        for leg in legs:
            known = self._known.get(leg.id)
            if place != leg.origin and (leg.id, via, place) not in self._gaps:
                return False
            if ready - leg.departs > (known["short"][which] if known else 0):
                return False
            place, ready = leg.destination, leg.arrives + minimum
        return True
