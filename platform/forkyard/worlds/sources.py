"""Sources: copies of a template's graphs without indexes, which GRAPH.COPY can safely take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from forkyard.graph.copy_queue import Priority
from forkyard.graph.errors import GraphMissing
from forkyard.graph.images import Image
from forkyard.graph.indexes import Index
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import unindexed

# Each of a template's sources is [the graph that it stands for, its own name, indexes, bytes].
_FIND = Statement(
    "sources.find", "MATCH (t:Template {id: $id}) RETURN coalesce(t.sources, []) AS sources"
)
_ADD = Statement(
    "sources.add",
    """
    MATCH (t:Template {id: $id})
    SET t.sources = [s IN coalesce(t.sources, []) WHERE s[0] <> $source[0]] + [$source]
    """,
)


@dataclass(frozen=True)
class Source:
    graph: Graph
    indexes: tuple[Index, ...]
    """Those that each copy is given."""
    dump_bytes: int


def from_stored(store: Store, stored: Sequence[Sequence[Any]]) -> dict[str, Source]:
    """The stored sources, by the name of the template's graph that each is a copy of."""
    return {
        of: Source(store.server.graph(name), tuple(unindexed.decode(indexes)), size)
        for of, name, indexes, size in stored
    }


def ensure(store: Store, template_id: str, graph: Graph, known: Mapping[str, Source]) -> Source:
    """The source of one of a template's graphs, made now if it has none."""
    if source := _usable(graph, known):
        return source
    with tenant_lock(store, graph.name):
        if (row := store.registry.read(_FIND, id=template_id).first) is None:
            raise GraphMissing(graph.name)
        if source := _usable(graph, from_stored(store, row["sources"])):
            return source
        with unindexed.without_indexes(store, graph, graph.name) as indexes:
            copy = store.copier.copy(graph, Priority.VISITOR, kind="template")
        size = len(Image.of(copy).content)
        stored = [graph.name, copy.name, unindexed.encode(indexes), size]
        store.registry.write(_ADD, id=template_id, source=stored)
        return Source(copy, tuple(indexes), size)


def _usable(graph: Graph, known: Mapping[str, Source]) -> Source | None:
    """The known source, unless a restore into another cluster has put it on another shard."""
    source = known.get(graph.name)
    return source if source and source.graph.shard == graph.shard else None
