"""Seats, and the grants on them: a learner holds one from any device, and staff watch it.

A seat owns its sandboxes, so they outlast a cookie. Its id says nothing about who sits there.
"""

import base64
import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from forkyard.errors import Conflict, NotFound
from forkyard.graph.statement import Row, Statement
from forkyard.sandbox import controls
from forkyard.sandbox.classes import Class, NoSuchClass
from forkyard.sandbox.store import Store, hashed, new_id

Role = Literal["learner", "watcher"]

OWNER_PREFIX = "seat-"
CODE_LENGTH = 12
DEVICES_KEPT = 20

_ADD = Statement(
    "seats.add",
    """
    MATCH (c:Class {id: $classroom})
    OPTIONAL MATCH (present:Seat {classroom: $classroom})
    WITH c, collect(present.id) AS present
    WITH [seat IN $seats WHERE NOT seat.id IN present] AS new, size(present) AS taken
    WITH new, size(new) = 0 OR taken + size(new) <= $most AS fits
    FOREACH (seat IN CASE WHEN fits THEN new ELSE [] END |
      CREATE (s:Seat {classroom: $classroom}) SET s += seat)
    RETURN fits
    """,
)
_DESCRIBE = """
    MATCH (c:Class {id: s.classroom})
    OPTIONAL MATCH (h:Holder {seat: s.id})
    WITH s, c, [h IN collect(h) WHERE coalesce(h.until > timestamp(), true)] AS holders
    RETURN properties(s) AS seat, properties(c) AS class,
           [h IN holders | [h.owner, h.role]] AS holders
    ORDER BY s.joined_at DESC
"""
_FIND = Statement("seats.find", "MATCH (s:Seat {id: $id}) WITH s" + _DESCRIBE)
_WITH_CODE = Statement("seats.with_code", "MATCH (s:Seat {code: $code}) WITH s" + _DESCRIBE)
_HELD = Statement(
    "seats.held",
    """
    MATCH (mine:Holder {owner: $owner}) WITH mine WHERE mine.role = 'learner'
    WITH DISTINCT mine.seat AS id MATCH (s:Seat {id: id}) WITH s"""
    + _DESCRIBE,
)
_OF_CLASS = Statement(
    "seats.of_class", "MATCH (s:Seat {classroom: $classroom}) RETURN properties(s) AS seat"
)
# One browser sits in one seat of a class, or the next learner at a shared computer would have two.
_HOLD = Statement(
    "seats.hold",
    """
    MATCH (s:Seat {id: $id})
    OPTIONAL MATCH (h:Holder {owner: $owner})
    WITH s, [h IN collect(h) WHERE h.classroom = s.classroom AND h.role = 'learner'] AS before
    WHERE NOT $only_if_free OR s.joined_at IS NULL OR s.id IN [h IN before | h.seat]
    OPTIONAL MATCH (other:Holder {seat: $id})
    WITH s, before, other ORDER BY other.since DESC
    WITH s, before, [h IN collect(other) WHERE h.owner <> $owner][$kept..] AS surplus
    FOREACH (h IN before + surplus | DELETE h)
    CREATE (:Holder {seat: s.id, classroom: s.classroom, owner: $owner, role: 'learner',
                     since: timestamp()})
    SET s.joined_at = coalesce(s.joined_at, timestamp())
    RETURN s.id
    """,
)
_WATCH = Statement(
    "seats.watch",
    """
    MATCH (s:Seat {id: $id})
    MERGE (h:Holder {seat: $id, owner: $owner, role: 'watcher'})
    SET h.classroom = s.classroom, h.since = timestamp(), h.until = timestamp() + $ms,
        s.watched_at = timestamp()
    RETURN h.until AS until
    """,
)
_RELEASE = Statement(
    "seats.release",
    """
    MATCH (h:Holder {owner: $owner})
    WITH h WHERE h.role = $role AND coalesce($id, h.seat) = h.seat
    DELETE h
    """,
)
_RECODE = Statement(
    "seats.recode",
    """
    MATCH (s:Seat {id: $seat.id}) SET s += $seat
    WITH s MATCH (h:Holder {seat: s.id}) DELETE h
    """,
)
_REMOVE = Statement(
    "seats.remove",
    """
    UNWIND $ids AS id
    CALL {
      WITH id MATCH (n:Seat {id: id}) RETURN n
      UNION ALL WITH id MATCH (n:Holder {seat: id}) RETURN n
    }
    DELETE n
    """,
)


class NoSuchSeat(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no such seat. It may have been removed from its class.")


class ClassFull(Conflict):
    def __init__(self, most: int) -> None:
        super().__init__(f"A class has at most {most:,} seats.", code="class_full")


@dataclass(frozen=True)
class Seat:
    id: str
    classroom: str
    salt: str
    code: str
    """The hash of its code."""
    joined_at: int | None = None
    watched_at: int | None = None

    @property
    def owner(self) -> str:
        return OWNER_PREFIX + self.id


@dataclass(frozen=True)
class Standing:
    """A seat with its class, and who has a right to it just now."""

    seat: Seat
    classroom: Class
    holders: list[tuple[str, Role]]

    def role_of(self, owner: str) -> Role | None:
        return min((role for each, role in self.holders if each == owner), default=None)

    @property
    def watched(self) -> bool:
        return any(role == "watcher" for _, role in self.holders)


def add(store: Store, class_id: str, ids: Sequence[str]) -> None:
    """All that are missing, or none."""
    most = controls.limits(store).seats_per_class
    new = [_with_new_code(store, seat_id) for seat_id in ids]
    row = store.registry.write(_ADD, classroom=class_id, seats=new, most=most).first
    if row is None:
        raise NoSuchClass
    if not row["fits"]:
        raise ClassFull(most)


def find(store: Store, seat_id: str) -> Standing | None:
    return next(iter(_standings(store.registry.read(_FIND, id=seat_id).rows)), None)


def with_code(store: Store, code: str) -> Standing | None:
    # Base 32 has no 0, 1 or 8, so these can only be letters misread.
    code = code.translate(str.maketrans("018", "OIB"))
    return next(iter(_standings(store.registry.read(_WITH_CODE, code=hashed(code)).rows)), None)


def held(store: Store, owner: str) -> list[Standing]:
    """The latest joined first."""
    return _standings(store.registry.read(_HELD, owner=owner).rows)


def of_class(store: Store, class_id: str) -> dict[str, Seat]:
    rows = store.registry.read(_OF_CLASS, classroom=class_id).rows
    return {row["seat"]["id"]: Seat(**row["seat"]) for row in rows}


def hold(store: Store, seat_id: str, owner: str, *, only_if_free: bool = False) -> bool:
    held_now = store.registry.write(
        _HOLD, id=seat_id, owner=owner, only_if_free=only_if_free, kept=DEVICES_KEPT - 1
    )
    return bool(held_now.rows)


def watch(store: Store, seat_id: str, owner: str) -> int:
    """Gives the time at which the look ends, unless it is renewed."""
    ms = store.config.watch_seconds * 1000
    if row := store.registry.write(_WATCH, id=seat_id, owner=owner, ms=ms).first:
        return int(row["until"])
    raise NoSuchSeat


def release(store: Store, owner: str, role: Role, seat_id: str | None = None) -> None:
    """Give up one seat, or all."""
    store.registry.write(_RELEASE, owner=owner, role=role, id=seat_id)


def recode(store: Store, seat_id: str) -> None:
    """A new code, and every device out of the seat."""
    store.registry.write(_RECODE, seat=_with_new_code(store, seat_id))


def remove(store: Store, ids: Sequence[str]) -> None:
    store.registry.write(_REMOVE, ids=list(ids))


def code_of(store: Store, salt: str) -> str:
    """What leads back to a seat. It derives from the secret key, and isn't stored."""
    mac = hmac.digest(store.config.secret_key.encode(), f"seat:{salt}".encode(), "sha256")
    return base64.b32encode(mac).decode()[:CODE_LENGTH]


def _with_new_code(store: Store, seat_id: str) -> Row:
    salt = new_id()
    return {"id": seat_id, "salt": salt, "code": hashed(code_of(store, salt))}


def _standings(rows: list[Row]) -> list[Standing]:
    return [
        Standing(Seat(**row["seat"]), Class(**row["class"]), list(map(tuple, row["holders"])))
        for row in rows
    ]
