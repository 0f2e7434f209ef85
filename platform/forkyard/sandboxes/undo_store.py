"""Keeps the logs that resets, rewinds and undos replaced. Their nodes have the label `Shelf`."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from forkyard.errors import NotFound
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes.branch import Branch, ReplacedLog
from forkyard.sandboxes.sandbox import Sandbox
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
    WITH k, k.sandbox AS sandbox, bytes ORDER BY bytes DESC LIMIT 1
    DELETE k RETURN sandbox, bytes
    """,
)


def put(
    store: Store, sandbox_id: str, kept: ReplacedLog, events: list[Event], order: str | None
) -> None:
    store.journal.write(
        _PUT,
        sandbox=sandbox_id,
        base=kept.line.base,
        events=pack(_EVENTS.dump_python(events, mode="json", by_alias=True)),
        until=kept.until,
        order=order,
        line=kept.line.model_dump_json(),
    )


def drop_others(
    store: Store, sandbox: Sandbox, kept: Sequence[ReplacedLog], undone: int | None
) -> None:
    """Delete the sandbox's replaced logs, except those in `kept` and those held for an order."""
    bases = [each.line.base for each in kept]
    store.journal.write(_TIDY, sandbox=sandbox.id, below=sandbox.base, kept=bases, undone=undone)


def hold(store: Store, order: str) -> None:
    """Keep the logs that an order replaced until its undo is applied, which may be days later."""
    store.journal.write(_HOLD, order=order)


def replaced_by(store: Store, sandbox_id: str, order: str) -> tuple[Branch, list[Event]] | None:
    row = store.journal.read(_ORDERED, sandbox=sandbox_id, order=order).first
    if row is None:
        return None
    return Branch.model_validate_json(row["line"]), _EVENTS.validate_python(unpack(row["events"]))


def expire(store: Store, now: int) -> set[str]:
    """Delete the logs that are past their time. Returns their sandboxes' ids."""
    return {row["sandbox"] for row in store.journal.write(_EXPIRE, now=now).rows}


def drop_largest(store: Store) -> Row | None:
    """Delete the largest log. Returns its `sandbox` and `bytes`, or None if none is large."""
    return store.journal.write(_DROP_LARGEST).first


def events_at(store: Store, sandbox: Sandbox, revision: int) -> tuple[Branch, list[Event]]:
    """The branch and the events that give a revision, from the present log or a replaced one."""
    length = sandbox.branch.locate(revision)
    if length is not None and len(events := log.events(sandbox.graph, limit=length)) == length:
        return sandbox.branch, events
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
