"""Stored bytes: counting a sandbox's, and the quotas of an owner, an address and a class.

A sandbox's record has five counts. `world_bytes` is its log and its runs, awake or in a bundle.
`shelf_bytes` is its replaced logs. `share_bytes` and `alternative_bytes` are the files of its
links and of its alternatives. `graph_bytes` is its copy of the dataset, if that is large.
"""

from contextlib import suppress
from dataclasses import dataclass

import redis

from forkyard.access.grants import ACCOUNT_PREFIX
from forkyard.access.load_test_tenants import is_load_test_tenant
from forkyard.errors import OverQuota
from forkyard.graph.errors import GraphFull, GraphMissing
from forkyard.graph.fair_lock import Count
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.settings.config import MEBIBYTE, Config
from forkyard.storage.store import Store
from forkyard.worlds import lessons

# What the engine spends on an event, a run, a step or a decision, besides its text.
RECORD_BYTES = 500
# Small writes are counted in batches, so that a write needn't touch the registry.
BATCH_BYTES = 256 * 1024
BATCH_SECONDS = 86_400

BYTES_OF_SANDBOX = (
    "4000 + coalesce(s.world_bytes, 0) + coalesce(s.shelf_bytes, 0) + coalesce(s.share_bytes, 0)"
    " + coalesce(s.alternative_bytes, 0) + coalesce(s.graph_bytes, 0)"
)
"""A Cypher expression for the bytes of a sandbox `s`. An empty one has a record and a file."""

_GRAPH = Statement(
    "usage.graph",
    "MATCH (s:Sandbox {id: $id}) RETURN s.graph AS graph, s.owner AS owner, s.address AS address",
)
_LOG = Statement("usage.log", "MATCH (log:_Log) RETURN log.seq AS events, log.bytes AS bytes")
_JOURNAL = Statement(
    "usage.journal",
    """
    CALL { MATCH (r:Run {sandbox: $id}) RETURN sum(r.bytes) AS runs }
    CALL { MATCH (k:Shelf {sandbox: $id}) RETURN sum(coalesce(k.bytes, size(k.events))) AS undo }
    RETURN toInteger(runs) AS runs, toInteger(undo) AS undo
    """,
)
# The runs of a sandbox that has hibernated since they were counted are no longer all there.
_STORE = Statement(
    "usage.store",
    """
    MATCH (s:Sandbox {id: $id})
    SET s.shelf_bytes = $undo,
        s.world_bytes = CASE WHEN s.graph = $graph THEN $world ELSE s.world_bytes END
    """,
)
_HELD = Statement(
    "usage.held",
    f"""
    WITH timestamp() - $recent_ms AS since
    CALL {{ MATCH (s:Sandbox {{owner: $owner}}) RETURN sum({BYTES_OF_SANDBOX}) AS own }}
    CALL {{ MATCH (n:Lessons {{owner: $owner}}) RETURN sum(n.bytes) AS own_lessons }}
    CALL {{ MATCH (s:Sandbox {{classroom: $classroom}}) RETURN sum({BYTES_OF_SANDBOX}) AS class }}
    CALL {{
      WITH since MATCH (s:Sandbox {{address: $address}})
      RETURN sum(CASE WHEN s.used_at > since THEN {BYTES_OF_SANDBOX} END) AS address
    }}
    CALL {{
      WITH since MATCH (n:Lessons {{address: $address}})
      RETURN sum(CASE WHEN n.used_at > since THEN n.bytes END) AS address_lessons
    }}
    RETURN toInteger(own + own_lessons) AS owner, toInteger(class) AS class,
           toInteger(address + address_lessons) AS address
    """,
)


class StorageFull(OverQuota):
    def __init__(self, detail: str, excess: int) -> None:
        super().__init__(detail, code="storage_quota", retry_after=60)
        self.excess = excess


@dataclass(frozen=True)
class QuotaScope:
    """Whose quotas a sandbox counts toward: its owner's, and its class's or else its address's."""

    owner: str
    address: str
    classroom: str | None = None

    @classmethod
    def of(cls, sandbox: Sandbox) -> "QuotaScope":
        classroom = sandbox.enrolment.classroom if sandbox.enrolment else None
        return cls(sandbox.owner, sandbox.address, classroom)


@dataclass(frozen=True)
class StoredBytes:
    owner: int
    group: int
    """The class's, or else the address's."""


def bytes_of(*records: Row) -> int:
    texts = (each for record in records for each in record.values() if isinstance(each, str))
    return RECORD_BYTES * len(records) + sum(len(text.encode()) for text in texts)


def log_bytes(events: int, parameter_bytes: int) -> int:
    """Parameters are stored in the event, and usually once more in the world."""
    return events * RECORD_BYTES + 2 * parameter_bytes


def limit_of(config: Config, owner: str) -> int:
    if owner.startswith(ACCOUNT_PREFIX):
        return max(config.bytes_per_account, config.bytes_per_visitor)
    return config.bytes_per_visitor


def stored_bytes(store: Store, scope: QuotaScope) -> StoredBytes:
    (row,) = store.registry.read(
        _HELD,
        owner=scope.owner,
        address=scope.address,
        classroom=scope.classroom or "none",
        recent_ms=store.config.address_bytes_seconds * 1000,
    ).rows
    return StoredBytes(row["owner"], row["class" if scope.classroom else "address"])


def require_room(store: Store, scope: QuotaScope, more: int = 0) -> None:
    if is_load_test_tenant(scope.owner):
        return
    config, now = store.config, stored_bytes(store, scope)
    own, group, most = now.owner + more, now.group + more, limit_of(config, scope.owner)
    if own > most:
        remedy = "Revoke some links" if scope.classroom else "Delete a sandbox, or revoke links"
        needs = f", and this needs {_size(more)} more" if more >= BATCH_BYTES else ""
        taken = f"take {_size(now.owner)} of your {_size(most)}{needs}"
        raise StorageFull(f"Your sandboxes, runs and links {taken}. {remedy}.", own - most)
    if scope.classroom:
        # A few greedy seats must not stop the learners who have stored little.
        most = config.bytes_per_class
        excess = min(group - most, own - most // config.seats_per_class)
        who, remedy = "class", "Its instructor can remove seats that nobody uses."
    else:
        most = config.bytes_per_address
        excess = group - most
        who, remedy = "network", "Delete a sandbox, or try again when others have expired."
    if excess > 0:
        detail = f"That would pass the {_size(most)} that your {who} may store. {remedy}"
        raise StorageFull(detail, excess)


def charge(store: Store, sandbox: Sandbox, more: int) -> Count:
    """The count for a small write, to be made before it.

    While Redis is down, such writes are counted only at the end of a run and at hibernation.
    """
    key = f"{store.config.namespace}:uncounted:{sandbox.id}"

    def check(uncounted: int, _seconds_left: int) -> None:
        if uncounted >= min(BATCH_BYTES, store.config.bytes_per_visitor // 16):
            recount(store, sandbox.id)
            require_room(store, QuotaScope.of(sandbox), more)
            with suppress(redis.RedisError):
                store.redis.set(key, more, ex=BATCH_SECONDS)

    return Count(key, more, BATCH_SECONDS, check)


def recount(store: Store, sandbox_id: str) -> None:
    """Bring a sandbox's counts up to date, and that of its owner's lessons."""
    if (row := store.registry.read(_GRAPH, id=sandbox_id).first) is None:
        return
    (journal,) = store.journal.read(_JOURNAL, id=sandbox_id).rows
    graph = world = None
    with suppress(GraphMissing):
        if row["graph"] and (log := store.server.graph(row["graph"]).read(_LOG).first):
            graph, world = row["graph"], journal["runs"] + log_bytes(log["events"], log["bytes"])
    with suppress(GraphFull):
        store.registry.write(_STORE, id=sandbox_id, graph=graph, world=world, undo=journal["undo"])
        lessons.count_bytes(store, row["owner"], row["address"])


def _size(count: int) -> str:
    return f"{count / MEBIBYTE:,.1f} MiB" if count >= MEBIBYTE else f"{count:,} bytes"
