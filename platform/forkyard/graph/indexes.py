"""Indexes, which FalkorDB builds in the background."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from forkyard.graph.errors import GraphBusy, StatementFailed
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement

_UNFINISHED = Statement(
    "graph.unfinished_indexes",
    "CALL db.indexes() YIELD label, status WHERE status <> 'OPERATIONAL' RETURN label",
)
_PRESENT = Statement(
    "graph.indexes",
    """
    CALL db.indexes() YIELD label, types, options, status
    RETURN label, types, options ORDER BY status <> 'OPERATIONAL', label
    """,
)


@dataclass(frozen=True)
class Index:
    """Finds nodes by a property.

    A lookup misses strings that are empty, very long or hold control characters, and once the
    graph has been restored, 0 and false. Index hashes and ids from 1 up, never free text.
    """

    label: str
    key: str

    @property
    def statement(self) -> Statement:
        return Statement("graph.index", f"CREATE {self._clause}")

    @property
    def _clause(self) -> str:
        return f"INDEX FOR (n:`{self.label}`) ON (n.`{self.key}`)"


@dataclass(frozen=True)
class VectorIndex(Index):
    """Finds the nodes of a label that are nearest by cosine. The label is its only filter."""

    dimensions: int

    @property
    def statement(self) -> Statement:
        # A search looks at efRuntime nodes, and the default of 10 misses some of the nearest.
        return Statement(
            "graph.vector_index",
            f"CREATE {self._clause} OPTIONS "
            f"{{dimension: {self.dimensions}, similarityFunction: 'cosine', "
            "efConstruction: 100, efRuntime: 300}",
        )

    @property
    def _clause(self) -> str:
        return f"VECTOR {super()._clause}"


def ensure_indexes(graph: Graph, indexes: Iterable[Index]) -> None:
    """Create the indexes that are missing, and wait until all can be used."""
    for index in indexes:
        try:
            graph.write(index.statement)
        except StatementFailed as error:
            if "already indexed" not in str(error):
                raise
    started = time.monotonic()
    while graph.write(_UNFINISHED).rows:
        if (waited := time.monotonic() - started) > graph.server.query_seconds:
            raise GraphBusy(f"The indexes of {graph.name} are still being built.")
        time.sleep(min(0.0005 + waited / 20, 0.05))


def indexes_of(graph: Graph) -> list[Index]:
    # While a label's indexes are rebuilt, it is listed twice: as it was, then as it will be.
    latest = {row["label"]: row for row in graph.read(_PRESENT).rows}
    return [
        VectorIndex(row["label"], key, row["options"][key]["dimension"])
        if kind == "VECTOR"
        else Index(row["label"], key)
        for row in latest.values()
        for key, kinds in row["types"].items()
        for kind in kinds
    ]


def drop_indexes(graph: Graph) -> None:
    for index in indexes_of(graph):
        graph.write(Statement("graph.drop_index", f"DROP {index._clause}"))
