"""Reads FalkorDB's compact replies, in which each value is a pair of its type and its content.

The client library makes three calls a value, which costs more than most statements do. Here the
common types pass straight through, and the library reads only the rest.
"""

from typing import Any

import redis
from falkordb import Graph as ClientGraph
from falkordb.query_result import ResultSetScalarTypes, parse_scalar

from forkyard.graph.statement import Row

# Null, text and integers: Redis's protocol has delivered these as they are.
_READY = frozenset(
    ResultSetScalarTypes[name].value for name in ("VALUE_NULL", "VALUE_STRING", "VALUE_INTEGER")
)
_LIST = ResultSetScalarTypes.VALUE_ARRAY.value
_MAP = ResultSetScalarTypes.VALUE_MAP.value
_BOOLEAN = ResultSetScalarTypes.VALUE_BOOLEAN.value
_FLOAT = ResultSetScalarTypes.VALUE_DOUBLE.value
_TIMING = "Query internal execution time: "


def read_reply(reply: list[Any], graph: ClientGraph) -> tuple[list[Row], float]:
    """The rows, and the engine's milliseconds."""
    for part in reply:
        if isinstance(part, redis.ResponseError):
            raise part
    *table, statistics = reply
    header, rows = table or ([], [])
    columns = [name for _, name in header]
    timing = next(line for line in statistics if line.startswith(_TIMING))
    return (
        [dict(zip(columns, _values(row, graph), strict=True)) for row in rows],
        float(timing.removeprefix(_TIMING).split()[0]),
    )


def _values(pairs: list[Any], graph: ClientGraph) -> list[Any]:
    return [value if kind in _READY else _value(kind, value, graph) for kind, value in pairs]


def _value(kind: int, content: Any, graph: ClientGraph) -> Any:
    if kind == _LIST:
        return _values(content, graph)
    if kind == _MAP:
        return dict(zip(content[::2], _values(content[1::2], graph), strict=True))
    if kind == _FLOAT:
        return float(content)
    if kind == _BOOLEAN:
        return content == "true"
    return parse_scalar((kind, content), graph)
