"""Graphs that nothing refers to: forks of killed workers, and copies that were never registered."""

from collections.abc import Set

from forkyard.graph.names import Named
from forkyard.graph.statement import Statement
from forkyard.sandbox.store import Store

TEMPLATE_BUILD_SECONDS = 3600

_REFERENCED = Statement(
    "strays.referenced",
    """
    MATCH (n) WHERE n:Sandbox OR n:Spare OR n:Template
    UNWIND [n.graph, n.next_graph] + coalesce(n.graphs, []) AS name
    RETURN collect(name) AS names
    """,
)


def sweep(store: Store, active_runs: Set[str], now: int) -> list[str]:
    """Delete those that have been strays for longer than honest work could take."""
    found = store.namer.existing()
    referenced = set(store.registry.read(_REFERENCED).rows[0]["names"])
    strays = {each.graph.name: each for each in found if each.graph.name not in referenced}

    key = f"{store.config.namespace}:strays"
    seen = {name: int(at) for name, at in store.redis.hgetall(key).items()}
    since = {name: seen.get(name, now) for name in strays}
    with store.redis.pipeline() as pipeline:
        pipeline.delete(key)
        for name, at in since.items():
            pipeline.hset(key, name, str(at))
        pipeline.execute()

    overdue = [
        name
        for name, stray in strays.items()
        if now - since[name] > _grace_seconds(store, stray, active_runs) * 1000
    ]
    for name in overdue:
        strays[name].graph.delete()
    return overdue


def _grace_seconds(store: Store, stray: Named, active_runs: Set[str]) -> int:
    if stray.kind == "template":
        return TEMPLATE_BUILD_SECONDS
    if stray.holder and stray.holder not in active_runs:
        return 0
    return store.config.run_seconds + store.config.copy_wait_seconds
