"""Tools that measure the network as it stands. What has failed counts for nothing in them."""

import numpy as np

from forkyard.kit import Answer, BadInput, NoArguments, NotInGraph, Reader, answered, tool
from forkyard.kit.wording import counted, listing
from scenarios.network.analysis import centrality as scoring
from scenarios.network.analysis import structure
from scenarios.network.analysis.flows import greatest_flow
from scenarios.network.analysis.names import ends_of
from scenarios.network.analysis.network import Floats, Network
from scenarios.network.analysis.paths import least_cost_path
from scenarios.network.analysis.routing import Demand, Router, read_demand
from scenarios.network.models import answers
from scenarios.network.models.answers import MAX_LISTED
from scenarios.network.models.requests import Pair, Ranked
from scenarios.network.models.wording import amount, tidy

WORST_PAIRS = 10


@tool("Find the shortest path", reusable=True)
def shortest_path(world: Reader, asked: Pair) -> Answer[answers.Path]:
    """The path of least cost between two nodes. An edge with no cost counts as 1."""
    (start, end), network = ends_of(world, asked), Network.read(world)
    path = least_cost_path(world, network, network.place(start.key), network.place(end.key))
    way = f"from {start.name} to {end.name}"
    if path.cost is None:
        return answered(f"No path leads {way}.", path)
    edges = counted(len(path.lit.edges), "edge")
    return answered(f"The least cost {way} is {amount(path.cost)}, over {edges}.", path)


@tool("Find the max flow", reusable=True)
def max_flow(world: Reader, asked: Pair) -> Answer[answers.Flow]:
    """The most that can flow between two nodes, and the min cut. No capacity counts as 1."""
    (start, end), network = ends_of(world, asked), Network.read(world)
    if start == end:
        raise BadInput("A flow needs two different nodes.")
    flow = greatest_flow(world, network, network.place(start.key), network.place(end.key))
    summary = f"At most {amount(flow.max_flow)} can flow from {start.name} to {end.name}"
    limit = f", held back by {counted(len(flow.min_cut), 'edge')}" * bool(flow.min_cut)
    return answered(f"{summary}{limit}.", flow)


@tool("Find what is cut off", reusable=True)
def cut_off(world: Reader, _: NoArguments) -> Answer[answers.CutOff]:
    """The working nodes that no edges join to the largest part, whichever way they run."""
    network = Network.read(world)
    parts = structure.components(network)
    outside = np.flatnonzero(structure.outside_largest(network, parts))
    data = answers.CutOff(
        cut_off=len(outside),
        parts=len(np.unique(parts[network.up])),
        failed_nodes=int((~network.up).sum()),
        failed_edges=int(network.failed.sum()),
        nodes=[network.ids[each] for each in outside[:MAX_LISTED]],
        check="certified" if structure.engine_agrees(world, network, parts) else "repaired",
        lit=network.lit(outside),
    )
    if not data.cut_off:
        return answered("No node is cut off.", data)
    names = listing([network.names[each] for each in outside], 3)
    return answered(f"{counted(data.cut_off, 'node is', 'nodes are')} cut off: {names}.", data)


@tool("Measure the demand served", reusable=True)
def demand_served(world: Reader, _: NoArguments) -> Answer[answers.Served]:
    """How much demand still has a path, and what its detours cost. Capacity doesn't limit it."""
    network, demand = Network.read(world), world.once_per_template(read_demand)
    costs = Router(network, demand).costs()
    rise, lost = demand.rise(costs), np.isinf(costs) & np.isfinite(demand.usual_costs)
    hit = np.flatnonzero(lost | (rise > 0))
    hit = hit[np.lexsort((-(demand.amounts * rise)[hit], -(demand.amounts * lost)[hit]))]
    usual = demand.amounts * np.isfinite(demand.usual_costs)
    ends = network.places(np.c_[demand.origins, demand.destinations][hit[:WORST_PAIRS]].ravel())
    data = answers.Served(
        **dict(demand.harm(costs)),
        demand=tidy(demand.amounts.sum()),
        served=tidy(demand.amounts[np.isfinite(costs)].sum()),
        detoured=tidy(demand.amounts[rise > 0].sum()),
        modelled=demand.modelled,
        largest=_pair(network, demand, costs, int(usual.argmax())) if usual.any() else None,
        worst=[_pair(network, demand, costs, at) for at in hit[:WORST_PAIRS]],
        lit=network.lit(np.unique(ends[ends >= 0])),
    )
    summary = f"{amount(data.served)} of {amount(data.demand)} units of"
    detours = (
        f" {amount(data.detoured)} go round. The cost of all changes by {amount(data.extra_cost)}."
    )
    kind = " modelled" * data.modelled
    return answered(f"{summary}{kind} demand have a path.{detours * bool(data.detoured)}", data)


@tool("Find the bridges and articulation points", reusable=True)
def weak_points(world: Reader, _: NoArguments) -> Answer[answers.WeakPoints]:
    """The edges and the nodes that alone hold parts together. An edge and its reverse are one."""
    network = Network.read(world)
    bridges, points = structure.weak_points(network)
    low, high = np.sort([network.starts, network.ends], axis=0)
    on_bridge = np.isin(low * network.size + high, [a * network.size + b for a, b in bridges])
    data = answers.WeakPoints(
        bridge_count=len(bridges),
        articulation_point_count=len(points),
        bridges=[(network.ids[a], network.ids[b]) for a, b in bridges[:MAX_LISTED]],
        articulation_points=[network.ids[each] for each in points[:MAX_LISTED]],
        lit=network.lit(points, np.flatnonzero(on_bridge & network.working)),
    )
    found = counted(len(bridges), "bridge"), counted(len(points), "articulation point")
    return answered(f"{found[0]} and {found[1]}.", data)


@tool("Rank the nodes by centrality", reusable=True)
def centrality(world: Reader, asked: Ranked) -> Answer[answers.Centrality]:
    """By degree, PageRank or betweenness. None of them takes costs into account."""
    network, estimated = Network.read(world), False
    if not network.up.any():
        raise NotInGraph("No node is working.")
    if asked.measure == "betweenness":
        scores, estimated = scoring.betweenness(world, network)
    elif asked.measure == "pagerank":
        scores = scoring.pagerank(world, network)
    else:
        scores = scoring.degree(network)
    rounded = {int(at): float(f"{scores[at]:.9g}") for at in np.flatnonzero(network.up)}
    top = sorted(rounded, key=rounded.__getitem__, reverse=True)[: asked.most]
    data = answers.Centrality(
        measure=asked.measure,
        estimated=estimated,
        ranking=[answers.Score(node=network.ids[at], score=rounded[at]) for at in top],
        lit=network.lit(top),
    )
    by = f"{'estimated ' * estimated}{asked.measure.replace('pagerank', 'PageRank')}"
    return answered(f"By {by}, {network.names[top[0]]} leads with {amount(rounded[top[0]])}.", data)


def _pair(network: Network, demand: Demand, costs: Floats, at: int) -> answers.HitPair:
    keys = np.array([demand.origins[at], demand.destinations[at]])
    start, end = (network.ids[p] if p >= 0 else "(deleted)" for p in network.places(keys))
    before, now = (tidy(c) if np.isfinite(c) else None for c in (demand.usual_costs[at], costs[at]))
    return answers.HitPair(
        start=start, end=end, amount=demand.amounts[at], cost_before=before, cost=now
    )
