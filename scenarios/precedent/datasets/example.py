"""Writes the bundled desks from a seed: python -m scenarios.precedent.datasets.example"""

from random import Random

from scenarios.precedent.analysis import wording
from scenarios.precedent.analysis.embedding import summary, vector
from scenarios.precedent.datasets import EXAMPLE_DESK, HASHING_DESK
from scenarios.precedent.schema.dataset import Desk, EmbedderName, ResolvedCase
from scenarios.precedent.simulation import cases, outcomes, rule
from scenarios.precedent.simulation.situations import situations

RESOLVED = 304
OPEN = "part", "slot", "fog", "late_crew", "outage", "swap", "evacuation", "bags"


def history(count: int = RESOLVED) -> list[ResolvedCase]:
    """Make up resolved cases, each handled by a controller whose habits may be poor."""
    resolved = []
    for number in range(count):
        (case, flights), habits = cases.incident("history", number, "usual"), Random(number)
        margin, max_hold = habits.randrange(0, 151, 15), habits.randrange(0, 61, 15)
        actions = rule.plan(case, flights, margin, max_hold)
        outcome = outcomes.play(case, outcomes.seated(case, flights, actions), actions)
        note = wording.outcome_note(case, case.connecting, outcome)
        resolved.append(
            ResolvedCase(
                **case.model_dump(exclude={"parties"}),
                connecting=case.connecting,
                priority=case.priority,
                outcome=outcome.model_copy(update={"note": note}),
            )
        )
    return resolved


def desk(embedder: EmbedderName) -> Desk:
    random, named = Random("today"), {each.name: each for each in situations()}
    resolved, flights = history(), cases.timetable(random, cases.DESTINATIONS, 201)
    return Desk(
        title="Example desk",
        embedder=embedder,
        resolved=resolved,
        vectors=[list(vector(embedder, summary(case))) for case in resolved],
        open=[cases.disruption(random, named[name], "usual", flights) for name in OPEN],
        flights=flights,
    )


if __name__ == "__main__":
    EXAMPLE_DESK.path.write_bytes(desk("sentence").packed())
    HASHING_DESK.path.write_bytes(desk("hashing").packed())
