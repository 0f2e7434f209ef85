"""Whether one reply is correct, and whether it is grounded. docs/agents.md gives the rules."""

import re
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from forkyard.kit.grounding import stated
from forkyard.kit.questions import Question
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


class Mark(NamedTuple):
    correct: bool
    grounded: bool
    cause: Cause | None
    """The first thing that was wrong. None is a pass."""
    unverified: list[str]


def mark(question: Question[Any], expected: int | str | None, run: RunSummary) -> Mark:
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
        return Mark(False, False, "script_took_over", unverified)
    if run.state != "finished" or talk.notice:
        return Mark(False, False, "run_failed", unverified)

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
    return Mark(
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
