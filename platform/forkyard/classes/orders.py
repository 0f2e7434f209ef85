"""Orders: what staff tell the sandboxes of a class to do.

Placing one is a single write, however large the class. Each sandbox stores the number of the last
that it applied, and applies the rest when it is next entered.
"""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from forkyard.classes.classes import NoSuchClass
from forkyard.errors import Conflict
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes.rewinder import Start
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store, hashed
from forkyard.worlds.log import Entry

Kind = Literal["reset", "start", "surprise", "undo"]

_ENTRIES = TypeAdapter(list[Entry])

_PLACE = Statement(
    "orders.place",
    """
    MATCH (c:Class {id: $new.classroom})
    OPTIONAL MATCH (o:Order {classroom: $new.classroom}) WHERE o.key = $new.key
    WITH c, collect(o)[0] AS repeated
    WITH c, repeated, repeated IS NULL AND c.orders < $most AS placed
    FOREACH (_ IN CASE WHEN placed THEN [1] ELSE [] END |
      SET c.orders = c.orders + 1
      CREATE (o:Order {number: c.orders, at: timestamp()}) SET o += $new)
    RETURN placed, coalesce(repeated.number, c.orders) AS number, repeated.request AS request
    """,
)
_SHOWN = """
    RETURN o {.classroom, .number, .kind, .at, .key, .seats, .template, .undoes, .digest,
              .tool, .arguments, .summary, .message} AS order
"""
_LIST = Statement(
    "orders.list", "MATCH (o:Order {classroom: $classroom})" + _SHOWN + "ORDER BY o.number"
)
_LATEST = Statement(
    "orders.latest",
    """
    MATCH (o:Order {classroom: $classroom})
    WITH o WHERE o.seats IS NULL OR $seat IN o.seats OR $team IN o.seats
    WITH o ORDER BY o.number DESC LIMIT 1"""
    + _SHOWN,
)
_EVENTS = Statement(
    "orders.events",
    "MATCH (o:Order {classroom: $classroom}) WHERE o.number = $number RETURN o.events AS events",
)
_APPLIED = Statement(
    "orders.obeyed",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s WHERE s.obeyed < $number OR (s.obeyed = $number AND s.blank)
    SET s += $known, s.obeyed = $number, s.blank = null
    """,
)


class Order(BaseModel, frozen=True):
    classroom: str
    number: int
    kind: Kind
    at: int
    key: str
    seats: list[str] | None = None
    template: str | None = None
    """With `seats`, limits the sandboxes that it is for. None means all."""
    undoes: int | None = None
    digest: str | None = None
    """The digest of a starting point."""
    tool: str | None = None
    arguments: str | None = None
    summary: str | None = None
    message: str | None = None

    @property
    def replaces(self) -> bool:
        return self.kind in ("reset", "start")

    def is_for(self, seat_id: str, template_id: str | None = None) -> bool:
        suits = template_id is None or self.template in (None, template_id)
        return suits and (self.seats is None or seat_id in self.seats)


def key_of(class_id: str, number: int) -> str:
    """Identifies an order in the undo store, and in idempotency keys."""
    return hashed("order", class_id, str(number))


def place(
    store: Store, class_id: str, kind: Kind, idempotency: IdempotencyKey, **about: Any
) -> int:
    """Store an order, and return its number."""
    new = {
        "classroom": class_id,
        "kind": kind,
        "key": idempotency.key,
        "request": idempotency.request,
    }
    new |= {name: value for name, value in about.items() if value is not None}
    most = store.config.orders_per_class
    row = store.registry.write(_PLACE, new=new, most=most).first
    if row is None:
        raise NoSuchClass
    if row["request"]:
        idempotency.check_same(row["request"])
    elif not row["placed"]:
        detail = f"This class has had its limit of {most:,} resets and surprises. Make a new one."
        raise Conflict(detail, code="too_many_orders")
    return int(row["number"])


def of_class(store: Store, class_id: str) -> list[Order]:
    """The class's orders, oldest first, so that an order's index is its number less one."""
    return [Order(**row["order"]) for row in store.registry.read(_LIST, classroom=class_id).rows]


def latest_for(store: Store, class_id: str, seat_id: str, team_id: str | None) -> Order | None:
    row = store.registry.read(_LATEST, classroom=class_id, seat=seat_id, team=team_id).first
    return Order(**row["order"]) if row else None


def in_force(orders: Sequence[Order]) -> list[Order]:
    """The orders without the undos, and without the orders that they undid."""
    undone = {order.undoes for order in orders}
    return [order for order in orders if order.kind != "undo" and order.number not in undone]


def start_order(orders: Sequence[Order], template_id: str) -> Order | None:
    starts = [o for o in in_force(orders) if o.kind == "start" and o.template == template_id]
    return starts[-1] if starts else None


def setup_of(
    orders: Sequence[Order], seat_id: str, template_id: str
) -> tuple[Order | None, list[Order]]:
    """What these orders give a seat, whenever it joined: a starting point, and then surprises."""
    mine = [order for order in in_force(orders) if order.is_for(seat_id, template_id)]
    since = max((order.number for order in mine if order.replaces), default=0)
    return start_order(orders, template_id), [order for order in mine if order.number > since]


def start_after(store: Store, orders: Sequence[Order], template_id: str) -> Start | None:
    """What a reset returns to once these orders are given. None is the template."""
    if (order := start_order(orders, template_id)) is None or order.digest is None:
        return None
    row = store.registry.read(_EVENTS, classroom=order.classroom, number=order.number).first
    if row is None:
        raise NoSuchClass
    return Start(_ENTRIES.validate_python(unpack(row["events"])), order.digest)


def packed(entries: list[Entry]) -> str:
    return pack(_ENTRIES.dump_python(entries, mode="json", by_alias=True))


def mark_applied(store: Store, sandbox_id: str, number: int, known: Row | None = None) -> None:
    store.registry.write(_APPLIED, id=sandbox_id, number=number, known=known or {})
