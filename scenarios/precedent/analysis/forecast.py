"""What the precedents say about a new case: where its delay will end, and whether holds work."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from scenarios.precedent.models.answers import Precedent
from scenarios.precedent.models.requests import MAX_CITED
from scenarios.precedent.models.world import Chip
from scenarios.precedent.schema.dataset import Kind

CONSULTED = 8
# Set on cases kept for tuning.
FADING = 60
"""A precedent that ranks this much lower weighs 1/e as much."""
BLUR = -20, 0, 20
"""Minutes either side of each precedent's slip, since no two days are the same."""
UNKNOWN_SLIPS = -10, 10, 30, 60, 100
UNKNOWN_WEIGHT = 0.3
"""Beside the precedents, whose best weighs 1."""
HOLDS_WORK = 0.8


class Day(NamedTuple):
    """One way that the delay may turn out."""

    delay: int
    chance: float


def slip(precedent: Precedent) -> int | None:
    final = precedent.outcome.final_delay
    return None if final is None else final - precedent.delay


class Forecast:
    def __init__(self, announced: int, precedents: Sequence[Precedent]) -> None:
        self.announced, self.precedents = announced, precedents
        self._weights = [exp((each.rank - precedents[0].rank) / FADING) for each in precedents]
        slips = [(each, UNKNOWN_WEIGHT / len(UNKNOWN_SLIPS)) for each in UNKNOWN_SLIPS]
        for precedent, weight in zip(precedents, self._weights, strict=True):
            if (minutes := slip(precedent)) is not None:
                slips += [(minutes + blur, weight / len(BLUR)) for blur in BLUR]
        whole = sum(weight for _, weight in slips)
        self.days = sorted(Day(max(0, announced + by), weight / whole) for by, weight in slips)

    @property
    def likely_delay(self) -> int:
        behind = 0.0
        return next(day.delay for day in self.days if (behind := behind + day.chance) >= 0.5)

    @property
    def holds_work(self) -> float:
        worked, asked = HOLDS_WORK, 1.0
        for precedent, weight in zip(self.precedents, self._weights, strict=True):
            for tried in precedent.outcome.tried:
                if tried.kind == "hold" and tried.passengers:
                    worked, asked = (
                        worked + weight * tried.worked / tried.passengers,
                        asked + weight,
                    )
        return worked / asked

    def within(self, delay: int) -> list[Precedent]:
        """Those on whose day the delay would have ended at this or less."""
        known = ((each, slip(each)) for each in self.precedents)
        return [each for each, by in known if by is not None and self.announced + by <= delay]

    def tried(self, kind: Kind) -> list[Precedent]:
        return [p for p in self.precedents if any(each.kind == kind for each in p.outcome.tried)]

    def chips(self, leant_on: Sequence[Precedent]) -> list[Chip]:
        return [
            Chip(id=each.id, flight=each.flight, score=each.outcome.score, went=each.went)
            for each in (leant_on or self.precedents)[:MAX_CITED]
        ]
