"""Scores a reply as correct and as grounded, and adds scores up. docs/agents.md has the rules."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from forkyard.kit.grounding import stated
from forkyard.kit.models import Data
from forkyard.kit.questions import Question, QuestionKind
from forkyard.runs.records import RunSummary
from forkyard.runs.transcripts import Talk

FORMAT = (
    'End with a line that starts "Answer:" and gives only the figure or name that I asked for, '
    'or the word "unknown" if the tools can\'t tell.'
)

Cause = Literal[
    "script_took_over",
    "run_failed",
    "no_procedure",
    "no_answer",
    "several_answers",
    "wrong_answer",
    "answered_the_unanswerable",
    "unverified_number",
]

_ANSWER = re.compile(r"\banswer[*_ ]*:[*_\s]*.*", re.IGNORECASE)
_UNKNOWN = re.compile(r"\bunknown\b", re.IGNORECASE)


class Score(NamedTuple):
    correct: bool
    grounded: bool
    cause: Cause | None
    """The first thing that was wrong. None is a pass."""
    unverified: list[str]


def score(question: Question[Any], expected: int | str | None, run: RunSummary) -> Score:
    talk = run.talk or Talk()
    # To repeat the question's own numbers neither answers it nor invents any.
    given = _values(question.text)
    numbers = [
        part
        for remark in talk.remarks
        for part in remark.parts
        if part.number and _values(part.text) - given
    ]
    unverified = [part.text for part in numbers if part.step is None]
    if run.mode != "model":
        return Score(False, False, "script_took_over", unverified)
    if run.state != "finished" or talk.notice:
        return Score(False, False, "run_failed", unverified)

    reply = talk.remarks[-1].text if talk.remarks else ""
    # On one line, where no figure passes for the number of a list's item.
    claim = " ".join(" ".join(_ANSWER.findall(reply)).split()) or reply
    claimed, declined = _values(claim) - given, bool(_UNKNOWN.search(claim))
    fault: Cause | None
    if expected is None:
        invented = claimed or unverified
        fault = "answered_the_unanswerable" if invented else None if declined else "no_answer"
    elif question.procedure not in (None, run.procedure):
        fault = "no_procedure"
    else:
        fault = _fault_of(claimed, declined, expected)
    # Saying nothing invents nothing, and earns nothing.
    grounded = not unverified and (bool(numbers) or (expected is None and declined))
    return Score(
        not fault, grounded, fault or (None if grounded else "unverified_number"), unverified
    )


def _fault_of(claimed: set[Decimal | str], declined: bool, expected: int | str) -> Cause | None:
    if not claimed:
        return "no_answer"
    if len(claimed) + declined > 1:
        return "several_answers"
    return None if claimed == _values(str(expected)) else "wrong_answer"


def _values(text: str) -> set[Decimal | str]:
    return {each.value for each in stated(text)}


class Result(Data):
    id: str
    scenario: str
    kind: QuestionKind
    question: str
    expected: int | str | None
    reply: str
    tools: list[str]
    correct: bool
    grounded: bool
    cause: Cause | None
    reason: str | None
    unverified: list[str]
    tokens: int
    seconds: float


def totals(results: Sequence[Result]) -> dict[str, Any]:
    def by(field: str) -> dict[str, Any]:
        names = dict.fromkeys(getattr(each, field) for each in results)
        return {name: _total([r for r in results if getattr(r, field) == name]) for name in names}

    return {"overall": _total(results), "scenarios": by("scenario"), "kinds": by("kind")}


def _total(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "asked": len(results),
        "passed": sum(each.cause is None for each in results),
        "correct": sum(each.correct for each in results),
        "grounded": sum(each.grounded for each in results),
        "tokens": sum(each.tokens for each in results),
        "seconds": round(sum(each.seconds for each in results), 1),
        "failures": dict(Counter(each.cause for each in results if each.cause).most_common()),
    }
