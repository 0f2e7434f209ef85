"""A hash of the world in a graph, free of the log, internal ids and order."""

import hashlib
import json
from typing import Any

from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement

# One statement, so that nodes, edges and the log's length are read at the same moment.
_WORLD = Statement(
    "digest.world",
    """
    MATCH (n) WHERE NOT n:_Event
    RETURN id(n) AS source, null AS target, labels(n) AS kind, properties(n) AS properties
    UNION ALL
    MATCH (a)-[r]->(b)
    RETURN id(a) AS source, id(b) AS target, [type(r)] AS kind, properties(r) AS properties
    """,
)
_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(graph: Graph) -> tuple[str, int]:
    """The digest, and the length of the log that it holds for.

    A node is known by its labels and properties, so give every node a key of its own.
    """
    rows = graph.read(_WORLD).rows
    seq = 0
    nodes: dict[int, str] = {}
    for row in rows:
        if row["kind"] == ["_Log"]:
            seq = row["properties"]["seq"]
        elif row["target"] is None:
            nodes[row["source"]] = fingerprint([sorted(row["kind"]), row["properties"]])
    edges = [
        fingerprint([nodes[row["source"]], nodes[row["target"]], row["kind"], row["properties"]])
        for row in rows
        if row["target"] is not None
    ]
    return fingerprint([sorted(nodes.values()), sorted(edges)]), seq


def fingerprint(value: Any) -> str:
    return hashlib.sha256(_encode(value).encode()).hexdigest()
