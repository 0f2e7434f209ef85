"""What an import found odd, skipped or assumed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from forkyard.kit import Notes
from forkyard.kit.wording import counted, listing
from scenarios.airline.importer.legs import Leg
from scenarios.airline.schema.dataset import Dataset

_NOTES = {
    "midnight": "2400 is the midnight that ends the day",
    "overnight": "A leg that lands after local midnight belongs to the day that it left",
    "clock_change": "The clocks change on this day, and times follow them",
    "elapsed": "Where local times disagree with the scheduled elapsed time, the latter holds",
    "unknown_airport": "At an airport that airportsdata lacks, times follow from the elapsed time",
    "missing_tails": "A flight with no tail number gets an aircraft of its own, unless cancelled",
    "diverted": "A diverted flight keeps its schedule",
    "cancelled": "A cancelled flight is kept as not flown, and is in no rotation",
    "broken_rotations": "Where an aircraft leaves from another airport than it landed at, delay "
    "still passes, and the fault blocks no plan",
    "short_turns": "A turn under the minimum absorbs no delay, and blocks no plan",
    "broken_duties": "A crew that is out of place, or short of rest, blocks no plan",
    "long_duties": "A crew that is rostered over the duty limit is excused for as long as its "
    "duty is no longer than rostered",
}
_COUNTED = {"overnight", "missing_tails", "broken_rotations", "short_turns"}


def report(legs: Sequence[Leg], dataset: Dataset, notes: Notes) -> dict[str, int]:
    """Note each oddity and return the figures. `legs` is in the order of the dataset's flights."""
    found, rules = defaultdict(list), dataset.rules
    days = defaultdict(list)
    for leg, flight in zip(legs, dataset.flights, strict=True):
        flags = {
            "missing_tails": not leg.tail,
            "diverted": leg.diverted,
            "cancelled": leg.cancelled,
        }
        for finding in (*leg.timed.oddities, *(name for name, holds in flags.items() if holds)):
            found[finding].append(flight.id)
        if not leg.cancelled:
            days["tail", flight.tail].append(flight)
            days["crew", flight.crew].append(flight)
    for (kind, _), flights in days.items():
        for a, b in pairwise(flights):
            apart, ground = a.destination != b.origin, b.departs - a.arrives
            faults = {
                "broken_rotations": kind == "tail" and apart,
                "short_turns": kind == "tail" and ground < rules.min_turn,
                "broken_duties": kind == "crew" and (apart or ground < rules.min_rest),
            }
            for finding in filter(faults.get, faults):
                found[finding].append(b.id)
        duty = max(each.arrives for each in flights) - flights[0].departs + rules.duty_overhead
        if kind == "crew" and duty > rules.duty_limit:
            found["long_duties"].append(flights[-1].id)
    for finding, words in _NOTES.items():
        if ids := found[finding]:
            notes.assumed(f"{words}: {counted(len(ids), 'flight')} ({listing(ids, 3)}).")
    return {
        "flights": len(legs),
        "cancelled": len(found["cancelled"]),
        "diverted": len(found["diverted"]),
        "tails": len({leg.tail for leg in legs} - {""}),
        "airports": len(dataset.airports),
        "crews": sum(kind == "crew" for kind, _ in days),
    } | {finding: len(found[finding]) for finding in _NOTES if finding in _COUNTED}
