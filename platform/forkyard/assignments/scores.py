"""A seat's scores. Penalties are worked out on each reading, so an extension also counts back."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from forkyard.assignments import submissions
from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.stored import Assignment, at
from forkyard.assignments.submissions import Ruling, Submission
from forkyard.classes.seats import Seat
from forkyard.settings.config import DAY
from forkyard.storage.store import Store


@dataclass(frozen=True)
class Standing:
    """One seat in one assignment."""

    assignment: Assignment
    attempts: Sequence[Submission]
    rulings: Sequence[Ruling]

    @classmethod
    def of(
        cls, assignment: Assignment, attempts: Sequence[Submission], rulings: Sequence[Ruling]
    ) -> "Standing":
        # Two merged seats may both have been credited with a team's attempt.
        own = {each.id: each for each in attempts if each.assignment == assignment.id}
        ruled = [each for each in rulings if each.assignment == assignment.id]
        return cls(assignment, list(own.values()), ruled)

    def _in_force(self, task_id: str | None) -> dict[str, Ruling]:
        """The latest for each of the seats that were merged into this one."""
        ruled = (each for each in self.rulings if each.task == task_id)
        return {seat: each for each in ruled for seat in each.covers}

    @cached_property
    def extensions(self) -> list[Ruling]:
        given = self._in_force(None).values()
        return [each for each in given if each.due_at or each.closes_at or each.more_attempts]

    @property
    def due_at(self) -> int | None:
        """An extension never brings a time forward, even if the class's has since passed it."""
        usual = at(self.assignment.spec.due_at)
        return usual and max([usual, *(each.due_at or 0 for each in self.extensions)])

    @property
    def closes_at(self) -> int | None:
        """Never before it is due, so that a later due time is enough for an extension."""
        usual = at(self.assignment.spec.closes_at)
        given = (when or 0 for each in self.extensions for when in (each.due_at, each.closes_at))
        return usual and max([usual, *given])

    def is_closed(self, now: int) -> bool:
        return self.closes_at is not None and now > self.closes_at

    def limit(self, task: TaskSpec) -> int | None:
        usual = task.attempts or self.assignment.spec.attempts
        return usual and usual + max((each.more_attempts for each in self.extensions), default=0)

    def at_task(self, task: TaskSpec) -> list[Submission]:
        return [each for each in self.attempts if each.task == task.id]

    def is_late(self, attempt: Submission) -> bool:
        return self.due_at is not None and attempt.arrived_at > self.due_at

    def penalty(self, attempt: Submission) -> int:
        spec = self.assignment.spec
        if not self.is_late(attempt):
            return 0
        days = math.ceil((attempt.arrived_at - (self.due_at or 0)) / (DAY * 1000))
        return min(spec.late_penalty * (days if spec.per_day else 1), 100)

    def earned(self, task: TaskSpec, attempt: Submission) -> float:
        return tidy((attempt.share or 0) * task.points * (1 - self.penalty(attempt) / 100))

    def counted(self, task: TaskSpec) -> Submission | None:
        """The first of its best attempts."""
        marked = (each for each in self.at_task(task) if each.share is not None)
        return max(marked, key=lambda each: self.earned(task, each), default=None)

    def override(self, task: TaskSpec) -> Ruling | None:
        """A merge keeps the better of an override and the other seat's own attempts."""
        ruled = {s: each for s, each in self._in_force(task.id).items() if each.score is not None}
        best = max(ruled.values(), key=lambda each: each.score or 0, default=None)
        others = (self.earned(task, a) for a in self.at_task(task) if a.seat not in ruled)
        return best if best and (best.score or 0) >= max(others, default=0) else None

    def score(self, task: TaskSpec) -> float | None:
        """None while nothing has been marked."""
        if override := self.override(task):
            return tidy(min(override.score or 0, task.points))
        best = self.counted(task)
        return self.earned(task, best) if best else None

    @property
    def is_scored(self) -> bool:
        return any(self.score(task) is not None for task in self.assignment.spec.tasks)

    @property
    def handed_in_at(self) -> int | None:
        """When the last of the attempts that count arrived."""
        counted = (self.counted(task) for task in self.assignment.spec.tasks)
        return max((each.arrived_at for each in counted if each), default=None)

    @property
    def total(self) -> float:
        return tidy(sum(self.score(task) or 0 for task in self.assignment.spec.tasks))


def tidy(score: float) -> float:
    return int(score) if (score := round(score, 2)) == int(score) else score


def standing_of(store: Store, assignment: Assignment, seat: Seat) -> Standing:
    ruled = submissions.rulings(store, seat.classroom, assignment.id, seat)
    return Standing.of(assignment, submissions.of_seat(store, seat), ruled)


def standings(store: Store, assignment: Assignment, seats: Collection[Seat]) -> dict[str, Standing]:
    now_in = {each: seat.id for seat in seats for each in seat.ids}
    attempts, ruled = defaultdict(list), defaultdict(list)
    for attempt in submissions.of_assignment(store, assignment.classroom, assignment.id):
        attempts[now_in.get(attempt.seat)].append(attempt)
    for ruling in submissions.rulings(store, assignment.classroom, assignment.id):
        ruled[now_in.get(ruling.seat)].append(ruling)
    return {seat.id: Standing.of(assignment, attempts[seat.id], ruled[seat.id]) for seat in seats}
