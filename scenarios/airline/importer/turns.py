"""Measures a carrier's turns: the minimum that it schedules, and how each really went."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from scenarios.airline.importer.legs import MAX_NAME_CHARS, Leg
from scenarios.airline.importer.timing import minutes_in
from scenarios.airline.schema.dataset import Turn

# Below this share, short turns are aircraft swapped on the day, not the timetable's habit.
PERCENTILE = 0.05
MIN_TURNS_TO_ESTIMATE = 100
DEFAULT_MIN_TURN = 30
MAX_MIN_TURN = 60


def _pairs(legs: list[Leg]) -> list[tuple[Leg, Leg]]:
    by_tail = defaultdict(list)
    for leg in legs:
        if leg.tail and not leg.cancelled:
            by_tail[leg.tail].append(leg)
    pairs = (pair for flown in by_tail.values() for pair in pairwise(flown))
    return [(a, b) for a, b in pairs if a.destination == b.origin]


def minimum_turn(legs: list[Leg]) -> int:
    """Estimate a carrier's minimum turn from its scheduled times alone."""
    gaps = (b.timed.departs - a.timed.arrives for a, b in _pairs(legs))
    grounds = sorted(minutes for minutes in gaps if minutes >= 0)
    if len(grounds) < MIN_TURNS_TO_ESTIMATE:
        return DEFAULT_MIN_TURN
    return min(MAX_MIN_TURN, grounds[int(PERCENTILE * len(grounds))])


def flown_turns(carrier: str, legs: list[Leg], minimum: int) -> Iterator[Turn]:
    """BTS gives no cause for a flight under 15 minutes late, which counts here as none."""
    for a, b in _pairs(legs):
        late, known = (
            minutes_in(a.record, "arrival_delay"),
            "late_aircraft" in b.record.table.headers,
        )
        if known and late is not None and b.record["arrival_delay"]:
            ground, blamed = (
                b.timed.departs - a.timed.arrives,
                minutes_in(b.record, "late_aircraft"),
            )
            yield Turn(carrier[:MAX_NAME_CHARS], minimum, ground, late, blamed or 0)
