"""A learner's dealings: their seats, and exercises. None of it needs MongoDB."""

import json
from typing import Any

from forkyard.core.caller import Caller
from forkyard.errors import Conflict, Forbidden
from forkyard.kit.models import dump, parse
from forkyard.runs.classes import results, syllabus
from forkyard.runs.classes.records import (
    Attempt,
    ExerciseInfo,
    ExerciseProgress,
    Notice,
    Seated,
    SeatRecord,
    SeatStatus,
    WorldRecord,
)
from forkyard.runs.classes.results import Score
from forkyard.runs.tool_execution import grade
from forkyard.sandbox import orders, seats
from forkyard.sandbox.seats import NoSuchSeat, Standing
from forkyard.sandboxes import permissions, registry
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.opening import open_for_seat
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.settings.layer import board_group, seat_group
from forkyard.storage.store import hashed, is_id, moment
from forkyard.worlds.templates import Template


class LearnerDesk(Caller):
    @property
    def person(self) -> str:
        """The owner that holds the caller's seats. An agent or a link has none."""
        if self.grant.kind != "visitor" or self.grant.sandbox:
            raise Forbidden(f"This {self.grant.kind} token can't take a seat in a class.")
        return self.grant.owner

    def seats(self) -> list[SeatRecord]:
        return [self._seat_record(each) for each in seats.held(self.store, self.person)]

    def seat(self, seat_id: str) -> SeatRecord:
        return self._seat_record(self.standing(seat_id))

    def seat_status(self, seat_id: str) -> SeatStatus:
        return self._status(self.standing(seat_id))

    def standing(self, seat_id: str) -> Standing:
        owner = self.person
        found = seats.find(self.store, seat_id) if is_id(seat_id) else None
        if found is None or found.role_of(owner) != "learner":
            raise NoSuchSeat
        return found

    def sit(self, seat_id: str) -> Seated:
        """The seat with its sandboxes, opening those that are missing or have expired."""
        standing = self.standing(seat_id)
        seat, opened = standing.seat, []
        owned = registry.of_owner(self.store, seat.owner)
        # Merged seats have several of a template. The one that was used last is the one to go to.
        owned.sort(key=lambda row: row["used_at"])
        live = {row["template"]: row["id"] for row in owned if row["live"]}
        self.count_action()
        worlds = syllabus.templates_of(self.services, standing.classroom)
        for template in worlds:
            sandbox_id = live.get(template.id)
            opened.append(
                sandbox_id or open_for_seat(self.store, seat, standing.classroom, template)
            )
        seated = Seated(
            **dict(self._record_on(standing, worlds)),
            sandboxes=[get_sandbox(self, each) for each in opened],
        )
        if len(live) < len(opened):
            self.services.dispatcher.send_refill()
        return seated

    def leave_seat(self, seat_id: str) -> None:
        """On this browser or account. The seat and its work stay."""
        seats.release(self.store, self.person, "learner", self.standing(seat_id).seat.id)
        self.services.dispatcher.notify(seat_group(seat_id))

    def exercises(self, sandbox_id: str) -> list[ExerciseProgress]:
        sandbox = permissions.authorise(self.store, self.grant, sandbox_id, Right.READ, renew=False)
        scores, listed = self._scores(sandbox), []
        for exercise in self.services.scenario_of(sandbox).exercises_on(sandbox.template.dataset):
            score = scores.get(_task(sandbox, exercise.id), Score())
            listed.append(
                ExerciseProgress(
                    **dict(ExerciseInfo.of(exercise)),
                    best=score.best if sandbox.enrolment else None,
                    attempts=score.attempts,
                    reason=score.reason,
                )
            )
        return listed

    def attempt(self, sandbox_id: str, exercise_id: str, response: Any) -> Attempt:
        """Grade the sandbox as it stands. The same response at the same revision counts once."""
        sandbox = enter(self, sandbox_id, Right.GRADE)
        exercise = self.services.scenario_of(sandbox).exercise(
            exercise_id, sandbox.template.dataset
        )
        parsed = parse(exercise.response, response)
        if sandbox.imported:
            detail = "This sandbox came from a file or a link, so it isn't graded."
            raise Conflict(detail, code="not_graded")
        self.count_action()
        scenario = self.services.scenario_of(sandbox)
        given = with_sandbox(
            self,
            sandbox_id,
            Right.GRADE,
            lambda entered: grade(self.store, entered, exercise, parsed, scenario),
        )
        best, task = None, _task(sandbox, exercise.id)
        if enrolment := sandbox.enrolment:
            key = hashed(sandbox_id, task, str(given.revision), json.dumps(dump(parsed)))
            results.record(self.store, enrolment.classroom, enrolment.seat, task, given, key)
            self.services.dispatcher.notify(board_group(enrolment.classroom))
            best = self._scores(sandbox).get(task, Score()).best
        return Attempt(**dict(given), exercise=exercise.id, best=best)

    def _scores(self, sandbox: Sandbox) -> dict[str, Score]:
        standing = seats.find(self.store, sandbox.enrolment.seat) if sandbox.enrolment else None
        return results.scores_of(self.store, standing.seat) if standing else {}

    def _status(self, standing: Standing) -> SeatStatus:
        seat, classroom = standing.seat, standing.classroom
        order = orders.latest_for(self.store, classroom.id, seat.id) if classroom.orders else None
        return SeatStatus(
            id=seat.id,
            class_id=classroom.id,
            class_name=classroom.name,
            paused=classroom.paused,
            watched=standing.watched,
            watched_at=moment(seat.watched_at) if seat.watched_at else None,
            notice=Notice.of(order, classroom.templates) if order else None,
            merged=len(seat.merged),
        )

    def _seat_record(self, standing: Standing) -> SeatRecord:
        return self._record_on(standing, syllabus.templates_of(self.services, standing.classroom))

    def _record_on(self, standing: Standing, worlds: list[Template]) -> SeatRecord:
        seat = standing.seat
        tasks = syllabus.tasks_on(self.services, worlds)
        scores = results.scores_of(self.store, seat)
        return SeatRecord(
            **dict(self._status(standing)),
            code=seats.code_of(self.store, seat.salt),
            worlds=list(map(WorldRecord.of, worlds)),
            score=sum(scores[task.id].best for task in tasks),
            points=sum(task.points for task in tasks),
        )


def _task(sandbox: Sandbox, exercise_id: str) -> str:
    return results.task_id(sandbox.template.scenario, sandbox.template.dataset, exercise_id)
