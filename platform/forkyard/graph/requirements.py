"""What Forkyard needs of a FalkorDB server, checked at start-up."""

from forkyard.errors import SetupFailed
from forkyard.graph.errors import GraphDown, StatementFailed
from forkyard.graph.node import Node
from forkyard.graph.server import GraphServer

MIN_VERSION = (4, 20, 2)
# Version 6 is a rewrite, and what Forkyard knows of the engine's faults may not hold there.
TESTED_MAJOR_VERSION = 4
MIN_QUEUED_QUERIES = 200


def check_server(server: GraphServer, allow_untested: bool = False) -> list[str]:
    """Refuse a server that would give wrong answers. Returns warnings about lesser faults."""
    try:
        nodes = [node for shard in server.shards() for node in (shard.primary, *shard.replicas)]
        warnings = [warning for node in nodes for warning in check_node(node, allow_untested)]
        return list(dict.fromkeys(warnings))
    except (GraphDown, StatementFailed, ValueError) as error:
        cause = error.__cause__ or error
        raise SetupFailed(f"FalkorDB can't be reached at FORKYARD_GRAPH_URL: {cause}") from error


def check_node(server: Node, allow_untested: bool) -> list[str]:
    modules = {module["name"]: module["ver"] for module in server.command("MODULE LIST")}
    if "graph" not in modules:
        raise SetupFailed("The server at FORKYARD_GRAPH_URL is not FalkorDB: no graph module.")
    version = _version(modules["graph"])
    if version < MIN_VERSION:
        raise SetupFailed(f"FalkorDB is {_dotted(version)}; {_dotted(MIN_VERSION)} is the least.")
    is_untested = version[0] > TESTED_MAJOR_VERSION
    untested = f"FalkorDB is {_dotted(version)}; only {TESTED_MAJOR_VERSION}.x has been tested."
    if is_untested and not allow_untested:
        raise SetupFailed(f"{untested} Use that, or set FORKYARD_ALLOW_UNTESTED_FALKORDB=true.")

    limits = dict(server.command("GRAPH.CONFIG", "GET", "*"))
    memory, persistence = server.command("INFO", "memory"), server.command("INFO", "persistence")
    query_ms = server.query_seconds * 1000
    faults = {
        "RESULTSET_SIZE must be -1, or rows are cut silently": limits["RESULTSET_SIZE"] >= 0,
        f"TIMEOUT_MAX must be at least {query_ms}": limits["TIMEOUT_MAX"] < query_ms,
        f"MAX_QUEUED_QUERIES must be at least {MIN_QUEUED_QUERIES}": (
            limits["MAX_QUEUED_QUERIES"] < MIN_QUEUED_QUERIES
        ),
        "DELAY_INDEXING must be off": limits["DELAY_INDEXING"],
        "maxmemory-policy must be noeviction": memory["maxmemory_policy"] != "noeviction",
    }
    if found := [fault for fault, present in faults.items() if present]:
        raise SetupFailed(f"FalkorDB's settings don't suit Forkyard: {'; '.join(found)}.")

    warnings = {
        untested: is_untested,
        "FalkorDB keeps no append-only file, so a crash loses writes.": (
            not persistence["aof_enabled"]
        ),
        "FalkorDB has no maxmemory, so nothing stops it from filling the machine.": (
            not memory["maxmemory"]
        ),
        "FalkorDB has CMD_INFO on, which keeps visitors' parameters.": limits["CMD_INFO"],
        "FalkorDB's NODE_CREATION_BUFFER is above 1024, which wastes memory on each sandbox.": (
            limits["NODE_CREATION_BUFFER"] > 1024
        ),
    }
    return [warning for warning, present in warnings.items() if present]


def module_version(server: GraphServer | Node) -> str:
    modules = server.command("MODULE LIST")
    return _dotted(_version(next(each["ver"] for each in modules if each["name"] == "graph")))


def _version(number: int) -> tuple[int, int, int]:
    return number // 10_000, number // 100 % 100, number % 100


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
