"""The warm pool: ready copies on each shard, so that a visitor needn't wait for one."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from forkyard.graph.copy_queue import Priority
from forkyard.graph.errors import GraphBusy, GraphDown
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.sandboxes import placement
from forkyard.sandboxes.capacity import GRAPH_BYTES, MEMORY_PER_DUMP_BYTE
from forkyard.storage.store import Store
from forkyard.worlds import forks
from forkyard.worlds.log import Entry
from forkyard.worlds.replay import ReplayFailed, WriteLookup, replay
from forkyard.worlds.templates import Template

_COUNT = Statement(
    "pool.count",
    """
    MATCH (p:Spare {template: $template}) WITH p WHERE coalesce(p.shard, '') IN $shards
    RETURN count(p) AS spares
    """,
)
_ADD = Statement(
    "pool.add",
    """
    OPTIONAL MATCH (p:Spare {template: $template})
    WITH size([p IN collect(p) WHERE coalesce(p.shard, '') = $shard]) AS spares WHERE spares < $size
    CREATE (:Spare {template: $template, shard: $shard, graph: $graph})
    RETURN spares
    """,
)
_TAKE = Statement(
    "pool.take",
    """
    MATCH (p:Spare {template: $template}) WITH p WHERE coalesce(p.shard, '') = $shard
    WITH p, p.graph AS graph LIMIT 1
    DELETE p
    RETURN graph
    """,
)
_TRIM = Statement(
    "pool.trim",
    """
    MATCH (p:Spare)
    WITH p.template + coalesce(p.shard, '') AS pool, collect(p) AS spares
    UNWIND spares[coalesce($sizes[pool], 0)..] AS surplus
    DELETE surplus
    """,
)
_ALL = Statement("pool.all", "MATCH (p:Spare) RETURN p.graph AS graph")
_FORGET = Statement("pool.forget", "MATCH (p:Spare) WITH p WHERE p.graph IN $graphs DELETE p")


class PoolTarget(NamedTuple):
    template: Template
    """The build on this pool's shard."""
    size: int


def usual_size(pool_size: int, template: Template) -> int:
    """A large graph's pool takes about as much memory as a small one's."""
    memory = max(template.large_bytes * MEMORY_PER_DUMP_BYTE, GRAPH_BYTES)
    return math.ceil(pool_size * GRAPH_BYTES / memory)


def spares(store: Store, template: Template) -> int:
    """The number of the template's ready copies on all shards."""
    return _count(store, template, list(template.by_shard()))


def spares_on_shard(store: Store, template: Template) -> int:
    return _count(store, template, [template.shard])


def take(store: Store, template: Template) -> Graph:
    """A ready copy, or else a new one. Register it or `offer` it, or the reaper deletes it."""
    while row := store.registry.write(_TAKE, template=template.id, shard=template.shard).first:
        if (graph := store.server.graph(row["graph"])).exists():
            return graph
    # Somebody is waiting, and this is several times as quick as GRAPH.COPY.
    if image := forks.image_of(store, template.source(store), Priority.VISITOR):
        return store.copier.restore(image)
    return template.copy(store, Priority.VISITOR)


def offer(store: Store, template: Template, graph: Graph, size: int) -> None:
    """Add an unused copy to the pool, or delete it if the pool holds `size` already."""
    spare = {"template": template.id, "shard": template.shard, "graph": graph.name}
    if not store.registry.write(_ADD, **spare, size=size).rows:
        graph.delete()


def top_up(store: Store, wanted: Sequence[PoolTarget]) -> int:
    """Add one copy to each pool that is short, where its shard has room. Returns how many."""
    made = 0
    for template, size in wanted:
        with suppress(GraphDown):
            short = spares_on_shard(store, template) < size
            if short and not placement.is_full(store, template.graph.shard):
                offer(store, template, template.copy(store, Priority.REFILL), size)
                made += 1
    return made


def trim(store: Store, wanted: Sequence[PoolTarget]) -> None:
    """Drop spares of other templates, those beyond each pool's size, and those with no graph."""
    store.registry.write(_TRIM, sizes={each.id + each.shard: size for each, size in wanted})
    forget_lost(store)


def forget_lost(store: Store) -> None:
    with suppress(GraphDown):
        if (pooled := set(names(store))) and (lost := pooled - set(store.server.names())):
            store.registry.write(_FORGET, graphs=sorted(lost))


def delete_all(store: Store) -> None:
    """Delete every ready copy. This works even on an engine too full to take a write."""
    for name in names(store):
        store.server.graph(name).delete()


def names(store: Store) -> list[str]:
    return [row["graph"] for row in store.registry.read(_ALL).rows]


def _count(store: Store, template: Template, shards: list[str]) -> int:
    return int(store.registry.read(_COUNT, template=template.id, shards=shards).rows[0]["spares"])


def take_and_replay(
    store: Store, template: Template, writes: WriteLookup, entries: Sequence[Entry]
) -> Graph:
    """A new graph with this log. Register it or delete it, or the reaper deletes it."""
    graph = take(store, template)
    try:
        replay(graph, writes, entries)
    except (ReplayFailed, GraphBusy):
        graph.delete()
        raise
    return graph
