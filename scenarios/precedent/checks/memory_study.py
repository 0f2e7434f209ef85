"""Does memory help? The same new cases, handled with none, with recall, and with feedback too."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import Literal

from forkyard.kit import Fork, Reader
from scenarios.precedent.models.answers import Advice
from scenarios.precedent.models.requests import Closing, NewCase, WhichCase
from scenarios.precedent.procedures.handling import decision_on
from scenarios.precedent.queries.writes import APPROVE, OPEN, REJECT
from scenarios.precedent.schema.dataset import Action
from scenarios.precedent.simulation import reviewer, rule
from scenarios.precedent.simulation.cases import Incident, incident
from scenarios.precedent.simulation.outcomes import play, seated
from scenarios.precedent.simulation.situations import situations
from scenarios.precedent.tools.lifecycle import close_case
from scenarios.precedent.tools.proposing import propose

CASES = 200
DOUBTED = "It would fail on most days like this."

Learning = Literal["nothing", "outcomes", "verdicts"]
"""What the desk keeps of each new case. With its verdicts, it keeps its outcome too."""
WAYS: dict[str, Learning] = {
    "Recall": "nothing",
    "Recall, and each case closed into memory": "outcomes",
    "Recall, closed cases and feedback": "verdicts",
}


def savings(desk: Reader, count: int = CASES) -> list[list[str | float]]:
    """Return a row for each way to handle a case: its mean hours, the percent saved against the
    rule, and the 95% margin of that, from the differences case by case.
    """
    cases = [_new_case(number) for number in range(count)]
    ruled = [_hours(new, rule.plan(*new)) for new in cases]
    hours = {"No memory: the fixed rule": ruled}
    hours |= {name: by_memory(desk, cases, way) for name, way in WAYS.items()}
    rows = list[list[str | float]]()
    for name, each in hours.items():
        saved = [before - after for before, after in zip(ruled, each, strict=True)]
        margin = 1.96 * stdev(saved) * sqrt(len(saved))
        figures = fmean(each), 100 * sum(saved) / sum(ruled), 100 * margin / sum(ruled)
        rows.append([name, *(round(figure, 1) for figure in figures)])
    return rows


def _new_case(number: int) -> Incident:
    """Each situation comes alternately in the history's wording and in a held-out one."""
    reworded = number // len(situations()) % 2
    case, flights = incident("held-out", number, "held_out" if reworded else "usual")
    # Cases with a destination in common would share its seats, so each gets its own.
    own = [f.model_copy(update={"destination": f"{f.destination}-{number}"}) for f in flights]
    return Incident(case, own)


def _hours(new: Incident, actions: Sequence[Action]) -> float:
    outcome = play(new.case, seated(new.case, new.flights, actions), actions)
    return (outcome.stranded_minutes or 0) / 60


def by_memory(template: Reader, cases: Sequence[Incident], learning: Learning) -> list[float]:
    """Proposals are scored as they stand, so a reviewer helps only through later rankings."""
    hours = []
    with template.fork() as fork:
        for new in cases:
            opened = fork.write(OPEN, NewCase(**dict(new.case), flights=new.flights))
            assert opened is not None
            advice = propose(fork, WhichCase(case=opened["case"])).data.advice
            hours.append(_hours(new, [each.action for each in advice]))
            if learning == "verdicts":
                advice = _review(fork, opened["case"], new, advice)
            elif learning == "outcomes":
                advice = [each.model_copy(update={"cites": []}) for each in advice]
            if learning != "nothing":
                _carry_out(fork, opened["case"], advice)
    return hours


def _review(fork: Fork, name: str, new: Incident, advice: list[Advice]) -> list[Advice]:
    doubted = reviewer.doubted(*new, [each.action for each in advice])
    if rejected := [each for each in advice if each.action in doubted]:
        fork.write(REJECT, decision_on(name, rejected, reason=DOUBTED))
        return propose(fork, WhichCase(case=name)).data.advice
    return advice


def _carry_out(fork: Fork, name: str, advice: Sequence[Advice]) -> None:
    if advice:
        approved = fork.write(APPROVE, decision_on(name, advice))
        assert approved is not None
    close_case(fork, Closing(case=name, gap_reason="No seat was left."))
