"""The shelf: logs that a reset, a rewind or an undo replaced, kept for a while."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from forkyard.errors import NotFound
from forkyard.graph.statement import Statement
from forkyard.sandbox.line import Kept, Line
from forkyard.sandbox.sandbox import Sandbox
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store
from forkyard.worlds import log
from forkyard.worlds.log import Event

_EVENTS = TypeAdapter(list[Event])

_PUT = Statement(
    "shelf.put",
    """
    MERGE (k:Shelf {sandbox: $sandbox, base: $base})
    SET k.events = $events, k.bytes = size($events), k.until = $until, k.order = $order,
        k.line = $line
    """,
)
_GET = Statement(
    "shelf.get", "MATCH (k:Shelf {sandbox: $sandbox, base: $base}) RETURN k.events AS events"
)
_TIDY = Statement(
    "shelf.tidy",
    """
    MATCH (k:Shelf {sandbox: $sandbox})
    WITH k WHERE k.base < $below AND NOT k.base IN $kept AND (k.held IS NULL OR k.base = $undone)
    DELETE k
    """,
)
_HOLD = Statement("shelf.hold", "MATCH (k:Shelf {order: $order}) SET k.held = true, k.until = null")
_ORDERED = Statement(
    "shelf.ordered",
    """
    MATCH (k:Shelf {sandbox: $sandbox}) WITH k WHERE k.order = $order
    RETURN k.line AS line, k.events AS events
    """,
)
_EXPIRE = Statement(
    "shelf.expire",
    """
    MATCH (k:Shelf) WHERE k.until <= $now
    WITH k, k.sandbox AS sandbox LIMIT 500 DELETE k RETURN sandbox
    """,
)
# Smaller ones free too little to be worth anybody's undo.
_DROP_LARGEST = Statement(
    "shelf.drop_largest",
    """
    MATCH (k:Shelf) WITH k, coalesce(k.bytes, size(k.events)) AS bytes WHERE bytes > 500000
    WITH k, k.sandbox AS sandbox, bytes ORDER BY bytes DESC LIMIT 1 DELETE k RETURN sandbox
    """,
)


def put(store: Store, sandbox_id: str, kept: Kept, events: list[Event], order: str | None) -> None:
    store.journal.write(
        _PUT,
        sandbox=sandbox_id,
        base=kept.line.base,
        events=pack(_EVENTS.dump_python(events, mode="json", by_alias=True)),
        until=kept.until,
        order=order,
        line=kept.line.model_dump_json(),
    )


def tidy(store: Store, sandbox: Sandbox, kept: Sequence[Kept], undone: int | None) -> None:
    """Drop the sandbox's earlier lines, but for these and those on hold."""
    bases = [each.line.base for each in kept]
    store.journal.write(_TIDY, sandbox=sandbox.id, below=sandbox.base, kept=bases, undone=undone)


def hold(store: Store, order: str) -> None:
    """Keep what an order replaced until its undo is carried out, which may be days later."""
    store.journal.write(_HOLD, order=order)


def replaced_by(store: Store, sandbox_id: str, order: str) -> tuple[Line, list[Event]] | None:
    row = store.journal.read(_ORDERED, sandbox=sandbox_id, order=order).first
    if row is None:
        return None
    return Line.model_validate_json(row["line"]), _EVENTS.validate_python(unpack(row["events"]))


def expire(store: Store, now: int) -> set[str]:
    """Gives the sandboxes that lost a log."""
    return {row["sandbox"] for row in store.journal.write(_EXPIRE, now=now).rows}


def drop_largest(store: Store) -> str | None:
    """Gives its sandbox, or None if no large log is left."""
    row = store.journal.write(_DROP_LARGEST).first
    return row["sandbox"] if row else None


def events_at(store: Store, sandbox: Sandbox, revision: int) -> tuple[Line, list[Event]]:
    """The events that make a revision's world, from the present line or a kept one."""
    length = sandbox.line.locate(revision)
    if length is not None and len(events := log.events(sandbox.graph, limit=length)) == length:
        return sandbox.line, events
    for kept in sandbox.kept:
        length = kept.line.locate(revision)
        if length is not None and length <= kept.length:
            for row in store.journal.read(_GET, sandbox=sandbox.id, base=kept.line.base).rows:
                return kept.line, _EVENTS.validate_python(unpack(row["events"]))[:length]
    raise NotFound(
        f"Revision {revision} is not in this sandbox's history. What a reset or a rewind "
        f"replaces is kept for {store.config.undo_seconds:,} s.",
        code="unknown_revision",
    )
