"""Tasks for a class. Each works its answer out from the dataset, so it suits any."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from forkyard.kit import Check, Exercise, Learner, NoArguments, NotInGraph, Reader, exercise
from forkyard.kit.wording import counted
from scenarios.network.analysis import structure
from scenarios.network.analysis.critical import rank_failures
from scenarios.network.analysis.flows import greatest_flow
from scenarios.network.analysis.network import Network
from scenarios.network.analysis.routing import Router, read_demand, severity
from scenarios.network.queries import reads
from scenarios.network.queries.examples import LABEL_BUSIEST
from scenarios.network.schema.dataset import MAX_VALUE

_ONLY_FAILURES = "Nodes or edges have been added, deleted or given another cost. Reset first."


def _only_failures(now: Network, usual: Network) -> bool:
    same = (
        np.array_equal(now.keys, usual.keys)
        and np.array_equal(now.edge_keys, usual.edge_keys)
        and np.array_equal(now.starts, usual.starts)
    )
    return same and np.array_equal(now.given["cost"], usual.given["cost"], equal_nan=True)


def _failed_links(now: Network, usual: Network) -> int:
    newly = now.failed & ~usual.failed
    return len(set(map(frozenset, zip(now.starts[newly], now.ends[newly], strict=True))))


def _cut_off(network: Network) -> int:
    return int(structure.outside_largest(network, structure.components(network)).sum())


def _least_joined(network: Network) -> tuple[int, list[int]]:
    """The node of the largest part that has the fewest neighbours, and those."""
    ends = network.starts[network.working], network.ends[network.working]
    pairs = np.unique(np.c_[np.r_[ends], np.r_[ends[::-1]]], axis=0)
    inside = network.up & ~structure.outside_largest(network, structure.components(network))
    counts = np.bincount(pairs[:, 0], minlength=network.size)
    node = int(np.where(inside, counts, network.size).argmin())
    return node, pairs[pairs[:, 0] == node, 1].tolist()


def _isolate_a_node(learner: Learner) -> None:
    drawn = learner.tool("graph")["data"]
    away = set(learner.tool("cut_off")["data"]["lit"]["nodes"])
    near: dict[int, set[int]] = {}
    for edge in drawn["edges"]:
        if edge["start"] != edge["end"] and edge["start"] not in away:
            near.setdefault(edge["start"], set()).add(edge["end"])
            near.setdefault(edge["end"], set()).add(edge["start"])
    node = min(near, key=lambda each: len(near[each]))
    for other in near[node]:
        learner.tool("fail_edge", {"from": f"#{node}", "to": f"#{other}"})


@exercise("Cut it off", hint="Some node has few neighbours.", solution=_isolate_a_node)
def cut_it_off(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Cut at least one more node off from the rest, by failing as few links as you can."""
    now, usual = Network.read(world), Network.read(world.template())
    fair = _only_failures(now, usual) and np.array_equal(now.up, usual.up)
    done = fair and _cut_off(now) > _cut_off(usual)
    only_links = "Only fail links: no node may fail, and nothing else may change. Reset first."
    yield Check(done, 5, "No more nodes are cut off than at the start." if fair else only_links)
    if done:
        failed = _failed_links(now, usual)
        reason = f"You failed {counted(failed, 'link')}, and fewer would do."
        yield Check(failed <= len(_least_joined(usual)[1]), 5, reason)


def _fail_the_worst(learner: Learner) -> None:
    start, end = learner.tool("most_critical")["data"]["ranking"][0]["keys"]
    learner.tool("fail_edge", {"from": f"#{start}", "to": f"#{end}"})


@exercise(
    "The weakest link", hint="Look for one with no cheap way round.", solution=_fail_the_worst
)
def weakest_link(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Fail the one link that does the most harm: demand with no path first, then extra cost."""
    now, usual = Network.read(world), Network.read(world.template())
    fair = _only_failures(now, usual)
    one = fair and np.array_equal(now.up, usual.up) and _failed_links(now, usual) == 1
    yield Check(one, 3, "Fail exactly one link, and no node." if fair else _ONLY_FAILURES)
    if one:
        demand = world.once_per_template(read_demand)
        worst = rank_failures(Router(usual, demand), "link").ranking[0]
        harm = demand.harm(Router(now, demand).costs())
        yield Check(severity(harm) >= severity(worst), 7, "Another link would do more harm.")


def _widen_a_path(learner: Learner) -> None:
    pair = learner.tool("demand_served")["data"]["largest"]
    ends = {"from": pair["from"], "to": pair["to"]}
    wide = min(2 * learner.tool("max_flow", ends)["data"]["max_flow"] + 1, MAX_VALUE)
    nodes = learner.tool("shortest_path", ends)["data"]["lit"]["nodes"]
    for start, end in pairwise(nodes):
        learner.tool("set_capacity", {"from": f"#{start}", "to": f"#{end}", "capacity": wide})


@exercise("Widen the bottleneck", hint="The min cut is what holds it back.", solution=_widen_a_path)
def widen(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Double the max flow of the pair with the most demand, by changing capacities alone.

    "Measure the demand served" names that pair, as the largest.
    """
    now, usual = Network.read(world), Network.read(world.template())
    demand = world.once_per_template(read_demand)
    if not (served := demand.amounts * np.isfinite(demand.usual_costs)).any():
        raise NotInGraph("No demand has a path in this dataset.")
    if not _only_failures(now, usual):
        yield Check(False, 10, _ONLY_FAILURES)
        return
    ends = [now.place(keys[served.argmax()]) for keys in (demand.origins, demand.destinations)]
    before, after = (greatest_flow(world, each, *ends).max_flow for each in (usual, now))
    yield Check(after > before, 4, "No more can flow between that pair than at the start.")
    if after > before:
        yield Check(after >= 2 * before, 6, "More can flow, but not yet twice as much.")


def _repair_the_worst(learner: Learner) -> None:
    learner.approve(learner.run("failure")["result"]["decision_id"])


@exercise("Mend it", hint="A run tests repairs on forks.", solution=_repair_the_worst)
def mend(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Fail something that does harm. With it still failed, add an edge that lessens the harm."""
    now, usual = Network.read(world), Network.read(world.template())
    demand = world.once_per_template(read_demand)
    unmended = replace(now, failed=now.failed | ~np.isin(now.edge_keys, usual.edge_keys))
    start, hurt, mended = (
        severity(demand.harm(Router(each, demand).costs())) for each in (usual, unmended, now)
    )
    yield Check(hurt > start, 4, "Nothing that has failed does any harm.")
    if hurt > start:
        yield Check(mended < hurt, 6, "No new edge lessens the harm.")


def _label_them(learner: Learner) -> None:
    learner.tool("cypher", {"cypher": LABEL_BUSIEST})


@exercise("Say it in Cypher", hint="Count the edges, then SET a label.", solution=_label_them)
def label_busiest(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Give the label Busiest to the node with the most edges, or to each of those that tie."""
    now = Network.read(world)
    edges = np.bincount(np.r_[now.starts, now.ends[now.starts != now.ends]], minlength=now.size)
    wanted = set(now.keys[edges == edges.max(initial=0)].tolist())
    labelled = {row["key"] for row in world.read(reads.BUSIEST)}
    yield Check(bool(labelled), 3, "No node has the label Busiest.")
    if labelled:
        yield Check(
            labelled == wanted, 7, "The label isn't on exactly the nodes with the most edges."
        )


EXERCISES: list[Exercise[NoArguments]] = [cut_it_off, weakest_link, widen, mend, label_busiest]
