"""Writes the bundled desks from a seed: python -m scenarios.precedent.datasets.example"""

from pathlib import Path
from random import Random

from scenarios.precedent.analysis import wording
from scenarios.precedent.analysis.embedding import summary, vector
from scenarios.precedent.schema.dataset import Desk, EmbedderName, Flight, OpenCase, ResolvedCase
from scenarios.precedent.simulation import cases, outcomes, rule
from scenarios.precedent.simulation.situations import situations

RESOLVED = 304
OPEN = "part", "slot", "fog", "late_crew", "outage", "swap", "evacuation", "bags"
FILES: dict[EmbedderName, Path] = {
    "sentence": Path(__file__).with_name("example-desk.json.gz"),
    "hashing": Path(__file__).with_name("example-desk-hashing.json.gz"),
}


def history(count: int = RESOLVED) -> list[ResolvedCase]:
    """Each was handled by a controller with habits of their own, some of them poor."""
    resolved = []
    for number in range(count):
        (case, flights), habits = cases.incident("history", number, "usual"), Random(number)
        actions = rule.plan(
            case, flights, habits.randrange(0, 151, 15), habits.randrange(0, 61, 15)
        )
        outcome = outcomes.play(case, outcomes.seated(case, flights, actions), actions)
        connecting = sum(party.size for party in case.parties)
        resolved.append(
            ResolvedCase(
                **case.model_dump(exclude={"parties"}),
                connecting=connecting,
                priority=sum(party.size for party in case.parties if party.need),
                outcome=outcome.model_copy(
                    update={"note": wording.outcome_note(case, connecting, outcome)}
                ),
            )
        )
    return resolved


def today() -> tuple[list[OpenCase], list[Flight]]:
    """The open cases, and the one day of flights whose seats they share."""
    random, named = Random("today"), {each.name: each for each in situations()}
    flights = cases.timetable(random, cases.DESTINATIONS, 201)
    return [cases.disruption(random, named[name], "usual", flights) for name in OPEN], flights


def desk(embedder: EmbedderName, count: int = RESOLVED) -> Desk:
    resolved, (waiting, flights) = history(count), today()
    return Desk(
        title="Example desk",
        embedder=embedder,
        resolved=resolved,
        vectors=[list(vector(embedder, summary(case))) for case in resolved],
        open=waiting,
        flights=flights,
    )


if __name__ == "__main__":
    for name, path in FILES.items():
        path.write_bytes(desk(name).packed())
