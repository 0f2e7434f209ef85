"""Replaces a sandbox's graph with another graph or a bundle, while writes may be arriving.

Reset, rewind, undo, rebuild and hibernation all use this. First the registry records the swap. Then
the old graph's log is frozen, and the registry points at the replacement. Whoever finds an
unfinished swap finishes it, so a crash between the steps loses nothing and blocks nobody.
"""

from contextlib import suppress

from pydantic import BaseModel

from forkyard.graph.errors import GraphMissing
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes import undo_store, usage
from forkyard.sandboxes.branch import Branch, Reason, ReplacedLog
from forkyard.sandboxes.sandbox import REPLACED_LOGS, Sandbox
from forkyard.storage import file_holds
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import notify, sandbox_group
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import log
from forkyard.worlds.log import Event

KEYS_KEPT = 20

_BEGIN = Statement(
    "sandboxes.begin_swap",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s WHERE s.graph = $graph AND s.swap IS NULL AND coalesce($used_at, s.used_at) = s.used_at
      AND s.owner = $owner
    SET s.swap = $swap, s.next_graph = $next_graph, s.next_bundle = $next_bundle,
        s.swap_keys = ($keys + coalesce(s.swap_keys, []))[0..$keys_kept]
    RETURN s.id
    """,
)
_END = Statement(
    "sandboxes.end_swap",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s WHERE coalesce(s.next_graph, s.next_bundle) = $next
    SET s += $changes, s.swap = null, s.next_graph = null, s.next_bundle = null
    FOREACH (_ IN CASE WHEN $changes.bundle IS NULL THEN [] ELSE [1] END | REMOVE s:Awake)
    RETURN s.id
    """,
)


class Swap(BaseModel, frozen=True):
    graph: str | None = None
    bundle: str | None = None
    """Either this or `graph` takes the old graph's place."""
    length: int
    """The number of events in it."""
    digest: str | None = None
    reason: Reason | None = None
    """Why a new branch starts. If None, the swap is cancelled unless the log stays the same."""
    ancestors: tuple[tuple[int, int], ...] = ()
    undoes: int | None = None
    """The base of the replaced branch that this brings back."""
    order: str | None = None
    """The key of the class's order that asked for it."""


def begin(
    store: Store, sandbox: Sandbox, swap: Swap, idempotency: IdempotencyKey | None = None
) -> bool:
    """Record the swap.

    False if another came first, the owner has changed, or a sandbox about to hibernate was used.
    """
    return bool(
        store.registry.write(
            _BEGIN,
            id=sandbox.id,
            graph=sandbox.graph.name,
            owner=sandbox.owner,
            used_at=sandbox.used_at if swap.bundle else None,
            swap=swap.model_dump_json(),
            next_graph=swap.graph,
            next_bundle=swap.bundle,
            keys=[idempotency.key] if idempotency else [],
            keys_kept=KEYS_KEPT,
        ).rows
    )


def finish(store: Store, sandbox: Sandbox, swap: Swap) -> bool:
    """Complete the swap. False if it was cancelled. Several processes may do this at once."""
    try:
        with tenant_lock(store, sandbox.owner):
            length = log.freeze(sandbox.graph, only_at=None if swap.reason else swap.length)
        events = log.events(sandbox.graph) if swap.reason else []
    except GraphMissing:
        # Someone else finished first, or the graph is lost. No log is longer than the limit.
        length, events = store.config.events_per_sandbox if swap.reason else swap.length, None

    if swap.reason is None and length != swap.length:
        if _end(store, sandbox, swap, {}):
            discard(store, swap)
        return False

    branch, kept = sandbox.branch, sandbox.kept
    if swap.reason:
        branch = Branch(base=sandbox.base + length + 1, ancestors=swap.ancestors)
        kept = _keep(store, sandbox, swap, events)
    changes: Row = {
        "graph": swap.graph,
        "bundle": swap.bundle,
        "naps": sandbox.hibernation_count + bool(swap.bundle),
        "line": branch.model_dump_json(),
        "kept": REPLACED_LOGS.dump_json(kept).decode(),
    }
    if swap.digest:
        changes |= {"digest": swap.digest, "digest_revision": branch.base + swap.length}
    if _end(store, sandbox, swap, changes) and swap.reason:
        undo_store.drop_others(store, sandbox, kept, swap.undoes)
        usage.recount(store, sandbox.id)
    notify(store, sandbox_group(sandbox.id))
    file_holds.release(store, graphs=[sandbox.graph.name])
    return True


def discard(store: Store, swap: Swap) -> None:
    file_holds.release(store, graphs=[swap.graph], files=[swap.bundle])


def _end(store: Store, sandbox: Sandbox, swap: Swap, changes: Row) -> bool:
    ended = store.registry.write(
        _END, id=sandbox.id, next=swap.graph or swap.bundle, changes=changes
    )
    return bool(ended.rows)


def _keep(
    store: Store, sandbox: Sandbox, swap: Swap, events: list[Event] | None
) -> tuple[ReplacedLog, ...]:
    """Store the replaced log if it is worth keeping. Returns the logs that are kept from now on."""
    kept = tuple(each for each in sandbox.kept if each.line.base != swap.undoes)
    if events is None or swap.reason is None or _is_redundant(store, sandbox, swap, events):
        return kept
    now = store.server.now()
    replaced = ReplacedLog(
        line=sandbox.branch,
        length=len(events),
        reason=swap.reason,
        kept_at=now,
        until=now + store.config.undo_seconds * 1000,
    )
    undo_store.put(store, sandbox.id, replaced, events, swap.order)
    return (replaced, *kept)[: store.config.undo_depth]


def _is_redundant(store: Store, sandbox: Sandbox, swap: Swap, events: list[Event]) -> bool:
    """Whether the new log holds all of the old one, and nobody needs the old one to undo with."""
    # Pressing Reset twice must not put a second undo between a person and their work.
    repeated_reset = swap.reason == "reset" and sandbox.undoable is not None and not swap.order
    if swap.graph and (repeated_reset or swap.reason == "undo"):
        with suppress(GraphMissing):
            return events == log.events(store.server.graph(swap.graph), limit=len(events))
    return False
