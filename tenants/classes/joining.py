"""The two ways into a seat: the class's code with a typed name, and the seat's own code.

A typed name is never compared with the roster here, so no answer can tell who is on it.
"""

from contextlib import suppress
from typing import Literal

from forkyard.access import controls
from forkyard.classes import seats
from forkyard.classes.learner_operations import held_seat, open_seat
from forkyard.classes.records import Seated
from forkyard.classes.seats import NoSuchSeat, Seat
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, Forbidden
from forkyard.storage import rates
from forkyard.storage.notifications import board_group
from tenants.classes import classrooms, held_seats, learners, merging
from tenants.classes.classrooms import BadCode, Classroom
from tenants.classes.learners import Learner
from tenants.classes.records import Joined
from tenants.connection import AccountsDown

OtherSeat = Literal["leave", "merge", "ask"]


def join(caller: Caller, code: str, name: str) -> tuple[Joined, bool]:
    """The seat, and whether the caller is new to it. Whoever holds one already gets that one."""
    store, owner = caller.store, caller.person
    limit = store.config.wrong_codes_per_minute
    with rates.failures(store, "wrong codes", caller.address, limit, BadCode):
        classroom = classrooms.with_code(store.config, code)
    held = seats.held_in(store, classroom.id, owner)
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


def _new_seat(caller: Caller, classroom: Classroom) -> Seat:
    store = caller.store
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
    return held_seat(caller, seats.take_new(store, classroom.id, caller.person)).seat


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
