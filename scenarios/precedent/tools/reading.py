"""The desk, a case, and two cases side by side."""

from collections.abc import Iterator

from forkyard.kit import Answer, NoArguments, Reader, answered, tool
from forkyard.kit.wording import counted, listing
from scenarios.precedent.analysis import cases
from scenarios.precedent.models.answers import SideBySide
from scenarios.precedent.models.requests import Pair, WhichCase
from scenarios.precedent.models.world import CaseFile, Picture, Queued, Resolved
from scenarios.precedent.queries import reads
from scenarios.precedent.schema.dataset import TRANSFER_MINUTES

MAX_QUEUED, MAX_CLOSED = 100, 20


@tool("The desk")
def desk(world: Reader, _: NoArguments) -> Answer[Picture]:
    """The open cases with their unhandled passengers, the onward flights, and the memory."""
    about = world.read(reads.DESK)[0]["desk"]
    causes = {row["cause"]: row["cases"] for row in world.read(reads.CAUSES)}
    closed = world.read(reads.CLOSED, since=1, most=MAX_CLOSED)
    picture = Picture(
        title=about["title"],
        embedder=about["embedder"],
        open=about["cases"] - sum(causes.values()),
        resolved=sum(causes.values()),
        queue=[Queued(**row["case"], **row) for row in world.read(reads.QUEUE, most=MAX_QUEUED)],
        closed=[Resolved(**cases.resolved(row["case"])) for row in closed],
        causes=causes,
        flights=cases.flights(world, None),
        transfer=TRANSFER_MINUTES,
    )
    summary = f"{counted(picture.open, 'open case')}, {picture.resolved:,} resolved."
    return answered(summary, picture)


@tool("Read a case")
def case(world: Reader, asked: WhichCase) -> Answer[CaseFile]:
    """Its passengers, their coverage as of now, their onward flights, and every decision."""
    file = cases.read_case(world, asked.case)
    return answered(say_case(file), file)


def say_case(file: CaseFile) -> str:
    it = file.case
    late = f"{it.id}: {it.flight}, {counted(it.delay, 'minute')} late ({it.cause})."
    if file.resolved:
        return f"{late} It scored {file.resolved.outcome.score} of 5."
    return f"{late} {file.coverage.unhandled} of {it.connecting} connecting are unhandled."


@tool("Compare two cases")
def compare_cases(world: Reader, asked: Pair) -> Answer[SideBySide]:
    """Two cases side by side, and how they differ."""
    first, second = (cases.read_case(world, v, name) for name, v in asked)
    ours, theirs = dict(_traits(first)), dict(_traits(second))
    differences = [
        f"{name}: {ours.get(name, 'not known')}, against {theirs.get(name, 'not known')}"
        for name in ours | theirs
        if ours.get(name) != theirs.get(name)
    ]
    summary = f"{first.case.id} and {second.case.id} differ in {counted(len(differences), 'way')}."
    return answered(summary, SideBySide(first=first, second=second, differences=differences))


def _traits(file: CaseFile) -> Iterator[tuple[str, str]]:
    yield "Cause", file.case.cause
    yield "Announced delay", counted(file.case.delay, "minute")
    yield "Connecting", counted(file.case.connecting, "passenger")
    if file.resolved:
        outcome = file.resolved.outcome
        if outcome.final_delay is not None:
            yield "Final delay", counted(outcome.final_delay, "minute")
        yield "Actions", listing([each.kind for each in outcome.tried]) or "none"
        yield "Score", f"{outcome.score} of 5"
