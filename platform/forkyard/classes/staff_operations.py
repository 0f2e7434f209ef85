"""What staff can do to a class in the graph. The view has checked that the caller is staff."""

from collections.abc import Sequence
from datetime import datetime

from forkyard.access.grants import Grant
from forkyard.classes import classes, orders, results, seats, teams
from forkyard.classes.classes import Class
from forkyard.classes.records import ClassState, ClassWorld, WarmUp, Watch, WorldRecord
from forkyard.classes.seats import NoSuchSeat, Seat
from forkyard.classes.tasks import templates_of
from forkyard.core.services import Services
from forkyard.errors import Conflict
from forkyard.runs import lifecycle
from forkyard.sandboxes import pool, registry
from forkyard.storage.notifications import board_group, learners_group, seat_group
from forkyard.storage.store import Store, is_id, milliseconds, moment
from forkyard.worlds.templates import Template


def create_class(services: Services, class_id: str, name: str, worlds: Sequence[Template]) -> None:
    """Create the class. Safe to repeat."""
    template_ids = [world.id for world in worlds]
    results.start(services.store, class_id)
    classes.create(services.store, class_id, name, template_ids)
    made = classes.get(services.store, class_id)
    if (made.name, made.templates) != (name, template_ids):
        detail = "This Idempotency-Key was already used for a different class."
        raise Conflict(detail, code="idempotency_key_reused")


def class_state(services: Services, class_id: str) -> ClassState:
    store = services.store
    classroom, given = classes.get(store, class_id), orders.of_class(store, class_id)
    worlds = templates_of(services, classroom)
    starts = (orders.start_order(given, world.id) for world in worlds)
    return ClassState(
        scenarios=[
            ClassWorld(
                **dict(WorldRecord.of(world)),
                version=world.id,
                start=start.summary if start else None,
            )
            for world, start in zip(worlds, starts, strict=True)
        ],
        paused=classroom.paused,
        warm_up=_warm_up(services.store, classroom, worlds),
        undo_seconds=store.config.undo_seconds,
        time_zone=classroom.time_zone,
        exercises=classroom.exercises,
        varied=classroom.varied,
        sso_only=classroom.sso_only,
    )


def change_class(services: Services, class_id: str, **changes: str | bool) -> None:
    """Change fields of the class, such as its `name` or whether it is `paused`."""
    classes.change(services.store, class_id, **changes)
    announce_to_class(services, class_id)


def announce_to_class(services: Services, class_id: str) -> None:
    """Have every open page of the class read its tasks again."""
    classes.count_news(services.store, class_id)
    notify_class(services, class_id)


def plan_warm_up(
    services: Services, class_id: str, starts_at: datetime | None, expected: int | None
) -> None:
    at = milliseconds(starts_at) if starts_at else None
    classes.change(services.store, class_id, starts_at=at, expected=expected)
    services.dispatcher.send_refill()


def find_seat(services: Services, class_id: str, seat_id: str) -> Seat:
    """The seat, unless it was merged: an action meant for it must not affect another."""
    if (seat := find_seat_or_successor(services, class_id, seat_id)).id != seat_id:
        raise NoSuchSeat
    return seat


def find_seat_or_successor(services: Services, class_id: str, seat_id: str) -> Seat:
    found = seats.find(services.store, seat_id) if is_id(seat_id) else None
    if found is None or found.classroom.id != class_id:
        raise NoSuchSeat
    return found.seat


def watch_seat(services: Services, class_id: str, grant: Grant, seat_id: str) -> Watch:
    seat = find_seat_or_successor(services, class_id, seat_id)
    until = seats.watch(services.store, seat.id, grant.owner)
    services.notify(seat_group(seat.id))
    owned = registry.of_owner(services.store, seat.owner)
    shared = teams.sandbox_ids(services.store, seat.team) if seat.team else []
    return Watch(
        sandboxes=[row["id"] for row in owned if row["live"]] + shared, until=moment(until)
    )


def stop_watching_seat(services: Services, class_id: str, grant: Grant, seat_id: str) -> None:
    seat = find_seat_or_successor(services, class_id, seat_id)
    seats.release(services.store, grant.owner, "watcher", seat.id)


def renew_seat_code(services: Services, class_id: str, seat_id: str) -> None:
    seats.recode(services.store, find_seat(services, class_id, seat_id))


def remove_seat(services: Services, class_id: str, seat: Seat) -> None:
    """Remove a seat with its sandboxes and scores. The seat goes last, so this can be repeated."""
    seats.recode(services.store, seat)
    _delete_work(services, seat)
    seats.remove(services.store, seat.ids)
    services.notify(board_group(class_id))
    # A request that was under way may have added some.
    _delete_work(services, seat)


def delete_class(services: Services, class_id: str) -> None:
    """Delete the class with its seats, sandboxes and scores. Safe to repeat."""
    classes.remove(services.store, class_id)
    seats.remove(services.store, list(seats.of_class(services.store, class_id, merged_too=True)))
    notify_class(services, class_id)
    owned = classes.sandboxes(services.store, class_id)
    lifecycle.delete_sandboxes(services, {row["id"] for row in owned})
    results.erase(services.store, class_id)


def notify_class(services: Services, class_id: str) -> None:
    services.notify(learners_group(class_id), board_group(class_id))


def _delete_work(services: Services, seat: Seat) -> None:
    owned = registry.of_owner(services.store, seat.owner)
    lifecycle.delete_sandboxes(services, {row["id"] for row in owned})
    results.forget(services.store, seat)


def _warm_up(store: Store, classroom: Class, worlds: Sequence[Template]) -> WarmUp | None:
    if classroom.starts_at is None or classroom.expected is None:
        return None
    config, owned = store.config, classes.sandboxes(store, classroom.id)
    awake = [row["template"] for row in owned if row["awake"]]
    ready = (pool.spares(store, world) + awake.count(world.id) for world in worlds)
    return WarmUp(
        starts_at=moment(classroom.starts_at),
        expected=classroom.expected,
        begins_at=moment(classroom.starts_at - config.warm_before_seconds * 1000),
        ends_at=moment(classroom.starts_at + config.warm_after_seconds * 1000),
        ready=min([classroom.expected, *ready]),
    )
