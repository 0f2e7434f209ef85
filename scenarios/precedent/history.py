"""What the platform needs for diffs, load tests and its tests of the log."""

from collections.abc import Iterator
from random import Random

from forkyard.kit import Fact, NoArguments, Reader, ToolCall, Workload, World
from forkyard.kit.wording import counted
from scenarios.precedent.advice import files
from scenarios.precedent.datasets.schema import Party
from scenarios.precedent.models.requests import (
    MAX_RECALLED,
    Closing,
    NewCase,
    Question,
    Since,
    WhichCase,
)
from scenarios.precedent.procedures import deciding
from scenarios.precedent.queries import reads
from scenarios.precedent.queries.writes import APPROVE, OPEN, REJECT
from scenarios.precedent.tools.keeping import close_case, open_case
from scenarios.precedent.tools.proposing import propose
from scenarios.precedent.tools.reading import case, desk
from scenarios.precedent.tools.recalling import recall, what_changed

LOAD_TEST_CASES = 1000
MAX_COMPARED = 1000
_REPORTS = "Fog at the origin.", "Waiting for a spare part.", "The crew is out of hours."


def facts(world: Reader) -> Iterator[Fact]:
    for row in world.read(reads.QUEUE, most=MAX_COMPARED):
        it = row["case"]
        yield Fact(it["id"], f"{it['flight']}, open, {row['unhandled']} unhandled")
    for row in world.read(reads.CLOSED, since=1, most=MAX_COMPARED):
        it = row["case"]
        yield Fact(it["id"], f"{it['flight']}, closed, {it['score']} of 5")
    for each in map(files.decided, world.read(reads.DECIDED_SINCE, since=1, most=MAX_COMPARED)):
        yield Fact(f"{each.case}: {each.title}", each.verdict)
    for flight in files.flights(world, None):
        held = f", held {counted(flight.held, 'minute')}" * bool(flight.held)
        yield Fact(f"Flight {flight.id}", f"{counted(flight.seats, 'seat')} free{held}")


def _example(report: str, delay: int = 60, parties: list[Party] | None = None) -> NewCase:
    return NewCase(
        flight="ZZ4100",
        cause="example",
        report=report,
        due=600,
        delay=delay,
        passengers=120,
        parties=parties or [],
    )


def random_move(world: World, random: Random) -> None:
    """A new case, a verdict on something proposed for an open one, or a close."""
    chance, queue = random.random(), world.read(reads.QUEUE, most=5)
    if chance < 0.35 or not queue:
        flights = files.flights(world, None)[:12]
        booked = random.sample(flights, min(2, len(flights)))
        parties = [Party(size=random.randint(1, 4), booked=flight.id) for flight in booked]
        open_case(world, _example(random.choice(_REPORTS), random.randrange(30, 240), parties))
        return
    name = random.choice(queue)["case"]["id"]
    advice = propose(world, WhichCase(case=name)).data.advice if chance < 0.9 else []
    if not advice:
        close_case(world, Closing(case=name, gap_reason="An example."))
    elif chance < 0.7:
        world.write(APPROVE, deciding(name, advice[:1]))
    else:
        world.write(REJECT, deciding(name, advice[:1]).model_copy(update={"reason": "An example."}))


def workload(world: Reader) -> Workload:
    first = files.find_case(world, "D-1")["id"]
    return Workload(
        read=reads.CASE,
        read_parameters={"id": first},
        write=OPEN,
        marked=_example,
        markers=reads.REPORTS,
        glance=ToolCall(case, WhichCase(case=first)),
        changes=[ToolCall(open_case, _example(f"Example {n}.")) for n in range(LOAD_TEST_CASES)],
        heavy=[
            ToolCall(desk, NoArguments()),
            ToolCall(recall, Question(case=first, most=MAX_RECALLED)),
            ToolCall(what_changed, Since(case=first)),
        ],
    )
