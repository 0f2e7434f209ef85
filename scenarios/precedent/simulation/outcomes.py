"""What becomes of a plan. A case's luck follows from its facts, so every plan meets the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, get_args

from scenarios.precedent.schema.dataset import (
    A_DAY,
    NEXT_MORNING,
    TRANSFER_MINUTES,
    Action,
    Flight,
    Kind,
    OpenCase,
    Outcome,
    Party,
    Tried,
)
from scenarios.precedent.simulation.situations import situation_of

UNHELPED_MINUTES = 25
"""A transfer takes this much longer for those who need priority handling and get none."""
QUEUE_MINUTES = 45
SOLD_OUT_SHARE = 0.6
"""This share of the day's flights is full when someone who missed theirs reaches the desk."""
HUNGRY_MINUTES = 180


@dataclass(frozen=True)
class Luck:
    case: OpenCase
    draw: int = 0
    """Draw 0 is what happens, and other draws are what might have happened."""

    def _random(self, about: str) -> Random:
        case = self.case
        return Random(f"{case.flight} {case.due} {case.delay} {case.report} {about} {self.draw}")

    def final_delay(self) -> int:
        slip = self._random("slip").gauss(*situation_of(self.case).slip)
        return min(max(0, self.case.delay + round(slip)), 2 * A_DAY)

    def grants_hold(self, flight: str) -> bool:
        return self._random(f"hold {flight}").random() < situation_of(self.case).holds

    def sold_out(self, flight: Flight) -> bool:
        gone = self._random(f"seats {flight.id}").random() < SOLD_OUT_SHARE
        return gone and flight.departs < NEXT_MORNING


class Journey(NamedTuple):
    party: Party
    given: set[Kind]
    as_planned: bool
    late: int
    """Minutes after their booked flight was due to leave."""
    cared_for: bool


def journeys(
    luck: Luck, flights: Mapping[str, Flight], actions: Sequence[Action]
) -> tuple[list[Journey], dict[str, int]]:
    """Return each party's journey and each held flight's wait. `flights` has the seats left."""
    case, seats = luck.case, {name: flight.seats for name, flight in flights.items()}
    lands = case.due + luck.final_delay()
    asked = {each.flight: each.minutes or 0 for each in actions if each.kind == "hold"}
    held = {name: minutes for name, minutes in asked.items() if name and luck.grants_hold(name)}
    found, waited = [], dict.fromkeys(held, 0)
    for number, party in enumerate(case.parties, 1):
        own = {each.kind: each for each in actions if each.party == number}
        booked = flights[party.booked]
        planned = flights[own["rebook"].flight or ""] if "rebook" in own else booked
        ready = lands + TRANSFER_MINUTES
        ready += UNHELPED_MINUTES * (party.need is not None and "priority" not in own)
        if planned.id in held:
            wait = min(held[planned.id], ready - planned.departs)
            waited[planned.id] = max(waited[planned.id], wait)
        made = ready <= planned.departs + held.get(planned.id, 0)
        leaves = max(ready, planned.departs)
        if not made:
            leaves = _standby(luck, flights, seats, party, ready)
        given = set(own)
        if planned.id in asked:
            given.add("hold")
        overnight = leaves >= NEXT_MORNING > ready
        fed = leaves - ready < HUNGRY_MINUTES or "meal" in own or overnight
        cared_for = fed and (not overnight or "hotel" in own)
        found.append(Journey(party, given, made, max(0, leaves - booked.departs), cared_for))
    return found, waited


def _standby(
    luck: Luck, flights: Mapping[str, Flight], seats: dict[str, int], party: Party, ready: int
) -> int:
    booked = flights[party.booked]
    for flight in sorted(flights.values(), key=lambda each: (each.departs, each.id)):
        suits = flight.destination == booked.destination and flight.departs >= ready + QUEUE_MINUTES
        if suits and seats[flight.id] >= party.size and not luck.sold_out(flight):
            seats[flight.id] -= party.size
            return flight.departs
    return max(booked.departs, ready) + A_DAY


def play(
    case: OpenCase, flights: Mapping[str, Flight], actions: Sequence[Action], draw: int = 0
) -> Outcome:
    """Simulate an outcome with no note. Stranded minutes count everyone aboard a held flight."""
    luck = Luck(case, draw)
    found, waited = journeys(luck, flights, actions)
    own = sum(each.late * each.party.size for each in found)
    everyone = max(1, sum(each.party.size for each in found))
    missed = sum(each.party.size for each in found if not each.as_planned) / everyone
    neglected = sum(each.party.size for each in found if not each.cared_for) / everyone
    lost = round(3 * missed + neglected) + (own / everyone > 8 * 60)
    tried = [
        Tried(
            kind=kind,
            passengers=sum(each.party.size for each in given),
            worked=sum(each.party.size for each in given if _worked(kind, each)),
        )
        for kind in get_args(Kind)
        if (given := [each for each in found if kind in each.given])
    ]
    return Outcome(
        score=max(1, 5 - lost),
        final_delay=luck.final_delay(),
        stranded_minutes=own + sum(flights[name].aboard * wait for name, wait in waited.items()),
        tried=tried,
        simulated=True,
    )


def _worked(kind: Kind, journey: Journey) -> bool:
    return journey.cared_for if kind in ("hotel", "meal") else journey.as_planned


def seated(
    case: OpenCase, flights: Sequence[Flight], actions: Sequence[Action]
) -> dict[str, Flight]:
    """Return the flights, minus the seats that these actions take."""
    left = {flight.id: flight for flight in flights}
    for action in actions:
        if action.kind == "rebook" and action.flight and action.party:
            seats = left[action.flight].seats - case.parties[action.party - 1].size
            left[action.flight] = Flight(**dict(left[action.flight]) | {"seats": seats})
    return left
