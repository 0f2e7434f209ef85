"""Exercises: tasks that are graded by reading the learner's own graph."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol

from forkyard.kit.answers import NoAnswer, Query
from forkyard.kit.models import Data
from forkyard.kit.tools import A, read_signature
from forkyard.kit.world import Reader

Json = dict[str, Any]


class Check(NamedTuple):
    """One part of an exercise. Whoever hasn't `met` it loses its points, and is told why."""

    met: bool
    points: int
    otherwise: str


class Learner(Protocol):
    """What a person can do in a sandbox. Answers and runs come as the API's JSON."""

    def tool(self, name: str, arguments: Json | None = None) -> Json: ...

    def run(self, procedure: str | None = None, arguments: Json | None = None) -> Json: ...

    def approve(self, decision_id: str) -> Json: ...

    def reject(self, decision_id: str, reason: str | None = None) -> Json: ...


Solution = Callable[[Learner], Json | None]
"""Solves an exercise in a fresh sandbox, and gives the response if it asks for one."""


class Grade(Data):
    score: int
    points: int
    passed: bool
    reasons: list[str]
    revision: int = 0
    queries: list[Query] = []


@dataclass(frozen=True)
class Exercise(Generic[A]):
    id: str
    title: str
    brief: str
    hint: str
    points: int
    datasets: Sequence[str]
    """The datasets that it is set on. Empty means all."""
    response: type[A]
    function: Callable[[Reader, A], Iterable[Check]]
    solution: Solution

    @cached_property
    def response_schema(self) -> Json:
        return self.response.model_json_schema()

    def suits(self, dataset: str) -> bool:
        return not self.datasets or dataset in self.datasets

    def grade(self, world: Reader, response: A) -> Grade:
        score, reasons = 0, []
        try:
            for check in self.function(world, response):
                if check.met:
                    score += check.points
                else:
                    reasons.append(check.otherwise)
        except NoAnswer as instead:
            reasons.append(instead.answer.summary)
        if score > self.points or (score == self.points) == bool(reasons):
            raise ValueError(f"The checks of {self.id} must add up to {self.points} points.")
        return Grade(score=score, points=self.points, passed=not reasons, reasons=reasons)


def exercise(
    title: str, *, hint: str, solution: Solution, points: int = 10, datasets: Sequence[str] = ()
) -> Callable[[Callable[[Reader, A], Iterable[Check]]], Exercise[A]]:
    """Declare `(world: Reader, response) -> Iterable[Check]`. Its docstring is the brief.

    It may stop after a check that isn't met, where the later ones would make no sense.
    """

    def declare(function: Callable[[Reader, A], Iterable[Check]]) -> Exercise[A]:
        brief, response, _ = read_signature(function)
        brief = " ".join(brief.split())
        return Exercise(
            function.__name__, title, brief, hint, points, datasets, response, function, solution
        )

    return declare
