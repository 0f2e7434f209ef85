"""Rebuilds a world by replaying its log on a copy of its template."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from forkyard.graph.errors import StatementFailed
from forkyard.graph.server import Graph
from forkyard.storage.store import Store
from forkyard.worlds import forks, log
from forkyard.worlds.log import Entry, Write
from forkyard.worlds.templates import Template

WriteLookup = Callable[[str, int], Write[Any]]
"""Finds a write by its name and version, or raises LookupError."""


class ReplayFailed(Exception):
    pass


@contextmanager
def past_world(
    store: Store, template: Template, writes: WriteLookup, entries: Sequence[Entry]
) -> Iterator[Graph]:
    """A graph of the world after these events. It must only be read."""
    if not entries:
        yield template.graph
        return
    with forks.of_template(store, template) as (fork, _):
        replay(fork, writes, entries)
        yield fork


def replay(graph: Graph, writes: WriteLookup, entries: Sequence[Entry], after: int = 0) -> None:
    """Replay the entries on a graph whose log already has `after` events."""
    for number, entry in enumerate(entries, start=after + 1):
        try:
            applied = log.replay(graph, writes(entry.statement, entry.version), entry, number)
        except (LookupError, StatementFailed) as error:
            raise ReplayFailed(f"Event {number}, {entry.statement}, can't be replayed.") from error
        if not applied:
            raise ReplayFailed(
                f"Event {number}, {entry.statement}, doesn't fit the world before it."
            )
