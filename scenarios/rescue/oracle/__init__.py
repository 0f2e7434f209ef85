"""An independent check of the rescue tools. It shares only the dataset's schema with them."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from forkyard.kit import Case, Happened
from scenarios.rescue.oracle.model import Json, Model
from scenarios.rescue.oracle.roads import Roads
from scenarios.rescue.oracle.steps import FIGURES, StepContext
from scenarios.rescue.schema.dataset import District


class RescueOracle:
    def __init__(self, path: Path) -> None:
        district = District.read(path)
        self.triage: dict[str, str] = {each.id: each.triage for each in district.worksites}
        self.bases = dict(district.teams)
        self.roads = Roads(district)

    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        """Alternate between the story with other teams, a swarm, and a late sync with no lease."""
        random, cases = Random(seed), []
        for number in range(count):
            teams = random.sample(list(self.bases), random.randint(2, len(self.bases)))
            worksite, live = random.choice(list(self.triage)), random.randint(1, 9)
            story = {"team": teams[0], "worksite": worksite, "live": live}
            late = story | {"message": "late", "status": "RESCUE", "seen": random.randrange(900)}
            kinds = [
                Case(
                    f"{teams[0]} dark at {worksite}", "late_message", story | {"relief": teams[1]}
                ),
                Case(f"A swarm of {len(teams)}", "swarm", {"teams": teams}),
                Case(f"Late word of {worksite}", "late_sync", {"report": late, "decided": 760}),
            ]
            cases.append(kinds[number % len(kinds)])
        return cases

    def expected(self, case: Case, run: Json) -> Json:
        history = list(Happened.in_run(run) if case.history is None else case.history)
        whole = self._model()
        for each in history:
            self._apply(whole, each)
        # A revision also counts resets and rewinds, which the log doesn't.
        ahead = run["revision"] - whole.seq
        model, claims, left, figures = self._model(), [], iter(history), dict[str, Any]()
        for step in run["steps"]:
            while model.seq < step["answer"]["revision"] - ahead:
                result = self._apply(model, write := next(left))
                claims += [result] * (write.statement == "rescue.claim")
            if step["tool"] in FIGURES:
                now = StepContext(model, self.roads, claims, step)
                figures[_name(step)] = FIGURES[step["tool"]][0](now)
            if step["number"] == run["result"]["sources"]["standing"]:
                figures |= model.standing()
            if step["number"] == run["result"]["sources"].get("synced"):
                (late,) = figures[_name(step)]
                figures["unknown_minutes"] = late["arrived"] - late["seen"]
        return figures

    def observed(self, run: Json) -> Json:
        figures = dict(run["result"]["standing"])
        if "unknown_minutes" in run["result"]:
            figures["unknown_minutes"] = run["result"]["unknown_minutes"]
        for step in run["steps"]:
            if step["tool"] in FIGURES:
                figures[_name(step)] = FIGURES[step["tool"]][1](step["answer"]["data"])
        return figures

    def _model(self) -> Model:
        return Model(self.triage, self.bases)

    def _apply(self, model: Model, write: Happened) -> Any:
        """Apply a logged write, with the oracle's own distance in place of the logged one."""
        sent = dict(write.parameters)
        if "metres" in sent:
            origin = model.teams[sent.get("relief") or sent["team"]].at
            sent["metres"] = self.roads.metres(origin, sent["worksite"])
        return model.apply(write.statement, sent)


def _name(step: Json) -> str:
    return f"step_{step['number']}_{step['tool']}"
