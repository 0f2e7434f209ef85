"""The warm pool: ready copies, so that a visitor needn't wait for one."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from forkyard.graph.copy_queue import Priority
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.sandbox import classes, controls, registry, templates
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
    UNWIND spares[coalesce($sizes[template], 0)..] AS surplus
    DELETE surplus
    """,
)


class Stock(NamedTuple):
    template: Template
    size: int


def stocks(store: Store, offered: Sequence[Template]) -> list[Stock]:
    """How many copies to have ready: the usual number, and more for classes about to start."""
    config = controls.limits(store)
    known = {template.id: template for template in offered}
    sizes = Counter(dict.fromkeys(known, config.pool_size))
    if shortfalls := classes.shortfalls(store):
        room = max(config.max_awake - registry.count_awake(store), 0)
        for row in shortfalls:
            sizes[row["template"]] += (extra := min(row["short"], room))
            room -= extra
    found = ((known.get(each) or templates.find(store, each), size) for each, size in sizes.items())
    return [Stock(template, size) for template, size in found if template]


def spares(store: Store, template: Template) -> int:
    return int(store.registry.read(_COUNT, template=template.id).rows[0]["spares"])


def take(store: Store, template: Template) -> Graph:
    """A ready copy, or else a new one. Register it or `offer` it, or the reaper collects it."""
    if row := store.registry.write(_TAKE, template=template.id).first:
        return store.server.graph(row["graph"])
    return store.copier.copy(template.graph, Priority.VISITOR)


def offer(store: Store, template: Template, graph: Graph, size: int) -> None:
    """Pool an untouched copy, or delete it if the pool holds `size` already."""
    if not store.registry.write(_ADD, template=template.id, graph=graph.name, size=size).rows:
        graph.delete()


def top_up(store: Store, wanted: Sequence[Stock]) -> int:
    """Add one copy to each pool that is short. Returns how many were made."""
    short = [each for each in wanted if spares(store, each.template) < each.size]
    for template, size in short:
        offer(store, template, store.copier.copy(template.graph, Priority.REFILL), size)
    return len(short)


def trim(store: Store, wanted: Sequence[Stock]) -> None:
    """Drop spares of other templates, and those beyond each pool's size."""
    store.registry.write(_TRIM, sizes={template.id: size for template, size in wanted})
