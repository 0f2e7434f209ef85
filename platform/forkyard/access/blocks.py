"""Visitors and network addresses that an admin has blocked."""

from dataclasses import dataclass
from typing import Literal

from forkyard.errors import Forbidden
from forkyard.graph.statement import Statement
from forkyard.storage.notifications import access_group, notify
from forkyard.storage.store import Store

Kind = Literal["visitor", "address"]

_ADD = Statement(
    "blocks.add",
    """
    MERGE (b:Block {key: $key}) ON CREATE SET b.created_at = timestamp()
    SET b.kind = $kind, b.reason = $reason
    RETURN properties(b) AS block
    """,
)
_FIND = Statement("blocks.find", "UNWIND $keys AS key MATCH (b:Block {key: key}) RETURN key")
_LIST = Statement(
    "blocks.list",
    """
    MATCH (b:Block)
    RETURN properties(b) AS block ORDER BY b.created_at DESC, b.key SKIP $skip LIMIT $limit
    """,
)
_LIFT = Statement("blocks.lift", "MATCH (b:Block {key: $key}) DELETE b RETURN 1")


class Blocked(Forbidden):
    code = "blocked"
    detail = "An admin of this site has blocked you, or your network."


@dataclass(frozen=True)
class Block:
    key: str
    """A grant's owner, or the hash of an address."""
    kind: Kind
    reason: str
    created_at: int


def add(store: Store, key: str, kind: Kind, reason: str) -> Block:
    (row,) = store.registry.write(_ADD, key=key, kind=kind, reason=reason).rows
    notify(store, access_group(key))
    return Block(**row["block"])


def blocked_keys(store: Store, keys: list[str]) -> set[str]:
    return {row["key"] for row in store.registry.read(_FIND, keys=keys).rows}


def check(store: Store, key: str) -> None:
    if blocked_keys(store, [key]):
        raise Blocked


def listed(store: Store, skip: int, limit: int) -> list[Block]:
    rows = store.registry.read(_LIST, skip=skip, limit=limit).rows
    return [Block(**row["block"]) for row in rows]


def lift(store: Store, key: str) -> bool:
    return bool(store.registry.write(_LIFT, key=key).rows)
