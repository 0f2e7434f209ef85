"""Marks one response. No reason gives the answer away, or says which way a number is off."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from forkyard.assignments import variations
from forkyard.assignments.rows import Expected, is_nothing
from forkyard.assignments.spec import StateCheck, TaskSpec
from forkyard.assignments.stored import Assignment
from forkyard.assignments.wording import as_text, filled, shown
from forkyard.assignments.world import (
    MAX_ROWS,
    NoFigure,
    World,
    class_start,
    identify,
    world_after,
)
from forkyard.classes import exercise_variants
from forkyard.core.services import Services
from forkyard.errors import BadInput, NotFound
from forkyard.kit.exercises import Exercise
from forkyard.storage.store import hashed
from forkyard.worlds import templates
from forkyard.worlds.log import Entry
from forkyard.worlds.templates import Template

Values = Mapping[str, Any]

NOT_GENERAL = (
    "It gives the right rows on your graph, but not on a hidden variation of it. Have the query "
    "work everything out from the graph, and not rely on what happens to be so."
)
# A phone curls quotes and lengthens dashes as people type.
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")
_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d+)?([eE][-+]?\d{1,3})?", re.ASCII)


class Mark(NamedTuple):
    share: float
    reasons: list[str]


class FaultyTask(Exception):
    """The author's own query or figure failed. The text is for staff alone."""


@dataclass(frozen=True)
class Marker:
    services: Services
    assignment: Assignment
    template: Template

    @classmethod
    def of(cls, services: Services, assignment: Assignment) -> "Marker":
        template = templates.find(services.store, assignment.template)
        if template is None or template.scenario not in services.catalog:
            raise NotFound("This assignment's scenario is no longer installed.")
        return cls(services, assignment, template)

    def start(self) -> Sequence[Entry]:
        """Where learners begin: its own starting point, or else the class's."""
        own = self.assignment.start
        return (
            own.entries
            if own
            else class_start(self.services, self.assignment.classroom, self.template)
        )

    def variant(self, task: TaskSpec, seed: str) -> dict[str, Any]:
        """The row with the least hash, so that a seat keeps its own when others come or go."""
        if task.exercise:
            return {"number": exercise_variants.number_for(seed + self.assignment.id, task.key)}
        rows = self.assignment.variants.get(task.key) or [{}]
        return min(rows, key=lambda row: order_of(row.values(), seed, task.key))

    def updated(self, task: TaskSpec, drawn: Values) -> Values:
        """A variant that was drawn earlier, with the columns that the task has now."""
        for row in self.assignment.variants.get(task.key, []) if drawn else ():
            if is_same_variant(row, drawn):
                return row
        return drawn

    def exercise(self, task: TaskSpec, values: Values) -> Exercise[Any]:
        scenario = self.services.catalog[self.template.scenario]
        usual = scenario.exercise(task.exercise or "", self.template.dataset)
        return exercise_variants.drawn(
            self.services.store, self.template, usual, values.get("number", 0)
        )

    def mark(
        self, task: TaskSpec, values: Values, entries: Sequence[Entry], response: Values
    ) -> Mark:
        try:
            if task.kind == "query":
                return self._query(task, values, entries, response["cypher"])
            with world_after(self.services, self.template, entries) as world:
                if task.kind == "exercise":
                    grade = world.grade(self.exercise(task, values), response)
                    return Mark(grade.score / grade.points, grade.reasons)
                unmet = [check for check in task.checks if not _is_met(world, check, values)]
                if first := [check for check in unmet if not check.points]:
                    return Mark(0, [as_text(first[0].reason, values)])
                if task.kind == "state":
                    share = 1 - sum(check.points for check in unmet) / task.points
                    return Mark(share, [as_text(check.reason, values) for check in unmet])
                return _answer(world, task, values, response["answer"])
        except (BadInput, NotFound, KeyError) as error:
            raise FaultyTask(str(error)) from error

    def _query(self, task: TaskSpec, values: Values, entries: Sequence[Entry], cypher: str) -> Mark:
        """The starting point is tried too, since on an emptied graph any query would pass."""
        logs = {identify(log): log for log in (entries, self.start())}.values()
        seed = hashed(self.services.store.config.secret_key, task.key, repr(values))
        for log in logs:
            with world_after(self.services, self.template, log) as world:
                if fault := _compare(world, task, values, cypher, seed):
                    return Mark(0, [fault if log is entries or len(logs) == 1 else NOT_GENERAL])
        return Mark(1, [])


def order_of(values: Iterable[Any], *seed: str) -> list[str]:
    """By one column after another, so that renaming one or adding a last one moves no row."""
    return [hashed(*seed, repr(value)) for value in values]


def is_same_variant(one: Values, other: Values) -> bool:
    return all(a == b for a, b in zip(one.values(), other.values(), strict=False))


def _expected(world: World, task: TaskSpec, values: Values) -> Expected:
    solution, run = task.solution or "", partial(world.query, values=values)
    return Expected(solution, run(solution), run, task.ordered)


def _compare(world: World, task: TaskSpec, values: Values, cypher: str, seed: str) -> str | None:
    solution, expected = task.solution or "", _expected(world, task, values)
    if expected.outcome.cut_by:
        raise FaultyTask(f"The solution gives over {MAX_ROWS:,} rows, or too many bytes.")
    try:
        # With no parameters, so that one query can't do for every seat, or read a hidden one.
        if fault := expected.fault_in(first := world.query(cypher, {})):
            return fault
    except BadInput as refusal:
        return refusal.detail
    told = f"{solution} {as_text(task.brief, values)} {shown(list(values.values()))}"
    others = variations.other_data_read(world, solution, cypher, told)
    agrees, follows = True, False

    def latest_rows() -> list[list[Any]]:
        return expected.outcome.rows

    for author in variations.vary(world, task, values, seed, latest_rows):
        try:
            expected = _expected(world, task, values)
        except BadInput as refusal:
            # Such as a division by a count that is now 0.
            if refusal.code == "bad_cypher":
                continue
            raise
        try:
            given = world.query(cypher, {})
        except BadInput:
            # The engine's words could quote the hidden graph.
            return NOT_GENERAL
        follows |= given.rows != first.rows
        both_empty = is_nothing(given.rows) and is_nothing(expected.outcome.rows)
        if not both_empty and expected.fault_in(given):
            if author == "instructor" or not others:
                return NOT_GENERAL
            agrees = False
    if agrees or follows or _follows_its_data(world, task, values, cypher, first.rows, others):
        return None
    return NOT_GENERAL


def _follows_its_data(
    world: World, task: TaskSpec, values: Values, cypher: str, first: list[Any], keys: set[str]
) -> bool:
    """By chance, a seat's variations may have missed all that an honest query reads."""
    solution = task.solution or ""
    try:
        variations.change_named(world, solution, values, keys)
        if world.query(cypher, {}).rows not in ([], first):
            return True
        variations.keep_only_named(world, solution, values)
        given, expected = world.query(cypher, {}), _expected(world, task, values)
    except BadInput:
        return False
    return given.rows != first and not expected.fault_in(given)


def right_answers(world: World, task: TaskSpec, values: Values) -> list[Any]:
    """A solution may give several rows, as for a tie."""
    if task.figure:
        found = [world.figure(task.figure, values)]
    else:
        found = [row[0] for row in world.query(task.solution or "", values).rows]
    return [each for each in found if each is not None]


def number_in(answer: Any) -> float | None:
    if isinstance(answer, str):
        text = answer.strip().replace("\N{MINUS SIGN}", "-")
        usable = _NUMBER.fullmatch(text) and re.match(r"[-+]?\.?\d", text)
        return float(text.replace(",", "")) if usable else None
    return float(answer) if type(answer) in (int, float) else None


def plain(answer: Any) -> str:
    text = unicodedata.normalize("NFKC", shown(answer)).translate(_STRAIGHT)
    return " ".join(text.casefold().split())


def _items(answer: Any) -> list[str]:
    return sorted(plain(each) for each in shown(answer).split(","))


def _answer(world: World, task: TaskSpec, values: Values, given: Any) -> Mark:
    try:
        right = right_answers(world, task, values)
    except NoFigure:
        right = []
    if not right:
        return Mark(0, ["The question has no answer in your sandbox as it stands."])
    number = number_in(given)
    for each in right:
        if type(each) in (int, float) and number is not None:
            if math.isclose(number, each, rel_tol=1e-9, abs_tol=task.tolerance * (1 + 1e-9)):
                return Mark(1, [])
        elif plain(each) == plain(given) or (type(each) is list and _items(each) == _items(given)):
            return Mark(1, [])
    if number is None and all(type(each) in (int, float) for each in right):
        return Mark(0, ["Give a number, such as 1234.5, with no unit."])
    return Mark(0, ["That is not the answer in your sandbox."])


def _is_met(world: World, check: StateCheck, values: Values) -> bool:
    if check.figure:
        try:
            value = world.figure(check.figure, values)
        except NoFigure:
            return False
    else:
        value = next((row[0] for row in world.query(check.cypher or "", values).rows), None)
    least, most = (filled(bound, values) for bound in (check.at_least, check.at_most))
    if least is None and most is None:
        return bool(value)
    if not all(isinstance(each, int | float | None) for each in (value, least, most)):
        raise FaultyTask("A check compares something that is no number with a bound.")
    return (
        value is not None and (least is None or least <= value) and (most is None or value <= most)
    )
