"""A sandbox is its template plus its log. This makes the one from the other two."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from forkyard.graph.errors import GraphBusy, StatementFailed
from forkyard.graph.server import Graph
from forkyard.sandbox import forks, log, pool
from forkyard.sandbox.log import Entry, Write
from forkyard.sandbox.templates import Template
from forkyard.storage.store import Store

Writes = Callable[[str, int], Write[Any]]
"""Finds a write by its name and version, or raises LookupError."""


class ReplayFailed(Exception):
    pass


def rebuilt(store: Store, template: Template, writes: Writes, entries: Sequence[Entry]) -> Graph:
    """A new graph with this log. Register it or delete it, or the reaper collects it."""
    graph = pool.take(store, template)
    try:
        replay(graph, writes, entries)
    except (ReplayFailed, GraphBusy):
        graph.delete()
        raise
    return graph


@contextmanager
def past(
    store: Store, template: Template, writes: Writes, entries: Sequence[Entry]
) -> Iterator[Graph]:
    """The world after these events, to be read and never written."""
    if not entries:
        yield template.graph
        return
    with forks.of_template(store, template) as (fork, _):
        replay(fork, writes, entries)
        yield fork


def replay(graph: Graph, writes: Writes, entries: Sequence[Entry], after: int = 0) -> None:
    """`after` is the number of events that the graph has already."""
    for number, entry in enumerate(entries, start=after + 1):
        try:
            applied = log.replay(graph, writes(entry.statement, entry.version), entry, number)
        except (LookupError, StatementFailed) as error:
            raise ReplayFailed(f"Event {number}, {entry.statement}, can't be replayed.") from error
        if not applied:
            raise ReplayFailed(
                f"Event {number}, {entry.statement}, doesn't fit the world before it."
            )
