"""A measured figure, and the arithmetic around it."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    under: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool | None:
        """None for a baseline, which has no target."""
        if self.under is not None:
            return self.value < self.under
        return None if self.at_least is None else self.value >= self.at_least

    @property
    def target(self) -> str:
        if self.under is not None:
            return f"under {self.under:,g}"
        return "" if self.at_least is None else f"at least {self.at_least:,g}"

    def as_json(self) -> dict[str, Any]:
        shown = {"name": self.name, "value": round(self.value, 2), "unit": self.unit}
        return shown | {"target": self.target or None, "met": self.met}


def percentile(samples: Sequence[float], rank: int) -> float:
    """By nearest rank, so the answer is always one of the samples."""
    return sorted(samples)[math.ceil(len(samples) * rank / 100) - 1]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Milliseconds, and what the work gave."""
    started = time.perf_counter()
    result = work()
    return (time.perf_counter() - started) * 1000, result
