"""A visitor joins a class, with its code and a name."""

from forkyard.errors import Conflict, Forbidden
from forkyard.runs.desk import Desk
from forkyard.sandbox import controls, rates, seats
from forkyard.sandbox.seats import NoSuchSeat
from forkyard.sandbox.store import Store, hashed
from tenants import classrooms, learners
from tenants.classrooms import BadCode, Classroom
from tenants.connection import now
from tenants.learners import Learner
from tenants.records import Joined


def join(desk: Desk, code: str, name: str) -> tuple[Joined, bool]:
    """The seat, and whether the caller is new to it. Whoever holds one already gets that one."""
    store, owner = desk.store, desk.person
    limit = store.config.wrong_codes_per_minute
    with rates.failures(store, "wrong codes", desk.address, limit, BadCode):
        classroom = classrooms.with_code(store.config, code)
    held = [
        each.seat.id for each in seats.held(store, owner) if each.seat.classroom == classroom.id
    ]
    if held:
        learner = learners.among(store.config, held).get(held[0], Learner(held[0], name))
    else:
        learner = _take_seat(desk, classroom, name)
    return Joined(**dict(desk.sit(learner.id)), display_name=learner.name), not held


def _take_seat(desk: Desk, classroom: Classroom, name: str) -> Learner:
    store = desk.store
    if now() >= classroom.join_expires_at:
        raise BadCode(
            "This code has expired. Ask your instructor for a new one.", code="code_expired"
        )
    controls.read(store).require_open()
    learner = _from_roster(store, classroom, name) or _walk_in(desk, classroom, name)
    if (standing := seats.find(store, learner.id)) is None:
        raise NoSuchSeat
    if not desk.take_seat(standing, only_if_free=True):
        raise Conflict(
            "Someone has joined under this name already. If that was you, use your seat code, "
            "which your instructor can read to you. If not, tell your instructor.",
            code="seat_taken",
        )
    return learner


def _from_roster(store: Store, classroom: Classroom, typed: str) -> Learner | None:
    found = learners.on_roster_as(store.config, classroom.id, typed)
    if len(found) > 1:
        detail = (
            "Several people on the roster have this name. Type your email address or student id."
        )
        raise Conflict(detail, code="ambiguous_name")
    if not found and classroom.roster_only:
        detail = "Nobody on the roster has this name. Try your email address or student id."
        raise Forbidden(detail, code="not_on_roster")
    return found[0] if found else None


def _walk_in(desk: Desk, classroom: Classroom, name: str) -> Learner:
    # A double click makes the same id twice, and so one seat.
    learner = Learner(hashed(classroom.id, desk.person, learners.name_key(name))[:24], name)
    seats.add(desk.store, classroom.id, [learner.id])
    if not learners.among(desk.store.config, [learner.id]):
        learners.save(desk.store.config, classroom.id, [learner])
    return learner
