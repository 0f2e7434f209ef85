"""Tools that change the sandbox."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TypeVar

from forkyard.kit import Answer, NotInGraph, Reader, UnknownName, World, answered, tool, write_tool
from forkyard.kit.cypher import Changed, make_change, try_change
from forkyard.kit.wording import listing
from scenarios.network.analysis.names import Named, edges_named, ends_of, node_named
from scenarios.network.analysis.network import link_title, read_about
from scenarios.network.models import requests, writes
from scenarios.network.models.answers import Done, Lit
from scenarios.network.models.wording import amount
from scenarios.network.queries import writes as queries

Asked = TypeVar("Asked")
Change = Callable[[World, Asked], Answer[Done]]


def _repeatable(change: Change[Asked]) -> Change[Asked]:
    """A repeat must not look refused because what it names has since been renamed or deleted."""

    @wraps(change)
    def once(world: World, asked: Asked) -> Answer[Done]:
        try:
            return change(world, asked)
        except (NotInGraph, UnknownName):
            if (event := world.already_written()) is None:
                raise
            result = event.result or {}
            changed = result.get("changed", len(result.get("keys", ())))
            return answered("This change has been made.", Done(changed=changed, lit=Lit()))

    return once


@write_tool("Fail a node")
@_repeatable
def fail_node(world: World, asked: requests.WhichNode) -> Answer[Done]:
    """Nothing starts, ends or passes there until it is restored."""
    return _set_node(world, asked, failed=True)


@write_tool("Restore a node")
@_repeatable
def restore_node(world: World, asked: requests.WhichNode) -> Answer[Done]:
    """Bring a failed node back."""
    return _set_node(world, asked, failed=False)


@write_tool("Fail an edge")
@_repeatable
def fail_edge(world: World, asked: requests.WhichEdges) -> Answer[Done]:
    """The edges between two nodes carry nothing until they are restored."""
    return _set_edges(world, asked, failed=True)


@write_tool("Restore an edge")
@_repeatable
def restore_edge(world: World, asked: requests.WhichEdges) -> Answer[Done]:
    """Bring the failed edges between two nodes back."""
    return _set_edges(world, asked, failed=False)


@write_tool("Change a capacity")
@_repeatable
def set_capacity(world: World, asked: requests.NewCapacity) -> Answer[Done]:
    """Give each edge between two nodes this capacity."""
    which = edges_named(world, asked)
    result = world.write(
        queries.SET_CAPACITY, writes.Capacity(**dict(which), capacity=asked.capacity)
    )
    done = Done(changed=result["changed"] if result else 0, lit=Lit(edges=which.edges))
    return answered(f"{which.title} has a capacity of {amount(asked.capacity)}.", done)


@write_tool("Add an edge")
@_repeatable
def add_edge(world: World, asked: requests.NewEdge) -> Answer[Done]:
    """A new edge of the type LINK, with a cost and a capacity."""
    added = addition_of(world, [asked])
    keys = (world.write(queries.ADD_EDGES, added) or {"keys": []})["keys"]
    return answered(f"Added {added.title}.", Done(changed=len(keys), lit=Lit(edges=keys)))


@write_tool("Change it in Cypher")
def cypher(world: World, asked: requests.OwnCypher) -> Answer[Changed]:
    """Run a query that may create, change and delete. What it changed is logged as one event."""
    changed = make_change(world, asked.cypher)
    tally = f"{changed.tally}." if changed.tally.total else "Nothing changed."
    return answered(f"{tally} {changed.summary}", changed)


@tool("Try Cypher on a fork")
def try_cypher(world: Reader, asked: requests.OwnCypher) -> Answer[Changed]:
    """What a writing query would change. The sandbox stays as it is."""
    changed = try_change(world, asked.cypher)
    tally = f"On a fork: {changed.tally}." if changed.tally.total else "It would change nothing."
    return answered(f"{tally} {changed.summary}", changed)


def addition_of(world: Reader, wanted: Sequence[requests.NewEdge]) -> writes.Addition:
    directed, edges = world.once_per_template(read_about)["directed"], []
    titles: dict[frozenset[Named], str] = {}
    for each in wanted:
        start, end = ends_of(world, each)
        ways = [(start, end), (end, start)][: 1 + (directed and each.both_ways)]
        values = each.model_dump(include={"cost", "capacity", "name"})
        edges += [writes.AddedEdge(start=a.key, end=b.key, **values) for a, b in ways]
        titles.setdefault(frozenset((start, end)), link_title(start.name, end.name))
    return writes.Addition(edges=edges, title=listing(list(titles.values()), 3)[:500])


def _set_node(world: World, asked: requests.WhichNode, *, failed: bool) -> Answer[Done]:
    node = node_named(world, asked.node, "node")
    result = world.write(
        queries.SET_NODE, writes.NodeState(node=node.key, failed=failed, title=node.name)
    )
    done = Done(changed=result["changed"] if result else 0, lit=Lit(nodes=[node.key]))
    return answered(_state(node.name, failed), done)


def _set_edges(world: World, asked: requests.WhichEdges, *, failed: bool) -> Answer[Done]:
    which = edges_named(world, asked)
    result = world.write(queries.SET_EDGES, writes.EdgeState(**dict(which), failed=failed))
    lit = Lit(nodes=[which.start, which.end], edges=which.edges)
    return answered(
        _state(which.title, failed), Done(changed=result["changed"] if result else 0, lit=lit)
    )


def _state(title: str, failed: bool) -> str:
    return f"{title} {'has failed' if failed else 'is working'}."
