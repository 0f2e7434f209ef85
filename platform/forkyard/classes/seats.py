"""Seats, and the grants on them: a learner holds one from any device, and staff watch it.

A seat owns its sandboxes, so they outlast a cookie. Its id says nothing about who sits there.
A seat that was merged into another keeps its node, so that its id and its code lead to that one.
"""

import base64
import hmac
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from forkyard.access import controls
from forkyard.access.grants import SEAT_PREFIX
from forkyard.classes.classes import Class, NoSuchClass
from forkyard.errors import Conflict, NotFound
from forkyard.graph.statement import Row, Statement
from forkyard.storage.notifications import access_group, notify, seat_group
from forkyard.storage.store import Store, hashed, new_id

Role = Literal["learner", "watcher"]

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
# One statement, so that a double click or a repeat can't make a second seat.
_TAKE_NEW = Statement(
    "seats.take_new",
    """
    MATCH (c:Class {id: $classroom})
    OPTIONAL MATCH (s:Seat {classroom: $classroom})
    WITH c, count(s.joined_at) AS joined
    OPTIONAL MATCH (h:Holder {owner: $owner})
    WITH c, joined, collect(h) AS holders
    WITH joined, timestamp() AS now,
         [h IN holders WHERE h.classroom = $classroom AND h.role = 'learner' | h.seat][0] AS held
    FOREACH (_ IN CASE WHEN held IS NULL AND joined < $most THEN [1] ELSE [] END |
      CREATE (:Holder {seat: $new.id, classroom: $classroom, owner: $owner, role: 'learner',
                       since: now})
      CREATE (s:Seat {classroom: $classroom, joined_at: now}) SET s += $new)
    RETURN coalesce(held, CASE WHEN joined < $most THEN $new.id END) AS id
    """,
)
_FOLLOW = """
    MATCH (named:Seat {id: $id}) WITH coalesce(named.merged_into, named.id) AS id
    MATCH (s:Seat {id: id}) WITH s
"""
_DESCRIBE = """
    MATCH (c:Class {id: s.classroom})
    OPTIONAL MATCH (h:Holder {seat: s.id})
    WITH s, c, [h IN collect(h) WHERE coalesce(h.until > timestamp(), true)] AS holders
    RETURN properties(s) AS seat, properties(c) AS class,
           [h IN holders | [h.owner, h.role]] AS holders
    ORDER BY s.joined_at DESC
"""
_FIND = Statement("seats.find", _FOLLOW + _DESCRIBE)
_WITH_CODE = Statement("seats.with_code", "MATCH (s:Seat {code: $code}) RETURN s.id AS id")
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
_COUNT = Statement(
    "seats.count",
    "MATCH (s:Seat {classroom: $classroom}) RETURN count(s) - count(s.merged_into) AS seats",
)
# One browser sits in one seat of a class, or the next learner at a shared computer would have two.
_HOLD = Statement(
    "seats.hold",
    _FOLLOW
    + """WHERE s.left IS NULL
    OPTIONAL MATCH (h:Holder {owner: $owner})
    WITH s, [h IN collect(h) WHERE h.classroom = s.classroom AND h.role = 'learner'] AS before
    OPTIONAL MATCH (other:Holder {seat: s.id})
    WITH s, before, other ORDER BY other.since DESC
    WITH s, before, [h IN collect(other) WHERE h.owner <> $owner][$kept..] AS surplus
    FOREACH (h IN before + surplus | DELETE h)
    CREATE (:Holder {seat: s.id, first_seat: $id, classroom: s.classroom, owner: $owner,
                     role: 'learner', since: timestamp()})
    SET s.joined_at = coalesce(s.joined_at, timestamp())
    RETURN s.id AS id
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
    UNWIND $seats AS seat MATCH (s:Seat {id: seat.id})
    SET s += seat, s.left = $left, s.team = CASE WHEN $left THEN null ELSE s.team END
    WITH s MATCH (h:Holder {seat: s.id}) WITH h WHERE h.owner <> $sparing DELETE h
    """,
)
_READMIT = Statement("seats.readmit", _FOLLOW + "SET s.left = null")
_NEWS = Statement(
    "seats.news",
    """
    UNWIND $ids AS id MATCH (named:Seat {id: id})
    WITH DISTINCT coalesce(named.merged_into, named.id) AS id MATCH (s:Seat {id: id})
    SET s.news = coalesce(s.news, 0) + 1 RETURN id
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
    detail = "There is no such seat. It may have been removed from its class."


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
    merged: list[str] = field(default_factory=list)
    """The seats that were merged into it."""
    merged_into: str | None = None
    team: str | None = None
    left: bool = False
    """Its learner has left the course, so nobody can hold it."""
    news: int = 0
    """Rises when staff or teammates change its work or its team."""

    @property
    def ids(self) -> list[str]:
        """Its own id and those of merged seats. Scores and names may be stored under any."""
        return [self.id, *self.merged]

    @property
    def owner(self) -> str:
        return SEAT_PREFIX + self.id


@dataclass(frozen=True)
class SeatDetails:
    """A seat with its class and its present holders."""

    seat: Seat
    classroom: Class
    holders: list[tuple[str, Role]]

    def role_of(self, owner: str) -> Role | None:
        return min((role for each, role in self.holders if each == owner), default=None)

    @property
    def watched(self) -> bool:
        return any(role == "watcher" for _, role in self.holders)


def add(store: Store, class_id: str, ids: Sequence[str]) -> None:
    """Add seats for a roster: all those that are missing, or none if they don't fit."""
    most = controls.limits(store).seats_per_class
    new = [with_new_code(store, seat_id) for seat_id in ids]
    # Everyone on a full roster may also have typed their name, which gives a second seat.
    row = store.registry.write(_ADD, classroom=class_id, seats=new, most=2 * most).first
    if row is None:
        raise NoSuchClass
    if not row["fits"]:
        raise ClassFull(most)


def take_new(store: Store, class_id: str, owner: str) -> str:
    """The id of a new seat that the owner holds, or of the one that they hold already."""
    most, new = controls.limits(store).seats_per_class, with_new_code(store, new_id())
    row = store.registry.write(_TAKE_NEW, classroom=class_id, owner=owner, new=new, most=most).first
    if row is None:
        raise NoSuchClass
    if row["id"] is None:
        raise ClassFull(most)
    return str(row["id"])


def find(store: Store, seat_id: str) -> SeatDetails | None:
    """The seat, or the one that it was merged into."""
    return next(iter(_details(store.registry.read(_FIND, id=seat_id).rows)), None)


def id_with_code(store: Store, code: str) -> str | None:
    # Base 32 has no 0, 1 or 8, so these can only be letters misread.
    code = code.translate(str.maketrans("018", "OIB"))
    row = store.registry.read(_WITH_CODE, code=hashed(code)).first
    return str(row["id"]) if row else None


def held(store: Store, owner: str) -> list[SeatDetails]:
    """The seats that the owner holds as a learner, the latest joined first."""
    return _details(store.registry.read(_HELD, owner=owner).rows)


def held_in(store: Store, class_id: str, owner: str) -> SeatDetails | None:
    return next((each for each in held(store, owner) if each.seat.classroom == class_id), None)


def of_class(store: Store, class_id: str, *, merged_too: bool = False) -> dict[str, Seat]:
    rows = store.registry.read(_OF_CLASS, classroom=class_id).rows
    found = (Seat(**row["seat"]) for row in rows)
    return {seat.id: seat for seat in found if merged_too or seat.merged_into is None}


def count(store: Store, class_id: str) -> int:
    return int(store.registry.read(_COUNT, classroom=class_id).rows[0]["seats"])


def hold(store: Store, seat_id: str, owner: str) -> bool:
    """Make the owner a holder of the seat. False if it is gone, or its learner has left."""
    row = store.registry.write(_HOLD, id=seat_id, owner=owner, kept=DEVICES_KEPT - 1).first
    if row:
        # The owner may have left another seat, and the seat may have lost its oldest holder.
        notify(store, access_group(owner), seat_group(row["id"]))
    return row is not None


def watch(store: Store, seat_id: str, owner: str) -> int:
    """Let the owner read the seat's sandboxes for a while. Returns when that ends."""
    ms = store.config.watch_seconds * 1000
    if row := store.registry.write(_WATCH, id=seat_id, owner=owner, ms=ms).first:
        return int(row["until"])
    raise NoSuchSeat


def release(store: Store, owner: str, role: Role, seat_id: str | None = None) -> None:
    """Give up one seat, or all."""
    store.registry.write(_RELEASE, owner=owner, role=role, id=seat_id)
    notify(store, seat_group(seat_id) if seat_id else access_group(owner))


def recode(store: Store, seat: Seat, *, sparing: str = "", left: bool = False) -> None:
    """Give the seat a new code, and sign out every holder except `sparing`.

    With `left`, it also leaves its team, and admits nobody until `readmit` or another new code.
    """
    new = [with_new_code(store, seat_id) for seat_id in seat.ids]
    store.registry.write(_RECODE, seats=new, sparing=sparing, left=left or None)
    notify(store, *map(seat_group, seat.ids))


def readmit(store: Store, seat_id: str) -> None:
    store.registry.write(_READMIT, id=seat_id)


def announce(store: Store, ids: Sequence[str]) -> None:
    """Have these seats' open pages read their team and their assignments again."""
    rows = store.registry.write(_NEWS, ids=list(ids)).rows
    notify(store, *(seat_group(row["id"]) for row in rows))


def remove(store: Store, ids: Sequence[str]) -> None:
    store.registry.write(_REMOVE, ids=list(ids))
    notify(store, *map(seat_group, ids))


def code_of(store: Store, salt: str) -> str:
    """The code that leads back to a seat. It is derived from the secret key, and isn't stored."""
    mac = hmac.digest(store.config.secret_key.encode(), f"seat:{salt}".encode(), "sha256")
    return base64.b32encode(mac).decode()[:CODE_LENGTH]


def with_new_code(store: Store, seat_id: str) -> Row:
    salt = new_id()
    return {"id": seat_id, "salt": salt, "code": hashed(code_of(store, salt))}


def _details(rows: list[Row]) -> list[SeatDetails]:
    return [
        SeatDetails(Seat(**row["seat"]), Class(**row["class"]), list(map(tuple, row["holders"])))
        for row in rows
    ]
