"""What staff do to a class in the graph. `tenants` has checked that they may."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from forkyard.access.grants import Grant
from forkyard.core.services import Services
from forkyard.errors import Conflict
from forkyard.runs import lifecycle
from forkyard.runs.classes import results, syllabus
from forkyard.runs.classes.records import ClassState, ClassWorld, WarmUp, Watch, WorldRecord
from forkyard.sandbox import classes, orders, seats
from forkyard.sandbox.classes import Class
from forkyard.sandbox.orders import Order
from forkyard.sandbox.seats import NoSuchSeat, Seat
from forkyard.sandboxes import pool, registry
from forkyard.settings.layer import board_group, learners_group, seat_group
from forkyard.storage.store import Store, is_id, milliseconds, moment
from forkyard.worlds.templates import Template


@dataclass(frozen=True)
class Lectern:
    services: Services
    class_id: str

    @property
    def store(self) -> Store:
        return self.services.store

    def found(self, name: str, worlds: Sequence[Template]) -> None:
        """Safe to repeat, if it was cut short."""
        template_ids = [world.id for world in worlds]
        results.start(self.store, self.class_id)
        classes.create(self.store, self.class_id, name, template_ids)
        made = classes.get(self.store, self.class_id)
        if (made.name, made.templates) != (name, template_ids):
            detail = "This Idempotency-Key was already used for a different class."
            raise Conflict(detail, code="idempotency_key_reused")

    def state(self) -> ClassState:
        classroom, given = classes.get(self.store, self.class_id), self._orders()
        worlds = syllabus.templates_of(self.services, classroom)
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
            warm_up=self._warm_up(classroom, worlds),
            undo_seconds=self.store.config.undo_seconds,
        )

    def change(self, **changes: str | bool) -> None:
        """Its `name`, or whether it is `paused`."""
        classes.change(self.store, self.class_id, **changes)
        self.tell_everyone()

    def warm_up(self, starts_at: datetime | None, expected: int | None) -> None:
        at = milliseconds(starts_at) if starts_at else None
        classes.change(self.store, self.class_id, starts_at=at, expected=expected)
        self.services.dispatcher.send_refill()

    def seat(self, seat_id: str) -> Seat:
        """Not a merged one: what staff meant for it must not fall on another."""
        if (seat := self.seat_or_successor(seat_id)).id != seat_id:
            raise NoSuchSeat
        return seat

    def seat_or_successor(self, seat_id: str) -> Seat:
        found = seats.find(self.store, seat_id) if is_id(seat_id) else None
        if found is None or found.classroom.id != self.class_id:
            raise NoSuchSeat
        return found.seat

    def watch(self, grant: Grant, seat_id: str) -> Watch:
        seat = self.seat_or_successor(seat_id)
        until = seats.watch(self.store, seat.id, grant.owner)
        self.services.dispatcher.notify(seat_group(seat.id))
        owned = registry.of_owner(self.store, seat.owner)
        return Watch(sandboxes=[row["id"] for row in owned if row["live"]], until=moment(until))

    def stop_watching(self, grant: Grant, seat_id: str) -> None:
        seat = self.seat_or_successor(seat_id)
        seats.release(self.store, grant.owner, "watcher", seat.id)
        self.services.dispatcher.notify(seat_group(seat.id))

    def recode(self, seat_id: str) -> None:
        seats.recode(self.store, self.seat(seat_id))
        self.services.dispatcher.notify(seat_group(seat_id))

    def remove_seat(self, seat: Seat) -> None:
        """With its sandboxes and its scores. The seat stays until they are gone, for a repeat."""
        seats.recode(self.store, seat)
        self._delete_work(seat)
        seats.remove(self.store, seat.ids)
        self.services.dispatcher.notify(seat_group(seat.id), board_group(self.class_id))
        # A request that was under way may have added some.
        self._delete_work(seat)

    def _delete_work(self, seat: Seat) -> None:
        owned = registry.of_owner(self.store, seat.owner)
        lifecycle.delete_sandboxes(self.services, {row["id"] for row in owned})
        results.forget(self.store, seat)

    def dissolve(self) -> None:
        """Safe to repeat, if it was cut short."""
        classes.remove(self.store, self.class_id)
        seats.remove(self.store, list(seats.of_class(self.store, self.class_id, merged_too=True)))
        self.tell_everyone()
        owned = classes.sandboxes(self.store, self.class_id)
        lifecycle.delete_sandboxes(self.services, {row["id"] for row in owned})
        results.erase(self.store, self.class_id)

    def tell_everyone(self) -> None:
        self.services.dispatcher.notify(learners_group(self.class_id), board_group(self.class_id))

    def _warm_up(self, classroom: Class, worlds: Sequence[Template]) -> WarmUp | None:
        if classroom.starts_at is None or classroom.expected is None:
            return None
        config, owned = self.store.config, classes.sandboxes(self.store, self.class_id)
        awake = [row["template"] for row in owned if row["awake"]]
        ready = (pool.spares(self.store, world) + awake.count(world.id) for world in worlds)
        return WarmUp(
            starts_at=moment(classroom.starts_at),
            expected=classroom.expected,
            begins_at=moment(classroom.starts_at - config.warm_before_seconds * 1000),
            ends_at=moment(classroom.starts_at + config.warm_after_seconds * 1000),
            ready=min([classroom.expected, *ready]),
        )

    def _orders(self) -> list[Order]:
        return orders.of_class(self.store, self.class_id)
