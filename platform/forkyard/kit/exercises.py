"""Exercises: tasks that are graded by reading the learner's own graph."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, Protocol

from forkyard.kit.answers import NoAnswer, NotInGraph, Query
from forkyard.kit.models import Data
from forkyard.kit.tools import A, read_signature
from forkyard.kit.world import Reader

Json = dict[str, Any]

VARIANTS = 12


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


Solution = Callable[..., Json | None]
"""Solves an exercise in a fresh sandbox, and gives the response if it asks for one."""


class Variants(NamedTuple):
    """How an exercise differs from seat to seat, on any dataset.

    `draw` gives variant number 0 to `VARIANTS` - 1 of a template, the same each time. The
    exercise and its solution get it as the keyword `variant`. Learners see only the values that
    the texts name, as `{name}`.
    """

    title: str
    brief: str
    hint: str
    draw: Callable[[Reader, int], Json]

    @classmethod
    def among(
        cls, title: str, brief: str, hint: str, find: Callable[[Reader], list[Json]]
    ) -> "Variants":
        """The variants that `find` lists for a template. If they are too few, they repeat."""

        def draw(template: Reader, number: int) -> Json:
            if not (found := template.once_per_template(find)):
                raise NotInGraph(f"This dataset has nothing to set “{title}” on.")
            return found[number % len(found)]

        return cls(title, brief, hint, draw)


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
    """The datasets that it is set on as it is written. Empty means all."""
    response: type[A]
    function: Callable[..., Iterable[Check]]
    solution: Solution
    variants: Variants | None = None

    @cached_property
    def response_schema(self) -> Json:
        return self.response.model_json_schema()

    def suits(self, dataset: str) -> bool:
        return self.variants is not None or not self.datasets or dataset in self.datasets

    def is_drawn(self, dataset: str, *, varied: bool) -> bool:
        """Whether a variant stands in for it."""
        as_written = not self.datasets or dataset in self.datasets
        return self.variants is not None and (varied or not as_written)

    def title_on(self, dataset: str, *, varied: bool) -> str:
        drawn = self.variants if self.is_drawn(dataset, varied=varied) else None
        return (drawn or self).title

    def variant(self, template: Reader, number: int) -> "Exercise[A]":
        assert self.variants
        values = self.variants.draw(template, number)
        return replace(
            self,
            title=self.variants.title,
            brief=self.variants.brief.format_map(values),
            hint=self.variants.hint.format_map(values),
            function=partial(self.function, variant=values),
            solution=partial(self.solution, variant=values),
        )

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
    title: str,
    *,
    hint: str,
    solution: Solution,
    points: int = 10,
    datasets: Sequence[str] = (),
    variants: Variants | None = None,
) -> Callable[[Callable[[Reader, A], Iterable[Check]]], Exercise[A]]:
    """Declare `(world: Reader, response) -> Iterable[Check]`. Its docstring is the brief.

    It may stop after a check that isn't met, where the later ones would make no sense.
    """

    def declare(function: Callable[[Reader, A], Iterable[Check]]) -> Exercise[A]:
        brief, response, _ = read_signature(function)
        brief = " ".join(brief.split())
        return Exercise(
            function.__name__,
            title,
            brief,
            hint,
            points,
            datasets,
            response,
            function,
            solution,
            variants,
        )

    return declare
