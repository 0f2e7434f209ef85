"""Which routes share a ride: riders take whichever of the worthwhile ones comes first."""

import math
from typing import NamedTuple

import numpy as np

from scenarios.transit.analysis.arrays import SHUTTLE, Arrays, Ints, add_up, running_totals
from scenarios.transit.analysis.searching import WeightedGraph
from scenarios.transit.models.requests import FULL_SERVICE
from scenarios.transit.queries.paths import SECOND

HALF_AN_HOUR = 1800


class Lines(NamedTuple):
    """A line is one route's way from a ride's first station to its last.

    They are in the order of their rides, and the fastest comes first.
    """

    rides: Ints
    """Each one's place among the rides that were asked about."""
    frequencies: Ints
    """That of its least frequent segment: trains an hour, times the percentage that run."""
    link_lines: Ints
    links: Ints
    """The rows of the lines' segments. Those of one line come last to first."""

    def shares(self, riders: Ints) -> Ints:
        """Share each ride's whole riders by frequency.

        The largest remainders get the rest, and then the fastest.
        """
        together = add_up(self.rides, self.frequencies, len(riders))[self.rides]
        shares, remainders = np.divmod(riders[self.rides] * self.frequencies, together)
        left = riders - add_up(self.rides, shares, len(riders))
        order = np.lexsort((-remainders, self.rides))
        shares[order] += running_totals(self.rides, np.ones_like(order)) < left[self.rides]
        whole: Ints = shares
        return whole


def worthwhile_lines(arrays: Arrays, rides: Ints) -> Lines:
    """Find the lines for each pair of stations, by Chriqui and Robillard's rule.

    A line is worth boarding if its ride is shorter than waiting for, and riding, a faster one.
    """
    of_ride, first, last = _platforms_serving(arrays, rides)
    graph, roots, tree_of = _tracks(arrays)
    trees = graph.search(roots)
    weights = trees.weights[tree_of[first], last]
    order = np.lexsort((weights, of_ride))
    order = order[weights[order] < math.inf]
    of_ride, seconds = of_ride[order], (weights[order] // SECOND).astype(int)

    link_lines, heads, tails = trees.steps(tree_of[first[order]], last[order])
    is_segment = tails < roots[0]
    link_lines, links = link_lines[is_segment], graph.labels(tails[is_segment], heads[is_segment])
    frequencies = np.full(len(order), 2**31)
    np.minimum.at(frequencies, link_lines, arrays.links["frequency"][links])

    expected = HALF_AN_HOUR * FULL_SERVICE + running_totals(of_ride, frequencies * seconds)
    too_slow = seconds * running_totals(of_ride, frequencies) >= expected
    chosen = ~too_slow & (running_totals(of_ride, too_slow.astype(int)) == 0)
    kept, place = chosen[link_lines], np.cumsum(chosen) - 1
    return Lines(of_ride[chosen], frequencies[chosen], place[link_lines[kept]], links[kept])


def _platforms_serving(arrays: Arrays, rides: Ints) -> tuple[Ints, Ints, Ints]:
    """For each route that may be boarded and left at a ride's ends: the ride and its platforms."""
    platforms, at_ends = arrays.platforms, []
    for way, stations in zip(("board", "alight"), arrays.ends(rides), strict=True):
        usable = np.flatnonzero((platforms["route"] != SHUTTLE) & (platforms[way] < math.inf))
        table = np.full((len(arrays.stations), platforms["route"].max() + 1), -1, np.int32)
        table[platforms["station"][usable], platforms["route"][usable]] = usable
        at_ends.append(table[stations])
    of_ride, route = np.nonzero((at_ends[0] >= 0) & (at_ends[1] >= 0))
    return of_ride, at_ends[0][of_ride, route], at_ends[1][of_ride, route]


def _tracks(arrays: Arrays) -> tuple[WeightedGraph, Ints, Ints]:
    """The open segments between platforms, some roots, and the root that leads to each platform.

    No two routes' tracks meet, so one root serves a platform of every route, with one search.
    """
    routes, count = arrays.platforms["route"], len(arrays.platforms)
    by_route, tree_of = np.argsort(routes, kind="stable"), np.empty(count, int)
    tree_of[by_route] = running_totals(routes[by_route], np.ones(count, int))
    rows = np.flatnonzero(arrays.links["open"] & arrays.links["is_ride"])
    links, roots = arrays.links[rows], count + np.arange(tree_of.max() + 1)
    graph = WeightedGraph(
        count + len(roots),
        np.concatenate([links["tail"] - len(arrays.stations), roots[tree_of]]),
        np.concatenate([links["head"] - len(arrays.stations), np.arange(count)]),
        np.concatenate([links["riding_weight"], np.ones(count)]),
        np.concatenate([rows, np.full(count, -1)]),
    )
    return graph, roots, tree_of
