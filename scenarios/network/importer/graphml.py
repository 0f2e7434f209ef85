"""Reads GraphML into the frames that two tables would give."""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import networkx as nx
from defusedxml import DefusedXmlException, ElementTree

from forkyard.kit import BadInput
from forkyard.kit.tables.cells import clean
from forkyard.kit.unpacking import Archive, unpacked
from scenarios.network.importer import limits
from scenarios.network.importer.frames import Frame, find_roles
from scenarios.network.importer.options import Options

_NAME = "The GraphML file"
_START = re.compile(rb"<(\w+:)?graphml\b")
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?", re.ASCII)


class _OwnKey:
    """Equal to no other, or parallel edges that share an id would become one."""

    def __init__(self, _id: str) -> None: ...


class Graphml(NamedTuple):
    edges: Frame
    nodes: Frame
    directed: bool


def read_graphml(path: Path, options: Options) -> Graphml | None:
    """None if the file is something else."""
    with _plain(path) as plain:
        with plain.open("rb") as file:
            # UTF-16 has a zero beside each of these letters.
            if not _START.search(file.read(2**16).replace(b"\0", b"")):
                return None
        try:
            # Entities are declared before the first element, and NetworkX would expand them.
            next(ElementTree.iterparse(plain, ("start",)))
            with warnings.catch_warnings(action="ignore"), plain.open("rb") as file:
                graph = nx.read_graphml(file, edge_key_type=_OwnKey, force_multigraph=True)
            _check_none_merged(plain, graph)
        except (
            ParseError,
            DefusedXmlException,
            nx.NetworkXError,
            ValueError,
            LookupError,
        ) as error:
            raise BadInput(
                f"{_NAME} can't be read: {str(error)[:200]}.", code="bad_graphml"
            ) from None
    nodes = [graph.graph.get("node_default", {}) | has for _, has in graph.nodes(data=True)]
    edges = [graph.graph.get("edge_default", {}) | has for *_, has in graph.edges(data=True)]
    if any("labels" in has for has in nodes):
        # Neo4j writes a relationship's type as its label.
        edges = [{":TYPE" if name == "label" else name: v for name, v in e.items()} for e in edges]
    ends = {":START_ID": [a for a, _ in graph.edges()], ":END_ID": [b for _, b in graph.edges()]}
    return Graphml(
        _frame("edges", ends, edges, options),
        _frame("nodes", {":ID": list(graph)}, nodes, options.model_copy(update={"id": None})),
        graph.is_directed(),
    )


def _check_none_merged(path: Path, graph: Any) -> None:
    """NetworkX also makes one of parallel edges that have no id and the same attribute `key`."""
    if any("key" in has for *_, has in graph.edges(data=True)):
        tags = (element.tag.rpartition("}")[2] for _, element in ElementTree.iterparse(path))
        if sum(tag == "edge" for tag in tags) > graph.number_of_edges():
            raise ValueError("parallel edges have the same “key”. Rename that attribute")


@contextmanager
def _plain(path: Path) -> Iterator[Path]:
    def choose(archive: Archive) -> Any:
        return next((m for p, m in archive.members.items() if p.suffix == ".graphml"), None)

    with unpacked(path, "The edges file", limits.MAX_FILE_BYTES, choose) as plain:
        yield plain


def _frame(
    file: str, keys: dict[str, list[str]], rows: list[dict[str, Any]], options: Options
) -> Frame:
    names = list(dict.fromkeys(name for row in rows for name in row))
    if len(names) > limits.MAX_COLUMNS or len(names) * len(rows) > limits.MAX_CELLS:
        raise BadInput(
            f"{_NAME} may have {limits.MAX_COLUMNS} attributes of {file}, and "
            f"{limits.MAX_CELLS:,} places for their values.",
            code="too_large",
        )
    columns = {name: [clean(key) or None for key in values] for name, values in keys.items()}
    columns |= {str(name): _column([row.get(name) for row in rows]) for name in names}
    numbers = list(range(1, len(rows) + 1))
    return Frame(f"{_NAME}'s {file}", numbers, columns, find_roles(file, list(columns), options))


def _column(values: list[Any]) -> list[Any]:
    """Many programs declare every attribute as text, so text that is all numbers becomes them."""
    values = [(clean(v) or None) if isinstance(v, str) else v for v in values]
    given = [value for value in values if value is not None]
    if all(isinstance(each, str) and len(each) < 30 and _DECIMAL.fullmatch(each) for each in given):
        kind = int if all(each.lstrip("-").isdecimal() for each in given) else float
        values = [each and kind(each) for each in values]
    return [
        str(each)
        if (type(each) is int and abs(each) >= 2**63)
        or (type(each) is float and not math.isfinite(each))
        else each
        for each in values
    ]
