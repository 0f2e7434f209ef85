"""Describes a sandbox as facts, which diffs compare."""

from collections.abc import Iterator

from forkyard.kit import Fact, Reader
from scenarios.airline.analysis.day import Day
from scenarios.airline.queries import reads


def facts(world: Reader) -> Iterator[Fact]:
    day = Day(world)
    for window in day.disruptions:
        yield Fact(str(window), "in force")
    for plan in world.read(reads.PLANS):
        yield Fact(f"The plan “{plan['title']}”", "approved")
    for name, value in (day.rules.model_dump() | day.weights.model_dump()).items():
        what = "setting" if name in type(day.rules).model_fields else "weight"
        yield Fact(f"The {name.replace('_', ' ')} {what}", f"{value:,}")
    for row in world.read(reads.NOTES):
        yield Fact(f"The note “{row['marker']}”", "in the log")
    for flight in day.flights.values():
        late = day.late.get(flight.id)
        timing = f"{late.delay:,} minutes late" if late else "on time"
        flown = ", ".join(filter(None, (timing, flight.tail, flight.crew)))
        yield Fact(flight.id, flown if flight.status == "scheduled" else "cancelled")
