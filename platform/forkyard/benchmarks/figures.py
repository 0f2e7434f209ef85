"""The arithmetic around measured figures."""

import math
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
MEGABYTE = 1_000_000


def percentile(samples: Sequence[float], rank: int) -> float:
    """By nearest rank, so the answer is always one of the samples."""
    return sorted(samples)[math.ceil(len(samples) * rank / 100) - 1]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Returns the milliseconds that the work took, and its result."""
    started = time.perf_counter()
    result = work()
    return (time.perf_counter() - started) * 1000, result
