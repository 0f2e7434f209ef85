"""The digits of a float that FalkorDB stores, and leaves out of its replies."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from forkyard.graph.bounded_connection import TooLong
from forkyard.graph.parameters import as_header
from forkyard.graph.statement import Row

# More than a change of the largest size can hold.
MAX_FLOATS = 2**18

# A float less its first 15 digits is exact, and what comes back of it is enough to restore it.
_RESTS = """RETURN collect([
  row.n, reduce(value = it[row.name], at IN row.path | value[at]) - row.shown
])"""
_OF_NODES = f"UNWIND $rows AS row MATCH (it) WHERE id(it) = row.node {_RESTS}"
# Joined by grouping, since a search for each among one node's edges would be quadratic.
_OF_EDGES = f"""CALL {{
  UNWIND $rows AS row WITH DISTINCT row.node AS start MATCH (a) WHERE id(a) = start
  WITH a MATCH (a)-[edge]->() RETURN id(edge) AS key, edge, null AS row
  UNION ALL UNWIND $rows AS row RETURN row.edge AS key, null AS edge, row
}}
WITH key, collect(edge)[0] AS it, collect(row) AS rows
UNWIND rows AS row {_RESTS}"""


class Written(NamedTuple):
    """The properties that a query set on a node, or on an edge from it, by the engine's ids."""

    node: int
    edge: int | None
    properties: Row


def restore_digits(written: Sequence[Written], read: Callable[[str], list[Any]]) -> None:
    """Give each float in `written`, in place, the value that the engine holds."""
    for cypher, of_edges in (_OF_NODES, False), (_OF_EDGES, True):
        rows: list[Row] = []
        places: list[tuple[Any, Any]] = []
        for node, edge, properties in written:
            for name in properties if (edge is not None) == of_edges else ():
                for holder, at, path in _floats(properties, name, []):
                    where = {"node": node, "edge": edge, "name": name, "path": path}
                    rows.append({"n": len(rows), "shown": holder[at], **where})
                    places.append((holder, at))
                    if len(rows) > MAX_FLOATS:
                        raise TooLong
        for number, rest in read(as_header({"rows": rows}) + cypher) if rows else ():
            holder, at = places[number]
            holder[at] += rest


def _floats(holder: Any, at: Any, path: list[int]) -> Iterator[tuple[Any, Any, list[int]]]:
    if type(holder[at]) is float:
        yield holder, at, path
    elif type(holder[at]) is list:
        for index in range(len(holder[at])):
            yield from _floats(holder[at], index, [*path, index])
