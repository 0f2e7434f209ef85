"""The actions that lose the fewest passenger-minutes over the days that precedents describe.

Every party that the announced delay strands gets a way onward, if any seat allows.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from forkyard.kit.wording import counted
from scenarios.precedent.analysis import wording
from scenarios.precedent.analysis.forecast import Forecast
from scenarios.precedent.models.answers import Advice, Advised, Precedent
from scenarios.precedent.models.world import CaseFile, Covered, Onward
from scenarios.precedent.schema.dataset import (
    LONGEST_HOLD,
    NEXT_MORNING,
    TRANSFER_MINUTES,
    Action,
    Kind,
)

MEAL_AFTER = 120
HOLD_STEP = 5
STANDBY_CHANCE = 0.3
"""That those who missed a flight get on each later one that day. Set on cases kept for tuning."""
A_DAY = 24 * 60


class _Way(NamedTuple):
    minutes: float
    """That each passenger is expected to lose."""
    chance: float
    flight: Onward


class Planner:
    def __init__(self, file: CaseFile, forecast: Forecast) -> None:
        self._file, self._forecast = file, forecast
        self._flights = {flight.id: flight for flight in file.flights}
        self._seats = {flight.id: flight.seats for flight in file.flights}
        self._landing = file.case.due + TRANSFER_MINUTES
        self._ready = self._landing + file.case.delay
        self._refused = [
            each.instead_of or each.action for each in file.decisions if each.verdict != "approved"
        ]

    def advise(self) -> Advised:
        parties, advice = self._file.coverage.parties, list[Advice]()
        leaving = {party.number: party.departs for party in parties}
        unmoved = [party for party in parties if "rebook" not in party.given]
        for booked in sorted({each.booked for each in unmoved}, key=self._order):
            advice += self._travel([each for each in unmoved if each.booked == booked], leaving)
        unhandled = 0
        for party in parties:
            needed, kind_to_have = self._care(party, leaving[party.number])
            actions = [Action(kind=kind, party=party.number) for kind in needed + kind_to_have]
            advice += [self._caring(each, party) for each in actions if each not in self._refused]
            refused = any(each in self._refused for each in actions[: len(needed)])
            unhandled += party.size * (refused or leaving[party.number] < self._ready)
        return Advised(
            case=self._file.case.id,
            likely_delay=self._forecast.likely_delay,
            advice=advice,
            unhandled_after=unhandled,
        )

    def _order(self, flight: str) -> tuple[int, str]:
        return self._flights[flight].departs, flight

    def _travel(self, parties: Sequence[Covered], leaving: dict[int, int]) -> Iterator[Advice]:
        """For the parties of one flight: hold it for them all, or let each take its best way."""
        booked, seats = self._flights[parties[0].booked], dict(self._seats)
        ways = {}
        for party in sorted(parties, key=lambda each: (not each.need, -each.size)):
            ways[party.number] = way = self._best_way(party, seats)
            seats[way.flight.id] -= party.size * (way.flight is not booked)
        stranded = any(self._leaves(way.flight) < self._ready for way in ways.values())
        apart = sum(ways[party.number].minutes * party.size for party in parties)
        holds = self._holds(booked, sum(party.size for party in parties))
        cost, minutes, chance = min(holds, default=(0.0, 0, 0.0))
        if minutes and (stranded or cost < apart):
            leaving.update({party.number: booked.departs + minutes for party in parties})
            hold = Action(kind="hold", flight=booked.id, minutes=minutes)
            yield self._moving(hold, booked.departs + minutes, chance)
            return
        self._seats = seats
        for number, way in sorted(ways.items()):
            if way.flight is not booked:
                leaving[number] = self._leaves(way.flight)
                rebook = Action(kind="rebook", party=number, flight=way.flight.id)
                yield self._moving(rebook, leaving[number], way.chance)

    def _leaves(self, flight: Onward) -> int:
        return flight.departs + flight.held

    def _best_way(self, party: Covered, seats: dict[str, int]) -> _Way:
        booked = self._flights[party.booked]

        def open_to_them(flight: Onward) -> bool:
            rebooking = Action(kind="rebook", party=party.number, flight=flight.id)
            fits = seats[flight.id] >= party.size and rebooking not in self._refused
            return self._leaves(flight) >= self._ready and (flight is booked or fits)

        flights = list(filter(open_to_them, self._to(booked.destination))) or [booked]
        ways = [_Way(*self._expect(booked, self._leaves(each)), each) for each in flights]
        return min(ways, key=lambda way: (round(way.minutes, 6), way.flight is not booked))

    def _holds(self, flight: Onward, passengers: int) -> Iterator[tuple[float, int, float]]:
        """Each length that covers the announced delay: its cost, its minutes and its chance."""
        if any(each.kind == "hold" and each.flight == flight.id for each in self._refused):
            return
        granted = self._forecast.holds_work
        unheld, anyway = self._expect(flight, self._leaves(flight))
        for minutes in range(HOLD_STEP, LONGEST_HOLD + 1, HOLD_STEP):
            if minutes > flight.held and flight.departs + minutes >= self._ready:
                own, chance = self._expect(flight, flight.departs + minutes)
                cost = granted * (own * passengers + self._wait(flight, minutes) * flight.aboard)
                cost += (1 - granted) * unheld * passengers
                yield cost, minutes, granted * chance + (1 - granted) * anyway

    def _wait(self, flight: Onward, minutes: int) -> float:
        """A held flight leaves as soon as its passengers are there."""
        short = self._landing - flight.departs
        return sum(d.chance * min(minutes, max(0, short + d.delay)) for d in self._forecast.days)

    def _to(self, destination: str) -> list[Onward]:
        return [flight for flight in self._file.flights if flight.destination == destination]

    def _expect(self, booked: Onward, leaves: int) -> tuple[float, float]:
        """Minutes lost, and the chance of making it, for a passenger who aims to leave then."""
        minutes = chance = 0.0
        for day in self._forecast.days:
            made = (ready := self._landing + day.delay) <= leaves
            away = leaves if made else self._standby(booked, ready)
            minutes += day.chance * max(0, away - booked.departs)
            chance += day.chance * made
        return minutes, chance

    def _standby(self, booked: Onward, ready: int) -> float:
        away = float(ready + A_DAY)
        for flight in reversed(self._to(booked.destination)):
            if flight.departs >= ready:
                chance = 1 if flight.departs >= NEXT_MORNING else STANDBY_CHANCE
                away = chance * flight.departs + (1 - chance) * away
        return away

    def _care(self, party: Covered, leaves: int) -> tuple[list[Kind], list[Kind]]:
        """What coverage needs, and what is only kind."""
        moved = leaves != self._leaves(self._flights[party.booked])
        overnight = moved and leaves >= NEXT_MORNING > self._ready
        wanted: dict[Kind, bool] = {"priority": party.need is not None, "hotel": overnight}
        needed = [kind for kind, is_so in wanted.items() if is_so and kind not in party.given]
        wait = leaves - self._landing - self._forecast.likely_delay
        hungry = moved and not overnight and wait >= MEAL_AFTER and "meal" not in party.given
        return needed, ["meal"] if hungry else []

    def _moving(self, action: Action, leaves: int, chance: float) -> Advice:
        forecast, allowed = self._forecast, leaves - self._landing
        leant_on = forecast.within(allowed)
        why = f"It allows for a delay of {counted(allowed, 'minute')}."
        if known := sum(each.outcome.final_delay is not None for each in forecast.precedents):
            why += f" That would have been enough in {len(leant_on)} of {known} like cases."
        if not leant_on:
            leant_on = forecast.tried(action.kind)
        return self._advice(action, why, round(100 * chance), leant_on)

    def _caring(self, action: Action, party: Covered) -> Advice:
        why = {
            "priority": f"The booking says: {party.need}.",
            "hotel": "Their flight is tomorrow.",
            "meal": "They are likely to wait two hours or more.",
        }[action.kind]
        return self._advice(action, why, None, self._forecast.tried(action.kind))

    def _advice(
        self, action: Action, why: str, chance: int | None, leant_on: Sequence[Precedent]
    ) -> Advice:
        return Advice(
            action=action,
            title=wording.title(self._file, action),
            why=why,
            passengers=wording.passengers(self._file, action),
            chance=chance,
            cites=self._forecast.chips(leant_on),
        )
