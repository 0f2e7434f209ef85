"""The desk in plain Python: the dataset, and then each logged write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy

from scenarios.precedent.schema.dataset import DIMENSIONS, NEXT_MORNING, TRANSFER_MINUTES, Desk

Json = Mapping[str, Any]

WORTH = {"approved": 15, "edited": -60, "rejected": -120}
NEUTRAL_CASES = 2


@dataclass
class Booking:
    size: int
    booked: str
    need: str | None
    flight: str
    given: set[str] = field(default_factory=set)


class Verdict(NamedTuple):
    event: int
    on: str
    worth: int


@dataclass
class Remembered:
    closed: int
    verdicts: list[Verdict] = field(default_factory=list)

    def standing(self, before: int) -> int:
        worst: dict[str, int] = {}
        for each in self.verdicts:
            if each.event < before:
                worst[each.on] = min(each.worth, worst.get(each.on, each.worth))
        return int(sum(worst.values()) / (len(worst) + NEUTRAL_CASES))


class Model:
    def __init__(self, desk: Desk) -> None:
        self.events = 0
        self.flights = {each.id: each.model_dump() | {"held": 0} for each in desk.flights}
        self.remembered = {f"D-{n + 1}": Remembered(0) for n in range(len(desk.vectors))}
        self._vectors = numpy.array(desk.vectors, dtype=float).reshape(-1, DIMENSIONS)
        self.parties: dict[str, list[Booking]] = {name: [] for name in self.remembered}
        self._ready: dict[str, int] = {}
        for case in desk.open:
            self._open(case.model_dump())

    def apply(self, statement: str, sent: Json) -> None:
        self.events += 1
        if statement == "precedent.open":
            for flight in sent["flights"]:
                self.flights.setdefault(flight["id"], {**flight, "held": 0})
            self._open(sent)
        elif statement == "precedent.close":
            self.remembered[sent["case"]] = Remembered(self.events)
            self._vectors = numpy.vstack([self._vectors, sent["vector"]])
        else:
            for item in sent["items"]:
                self._decide(sent["case"], item, approved=statement != "precedent.reject")

    def _open(self, case: Json) -> None:
        name = f"D-{len(self.parties) + 1}"
        self.parties[name] = [Booking(**party, flight=party["booked"]) for party in case["parties"]]
        self._ready[name] = case["due"] + case["delay"] + TRANSFER_MINUTES

    def _decide(self, case: str, item: Json, *, approved: bool) -> None:
        verdict = "rejected" if not approved else "edited" if item["instead_of"] else "approved"
        for name in self.remembered.keys() & item["cites"]:
            self.remembered[name].verdicts.append(Verdict(self.events, case, WORTH[verdict]))
        if approved:
            self.take(case, item["action"])

    def take(self, case: str, action: Json) -> None:
        if action["kind"] == "hold":
            flight = self.flights[action["flight"]]
            flight["held"] = max(flight["held"], action["minutes"])
            return
        party = self.parties[case][action["party"] - 1]
        party.given.add(action["kind"])
        if action["kind"] == "rebook":
            # A party keeps its seats on the flight that it booked.
            if party.flight != party.booked:
                self.flights[party.flight]["seats"] += party.size
            party.flight = action["flight"]
            if party.flight == party.booked:
                party.given.remove("rebook")
            else:
                self.flights[party.flight]["seats"] -= party.size

    def fits(self, case: str, action: Json) -> bool:
        parties, flight = self.parties[case], self.flights.get(action["flight"], {})
        if action["kind"] == "hold":
            booked = any(party.booked == action["flight"] for party in parties)
            return booked and bool(action["minutes"] > flight["held"])
        party = parties[action["party"] - 1]
        if action["kind"] != "rebook":
            return action["kind"] not in party.given
        return bool(
            flight["id"] != party.flight
            and flight["destination"] == self.flights[party.booked]["destination"]
            and flight["departs"] + flight["held"] >= self._ready[case]
            and (flight["id"] == party.booked or flight["seats"] >= party.size)
        )

    def lacks(self, case: str) -> list[list[str]]:
        found = []
        for party in self.parties[case]:
            flight, ready = self.flights[party.flight], self._ready[case]
            leaves = flight["departs"] + flight["held"]
            needs = {
                "travel": leaves < ready,
                "hotel": party.flight != party.booked and ready < NEXT_MORNING <= leaves,
                "priority": party.need is not None,
            }
            found.append([need for need in needs if needs[need] and need not in party.given])
        return found

    def unhandled(self, case: str) -> int:
        pairs = zip(self.parties[case], self.lacks(case), strict=True)
        return sum(party.size for party, lacks in pairs if lacks)

    def similarities(self, vector: Sequence[int]) -> dict[str, float]:
        """Return the similarity of every resolved case to a vector, in thousandths."""
        lengths = numpy.linalg.norm(self._vectors, axis=1) * numpy.linalg.norm(vector)
        return dict(zip(self.remembered, 1000 * (self._vectors @ vector) / lengths, strict=True))
