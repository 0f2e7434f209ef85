"""The warm pool: ready copies, so that a visitor needn't wait for one."""

from collections.abc import Sequence

from forkyard.graph.copy_queue import Priority
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.sandbox.store import Store
from forkyard.sandbox.templates import Template

_COUNT = Statement("pool.count", "MATCH (p:Spare {template: $template}) RETURN count(p) AS spares")
_ADD = Statement(
    "pool.add",
    """
    OPTIONAL MATCH (p:Spare {template: $template})
    WITH count(p) AS spares WHERE spares < $size
    CREATE (:Spare {template: $template, graph: $graph})
    RETURN spares
    """,
)
_TAKE = Statement(
    "pool.take",
    """
    MATCH (p:Spare {template: $template})
    WITH p, p.graph AS graph LIMIT 1
    DELETE p
    RETURN graph
    """,
)
_TRIM = Statement(
    "pool.trim",
    """
    MATCH (p:Spare)
    WITH p.template AS template, collect(p) AS spares
    UNWIND spares[CASE WHEN template IN $templates THEN $size ELSE 0 END..] AS surplus
    DELETE surplus
    """,
)


def spares(store: Store, template: Template) -> int:
    return int(store.registry.read(_COUNT, template=template.id).rows[0]["spares"])


def take(store: Store, template: Template) -> Graph:
    """A ready copy, or else a new one. Register it or `offer` it, or the reaper collects it."""
    if row := store.registry.write(_TAKE, template=template.id).first:
        return store.server.graph(row["graph"])
    return store.copier.copy(template.graph, Priority.VISITOR)


def offer(store: Store, template: Template, graph: Graph) -> None:
    """Pool an untouched copy, or delete it if the pool is full."""
    size = store.config.pool_size
    if not store.registry.write(_ADD, template=template.id, graph=graph.name, size=size).rows:
        graph.delete()


def top_up(store: Store, templates: Sequence[Template]) -> int:
    """Add one copy to each pool that is short. Returns how many were made."""
    short = [each for each in templates if spares(store, each) < store.config.pool_size]
    for template in short:
        offer(store, template, store.copier.copy(template.graph, Priority.REFILL))
    return len(short)


def trim(store: Store, templates: Sequence[Template]) -> None:
    """Drop spares of other templates, and those beyond the pool's size."""
    ids = [template.id for template in templates]
    store.registry.write(_TRIM, templates=ids, size=store.config.pool_size)
