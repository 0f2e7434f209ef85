"""From what people type to nodes and edges."""

from typing import NamedTuple

from forkyard.kit import BadInput, NotInGraph, Reader, Suggestion, UnknownName, suggest
from forkyard.kit.names import NEAR_NAMES
from scenarios.network.analysis.network import link_title, read_about
from scenarios.network.models.requests import Pair, WhichEdges
from scenarios.network.models.writes import MAX_EDGES, Between
from scenarios.network.queries import reads


class Named(NamedTuple):
    key: int
    id: str
    name: str


def node_named(world: Reader, name: str, argument: str) -> Named:
    """By its id, or else by `#key` or its name in any case."""
    by_key = name[0] == "#" and name[1:].isascii() and name[1:].isdigit() and len(name) < 17
    rows = world.read(reads.NODE, key=int(name[1:])) if by_key else []
    if len(rows := rows or world.read(reads.NAMED, name=name)) == 1:
        return Named(*(rows[0][field] for field in Named._fields))
    nodes = [Named(row["key"], row["id"], row["name"]) for row in world.read(reads.NODES)]
    wanted = name.casefold()
    matches = [each for each in nodes if wanted in (each.id.casefold(), each.name.casefold())]
    if len(matches) == 1:
        return matches[0]
    if matches:
        options = [Suggestion(value=f"#{n.key}", label=f"{n.name} (#{n.key})") for n in matches[:5]]
    else:
        near = sorted(nodes, key=lambda each: -len({*wanted} & {*each.name.casefold()}))
        options = suggest(name, (Suggestion(value=n.id, label=n.name) for n in near[:NEAR_NAMES]))
    raise UnknownName(name, options, argument=argument)


def ends_of(world: Reader, pair: Pair) -> tuple[Named, Named]:
    return node_named(world, pair.start, "from"), node_named(world, pair.end, "to")


def edges_named(world: Reader, asked: WhichEdges) -> Between:
    start, end = ends_of(world, asked)
    either_way = asked.both_ways or not world.once_per_template(read_about)["directed"]
    keys = [
        row["key"]
        for row in world.read(reads.BETWEEN, start=start.key, end=end.key)
        if (either_way or row["forward"]) and asked.key in (None, row["key"])
    ]
    if not keys:
        which = "No edge" if asked.key is None else f"No edge with the key {asked.key}"
        raise NotInGraph(f"{which} runs from {start.name} to {end.name}.")
    if len(keys) > MAX_EDGES:
        raise BadInput(f"Over {MAX_EDGES:,} edges join those two. Give a key, or use Cypher.")
    title = link_title(start.name, end.name)
    return Between(start=start.key, end=end.key, edges=keys, title=title)
