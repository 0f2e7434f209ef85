"""The actions that lose the fewest passenger-minutes over the days that precedents describe.

Every party that the announced delay strands gets a way onward, if any seat allows.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from forkyard.kit.wording import counted
from scenarios.precedent.analysis import wording
from scenarios.precedent.analysis.forecast import Forecast
from scenarios.precedent.models.answers import Advice, Advised, Precedent
from scenarios.precedent.models.requests import MAX_CITED
from scenarios.precedent.models.world import CaseFile, Covered, Onward
from scenarios.precedent.schema.dataset import (
    A_DAY,
    MAX_HOLD,
    NEXT_MORNING,
    TRANSFER_MINUTES,
    Action,
    Kind,
)

MEAL_AFTER = 120
HOLD_STEP = 5
STANDBY_CHANCE = 0.3
"""The chance of a standby seat on each later flight that day. Set on cases kept for tuning."""


class _Option(NamedTuple):
    minutes: float
    """The minutes that each passenger is expected to lose."""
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
        for flight in self._file.flights:
            if booked := [each for each in unmoved if each.booked == flight.id]:
                advice += self._travel(booked, leaving)
        unhandled = 0
        for party in parties:
            needed, optional = self._care(party, leaving[party.number])
            actions = [Action(kind=kind, party=party.number) for kind in needed + optional]
            advice += [
                self._care_advice(each, party) for each in actions if each not in self._refused
            ]
            refused = any(each in self._refused for each in actions[: len(needed)])
            unhandled += party.size * (refused or leaving[party.number] < self._ready)
        return Advised(
            case=self._file.case.id,
            likely_delay=self._forecast.likely_delay,
            advice=advice,
            unhandled_after=unhandled,
        )

    def _travel(self, parties: Sequence[Covered], leaving: dict[int, int]) -> Iterator[Advice]:
        """Either hold a flight for all its parties, or give each party its best option."""
        booked, seats = self._flights[parties[0].booked], dict(self._seats)
        options = {}
        for party in sorted(parties, key=lambda each: (not each.need, -each.size)):
            options[party.number] = option = self._best_option(party, seats)
            seats[option.flight.id] -= party.size * (option.flight is not booked)
        stranded = any(option.flight.leaves < self._ready for option in options.values())
        apart = sum(options[party.number].minutes * party.size for party in parties)
        holds = self._holds(booked, sum(party.size for party in parties))
        cost, minutes, chance = min(holds, default=(0.0, 0, 0.0))
        if minutes and (stranded or cost < apart):
            leaving.update({party.number: booked.departs + minutes for party in parties})
            hold = Action(kind="hold", flight=booked.id, minutes=minutes)
            yield self._travel_advice(hold, booked.departs + minutes, chance)
            return
        self._seats = seats
        for number, option in sorted(options.items()):
            if option.flight is not booked:
                leaving[number] = option.flight.leaves
                rebook = Action(kind="rebook", party=number, flight=option.flight.id)
                yield self._travel_advice(rebook, leaving[number], option.chance)

    def _best_option(self, party: Covered, seats: dict[str, int]) -> _Option:
        booked = self._flights[party.booked]

        def can_board(flight: Onward) -> bool:
            rebooking = Action(kind="rebook", party=party.number, flight=flight.id)
            fits = seats[flight.id] >= party.size and rebooking not in self._refused
            return flight.leaves >= self._ready and (flight is booked or fits)

        flights = list(filter(can_board, self._to(booked.destination))) or [booked]
        options = [_Option(*self._expect(booked, each.leaves), each) for each in flights]
        return min(
            options, key=lambda option: (round(option.minutes, 6), option.flight is not booked)
        )

    def _holds(self, flight: Onward, passengers: int) -> Iterator[tuple[float, int, float]]:
        """Yield the cost, minutes and chance of each hold that covers the announced delay."""
        if any(each.kind == "hold" and each.flight == flight.id for each in self._refused):
            return
        granted = self._forecast.hold_chance
        unheld, anyway = self._expect(flight, flight.leaves)
        for minutes in range(HOLD_STEP, MAX_HOLD + 1, HOLD_STEP):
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
        """Return the expected minutes lost, and the chance of boarding, for a departure time."""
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
        """Return the care that coverage requires, and the care that is optional."""
        moved = leaves != self._flights[party.booked].leaves
        overnight = moved and leaves >= NEXT_MORNING > self._ready
        wanted: dict[Kind, bool] = {"priority": party.need is not None, "hotel": overnight}
        needed = [kind for kind, is_so in wanted.items() if is_so and kind not in party.given]
        wait = leaves - self._landing - self._forecast.likely_delay
        hungry = moved and not overnight and wait >= MEAL_AFTER and "meal" not in party.given
        return needed, ["meal"] if hungry else []

    def _travel_advice(self, action: Action, leaves: int, chance: float) -> Advice:
        forecast, allowed = self._forecast, leaves - self._landing
        relied_on = forecast.within(allowed)
        why = f"It allows for a delay of {counted(allowed, 'minute')}."
        if known := sum(each.outcome.final_delay is not None for each in forecast.precedents):
            why += f" That would have been enough in {len(relied_on)} of {known} like cases."
        return self._advice(action, why, round(100 * chance), relied_on)

    def _care_advice(self, action: Action, party: Covered) -> Advice:
        why = {
            "priority": f"The booking says: {party.need}.",
            "hotel": "Their flight is tomorrow.",
            "meal": "They are likely to wait two hours or more.",
        }[action.kind]
        return self._advice(action, why, None, [])

    def _advice(
        self, action: Action, why: str, chance: int | None, relied_on: Sequence[Precedent]
    ) -> Advice:
        relied_on = relied_on or self._forecast.tried(action.kind) or self._forecast.precedents
        return Advice(
            action=action,
            title=wording.title(self._file, action),
            why=why,
            passengers=wording.passengers(self._file, action),
            chance=chance,
            cites=[each.chip() for each in relied_on[:MAX_CITED]],
        )
