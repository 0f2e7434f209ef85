"""Ties typed names to rows of the roster, and makes one seat of a learner's two."""

from dataclasses import replace

from forkyard.access.grants import WORKER
from forkyard.classes import orders, seat_merges, seats
from forkyard.classes.seats import Seat
from forkyard.classes.staff_operations import find_seat, find_seat_or_successor
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict
from forkyard.sandboxes import registry
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.storage.notifications import board_group, seat_group
from forkyard.worlds import lessons
from tenants.classes import learners, seat_list
from tenants.classes.records import Confirmations


class SeatChanged(Conflict):
    code = "seat_changed"
    detail = "One of these seats has just been merged or removed. Look at the list again."


def merge(services: Services, class_id: str, seat_id: str, into_id: str) -> str:
    """Merge two seats, and return the id of the one that remains. Safe to repeat."""
    if seat_id == into_id:
        raise BadInput("Choose another seat to merge this one with.")
    seat, into = (find_seat_or_successor(services, class_id, each) for each in (seat_id, into_id))
    if seat.id == into.id:
        return seat.id
    if (seat.id, into.id) != (seat_id, into_id):
        raise SeatChanged
    one, other = (learners.in_seat(services.store.config, each) for each in (seat, into))
    ids = {learners.id_key(each.student_id) for each in (one, other)} - {""}
    if len(ids) > 1:
        detail = f"{one.name} and {other.name} are on the roster with different student ids."
        raise Conflict(detail, code="different_people")
    records = learners.of_class(services.store.config, class_id)
    if len({records[i].lms_account for i in (*seat.ids, *into.ids) if i in records} - {""}) > 1:
        detail = f"{one.name} and {other.name} are two people in the LMS."
        raise Conflict(detail, code="different_people")
    if one.on_roster and other.on_roster:
        return _merge(services, seat, into)
    return _merge(services, *_gone_and_kept(seat, into))


def merge_own(services: Services, typed: Seat, into: Seat, owner: str) -> None:
    """Merge a typed seat that the owner holds into one that they have proved is theirs.

    Whoever else can get into the typed seat has shown no such proof, so they are signed out first.
    """
    seats.recode(services.store, typed, sparing=owner)
    _merge(services, *_gone_and_kept(typed, into))


def confirm(services: Services, class_id: str, seat_ids: list[str] | None) -> Confirmations:
    """Merge each of these seats, or of all, that has a sure match. A repeat does what is left."""
    store = services.store
    listed, known = seat_list.entries(store, class_id), seats.of_class(store, class_id)
    pairs = [
        (known[each.id], known[match.seat])
        for each in listed
        for match in each.matches
        if match.sure and (seat_ids is None or each.id in seat_ids)
        if each.id in known and match.seat in known
    ]
    for typed, row in pairs:
        _merge(services, *_gone_and_kept(typed, row))
    left = sum(each.unconfirmed for each in seat_list.entries(store, class_id))
    return Confirmations(confirmed=len(pairs), unconfirmed=left)


def split(services: Services, class_id: str, seat_id: str) -> None:
    seat = find_seat(services, class_id, seat_id)
    _carry_out_orders(services, seat, seat.ids)
    seat_merges.split(services.store, seat)
    services.notify(board_group(seat.classroom), *map(seat_group, seat.ids))


def keep_apart(services: Services, class_id: str, seat_id: str) -> None:
    """Reject the seat's present matches. A row that is imported later is still suggested."""
    store = services.store
    person = learners.in_seat(store.config, find_seat(services, class_id, seat_id))
    matched = [match.seat for match in seat_list.entry(store, class_id, seat_id).matches]
    apart = [*(person.kept_apart_from or ()), *matched]
    learners.save(store.config, class_id, [replace(person, kept_apart_from=apart)])


def _gone_and_kept(seat: Seat, into: Seat) -> tuple[Seat, Seat]:
    """Choose which seat remains. If only one was ever used, that one does."""
    return (into, seat) if seat.joined_at and not into.joined_at else (seat, into)


def _merge(services: Services, gone: Seat, kept: Seat) -> str:
    store = services.store
    if gone.joined_at:
        # First, as these are safe to repeat and harmless if the rest never happens.
        lessons.copy(store, gone.owner, kept.owner)
        lessons.count_bytes(store, kept.owner, kept.owner)
        _carry_out_orders(services, gone, [gone.id, kept.id])
    if not seat_merges.merge(store, gone, kept):
        first, second = (seats.find(store, each.id) for each in (gone, kept))
        if first is None or second is None or first.seat.id != second.seat.id:
            raise SeatChanged
        return first.seat.id
    services.notify(board_group(kept.classroom), seat_group(gone.id), seat_group(kept.id))
    return kept.id


def _carry_out_orders(services: Services, seat: Seat, concerned: list[str]) -> None:
    """Apply pending orders before sandboxes change seats, or they would get another's resets."""
    store = services.store
    given = orders.of_class(store, seat.classroom)
    if not any(order.seats and set(order.seats) & set(concerned) for order in given):
        return
    for row in registry.of_owner(store, seat.owner):
        if row["live"] and authorise(store, WORKER, row["id"], Right.READ).has_pending_orders:
            enter(Caller(services, WORKER), row["id"], Right.READ)
