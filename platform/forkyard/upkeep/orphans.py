"""Deletes what nothing refers to: killed workers' forks, and unregistered copies and files."""

from collections.abc import Iterable, Set
from contextlib import suppress

from forkyard.graph.errors import GraphDown
from forkyard.graph.fork_holds import ForkHolds
from forkyard.graph.names import NamedGraph
from forkyard.graph.statement import Statement
from forkyard.storage import file_holds
from forkyard.storage.store import Store
from forkyard.worlds import templates

TEMPLATE_BUILD_SECONDS = 3600
FILE_GRACE_SECONDS = 3600
# Long enough to replay the longest log, besides any wait for a copy.
REPLAY_SECONDS = 120

_GRAPHS = Statement(
    "orphans.graphs",
    """
    MATCH (s:Awake) RETURN collect(s.graph) + collect(s.next_graph) AS names
    UNION ALL MATCH (p:Spare) RETURN collect(p.graph) AS names
    UNION ALL MATCH (t:Template) RETURN t.graphs + [s IN coalesce(t.sources, []) | s[1]] AS names
    """,
)
_FILES = Statement(
    "orphans.files",
    """
    MATCH (s:Sandbox) RETURN collect(s.bundle) + collect(s.next_bundle) AS names
    UNION ALL MATCH (s:Sandbox) UNWIND s.alternative_files AS name RETURN collect(name) AS names
    UNION ALL MATCH (g:Grant) RETURN collect(g.bundle) AS names
    UNION ALL MATCH (j:Job) RETURN j.files AS names
    """,
)


def delete_graphs(store: Store, active_runs: Set[str], now: int) -> list[str]:
    """Delete graphs that have been orphans for longer than any real work could take."""
    found = {each.graph.name: each for each in store.namer.existing()}
    forks = [name for name, each in found.items() if each.kind == "fork"]
    ages = _ages(store, _GRAPHS, found.keys() - ForkHolds(store.redis).held(forks), now)
    overdue = [
        name for name, age in ages.items() if age > _grace_seconds(store, found[name], active_runs)
    ]
    for name in overdue:
        with suppress(GraphDown):
            found[name].graph.delete()
    return overdue


def delete_files(store: Store, now: int) -> list[str]:
    datasets = {each.origin.file for each in templates.imported(store) if each.origin}
    ages = _ages(store, _FILES, set(store.files.names()) - datasets, now)
    overdue = [name for name, age in ages.items() if age > FILE_GRACE_SECONDS]
    file_holds.release(store, files=overdue)
    return overdue


def _ages(store: Store, references: Statement, names: Iterable[str], now: int) -> dict[str, float]:
    """For each name that nothing refers to, the seconds since it was first seen so."""
    referenced = {name for row in store.registry.read(references).rows for name in row["names"]}
    key = f"{store.config.namespace}:{references.name}"
    seen = store.redis.hgetall(key)
    since = {name: int(seen.get(name, now)) for name in names if name not in referenced}
    with store.redis.pipeline() as pipeline:
        pipeline.delete(key)
        for name, at in since.items():
            pipeline.hset(key, name, str(at))
        pipeline.execute()
    return {name: (now - at) / 1000 for name, at in since.items()}


def _grace_seconds(store: Store, orphan: NamedGraph, active_runs: Set[str]) -> int:
    if orphan.kind == "template":
        return TEMPLATE_BUILD_SECONDS
    if orphan.holder and orphan.holder not in active_runs:
        return 0
    if orphan.kind == "fork":
        return store.config.lease_seconds
    return max(store.config.run_seconds, REPLAY_SECONDS) + store.config.copy_wait_seconds
