"""Lasting sandboxes, which hibernate but never expire: a seat's, and an account's up to a quota.

One that has hibernated for as long as a visitor's would have lived is labelled `Dormant`. It is
then only a record and a file, and no longer counts toward the site, its address or its class.
"""

from forkyard.access import controls
from forkyard.access.grants import ACCOUNT_PREFIX
from forkyard.graph.statement import Statement
from forkyard.sandboxes import usage
from forkyard.sandboxes.sandbox import FOREVER
from forkyard.settings.config import Config
from forkyard.storage.store import Store

_LAST = f"SET s.lasting = true, s.expires_at = {FOREVER}, s.ends_at = {FOREVER}"

_OF_ACCOUNT = Statement(
    "retention.of_account",
    f"""
    MATCH (s:Sandbox {{owner: $owner}}) WITH s WHERE s.expires_at > timestamp()
    RETURN s.id AS id, s.lasting AS lasting, {usage.BYTES_OF_SANDBOX} AS bytes
    ORDER BY s.used_at DESC, id
    """,
)
_KEEP = Statement(
    "retention.keep",
    f"""
    MATCH (mine:Sandbox {{owner: $owner}})
    WITH collect(mine) AS held, count(mine.lasting) AS lasting
    UNWIND CASE WHEN lasting = $lasting THEN [s IN held WHERE s.id IN $ids] ELSE [] END AS s
    {_LAST}
    """,
)
_KEEP_ALL = Statement(
    "retention.keep_all",
    f"MATCH (s:Sandbox) WHERE s.seat IS NOT NULL OR s.owner STARTS WITH $prefix {_LAST}",
)
_WAITING = Statement(
    "retention.waiting",
    """
    MATCH (s:Sandbox) WHERE s.expires_at < $before
    WITH DISTINCT s.owner AS owner WHERE owner STARTS WITH $prefix
    RETURN owner
    """,
)
_LONG_ASLEEP = "s.lasting AND s.graph IS NULL AND s.used_at < $before"
_FIND_DORMANT = Statement(
    "retention.find_dormant",
    f"MATCH (s:Sandbox) WHERE NOT s:Dormant AND {_LONG_ASLEEP} RETURN s.id AS id LIMIT 2000",
)
_MARK_DORMANT = Statement(
    "retention.mark_dormant",
    f"UNWIND $ids AS id MATCH (s:Sandbox {{id: id}}) WITH s WHERE {_LONG_ASLEEP} SET s:Dormant",
)
_SEATLESS = Statement(
    "retention.seatless",
    """
    MATCH (s:Sandbox) WHERE s.seat IS NOT NULL
    OPTIONAL MATCH (seat:Seat {id: s.seat})
    OPTIONAL MATCH (c:Class {id: s.classroom})
    WITH s, seat, c WHERE seat IS NULL OR c IS NULL
    RETURN s.id AS id
    """,
)


def sandbox_limit(config: Config, owner: str) -> int:
    """How many sandboxes a visitor or an account may hold."""
    if owner.startswith(ACCOUNT_PREFIX):
        return max(config.sandboxes_per_account, config.sandboxes_per_visitor)
    return config.sandboxes_per_visitor


def keep_within_quota(store: Store, owner: str) -> None:
    """Make sandboxes that have joined an account lasting, the latest used first."""
    if not owner.startswith(ACCOUNT_PREFIX):
        return
    config, rows = controls.limits(store), store.registry.read(_OF_ACCOUNT, owner=owner).rows
    lasting = [row["bytes"] for row in rows if row["lasting"]]
    places = sandbox_limit(config, owner) - len(lasting)
    room = usage.limit_of(config, owner) - sum(lasting)
    chosen: list[str] = []
    for row in rows:
        if not row["lasting"] and len(chosen) < places and row["bytes"] <= room:
            chosen.append(row["id"])
            room -= row["bytes"]
    if chosen:
        store.registry.write(_KEEP, owner=owner, ids=chosen, lasting=len(lasting))


def keep_all(store: Store) -> None:
    """Make all of format 1's seats' and accounts' sandboxes lasting, since it had no quota."""
    store.registry.write(_KEEP_ALL, prefix=ACCOUNT_PREFIX)


def keep_where_room(store: Store, expiring_before: int = FOREVER) -> None:
    """Make accounts' sandboxes lasting where there is now room."""
    for row in store.registry.read(_WAITING, prefix=ACCOUNT_PREFIX, before=expiring_before).rows:
        keep_within_quota(store, row["owner"])


def mark_dormant(store: Store, now: int) -> None:
    before = now - store.config.sandbox_idle_seconds * 1000
    while found := store.registry.read(_FIND_DORMANT, before=before).rows:
        store.registry.write(_MARK_DORMANT, ids=[row["id"] for row in found], before=before)


def without_seat(store: Store) -> list[str]:
    """Sandboxes that were left behind when the removal of their seat or class was cut short."""
    return [row["id"] for row in store.registry.read(_SEATLESS).rows]
