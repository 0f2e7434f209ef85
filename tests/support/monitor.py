"""Follows a FalkorDB's commands, to catch a GRAPH.COPY of a graph that has an index."""

import re
import secrets
import socket
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from forkyard.graph.errors import GraphMissing
from forkyard.graph.indexes import indexes_of
from forkyard.worlds import forks

_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"')
_INDEX = re.compile(r"(CREATE|DROP) (?:(?:VECTOR|CCH|FULLTEXT) )?INDEX FOR ([^\"]*?\) ON \(.*?\))")
UNKNOWN = "whatever was restored"


@contextmanager
def watching_copies(store):
    """Gives the list of this installation's copied graphs, which is complete afterwards."""
    node, end = store.server.shards()[0].primary, secrets.token_hex(8)
    # So that each image is made while this watches, and its indexes are known.
    forks._cache.clear()
    options, own = node.options, f"{store.config.namespace}:"
    with socket.create_connection((options["host"], options["port"])) as connection:
        connection.sendall(f"AUTH {options['password']}\r\nMONITOR\r\n".encode())
        lines = connection.makefile(encoding="ascii")
        assert lines.readline() + lines.readline() == "+OK\n+OK\n"
        indexes, copied = defaultdict(set), []
        for name in filter(lambda name: name.startswith(own), store.server.names()):
            with suppress(GraphMissing):
                found = indexes_of(store.server.graph(name))
                indexes[name] = {_INDEX.search(each.statement.cypher)[2] for each in found}
        with ThreadPoolExecutor(1) as threads:
            following = threads.submit(_follow, lines, end, own, indexes, copied)
            try:
                yield copied
            finally:
                node.command("ECHO", end)
    assert following.result() == [], "These had an index when they were copied."


def _follow(lines, end, own, indexes, copied):
    faults, dumped = [], {}
    for line in lines:
        # A dump's bytes follow the words that matter.
        command, *words = _WORD.findall(line[:1000]) or [""]
        if words == [end]:
            return faults
        if not (words and words[0].startswith(own)):
            continue
        graph = words[0]
        match command.upper():
            case "GRAPH.COPY":
                copied.append(graph)
                faults += [(graph, sorted(indexes[graph]))] if indexes[graph] else []
            case "DUMP":
                dumped[graph] = set(indexes[graph])
            case "RESTORE":
                indexes[graph] = set(dumped.get(graph, {UNKNOWN}))
            case "RENAME":
                indexes[words[1]] = indexes.pop(graph, set())
            case "GRAPH.QUERY" if found := _INDEX.search(line[:1000]):
                (indexes[graph].add if found[1] == "CREATE" else indexes[graph].discard)(found[2])
    raise AssertionError("The server went away.")
