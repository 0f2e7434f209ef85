"""Describes how a dataset becomes graphs. It is plain data, so that it can be hashed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import Any

from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.worlds.digest import fingerprint

# A write holds up every tenant while it runs, so a big load goes in short pieces.
BATCH_ROWS = 1000


@dataclass(frozen=True)
class Load:
    """A statement that starts with `UNWIND $rows`, and its rows."""

    statement: Statement
    rows: Sequence[Any]

    def batches(self) -> Iterator[Sequence[Any]]:
        for start in range(0, len(self.rows), BATCH_ROWS):
            yield self.rows[start : start + BATCH_ROWS]


@dataclass(frozen=True)
class Layout:
    """One graph: its indexes, then its loads in order."""

    indexes: Sequence[Index] = ()
    loads: Sequence[Load] = ()

    def build(self, graph: Graph) -> None:
        ensure_indexes(graph, self.indexes)
        for load in self.loads:
            for rows in load.batches():
                graph.write(load.statement, rows=rows)

    def content(self) -> list[Any]:
        return [
            [astuple(index) for index in self.indexes],
            [[load.statement.cypher, load.rows] for load in self.loads],
        ]


@dataclass(frozen=True)
class Blueprint:
    """The graph that each visitor gets a copy of, and read-only graphs that all copies share."""

    world: Layout
    shared: Mapping[str, Layout] = field(default_factory=dict)

    def fingerprint(self) -> str:
        shared = {name: layout.content() for name, layout in self.shared.items()}
        return fingerprint([self.world.content(), shared])
