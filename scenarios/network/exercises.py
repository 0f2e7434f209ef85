"""Tasks for a class. Each works its answer out from the dataset, so it suits any."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from forkyard.kit import Check, Exercise, Learner, NoArguments, NotInGraph, Reader, exercise
from forkyard.kit.wording import counted
from scenarios.network import exercise_variants as drawn
from scenarios.network.analysis import structure
from scenarios.network.analysis.critical import rank_failures
from scenarios.network.analysis.flows import greatest_flow
from scenarios.network.analysis.network import Network
from scenarios.network.analysis.routing import Router, read_demand, severity
from scenarios.network.queries import reads
from scenarios.network.queries.examples import LABEL_BUSIEST
from scenarios.network.schema.dataset import MAX_VALUE

Json = dict[str, Any]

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


def _fail(learner: Learner, start: int, end: int) -> None:
    learner.tool("fail_edge", {"from": f"#{start}", "to": f"#{end}"})


def _least_joined(learner: Learner) -> Json:
    edges = learner.tool("graph")["data"]["edges"]
    away = set(learner.tool("cut_off")["data"]["lit"]["nodes"])
    near: dict[int, set[int]] = {}
    for edge in edges:
        if edge["start"] != edge["end"] and edge["start"] not in away:
            near.setdefault(edge["start"], set()).add(edge["end"])
            near.setdefault(edge["end"], set()).add(edge["start"])
    node = min(near, key=lambda each: len(near[each]))
    return {"key": node, "near": near[node]}


def _isolate_a_node(learner: Learner, *, variant: Json | None = None) -> None:
    node = variant or _least_joined(learner)
    for other in node["near"]:
        _fail(learner, node["key"], other)


@exercise(
    "Cut it off",
    hint="Some node has few neighbours.",
    solution=_isolate_a_node,
    variants=drawn.CUT_OFF,
)
def cut_it_off(world: Reader, _: NoArguments, *, variant: Json | None = None) -> Iterator[Check]:
    """Cut at least one more node off from the rest. Fail no more links than the node with the
    fewest neighbours has.
    """
    now, usual = Network.read(world), Network.read(world.template())
    fair = _only_failures(now, usual) and np.array_equal(now.up, usual.up)
    outside = structure.outside_largest(now, structure.components(now))
    done = fair and bool(
        outside[now.place(variant["key"])] if variant else outside.sum() > _cut_off(usual)
    )
    only_links = "Only fail links: no node may fail, and nothing else may change. Reset first."
    joined = (
        f"{variant['name']} is not cut off."
        if variant
        else "No more nodes are cut off than at the start."
    )
    yield Check(done, 5, joined if fair else only_links)
    if done:
        failed = _failed_links(now, usual)
        reason = f"You failed {counted(failed, 'link')}, and fewer would do."
        fewest = variant["links"] if variant else min(map(len, drawn.neighbours(usual).values()))
        yield Check(failed <= fewest, 5, reason)


def _fail_the_worst(learner: Learner, *, variant: Json | None = None) -> None:
    if variant:
        _fail(learner, variant["key"], variant["worst"])
    else:
        _fail(learner, *learner.tool("most_critical")["data"]["ranking"][0]["keys"])


@exercise(
    "The weakest link",
    hint="Look for one with no cheap way round.",
    solution=_fail_the_worst,
    variants=drawn.WEAKEST,
)
def weakest_link(world: Reader, _: NoArguments, *, variant: Json | None = None) -> Iterator[Check]:
    """Fail the one link that does the most harm: demand with no path first, then extra cost."""
    now, usual = Network.read(world), Network.read(world.template())
    fair = _only_failures(now, usual)
    one = fair and np.array_equal(now.up, usual.up) and _failed_links(now, usual) == 1
    if one and variant and variant["key"] not in _ends_of_failed(now, usual):
        yield Check(False, 3, f"Fail a link at {variant['name']}.")
        return
    yield Check(one, 3, "Fail exactly one link, and no node." if fair else _ONLY_FAILURES)
    if one:
        demand = world.once_per_template(read_demand)
        most = (
            variant["harm"]
            if variant
            else severity(rank_failures(Router(usual, demand), "link").ranking[0])
        )
        harm = demand.harm(Router(now, demand).costs())
        yield Check(severity(harm) >= most, 7, "Another link would do more harm.")


def _ends_of_failed(now: Network, usual: Network) -> set[int]:
    newly = now.failed & ~np.isin(now.edge_keys, usual.edge_keys[usual.failed])
    return set(now.keys[np.r_[now.starts[newly], now.ends[newly]]].tolist())


def _widen_a_path(learner: Learner, *, variant: Json | None = None) -> None:
    pair = learner.tool("demand_served")["data"]["largest"]
    start, end = (f"#{key}" for key in variant["keys"]) if variant else (pair["from"], pair["to"])
    ends = {"from": start, "to": end}
    wide = min(2 * learner.tool("max_flow", ends)["data"]["max_flow"] + 1, MAX_VALUE)
    nodes = learner.tool("shortest_path", ends)["data"]["lit"]["nodes"]
    for start, end in pairwise(nodes):
        learner.tool("set_capacity", {"from": f"#{start}", "to": f"#{end}", "capacity": wide})


@exercise(
    "Widen the bottleneck",
    hint="The min cut is what holds it back.",
    solution=_widen_a_path,
    variants=drawn.WIDEN,
)
def widen(world: Reader, _: NoArguments, *, variant: Json | None = None) -> Iterator[Check]:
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
    largest = (keys[served.argmax()] for keys in (demand.origins, demand.destinations))
    ends = list(map(now.place, variant["keys"] if variant else largest))
    before, after = (greatest_flow(world, each, *ends).max_flow for each in (usual, now))
    yield Check(after > before, 4, "No more can flow between that pair than at the start.")
    if after > before:
        yield Check(after >= 2 * before, 6, "More can flow, but not yet twice as much.")


def _repair_the_worst(learner: Learner, *, variant: Json | None = None) -> None:
    if not variant:
        learner.approve(learner.run("failure")["result"]["decision_id"])
        return
    start, end = variant["keys"]
    _fail(learner, start, end)
    learner.tool("add_edge", {"from": f"#{start}", "to": f"#{end}", "cost": 0, "both_ways": True})


@exercise(
    "Mend it", hint="A run tests repairs on forks.", solution=_repair_the_worst, variants=drawn.MEND
)
def mend(world: Reader, _: NoArguments, *, variant: Json | None = None) -> Iterator[Check]:
    """Fail something that does harm. With it still failed, add an edge that lessens the harm."""
    now, usual = Network.read(world), Network.read(world.template())
    demand = world.once_per_template(read_demand)
    if variant and _ends_of_failed(now, usual) != set(variant["keys"]):
        yield Check(False, 4, f"Fail the link {variant['link']}, and no other.")
        return
    unmended = replace(now, failed=now.failed | ~np.isin(now.edge_keys, usual.edge_keys))
    start, hurt, mended = (
        severity(demand.harm(Router(each, demand).costs())) for each in (usual, unmended, now)
    )
    yield Check(hurt > start, 4, "Nothing that has failed does any harm.")
    if hurt > start:
        yield Check(mended < hurt, 6, "No new edge lessens the harm.")


def _label_them(learner: Learner, *, variant: Json | None = None) -> None:
    ids = variant and json.dumps(variant["ids"], ensure_ascii=False)
    among = f"MATCH (n) WHERE toString(n.id) IN {ids} WITH n" if ids else ""
    learner.tool("cypher", {"cypher": among + LABEL_BUSIEST})


@exercise(
    "Say it in Cypher",
    hint="Count the edges, then SET a label.",
    solution=_label_them,
    variants=drawn.BUSIEST,
)
def label_busiest(world: Reader, _: NoArguments, *, variant: Json | None = None) -> Iterator[Check]:
    """Give the label Busiest to the node with the most edges, or to each of those that tie."""
    now = Network.read(world)
    edges = np.bincount(np.r_[now.starts, now.ends[now.starts != now.ends]], minlength=now.size)
    if variant:
        edges = np.where(np.isin(now.keys, variant["near"]), edges, -1)
    wanted = set(now.keys[edges == edges.max(initial=0)].tolist())
    labelled = {row["key"] for row in world.read(reads.BUSIEST)}
    yield Check(bool(labelled), 3, "No node has the label Busiest.")
    if labelled:
        yield Check(
            labelled == wanted, 7, "The label isn't on exactly the nodes with the most edges."
        )


EXERCISES: list[Exercise[NoArguments]] = [cut_it_off, weakest_link, widen, mend, label_busiest]
