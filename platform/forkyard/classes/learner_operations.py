"""What a learner can do with their seats and with exercises. None of it needs MongoDB."""

import json
from functools import partial
from typing import Any

from forkyard.access.grants import SEAT_PREFIX
from forkyard.classes import classes, exercise_variants, orders, results, seats, teams
from forkyard.classes.classes import Class
from forkyard.classes.records import (
    Attempt,
    ExerciseInfo,
    ExerciseProgress,
    Notice,
    Seated,
    SeatRecord,
    SeatStatus,
    WorldRecord,
)
from forkyard.classes.results import Score
from forkyard.classes.seats import NoSuchSeat, SeatDetails
from forkyard.classes.tasks import tasks_of, templates_of
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, NotFound
from forkyard.kit.exercises import Exercise
from forkyard.kit.models import dump, parse
from forkyard.runs.tool_execution import grade
from forkyard.sandboxes import registry
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.opening import admit, limits_if_open
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import board_group
from forkyard.storage.store import Store, hashed, is_id, moment, new_id
from forkyard.worlds.templates import Template


def list_my_seats(caller: Caller) -> list[SeatRecord]:
    return [_seat_record(caller, each) for each in seats.held(caller.store, caller.person)]


def get_seat(caller: Caller, seat_id: str) -> SeatRecord:
    return _seat_record(caller, held_seat(caller, seat_id))


def get_seat_status(caller: Caller, seat_id: str) -> SeatStatus:
    return _status(caller.store, held_seat(caller, seat_id))


def held_seat(caller: Caller, seat_id: str) -> SeatDetails:
    """The seat, if the caller holds it as a learner."""
    owner = caller.person
    found = seats.find(caller.store, seat_id) if is_id(seat_id) else None
    if found is None or found.role_of(owner) != "learner":
        raise NoSuchSeat
    return found


def open_seat(caller: Caller, seat_id: str) -> Seated:
    """The seat with its sandboxes, opening those that are missing or have expired."""
    details = held_seat(caller, seat_id)
    seat, opened = details.seat, []
    owned = registry.of_owner(caller.store, seat.owner)
    # Merged seats have several of a template. The one that was used last is the one to go to.
    owned.sort(key=lambda row: row["used_at"])
    live = {row["template"]: row["id"] for row in owned if row["live"]}
    caller.count_action()
    worlds = templates_of(caller.services, details.classroom)
    for template in worlds:
        sandbox_id = live.get(template.id)
        opened.append(
            sandbox_id or _open_for_seat(caller.store, seat.id, details.classroom, template)
        )
    seated = Seated(
        **dict(_seat_record(caller, details, worlds)),
        sandboxes=[get_sandbox(caller, each) for each in opened],
    )
    if len(live) < len(opened):
        caller.services.dispatcher.send_refill()
    return seated


def open_team(caller: Caller, seat_id: str) -> list[SandboxRecord]:
    details = held_seat(caller, seat_id)
    if (team := details.seat.team) is None:
        raise NotFound("This seat is in no team.", code="unknown_team")
    caller.count_action()
    worlds = templates_of(caller.services, details.classroom)
    return [get_sandbox(caller, sandbox_for(caller, team, details.classroom, w)) for w in worlds]


def sandbox_for(caller: Caller, seat_or_team: str, classroom: Class, template: Template) -> str:
    """The id of its sandbox of this template that was used last, which is opened if need be."""
    owned = registry.of_owner(caller.store, SEAT_PREFIX + seat_or_team)
    if live := [row for row in owned if row["live"] and row["template"] == template.id]:
        return str(max(live, key=lambda row: row["used_at"])["id"])
    opened = _open_for_seat(caller.store, seat_or_team, classroom, template)
    caller.services.dispatcher.send_refill()
    return opened


def leave_seat(caller: Caller, seat_id: str) -> None:
    """Give up the seat on this browser or account. The seat and its work stay."""
    seats.release(caller.store, caller.person, "learner", held_seat(caller, seat_id).seat.id)


def list_exercises(caller: Caller, sandbox_id: str) -> list[ExerciseProgress]:
    sandbox = authorise(caller.store, caller.grant, sandbox_id, Right.READ, renew=False)
    scores, listed = _scores(caller.store, sandbox), []
    usual = caller.services.scenario_of(sandbox).exercises_on(sandbox.template.dataset)
    for exercise in _as_set(caller.store, sandbox, usual):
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


def attempt_exercise(caller: Caller, sandbox_id: str, exercise_id: str, response: Any) -> Attempt:
    """Grade the sandbox as it stands. The same response at the same revision counts once."""
    sandbox = enter(caller, sandbox_id, Right.GRADE)
    scenario = caller.services.scenario_of(sandbox)
    usual = scenario.exercise(exercise_id, sandbox.template.dataset)
    if not (found := _as_set(caller.store, sandbox, [usual])):
        raise Conflict("This class has only its own assignments.", code="not_graded")
    (exercise,) = found
    parsed = parse(exercise.response, response)
    if sandbox.imported:
        detail = "This sandbox came from a file or a link, so it isn't graded."
        raise Conflict(detail, code="not_graded")
    caller.count_action()
    work = partial(grade, caller.services, exercise=exercise, response=parsed)
    given = with_sandbox(caller, sandbox_id, Right.GRADE, work)
    best, task = None, _task(sandbox, exercise.id)
    if enrolment := sandbox.enrolment:
        key = hashed(sandbox_id, task, str(given.revision), json.dumps(dump(parsed)))
        team = teams.members(caller.store, enrolment.seat) if enrolment.team else None
        for seat_id in team or [enrolment.seat]:
            results.record(caller.store, enrolment.classroom, seat_id, task, given, key)
        caller.services.notify(board_group(enrolment.classroom))
        best = _scores(caller.store, sandbox).get(task, Score()).best
    return Attempt(**dict(given), exercise=exercise.id, best=best)


def _as_set(store: Store, sandbox: Sandbox, usual: list[Exercise[Any]]) -> list[Exercise[Any]]:
    seated = sandbox.enrolment
    classroom = classes.get(store, seated.classroom) if seated else None
    if classroom and not classroom.exercises:
        return []
    seed = seated.seat if seated and classroom and classroom.varied else None
    return [
        exercise_variants.drawn(
            store,
            sandbox.template,
            each,
            exercise_variants.number_for(seed, each.id) if seed else None,
        )
        for each in usual
    ]


def _scores(store: Store, sandbox: Sandbox) -> dict[str, Score]:
    details = seats.find(store, sandbox.enrolment.own_seat) if sandbox.enrolment else None
    return results.scores_of(store, details.seat) if details else {}


def _status(store: Store, details: SeatDetails) -> SeatStatus:
    seat, classroom = details.seat, details.classroom
    order = orders.latest_for(store, classroom.id, seat.id, seat.team) if classroom.orders else None
    return SeatStatus(
        id=seat.id,
        class_id=classroom.id,
        class_name=classroom.name,
        paused=classroom.paused,
        watched=details.watched,
        watched_at=moment(seat.watched_at) if seat.watched_at else None,
        notice=Notice.of(order, classroom.templates) if order else None,
        merged=len(seat.merged),
        team=seat.team,
        news=classroom.news + seat.news,
    )


def _seat_record(
    caller: Caller, details: SeatDetails, worlds: list[Template] | None = None
) -> SeatRecord:
    seat, worlds = details.seat, worlds or templates_of(caller.services, details.classroom)
    tasks = tasks_of(caller.services, details.classroom, worlds)
    scores = results.scores_of(caller.store, seat)
    return SeatRecord(
        **dict(_status(caller.store, details)),
        code=seats.code_of(caller.store, seat.salt),
        worlds=list(map(WorldRecord.of, worlds)),
        score=sum(scores[task.id].best for task in tasks),
        points=sum(task.points for task in tasks),
    )


def _task(sandbox: Sandbox, exercise_id: str) -> str:
    return results.task_id(sandbox.template.scenario, sandbox.template.dataset, exercise_id)


def _open_for_seat(store: Store, seat_id: str, classroom: Class, template: Template) -> str:
    """The seat's one sandbox of this template. It counts toward its class, not an address."""
    unlimited = dict.fromkeys(("sandboxes_per_visitor", "sandboxes_per_address"), 2**31)
    config = limits_if_open(store).model_copy(update=unlimited)
    new = {
        "id": new_id(),
        "owner": SEAT_PREFIX + seat_id,
        "address": SEAT_PREFIX + seat_id,
        "seat": seat_id,
        "classroom": classroom.id,
        "obeyed": classroom.orders,
        "blank": classroom.orders > 0,
    }
    idempotency = IdempotencyKey.of(None)
    return admit(store, config, template, new, idempotency, reuse=True, imported=None)[0]
