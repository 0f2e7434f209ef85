"""The sandboxes' records in the registry: finding, listing, transferring and removing them."""

from contextlib import suppress

from forkyard.access.grants import SEAT_PREFIX, Grant, revoke
from forkyard.graph.errors import GraphFull
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes import retention
from forkyard.sandboxes.sandbox import Sandbox, idle_ms_of
from forkyard.storage import file_holds, headroom
from forkyard.storage.notifications import notify, sandbox_group
from forkyard.storage.store import Store
from forkyard.worlds import lessons

_FIND = Statement(
    "sandboxes.find",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s, timestamp() AS now WHERE s.expires_at > now
    RETURN properties(s) AS sandbox, now
    """,
)
_OWNED = Statement(
    "sandboxes.owned",
    """
    OPTIONAL MATCH (h:Holder {owner: $owner})
    WITH [h IN collect(h) WHERE h.role = 'learner' | $seat_prefix + h.seat] AS seats
    UNWIND [$owner] + seats AS owner
    MATCH (s:Sandbox {owner: owner})
    WITH DISTINCT s WHERE s.expires_at > timestamp() AND coalesce($only, s.id) = s.id
    RETURN s.id AS id ORDER BY s.created_at DESC, id SKIP $skip LIMIT $limit
    """,
)
_RENEW = Statement(
    "sandboxes.renew",
    """
    MATCH (s:Sandbox {id: $id})
    SET s.used_at = $now, s.expires_at = CASE WHEN s.lasting THEN s.expires_at ELSE $expires_at END
    """,
)
_IDLE = Statement(
    "sandboxes.idle",
    """
    MATCH (s:Awake) WHERE s.used_at < $before AND NOT s:Throwaway
    RETURN s.id AS id ORDER BY s.used_at LIMIT 200
    """,
)
_AWAKE = Statement(
    "sandboxes.awake",
    """
    CALL db.meta.stats() YIELD labels
    RETURN coalesce(labels.Awake, 0) - coalesce(labels.Throwaway, 0) AS awake
    """,
)
_STILL_HIBERNATING = """
    MATCH (s:Sandbox {id: $id})
    WITH s WHERE s.bundle = $bundle AND coalesce(s.naps, 0) = $naps
"""
_WAKE = Statement(
    "sandboxes.wake",
    _STILL_HIBERNATING
    + """
    SET s:Awake, s.graph = $graph, s.bundle = null, s.used_at = timestamp(), s.world_bytes = $bytes
    REMOVE s:Dormant
    RETURN s.id
    """,
)
_BUMP_COUNT = Statement(
    "sandboxes.nap", _STILL_HIBERNATING + "    SET s.naps = $naps + 1 RETURN s.id"
)
_RESIZE = Statement("sandboxes.resize", _STILL_HIBERNATING + "    SET s.world_bytes = $bytes")
_HIBERNATION_COUNTS = Statement(
    "sandboxes.sleepers",
    """
    UNWIND $ids AS id MATCH (s:Sandbox {id: id}) WITH s WHERE s.bundle IS NOT NULL
    RETURN s.id AS id, coalesce(s.naps, 0) AS naps
    """,
)
_HAND_OVER = Statement(
    "sandboxes.hand_over",
    """
    CALL { MATCH (s:Sandbox {owner: $old}) RETURN collect(s) AS sandboxes }
    CALL { MATCH (g:Grant {owner: $old, kind: 'agent'}) RETURN collect(g) AS agents }
    FOREACH (s IN sandboxes | SET s.owner = $new)
    FOREACH (g IN agents | SET g.owner = $new, g.root = $root)
    """,
)
_OF_OWNER = Statement(
    "sandboxes.of_owner",
    """
    MATCH (s:Sandbox {owner: $owner})
    RETURN s.id AS id, s.template AS template, s.used_at AS used_at,
           s.expires_at > timestamp() AS live
    """,
)
_REMOVE = Statement(
    "sandboxes.remove",
    """
    MATCH (s:Sandbox {id: $id})
    OPTIONAL MATCH (g:Grant {sandbox: $id})
    WITH s, collect(g) AS grants
    WITH s, grants, [s.graph, s.next_graph] AS graphs,
         [s.bundle, s.next_bundle] + [g IN grants | g.bundle] + coalesce(s.alternative_files, [])
           AS bundles
    FOREACH (g IN grants | DELETE g)
    DELETE s
    RETURN graphs, bundles
    """,
)
_GRAPH = Statement("sandboxes.graph", "MATCH (s:Sandbox {id: $id}) RETURN s.graph AS graph")
_EXPIRED = Statement(
    "sandboxes.expired", "MATCH (s:Sandbox) WHERE s.expires_at <= $now RETURN s.id AS id LIMIT 500"
)
_EXISTING = Statement(
    "sandboxes.existing", "UNWIND $ids AS id MATCH (s:Sandbox {id: id}) RETURN s.id AS id"
)


def find(store: Store, sandbox_id: str) -> Row | None:
    """A live sandbox's record, with no permission check. Callers use `permissions.authorise`."""
    return store.registry.read(_FIND, id=sandbox_id).first


def owned(store: Store, grant: Grant, skip: int, limit: int) -> list[str]:
    """The ids that a grant reaches, those of its seats included, newest first."""
    found = store.registry.read(
        _OWNED,
        owner=grant.owner,
        only=grant.sandbox,
        seat_prefix=SEAT_PREFIX,
        skip=skip,
        limit=limit,
    )
    return [row["id"] for row in found.rows]


def of_owner(store: Store, owner: str) -> list[Row]:
    """The `id`, `template`, `used_at` and `live` of the owner's sandboxes, without their seats'."""
    return store.registry.read(_OF_OWNER, owner=owner).rows


def renew(store: Store, row: Row) -> bool:
    """Restart the idle clock, in the registry and in `row`. Returns whether it did."""
    stored, now = row["sandbox"], row["now"]
    idle_ms = idle_ms_of(store, stored)
    # Each write is synced to disk, so a gain too small to notice is skipped.
    shortest_ms = min(idle_ms, store.config.hibernate_seconds * 1000)
    if now - stored["used_at"] > min(shortest_ms / 30, 30_000):
        expires_at = min(now + idle_ms, stored["ends_at"])
        with suppress(GraphFull):
            store.registry.write(_RENEW, id=stored["id"], now=now, expires_at=expires_at)
            stored |= {"used_at": now, "expires_at": expires_at}
            return True
    return False


def idle(store: Store, before: int) -> list[str]:
    """Sandboxes that are awake, and were last used before then. The longest unused come first."""
    return [row["id"] for row in store.registry.read(_IDLE, before=before).rows]


def count_awake(store: Store) -> int:
    return int(store.registry.read(_AWAKE).rows[0]["awake"])


def mark_awake(store: Store, sandbox: Sandbox, graph: Graph, size: int) -> bool:
    """Record that the sandbox is awake. False if another process woke it or cancelled that."""
    woken = store.registry.write(_WAKE, **_hibernation_state(sandbox), graph=graph.name, bytes=size)
    notify(store, sandbox_group(sandbox.id))
    return bool(woken.rows)


def bump_hibernation_count(store: Store, sandbox: Sandbox) -> bool:
    """Make any wake that is under way fail. False if the sandbox has changed meanwhile."""
    return bool(store.registry.write(_BUMP_COUNT, **_hibernation_state(sandbox)).rows)


def correct_size(store: Store, sandbox: Sandbox, size: int) -> None:
    store.registry.write(_RESIZE, **_hibernation_state(sandbox), bytes=size)


def hibernation_counts(store: Store, ids: list[str]) -> dict[str, int]:
    rows = store.registry.read(_HIBERNATION_COUNTS, ids=ids).rows
    return {row["id"]: row["naps"] for row in rows}


def graph_name(store: Store, sandbox_id: str) -> str | None:
    row = store.registry.read(_GRAPH, id=sandbox_id).first
    return row["graph"] if row else None


def transfer_visitor(store: Store, visitor: Grant | None, into: Grant) -> None:
    """Move an anonymous visitor's sandboxes, agents and lessons to `into`, and revoke their grant.

    The grant is revoked last, so a request that was cut short can be sent again.
    """
    if visitor is None or visitor.kind != "visitor":
        return
    if visitor.anonymous and visitor.owner != into.owner:
        lessons.copy(store, visitor.owner, into.owner)
        store.registry.write(_HAND_OVER, old=visitor.owner, new=into.owner, root=into.root)
        retention.keep_within_quota(store, into.owner)
        lessons.erase(store, visitor.owner)
    if visitor.root != into.root:
        revoke(store, visitor)


def remove(store: Store, sandbox_id: str) -> None:
    """Remove the sandbox, with its graph or bundle and the grants that are limited to it."""
    try:
        removed = store.registry.write(_REMOVE, id=sandbox_id)
    except GraphFull:
        with headroom.extra_memory(store):
            removed = store.registry.write(_REMOVE, id=sandbox_id)
    notify(store, sandbox_group(sandbox_id))
    for row in removed.rows:
        file_holds.release(store, graphs=row["graphs"], files=row["bundles"])


def expired(store: Store, now: int) -> list[str]:
    return [row["id"] for row in store.registry.read(_EXPIRED, now=now).rows]


def existing(store: Store, ids: list[str]) -> set[str]:
    return {row["id"] for row in store.registry.read(_EXISTING, ids=ids).rows}


def _hibernation_state(sandbox: Sandbox) -> Row:
    return {"id": sandbox.id, "bundle": sandbox.bundle, "naps": sandbox.hibernation_count}
