"""An independent check of the desk's tools. It shares only the dataset's schema with them."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from forkyard.kit import Case, Happened
from scenarios.precedent.oracle.model import Json, Model
from scenarios.precedent.oracle.steps import FIGURES
from scenarios.precedent.schema.dataset import Desk


class PrecedentOracle:
    def __init__(self, path: Path) -> None:
        self.desk = Desk.read(path)

    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        """Alternate between handling an open case, closing it as it stands, and adding a meal."""
        random, desk, cases = Random(seed), self.desk, []
        for number in range(count if desk.open else 0):
            place = random.randrange(len(desk.open))
            name = f"D-{len(desk.resolved) + place + 1}"
            kinds = [
                Case(f"{name} handled", "handle", {"case": name}),
                Case(f"{name} closed", "close", {"case": name, "gap_reason": "An example."}),
            ]
            if parties := len(desk.open[place].parties):
                meal = {"kind": "meal", "party": random.randint(1, parties)}
                kinds.append(Case(f"{name} amended", "amend", {"case": name, "action": meal}))
            cases.append(kinds[number % len(kinds)])
        return cases

    def expected(self, case: Case, run: Json) -> Json:
        history = list(Happened.in_run(run) if case.history is None else case.history)
        # A revision also counts resets and rewinds, which the log doesn't.
        ahead = run["revision"] - len(history)
        model, figures = Model(self.desk), dict[str, Any]()
        for step in run["steps"]:
            for write in history[model.events : max(0, step["answer"]["revision"] - ahead)]:
                model.apply(*write)
            figures |= _named(step, FIGURES[step["tool"]][0](model, step))
        return figures

    def observed(self, run: Json) -> Json:
        figures = dict[str, Any]()
        for step in run["steps"]:
            figures |= _named(step, FIGURES[step["tool"]][1](step["answer"]["data"]))
        return figures


def _named(step: Json, figures: Json) -> Json:
    return {f"step_{step['number']}_{name}": value for name, value in figures.items()}
