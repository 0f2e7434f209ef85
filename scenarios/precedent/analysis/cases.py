"""Reads cases from the graph."""

from typing import Any

from forkyard.kit import NotInGraph, Reader, Row, Suggestion, UnknownName
from scenarios.precedent.models.world import (
    CaseFile,
    Chip,
    Coverage,
    Covered,
    Decided,
    Heading,
    Onward,
    Resolved,
    went,
)
from scenarios.precedent.queries import reads
from scenarios.precedent.schema.dataset import Action, Outcome, Tried

MAX_CITING = 20
MAX_SHOWN_FLIGHTS = 200


def find_case(world: Reader, name: str | None, argument: str = "case") -> Row:
    """Find a case by id, reference or flight. With no name, take the first open or last closed."""
    if name is None:
        rows = world.read(reads.QUEUE, most=1) or world.read(reads.CLOSED, since=1, most=1)
        if not rows:
            raise NotInGraph("No case is open. Enter a disruption.")
        return dict(rows[0]["case"])
    if not (rows := world.read(reads.CASE, id=name)):
        named = world.read(reads.NAMED, name=name.upper())
        if len(named) != 1:
            labels = ((row["id"], "{id} ({flight}, {cause})".format(**row)) for row in named)
            options = [Suggestion(value=value, label=label) for value, label in labels]
            raise UnknownName(name, options, argument=argument)
        rows = world.read(reads.CASE, id=named[0]["id"])
    return dict(rows[0]["case"])


def resolved(case: Row) -> dict[str, Any]:
    """Return the fields of a `Resolved`."""
    tried = [Tried(kind=kind, passengers=n, worked=worked) for kind, n, worked in case["tried"]]
    outcome = Outcome(**{name: case[name] for name in Outcome.model_fields} | {"tried": tried})
    return {**case, "outcome": outcome, "went": went(outcome.score), "own": case["closed"] > 0}


def chip(case: Row) -> Chip:
    return Chip(**case, went=went(case["score"]))


def decided(row: Row) -> Decided:
    stored = row["decision"]

    def action(prefix: str) -> Action:
        return Action(**{name: stored.get(prefix + name) for name in Action.model_fields})

    return Decided(
        **stored,
        action=action(""),
        instead_of=action("was_") if "was_kind" in stored else None,
        cites=list(map(chip, row["cites"])),
    )


def flights(world: Reader, destinations: list[str] | None) -> list[Onward]:
    """Every flight to these destinations, since advice needs them all; or the desk's earliest."""
    most = MAX_SHOWN_FLIGHTS if destinations is None else 2**31 - 1
    rows = world.read(reads.FLIGHTS, destinations=destinations, most=most)
    return [Onward(**row) for row in rows]


def read_case(world: Reader, name: str | None, argument: str = "case") -> CaseFile:
    case = find_case(world, name, argument)
    parties = [
        Covered(**row | {"given": sorted(row["given"])})
        for row in world.read(reads.COVERAGE, id=case["id"])
    ]
    is_open = case["status"] == "open"
    citing = [] if is_open else world.read(reads.CITING, id=case["id"], most=MAX_CITING)
    return CaseFile(
        case=Heading(**case),
        resolved=None if is_open else Resolved(**resolved(case)),
        coverage=Coverage(
            connecting=case["connecting"],
            unhandled=sum(party.size for party in parties if party.lacks),
            parties=parties,
        ),
        flights=flights(world, sorted({party.destination for party in parties})) if parties else [],
        decisions=list(map(decided, world.read(reads.DECISIONS, id=case["id"]))),
        cited=list(map(decided, citing)),
    )
