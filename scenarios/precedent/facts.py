"""The facts that a diff of two sandboxes compares."""

from collections.abc import Iterator

from forkyard.kit import Fact, Reader
from forkyard.kit.wording import counted
from scenarios.precedent.analysis import cases
from scenarios.precedent.queries import reads

MAX_COMPARED = 1000


def facts(world: Reader) -> Iterator[Fact]:
    for row in world.read(reads.QUEUE, most=MAX_COMPARED):
        it = row["case"]
        yield Fact(it["id"], f"{it['flight']}, open, {row['unhandled']} unhandled")
    for row in world.read(reads.CLOSED, since=1, most=MAX_COMPARED):
        it = row["case"]
        yield Fact(it["id"], f"{it['flight']}, closed, {it['score']} of 5")
    for each in map(cases.decided, world.read(reads.DECIDED_SINCE, since=1, most=MAX_COMPARED)):
        yield Fact(f"{each.case}: {each.title}", each.verdict)
    for flight in cases.flights(world, None):
        held = f", held {counted(flight.held, 'minute')}" * bool(flight.held)
        yield Fact(f"Flight {flight.id}", f"{counted(flight.seats, 'seat')} free{held}")
