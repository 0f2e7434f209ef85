"""Demand on its paths of least cost. SciPy searches, since all origins are needed at once."""

import json
from typing import Any, NamedTuple

import numpy as np

from forkyard.kit import Reader
from scenarios.network.analysis.network import Arcs, Floats, Ints, Network, read_about
from scenarios.network.models.answers import Harm
from scenarios.network.models.wording import tidy
from scenarios.network.queries import reads

# Two sums of the same costs, in another order, differ by less.
SAME_COST = 1e-11


class Demand(NamedTuple):
    origins: Ints
    """Keys, as are the destinations."""
    destinations: Ints
    amounts: Floats
    modelled: bool
    usual_costs: Floats
    """In the template. A pair with no path has infinity."""

    def rise(self, costs: Floats) -> Floats:
        """How much more each pair's path costs than usual, where it has one now and then."""
        both, rise = np.isfinite(costs) & np.isfinite(self.usual_costs), np.zeros(len(costs))
        rise[both] = costs[both] - self.usual_costs[both]
        return np.where(np.abs(rise) > SAME_COST * np.where(both, costs, 0), rise, 0)

    def harm(self, costs: Floats) -> Harm:
        return Harm(
            unserved=tidy(self.amounts[np.isinf(costs)].sum()),
            extra_cost=tidy(float(self.amounts @ self.rise(costs))),
        )


def severity(harm: Harm) -> tuple[float, float]:
    """Demand with no path counts first. Figures that differ only by rounding tie."""
    return float(f"{harm.unserved:.9g}"), float(f"{harm.extra_cost:.9g}")


def read_demand(template: Reader) -> Demand:
    (row,) = template.shared(reads.DEMAND_GRAPH).read(reads.DEMAND)
    origins, ends = (np.array(json.loads(row[name]), int) for name in ("origins", "destinations"))
    order = np.lexsort((ends, origins))
    amounts = np.array(row["amounts"], float)[order]
    modelled = template.once_per_template(read_about)["modelled_demand"]
    demand = Demand(origins[order], ends[order], amounts, modelled, np.zeros(0))
    return demand._replace(usual_costs=Router(Network.read(template), demand).costs())


def cheapest(network: Network, arcs: Arcs, costs: Floats) -> Arcs:
    """Of parallel arcs, only the cheapest. They come sorted by their tails and heads."""
    arcs = arcs.only(np.lexsort((costs[arcs.edges], arcs.heads, arcs.tails)))
    return arcs.only(np.unique(arcs.tails * network.size + arcs.heads, return_index=True)[1])


def search(size: int, arcs: Arcs, costs: Floats, sources: Ints) -> tuple[Floats, Ints]:
    """For each source, every node's least cost and the node before it. No arcs may be parallel."""
    # Imported here because SciPy is slow to load, and most processes never route anything.
    from scipy.sparse import csgraph, csr_array

    if not len(sources):
        return np.zeros((0, size)), np.zeros((0, size), int)
    matrix = csr_array((costs[arcs.edges], (arcs.tails, arcs.heads)), (size, size))
    found: Any = csgraph.dijkstra(matrix, indices=sources, return_predecessors=True)
    return found[0], found[1]


class Router:
    def __init__(self, network: Network, demand: Demand) -> None:
        self.network, self.demand = network, demand
        self.arcs = cheapest(network, network.arcs, network.costs)
        origins, ends = network.places(demand.origins), network.places(demand.destinations)
        up = np.append(network.up, False)
        self.live = np.flatnonzero(up[origins] & up[ends])
        """The pairs whose ends both work. `rows` and `ends` have an item for each."""
        self.sources, self.rows = np.unique(origins[self.live], return_inverse=True)
        self.ends = ends[self.live]
        self.distances, self.before = search(network.size, self.arcs, network.costs, self.sources)

    def costs(self, distances: Floats | None = None) -> Floats:
        """Each pair's least cost."""
        costs = np.full(len(self.demand.amounts), np.inf)
        costs[self.live] = (self.distances if distances is None else distances)[
            self.rows, self.ends
        ]
        return costs

    def costs_without(self, places: tuple[int, ...]) -> Floats:
        """The same if a node, or the link between two, failed. Only origins that use it move."""
        network, arcs, (a, b) = self.network, self.arcs, (places[0], places[-1])
        if len(places) == 1:
            lost, using = (arcs.tails == a) | (arcs.heads == a), np.isfinite(self.distances[:, a])
        else:
            lost = (arcs.tails == a) & (arcs.heads == b) | (arcs.tails == b) & (arcs.heads == a)
            using = (self.before[:, b] == a) | (self.before[:, a] == b)
        distances = self.distances.copy()
        distances[using] = search(
            network.size, arcs.only(~lost), network.costs, self.sources[using]
        )[0]
        return self.costs(distances)

    def loads(self) -> Floats:
        """For each origin and node, the demand from that origin that reaches or passes the node."""
        count, size = self.distances.shape
        amounts = self.demand.amounts[self.live] * np.isfinite(self.distances[self.rows, self.ends])
        # The last place stands for "above the origin". Each round doubles the steps taken.
        top = count * size
        loads = np.bincount(self.rows * size + self.ends, amounts, top + 1)
        above = np.where(self.before < 0, top, self.before + np.arange(count)[:, None] * size)
        above = np.append(above.ravel(), top)
        while (above < top).any():
            loads = loads + np.bincount(above, loads, top + 1)
            above = above[above]
        return np.asarray(loads[:top], float).reshape(count, size)
