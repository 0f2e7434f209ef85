"""What the precedents say about a new case: where its delay will end, and whether holds work."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from scenarios.precedent.models.answers import Precedent
from scenarios.precedent.schema.dataset import Kind

MAX_CONSULTED = 8
# Set on cases kept for tuning.
RANK_SCALE = 60
"""A precedent that ranks this much lower weighs 1/e as much."""
SLIP_OFFSETS = -20, 0, 20
"""These minutes are added to each precedent's slip, since no two days are the same."""
UNKNOWN_SLIPS = -10, 10, 30, 60, 100
UNKNOWN_WEIGHT = 0.3
"""The unknown slips weigh this much together. The best precedent weighs 1."""
HOLD_CHANCE = 0.8


class PossibleDelay(NamedTuple):
    delay: int
    chance: float


def slip(precedent: Precedent) -> int | None:
    final = precedent.outcome.final_delay
    return None if final is None else final - precedent.delay


class Forecast:
    def __init__(self, announced: int, precedents: Sequence[Precedent]) -> None:
        self.announced, self.precedents = announced, precedents
        self._weights = [exp((each.rank - precedents[0].rank) / RANK_SCALE) for each in precedents]
        slips = [(each, UNKNOWN_WEIGHT / len(UNKNOWN_SLIPS)) for each in UNKNOWN_SLIPS]
        for precedent, weight in zip(precedents, self._weights, strict=True):
            if (minutes := slip(precedent)) is not None:
                slips += [(minutes + offset, weight / len(SLIP_OFFSETS)) for offset in SLIP_OFFSETS]
        whole = sum(weight for _, weight in slips)
        self.days = sorted(
            PossibleDelay(max(0, announced + by), weight / whole) for by, weight in slips
        )

    @property
    def likely_delay(self) -> int:
        behind = 0.0
        return next(
            possible.delay for possible in self.days if (behind := behind + possible.chance) >= 0.5
        )

    @property
    def hold_chance(self) -> float:
        worked, asked = HOLD_CHANCE, 1.0
        for precedent, weight in zip(self.precedents, self._weights, strict=True):
            for tried in precedent.outcome.tried:
                if tried.kind == "hold" and tried.passengers:
                    worked += weight * tried.worked / tried.passengers
                    asked += weight
        return worked / asked

    def within(self, delay: int) -> list[Precedent]:
        """Return the precedents whose slip would keep this case's delay at `delay` or less."""
        known = ((each, slip(each)) for each in self.precedents)
        return [each for each, by in known if by is not None and self.announced + by <= delay]

    def tried(self, kind: Kind) -> list[Precedent]:
        return [p for p in self.precedents if any(each.kind == kind for each in p.outcome.tried)]
