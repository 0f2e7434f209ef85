"""Finding, listing, handing over and removing sandboxes."""

from forkyard.graph.statement import Row, Statement
from forkyard.sandbox.grants import Grant, revoke
from forkyard.sandbox.store import Store

_FIND = Statement(
    "sandboxes.find",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s, timestamp() AS now WHERE s.expires_at > now
    MATCH (t:Template {id: s.template})
    RETURN properties(s) AS sandbox, properties(t) AS template, now
    """,
)
_OWNED = Statement(
    "sandboxes.owned",
    """
    MATCH (s:Sandbox {owner: $owner})
    WITH s WHERE s.expires_at > timestamp() AND coalesce($only, s.id) = s.id
    RETURN s.id AS id ORDER BY s.created_at DESC, id SKIP $skip LIMIT $limit
    """,
)
_RENEW = Statement("sandboxes.renew", "MATCH (s:Sandbox {id: $id}) SET s.expires_at = $expires_at")
_HAND_OVER = Statement("sandboxes.hand_over", "MATCH (s:Sandbox {owner: $old}) SET s.owner = $new")
_REMOVE = Statement(
    "sandboxes.remove",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s, [name IN [s.graph, s.next_graph] WHERE name IS NOT NULL] AS graphs
    DELETE s
    RETURN graphs
    """,
)
_EXPIRED = Statement(
    "sandboxes.expired", "MATCH (s:Sandbox) WHERE s.expires_at <= $now RETURN s.id AS id LIMIT 500"
)
_EXISTING = Statement(
    "sandboxes.existing", "UNWIND $ids AS id MATCH (s:Sandbox {id: id}) RETURN s.id AS id"
)


def find(store: Store, sandbox_id: str) -> Row | None:
    """A live sandbox's record. Callers go through the door instead."""
    return store.registry.read(_FIND, id=sandbox_id).first


def owned(store: Store, grant: Grant, skip: int, limit: int) -> list[str]:
    """The ids that a grant reaches, newest first."""
    found = store.registry.read(
        _OWNED, owner=grant.owner, only=grant.sandbox, skip=skip, limit=limit
    )
    return [row["id"] for row in found.rows]


def renew(store: Store, row: Row) -> None:
    """Restart the idle clock, in the registry and in `row`."""
    stored, idle_ms = row["sandbox"], store.config.sandbox_idle_seconds * 1000
    expires_at = min(row["now"] + idle_ms, stored["ends_at"])
    # Each write is synced to disk, so a gain too small to notice is skipped.
    if expires_at - stored["expires_at"] > min(idle_ms / 100, 30_000):
        store.registry.write(_RENEW, id=stored["id"], expires_at=expires_at)
        stored["expires_at"] = expires_at


def absorb(store: Store, visitor: Grant | None, into: Grant) -> None:
    """Move an anonymous visitor's sandboxes to another owner, and retire the visitor's grant."""
    if visitor is None or visitor.kind != "visitor":
        return
    if visitor.anonymous and visitor.owner != into.owner:
        store.registry.write(_HAND_OVER, old=visitor.owner, new=into.owner)
    if visitor.root != into.root:
        revoke(store, visitor)


def remove(store: Store, sandbox_id: str) -> None:
    for row in store.registry.write(_REMOVE, id=sandbox_id).rows:
        for name in row["graphs"]:
            store.server.graph(name).delete()


def expired(store: Store, now: int) -> list[str]:
    return [row["id"] for row in store.registry.read(_EXPIRED, now=now).rows]


def existing(store: Store, ids: list[str]) -> set[str]:
    return {row["id"] for row in store.registry.read(_EXISTING, ids=ids).rows}
