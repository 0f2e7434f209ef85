"""The site's capacity for awake sandboxes, and how much of it one address or class may take.

Each may hold `share_percent` of what the others leave. So no two of them fill the site, and a
newcomer gets in until it is really full.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from forkyard.access import controls
from forkyard.access.load_test_tenants import is_load_test_tenant
from forkyard.errors import Unavailable
from forkyard.graph.errors import GraphBusy, GraphFull
from forkyard.graph.node import FULL_SHARE
from forkyard.graph.statement import Statement
from forkyard.sandboxes import registry
from forkyard.sandboxes.usage import QuotaScope
from forkyard.settings.config import MEBIBYTE, Config
from forkyard.storage import headroom
from forkyard.storage.store import Store

# A typical copy of a template. The engine reports a graph's size only in whole megabytes.
GRAPH_BYTES = 2 * MEBIBYTE
# A network of 200,000 edges takes 3.1 times its dump.
MEMORY_PER_DUMP_BYTE = 3
LARGE_BYTES = 2 * MEBIBYTE
CROWDED_SHARE = 0.9

# What the log, the runs and a large dataset of the awake sandbox `s` take.
CONTENT_BYTES = f"coalesce(s.world_bytes, 0) + {MEMORY_PER_DUMP_BYTE} * coalesce(s.graph_bytes, 0)"
_MEMORY = (
    "coalesce(s.shelf_bytes, 0) + "
    f"CASE WHEN s.graph IS NULL THEN 0 ELSE {GRAPH_BYTES} + {CONTENT_BYTES} END"
)
_TOTALS = f"count(s.graph) AS awake, toInteger(sum({_MEMORY})) AS memory"
_OF_ADDRESS = Statement(
    "capacity.of_address", "MATCH (s:Sandbox {address: $key}) RETURN " + _TOTALS
)
_OF_CLASS = Statement("capacity.of_class", "MATCH (s:Sandbox {classroom: $key}) RETURN " + _TOTALS)
_LARGEST = Statement(
    "capacity.largest",
    f"""
    MATCH (s:Awake) WHERE NOT s:Throwaway
    WITH coalesce(s.classroom, s.address) AS key, {_TOTALS}
    RETURN coalesce(max(awake), 0) AS awake, coalesce(max(memory), 0) AS memory
    """,
)


class SiteFull(Unavailable):
    code = "full_house"
    detail = "Every sandbox that this site has room for is in use. Try again shortly."
    retry_after = 30


class ShareTaken(Unavailable):
    def __init__(self, scope: QuotaScope) -> None:
        super().__init__(_share_taken(scope, "sandboxes"), code="full_house", retry_after=30)


class NoMemory(GraphFull):
    detail = "The graph database has no memory for another sandbox. Those that are open still work."


def count_always_allowed(config: Config, scope: QuotaScope) -> int:
    """How many sandboxes an address may hold whatever its share: one person's worth."""
    return 1 if scope.classroom else config.sandboxes_per_visitor


def require_memory(store: Store, scope: QuotaScope, size: int) -> None:
    """Refuse unless there is memory for one more sandbox, whose log and runs take `size`."""
    _require_memory(store, scope, size, _held(store, scope)["memory"])


def require_room_to_wake(store: Store, scope: QuotaScope, size: int) -> None:
    config, held = controls.limits(store), _held(store, scope)
    free = config.max_awake - registry.count_awake(store)
    if free <= 0:
        raise SiteFull
    awake = held["awake"]
    if awake >= count_always_allowed(config, scope) and awake >= _share(config, awake, free):
        raise ShareTaken(scope)
    _require_memory(store, scope, size, held["memory"])


@contextmanager
def loading(store: Store, size: int) -> Iterator[None]:
    """Load large sandboxes one at a time. Otherwise several could pass the same memory check."""
    deadline = time.monotonic() + store.config.copy_wait_seconds
    too_late = GraphBusy("Too many large sandboxes are waiting to be loaded.")
    prefix = f"{store.config.namespace}:loading:"
    large = size >= LARGE_BYTES
    with store.fair_locks.hold(prefix, 0, deadline, too_late) if large else nullcontext():
        yield


def is_crowded(store: Store) -> bool:
    """Whether somebody is refused, or soon will be, for want of room."""
    config, awake = controls.limits(store), registry.count_awake(store)
    memories = [memory for _, memory in headroom.memory_by_shard(store)]
    if awake >= config.max_awake * CROWDED_SHARE or any(memory.full for memory in memories):
        return True
    (largest,) = store.registry.read(_LARGEST).rows
    free = {"awake": config.max_awake - awake}
    if memories:
        free["memory"] = sum(int(each.limit * FULL_SHARE) - each.used for each in memories)
    return any(
        largest[what] >= CROWDED_SHARE * _share(config, largest[what], free[what]) for what in free
    )


def _held(store: Store, scope: QuotaScope) -> dict[str, int]:
    if is_load_test_tenant(scope.owner):
        return {"awake": 0, "memory": 0}
    statement = _OF_CLASS if scope.classroom else _OF_ADDRESS
    return store.registry.read(statement, key=scope.classroom or scope.address).rows[0]


def _require_memory(store: Store, scope: QuotaScope, size: int, held: int) -> None:
    free = {
        shard.tag: max(int(memory.limit * FULL_SHARE) - memory.used, 0)
        for shard, memory in headroom.memory_by_shard(store)
    }
    if not free:
        return
    # Runs go to the journal's shard, wherever the sandbox's graph is.
    if not any(free.values()) or size > free.get(store.journal.shard.tag, size):
        raise NoMemory
    if held and held + GRAPH_BYTES + size > _share(store.config, held, sum(free.values())):
        raise GraphFull(_share_taken(scope, "memory"))


def _share(config: Config, held: int, free: int) -> float:
    return (held + free) * config.share_percent / 100


def _share_taken(scope: QuotaScope, what: str) -> str:
    whose = "class" if scope.classroom else "network"
    return (
        f"Your {whose} is using its share of this site's {what}. Sandboxes that nobody is using "
        "make way, so try again shortly."
    )
