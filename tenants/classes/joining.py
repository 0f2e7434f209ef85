"""The two ways into a seat: the class's code with a typed name, and the seat's own code.

A typed name is never compared with the roster here, so no answer can tell who is on it.
"""

from contextlib import suppress
from typing import Literal

from forkyard.access import controls
from forkyard.classes import classes, seats
from forkyard.classes.learner_operations import held_seat, open_seat
from forkyard.classes.records import Seated
from forkyard.classes.seats import NoSuchSeat, Seat
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, Forbidden
from forkyard.storage import rates
from forkyard.storage.notifications import board_group
from forkyard.storage.store import Store, hashed
from tenants.accounts import single_sign_on
from tenants.classes import classrooms, held_seats, learners, merging
from tenants.classes.classrooms import BadCode, Classroom
from tenants.classes.learners import Learner
from tenants.classes.records import Joined
from tenants.connection import AccountsDown

OtherSeat = Literal["leave", "merge", "ask"]


class SignOnRequired(Forbidden):
    code = "sign_on_required"
    detail = "This class needs single sign-on. Sign in that way, and join with the class's code."


def join(caller: Caller, code: str, name: str) -> tuple[Joined, bool]:
    """The seat, and whether the caller is new to it. Whoever holds one already gets that one."""
    store, owner = caller.store, caller.person
    limit = store.config.wrong_codes_per_minute
    with rates.failures(store, "wrong codes", caller.address, limit, BadCode):
        classroom = classrooms.with_code(store.config, code)
    held = seats.held_in(store, classroom.id, owner)
    if held is None and classes.get(store, classroom.id).sso_only:
        return _join_signed_on(caller, classroom, name), True
    seat = held.seat if held else _new_seat(caller, classroom)
    # Also for a seat that is held: the request that made it may have got no further.
    if not (known := learners.in_seat(store.config, seat).name):
        learners.save(store.config, classroom.id, [Learner(seat.id, name)], only_new=True)
        caller.services.notify(board_group(classroom.id))
    return Joined(**dict(open_seat(caller, seat.id)), display_name=known or name), held is None


def enter_with_code(caller: Caller, code: str, other_seat: OtherSeat) -> Seated:
    store, owner = caller.store, caller.person
    limit = store.config.wrong_codes_per_minute
    with rates.failures(store, "wrong codes", caller.address, limit, BadCode):
        seat_id = seats.id_with_code(store, classrooms.typed_code(code))
        if seat_id is None or (details := seats.find(store, seat_id)) is None:
            raise BadCode("No seat has this code. Your instructor can read you yours.")
    if details.classroom.sso_only and details.role_of(owner) != "learner":
        raise SignOnRequired
    if other_seat == "merge":
        controls.read(store).require_open()
        if typed := _typed_seat(caller, details.seat):
            merging.merge_own(caller.services, typed[0], details.seat, owner)
    elif other_seat == "ask":
        # A code must work without MongoDB. Staff can still merge the two afterwards.
        with suppress(AccountsDown):
            if typed := _typed_seat(caller, details.seat):
                detail = f"This browser has joined the class as {typed[1]}. Say if that was you."
                raise Conflict(detail, code="other_seat", name=typed[1])
    if not seats.hold(store, seat_id, owner):
        raise NoSuchSeat
    caller.services.notify(board_group(details.classroom.id))
    return open_seat(caller, seat_id)


def _join_signed_on(caller: Caller, classroom: Classroom, typed: str) -> Joined:
    """The provider proves who this is, so they get their own row of the roster, or a new seat."""
    store, account = caller.store, caller.grant.account
    if account is None or (identity := single_sign_on.identity_of(store.config, account)) is None:
        raise SignOnRequired
    records, own_id = (
        learners.of_class(store.config, classroom.id),
        hashed(classroom.id, identity.id)[:24],
    )
    rows = (each for each in records.values() if each.on_roster and identity.email)
    row = records.get(own_id) or next((each for each in rows if each.email == identity.email), None)
    if row is None:
        _check_open(store, classroom)
        row = Learner(own_id, identity.name or identity.email or typed, identity.email)
        seats.add(store, classroom.id, [own_id])
        learners.save(store.config, classroom.id, [row], only_new=True)
    if not seats.hold(store, row.id, caller.person):
        raise NoSuchSeat
    caller.services.notify(board_group(classroom.id))
    return Joined(**dict(open_seat(caller, row.id)), display_name=row.name)


def _new_seat(caller: Caller, classroom: Classroom) -> Seat:
    _check_open(caller.store, classroom)
    return held_seat(caller, seats.take_new(caller.store, classroom.id, caller.person)).seat


def _check_open(store: Store, classroom: Classroom) -> None:
    if classrooms.code_has_expired(store, classroom):
        raise BadCode(
            "This code has expired. Ask your instructor for a new one.", code="code_expired"
        )
    controls.read(store).require_open()
    if classroom.roster_only:
        raise Forbidden(
            "This class admits only people on its roster. Use the personal link or code that "
            "your instructor gave you.",
            code="not_on_roster",
        )


def _typed_seat(caller: Caller, wanted: Seat) -> tuple[Seat, str] | None:
    """The caller's other seat in the class and its name, unless it is provably someone else's."""
    held = seats.held_in(caller.store, wanted.classroom, caller.person)
    if (
        held is None
        or held.seat.id == wanted.id
        or held_seats.in_other_account(held, caller.person)
    ):
        return None
    learner = learners.in_seat(caller.store.config, held.seat)
    return None if learner.on_roster else (held.seat, learner.name)
