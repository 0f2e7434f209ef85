"""Deletes grants that are idle, that never opened anything, or that pass an address's limit."""

from forkyard.access.grants import VISITOR_PREFIX
from forkyard.graph.statement import Statement
from forkyard.storage import downtime
from forkyard.storage.store import Store

_HOLDINGS = """
    OPTIONAL MATCH (s:Sandbox {owner: g.owner})
    WITH g, count(s) AS sandboxes
    OPTIONAL MATCH (h:Holder {owner: g.owner})
    WITH g, sandboxes, count(h) AS seats
    WITH g, sandboxes + seats > 0 AS holds_something
"""
# A link lasts as long as its sandbox.
_IDLE = Statement(
    "grants.expire",
    """
    MATCH (g:Grant) WHERE g.used_at < $before
    WITH g WHERE g.kind <> 'share'
    WITH g LIMIT 1000 DELETE g
    """,
)
_UNUSED = Statement(
    "grants.expire_unused",
    "    MATCH (g:Unused) WHERE g.used_at < $before WITH g LIMIT 2000"
    + _HOLDINGS
    + """
    MATCH (each:Grant {root: g.id})
    WITH g, holds_something, collect(each) AS family
    REMOVE g:Unused
    FOREACH (each IN CASE WHEN holds_something THEN [] ELSE family END | DELETE each)
    """,
)
_OVER_LIMIT = Statement(
    "grants.crowds",
    """
    MATCH (g:Grant) WHERE g.address IS NOT NULL
    WITH g.address AS address, count(g) - $most AS surplus WHERE surplus > 0
    RETURN address, surplus
    """,
)
_DELETE_SURPLUS = Statement(
    "grants.thin_out",
    "    MATCH (g:Grant {address: $address})"
    + _HOLDINGS
    + """
    WHERE NOT holds_something
    WITH g ORDER BY g.used_at LIMIT $surplus
    MATCH (each:Grant {root: g.id})
    DELETE each
    """,
)
_MARK_UNUSED = Statement(
    "grants.mark_unused",
    """
    MATCH (g:Grant)
    WHERE g.kind = 'visitor' AND g.root = g.id AND g.owner STARTS WITH $prefix
      AND NOT g.owner IN $taught
    SET g:Unused
    """,
)


def expire(store: Store, now: int) -> None:
    config = store.config
    lifetimes = (_IDLE, config.grant_idle_seconds), (_UNUSED, config.unused_visitor_seconds)
    for statement, seconds in lifetimes:
        store.registry.write(statement, before=downtime.uptime_start(store, now, seconds * 1000))


def limit_per_address(store: Store) -> None:
    """Delete an address's oldest visitors who hold nothing, down to `visitors_per_address`."""
    for row in store.registry.read(_OVER_LIMIT, most=store.config.visitors_per_address).rows:
        store.registry.write(_DELETE_SURPLUS, **row)


def mark_unused(store: Store, except_owners: list[str]) -> None:
    """Mark format 1's visitors as unused. `expire` then spares those who hold something."""
    store.registry.write(_MARK_UNUSED, prefix=VISITOR_PREFIX, taught=except_owners)
