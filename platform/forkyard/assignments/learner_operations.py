"""What a learner can do with assignments. None of it needs MongoDB."""

from contextlib import suppress
from typing import Any

from forkyard.assignments import attempts, stored, submissions
from forkyard.assignments.marking import Marker
from forkyard.assignments.records import LearnerAssignment, TaskAttempt
from forkyard.assignments.scores import Standing, standing_of
from forkyard.assignments.stored import NoSuchAssignment
from forkyard.assignments.views import attempt_record, learner_view, seed_of
from forkyard.classes import seats, teams
from forkyard.classes.learner_operations import held_seat, sandbox_for
from forkyard.classes.seats import SeatDetails
from forkyard.core.caller import Caller
from forkyard.errors import NotFound, OverQuota, Unavailable
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.records import SandboxRecord
from forkyard.storage.idempotency import key_for_request
from forkyard.storage.notifications import board_group
from forkyard.storage.store import hashed


def list_my_assignments(caller: Caller, seat_id: str) -> list[LearnerAssignment]:
    """The published ones, with what is due first."""
    store, details = caller.store, held_seat(caller, seat_id)
    seat, zone, now = details.seat, details.classroom.time_zone, store.server.now()
    made, ruled = (
        submissions.of_seat(store, seat),
        submissions.rulings(store, seat.classroom, seat=seat),
    )
    listed = []
    for assignment in (
        each for each in stored.of_class(store, seat.classroom) if each.spec.published
    ):
        with suppress(NotFound):
            marker, seed = Marker.of(caller.services, assignment), seed_of(assignment, seat)
            if attempts.finish_stalled(marker, (a for a in made if a.assignment == assignment.id)):
                made = submissions.of_seat(store, seat)
            standing, shown = Standing.of(assignment, made, ruled), assignment.is_open(now)
            view = learner_view(
                marker, standing, seed, zone, now, in_team=seed != seat.id, shown=shown
            )
            listed.append(view)
    return sorted(listed, key=lambda each: each.due_at.timestamp() if each.due_at else float("inf"))


def open_assignment(
    caller: Caller, seat_id: str, assignment_id: str, *, to_start: bool, key: str | None = None
) -> SandboxRecord:
    """The sandbox that it is done in: the seat's own, or its team's."""
    details, marker = _find(caller, seat_id, assignment_id, caller.store.server.now())
    sandbox_id = _sandbox(caller, details, marker)
    if to_start:
        return attempts.go_to_start(caller, marker, sandbox_id, key)
    return get_sandbox(caller, sandbox_id)


def attempt_task(
    caller: Caller,
    seat_id: str,
    assignment_id: str,
    task_id: str,
    body: Any,
    key: str | None = None,
) -> TaskAttempt:
    """Store the attempt with the time that it arrived, and only then wait to mark it."""
    store, arrived_at = caller.store, caller.store.server.now()
    details, marker = _find(caller, seat_id, assignment_id, arrived_at)
    assignment, seat = marker.assignment, details.seat
    task, seed = assignment.task(task_id), seed_of(assignment, seat)
    caller.count_action()
    sandbox_id, values = _sandbox(caller, details, marker), marker.variant(task, seed)
    response = attempts.read_response(caller, marker, task, values, sandbox_id, body)
    idempotency = key_for_request(key, f"{assignment.id} {task.id}", response)
    own_id, standing = hashed(seat.id, idempotency.key)[:24], standing_of(store, assignment, seat)
    team = seed if seed != seat.id else None
    credited = sorted({seat.id, *teams.members(store, team)}) if team else [seat.id]
    # A repeat gets its answer, whatever has become of the sandbox.
    if (attempt := next((each for each in standing.attempts if each.id == own_id), None)) is None:
        entries, revision = attempts.read_log(caller, marker, sandbox_id)
        new = {
            "id": own_id,
            "request": idempotency.request,
            "assignment": assignment.id,
            "task": task.key,
            "team": team,
            "response": response,
            "variant": values,
            "arrived_at": arrived_at,
            "revision": revision,
        }
        limit, is_open = standing.limit(task), not standing.is_closed(arrived_at)
        attempt = submissions.add(store, seat, credited, new, entries, limit=limit, is_open=is_open)
    idempotency.check_same(attempt.request)
    if attempt.state == "waiting":
        # It is safely stored, so it must not look refused. It is marked later.
        with suppress(OverQuota, Unavailable):
            attempt = attempts.mark_stored(marker, attempt)
    if len(credited) > 1:
        seats.announce(store, credited)
    caller.services.notify(board_group(seat.classroom))
    return attempt_record(standing, task, attempt)


def _find(caller: Caller, seat_id: str, assignment_id: str, now: int) -> tuple[SeatDetails, Marker]:
    details = held_seat(caller, seat_id)
    assignment = stored.get(caller.store, details.seat.classroom, assignment_id)
    if not assignment.is_open(now):
        raise NoSuchAssignment("There is no such assignment, or it has not opened yet.")
    return details, Marker.of(caller.services, assignment)


def _sandbox(caller: Caller, details: SeatDetails, marker: Marker) -> str:
    holder = seed_of(marker.assignment, details.seat)
    return sandbox_for(caller, holder, details.classroom, marker.template)
