"""A class's record in the registry: its templates and its state, and nothing about people."""

from dataclasses import dataclass
from typing import Any

from forkyard.errors import NotFound
from forkyard.graph.statement import Row, Statement
from forkyard.storage.store import Store

_CREATE = Statement(
    "classes.create",
    """
    MERGE (c:Class {id: $id})
    ON CREATE SET c.name = $name, c.templates = $templates, c.paused = false, c.orders = 0
    """,
)
_FIND = Statement(
    "classes.find", "UNWIND $ids AS id MATCH (c:Class {id: id}) RETURN properties(c) AS class"
)
_CHANGE = Statement("classes.change", "MATCH (c:Class {id: $id}) SET c += $changes")
_NEWS = Statement("classes.news", "MATCH (c:Class {id: $id}) SET c.news = coalesce(c.news, 0) + 1")
_LINKED = Statement("classes.linked", "MATCH (c:Class) WHERE c.lms RETURN c.id AS id")
_SHORTFALLS = Statement(
    "classes.shortfalls",
    """
    MATCH (c:Class) WITH c, timestamp() AS now
    WHERE c.starts_at - $before_ms <= now AND now < c.starts_at + $after_ms
    UNWIND c.templates AS template
    OPTIONAL MATCH (s:Sandbox {classroom: c.id})
    WITH c, template, size([s IN collect(s) WHERE s.template = template AND s.bundle IS NULL]) AS up
    WHERE up < c.expected
    RETURN c.id AS id, template, c.expected - up AS short
    """,
)
_SANDBOXES = Statement(
    "classes.sandboxes",
    """
    MATCH (s:Sandbox {classroom: $id}) WITH s WHERE s.expires_at > timestamp()
    RETURN s.id AS id, s.seat AS seat, s.template AS template, s.bundle IS NULL AS awake
    """,
)
_REMOVE = Statement(
    "classes.remove",
    """
    CALL {
      MATCH (n:Class {id: $id}) RETURN n
      UNION ALL MATCH (n:Seat {team_of: $id}) RETURN n
      UNION ALL MATCH (n:Order {classroom: $id}) RETURN n
    }
    DELETE n
    """,
)


class NoSuchClass(NotFound):
    detail = "There is no such class."


@dataclass(frozen=True)
class Class:
    id: str
    name: str
    templates: list[str]
    """These never change, so that a starting point fits every seat."""
    paused: bool
    orders: int
    starts_at: int | None = None
    expected: int | None = None
    """The learners to have copies ready for, around `starts_at`."""
    time_zone: str = "UTC"
    exercises: bool = True
    """Whether the scenarios' exercises are set, beside any assignments."""
    varied: bool = False
    """Whether each seat gets its own variants of the scenarios' exercises."""
    news: int = 0
    """Rises when its assignments change."""
    sso_only: bool = False
    """It is kept here so that a seat's code is refused even while MongoDB is down."""
    lms: bool = False
    """Whether it is linked to a course. A site with none never asks MongoDB about them."""


def create(store: Store, class_id: str, name: str, templates: list[str]) -> None:
    store.registry.write(_CREATE, id=class_id, name=name, templates=templates)


def among(store: Store, ids: list[str]) -> dict[str, Class]:
    rows = store.registry.read(_FIND, ids=ids).rows
    return {row["class"]["id"]: Class(**row["class"]) for row in rows}


def get(store: Store, class_id: str) -> Class:
    if found := among(store, [class_id]):
        return found[class_id]
    raise NoSuchClass


def change(store: Store, class_id: str, **changes: Any) -> None:
    store.registry.write(_CHANGE, id=class_id, changes=changes)


def count_news(store: Store, class_id: str) -> None:
    store.registry.write(_NEWS, id=class_id)


def linked_to_courses(store: Store) -> list[str]:
    return [row["id"] for row in store.registry.read(_LINKED).rows]


def shortfalls(store: Store) -> list[Row]:
    """For each template of each class that is warming up, how many copies it is `short` of."""
    config = store.config
    return store.registry.read(
        _SHORTFALLS,
        before_ms=config.warm_before_seconds * 1000,
        after_ms=config.warm_after_seconds * 1000,
    ).rows


def sandboxes(store: Store, class_id: str) -> list[Row]:
    return store.registry.read(_SANDBOXES, id=class_id).rows


def remove(store: Store, class_id: str) -> None:
    store.registry.write(_REMOVE, id=class_id)
