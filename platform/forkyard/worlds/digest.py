"""A hash of the world in a graph. It ignores the log, internal ids and order."""

import hashlib
import json
from collections import Counter
from typing import Any, NamedTuple

from forkyard.graph.errors import GraphMissing
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement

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
_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=repr).encode


class Element(NamedTuple):
    kind: str
    """Such as "Station node" or "RUNS edge"."""
    hash: str


def digest(graph: Graph) -> tuple[str, int]:
    """The world's digest, and the length of the log when it was read."""
    found, seq = elements(graph)
    return fingerprint(sorted(element.hash for element in found)), seq


def elements(graph: Graph) -> tuple[list[Element], int]:
    """A hash of each node and edge, and the length of the log."""
    rows = graph.read(_WORLD).rows
    if not rows:
        raise GraphMissing(graph.name)
    seq = next((row["properties"]["seq"] for row in rows if row["kind"] == ["_Log"]), 0)
    nodes = [row for row in rows if row["target"] is None and row["kind"] != ["_Log"]]
    own = {row["source"]: fingerprint([sorted(row["kind"]), row["properties"]]) for row in nodes}
    edges = [row for row in rows if row["target"] is not None]
    for row in edges:
        row["own"] = fingerprint([row["kind"], row["properties"]])
    names = _refine_by_neighbours(own, edges)
    found = [Element(f"{':'.join(sorted(n['kind']))} node", names[n["source"]]) for n in nodes]
    for row in edges:
        ends = names[row["source"]] + names[row["target"]]
        found.append(Element(f"{row['kind'][0]} edge", _hash(row["own"] + ends)))
    return found, seq


def _refine_by_neighbours(names: dict[int, str], edges: list[Row]) -> dict[int, str]:
    """Give nodes with equal labels and properties different hashes, by their neighbours."""
    while True:
        counts = Counter(names.values())
        around: dict[int, list[str]] = {n: [] for n, name in names.items() if counts[name] > 1}
        for row in edges:
            for way, here, there in (("out", "source", "target"), ("in", "target", "source")):
                if row[here] in around:
                    around[row[here]].append(way + row["own"] + names[row[there]])
        refined = names | {n: _hash(names[n] + "".join(sorted(ways))) for n, ways in around.items()}
        if len(set(refined.values())) == len(counts):
            return names
        names = refined


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def fingerprint(value: Any) -> str:
    return _hash(_encode(value))
