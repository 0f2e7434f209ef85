"""Opening a case, and closing it into memory."""

from collections import Counter
from collections.abc import Sequence

from forkyard.kit import (
    Answer,
    BadInput,
    Reader,
    Suggestion,
    UnknownName,
    World,
    answered,
    suggest,
    write_tool,
)
from forkyard.kit.wording import counted
from scenarios.precedent.analysis import cases, wording
from scenarios.precedent.analysis.embedding import summary, vector
from scenarios.precedent.models.answers import Closed
from scenarios.precedent.models.changes import Resolving
from scenarios.precedent.models.requests import Closing, NewCase, Stated
from scenarios.precedent.models.world import CaseFile, Resolved
from scenarios.precedent.queries import reads
from scenarios.precedent.queries.writes import CLOSE, OPEN
from scenarios.precedent.schema.dataset import (
    MAX_PASSENGERS,
    Action,
    Disruption,
    Flight,
    Kind,
    OpenCase,
    Outcome,
    Party,
    Tried,
)
from scenarios.precedent.simulation.outcomes import play
from scenarios.precedent.tools.reading import say_case

MAX_SCORE_WITH_GAP = 4


@write_tool("Enter a disruption")
def open_case(world: World, asked: NewCase) -> Answer[CaseFile]:
    """Add an open case. Its parties are booked on the desk's flights, or on new ones given here."""
    _check(world, asked)
    opened = world.write(OPEN, asked)
    assert opened is not None
    file = cases.read_case(world, opened["case"])
    return answered(say_case(file), file)


def _check(world: Reader, case: NewCase) -> None:
    if case.connecting > case.passengers:
        raise BadInput(f"parties: {case.connecting} connect, but {case.passengers} are on board.")
    new = {flight.id: flight for flight in case.flights}
    if len(new) < len(case.flights):
        raise BadInput("flights: two have the same id.")
    booked = {party.booked for party in case.parties}
    rows = world.read(reads.KNOWN_FLIGHTS, ids=sorted({*new, *booked}))
    known = {row["flight"]["id"]: row["flight"] for row in rows}
    for name in new.keys() & known.keys():
        if any(getattr(new[name], key) != known[name][key] for key in ("destination", "departs")):
            advice = "Give this one its own id."
            raise BadInput(f"flights: the desk has another flight {name}. {advice}")
    for name in sorted(booked - new.keys() - known.keys()):
        every = [flight.id for flight in cases.flights(world, None)]
        options = suggest(name, (Suggestion(value=each, label=each) for each in every))
        raise UnknownName(name, options, argument="parties")


@write_tool("Close a case")
def close_case(world: World, asked: Closing) -> Answer[Closed]:
    """Store its outcome, its vector and its status in one write, for the next recall to find.

    With no outcome stated, a simulator gives one. Unhandled passengers need a `gap_reason`.
    """
    file = cases.read_case(world, asked.case)
    written = None if file.resolved else world.write(CLOSE, _resolving(world, file, asked))
    case = cases.find_case(world, file.case.id)
    if case["status"] == "open":
        raise BadInput(f"{file.case.id} changed while it was being closed. Try again.")
    closed = Resolved(**cases.resolved(case))
    did = "is closed" if written else "was closed already"
    source = ", by simulation" * closed.outcome.simulated
    return answered(
        f"{closed.id} {did}: {closed.outcome.score} of 5{source}. {closed.outcome.note}",
        Closed(case=closed, already=not written),
    )


def _resolving(world: Reader, file: CaseFile, asked: Closing) -> Resolving:
    if (unhandled := file.coverage.unhandled) and not asked.gap_reason:
        lacking = counted(unhandled, "passenger")
        raise BadInput(f"gap_reason: {file.case.id} has {lacking} unhandled. Say why it may close.")
    if unhandled and asked.outcome and asked.outcome.score > MAX_SCORE_WITH_GAP:
        raise BadInput(f"score: with a passenger unhandled, {MAX_SCORE_WITH_GAP} of 5 is the most.")
    taken = [
        each.action for each in file.decisions if each.verdict != "rejected" and not each.replaced
    ]
    outcome = _stated(file, taken, asked.outcome) if asked.outcome else _simulated(file, taken)
    if unhandled:
        outcome = outcome.model_copy(update={"score": min(outcome.score, MAX_SCORE_WITH_GAP)})
    # A stated score doesn't say who made which flight, so the note leaves that out.
    known = outcome if outcome.simulated else outcome.model_copy(update={"tried": []})
    gap = f" It was closed with {unhandled} unhandled." * bool(unhandled)
    note = outcome.note or wording.outcome_note(file.case, file.case.connecting, known) + gap
    embedder = world.read(reads.DESK)[0]["desk"]["embedder"]
    return Resolving(
        case=file.case.id,
        decisions=len(file.decisions),
        outcome=outcome.model_copy(update={"note": note}),
        gap_reason=asked.gap_reason,
        embedder=embedder,
        vector=list(vector(embedder, summary(file.case))),
    )


def _simulated(file: CaseFile, taken: Sequence[Action]) -> Outcome:
    parties = [Party(size=p.size, booked=p.booked, need=p.need) for p in file.coverage.parties]
    case = OpenCase(**file.case.model_dump(include={*Disruption.model_fields}), parties=parties)
    flights = {each.id: Flight(**each.model_dump(exclude={"held"})) for each in file.flights}
    # A flight that is held for another case waits for these passengers too.
    boarding = {party.flight for party in file.coverage.parties}
    holds = [
        Action(kind="hold", flight=flight.id, minutes=flight.held)
        for flight in file.flights
        if flight.held and flight.id in boarding
    ]
    return play(case, flights, [*(each for each in taken if each.kind != "hold"), *holds])


def _stated(file: CaseFile, taken: Sequence[Action], stated: Stated) -> Outcome:
    helped = Counter[Kind]()
    for action in taken:
        helped[action.kind] += wording.passengers(file, action)
    tried = [
        Tried.by_score(kind, min(n, MAX_PASSENGERS), stated.score) for kind, n in helped.items()
    ]
    return Outcome(**dict(stated), tried=tried)
