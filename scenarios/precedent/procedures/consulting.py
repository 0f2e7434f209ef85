"""A model's proposals for a case. Each must pass `check_action`, and cite what was recalled."""

from typing import Any

from pydantic import Field

from forkyard.kit import Data, Done, Run
from forkyard.kit.models import dump
from scenarios.precedent.models.answers import Advice, Precedent, Recalled
from scenarios.precedent.models.requests import MAX_CITED, Checking
from scenarios.precedent.models.world import CaseFile
from scenarios.precedent.schema.dataset import NEXT_MORNING, TRANSFER_MINUTES, Action
from scenarios.precedent.tools.proposing import check_action

MAX_SUGGESTED = 30
TASK = f"""\
You work at an airline's operations desk. Propose actions so that no party lacks anything. Times \
are minutes from midnight. A party can board a flight that departs {TRANSFER_MINUTES} minutes \
after the case's due plus its delay, and precedents show how far such delays slip. A party stays \
together, and needs free seats. One rebooked to a departure after {NEXT_MORNING} needs a hotel. \
For each action, cite the ids of the precedents that it leans on, and say why in one sentence."""


class Suggestion(Data):
    action: Action
    cites: list[str]
    why: str


class Suggestions(Data):
    actions: list[Suggestion] = Field(max_length=MAX_SUGGESTED)


def by_model(run: Run, read: Done[CaseFile], recalled: Done[Recalled]) -> list[Advice]:
    """Return the model's valid proposals. There are none without a model."""
    file, known = read.data, {each.id: each for each in recalled.data.precedents}
    if not (run.has_model and file.coverage.parties):
        return []
    case = file.model_dump(mode="json", include={"case", "coverage", "flights"})
    precedents = list(map(_shown, known.values()))
    (reply,) = run.consult(TASK, [case | {"precedents": precedents}], Suggestions)
    advice, taken = list[Advice](), [each.instead_of or each.action for each in file.decisions]
    for each in reply.actions if reply else ():
        cited = [known[name] for name in dict.fromkeys(each.cites) if name in known][:MAX_CITED]
        if each.action in taken or (known and not cited):
            continue
        asked = Checking(case=file.case.id, action=each.action, beside=[a.action for a in advice])
        checked = run.attempt(check_action, asked)
        # Only a person changes what a person has approved.
        if checked and not checked.data.moves_again:
            taken.append(each.action)
            sources = {read.number: case, recalled.number: precedents}
            run.say(each.why, sources, speaker=checked.data.title)
            chips = [precedent.chip() for precedent in cited]
            why = "The model proposed it, and it fits."
            advice.append(
                Advice(**dict(checked.data), action=each.action, why=why, chance=None, cites=chips)
            )
    return advice


def _shown(precedent: Precedent) -> dict[str, Any]:
    about = precedent.model_dump(include={"id", "report", "delay", "reasons"})
    return about | dump(precedent.outcome)
