"""Fastest paths over a sandbox's links, many at once.

One search from a station answers every trip that starts there, where algo.SPpaths needs a call for
each. A *trip* is a place in the array of pairs that was asked about.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forkyard.kit import Reader
from scenarios.transit.analysis.arrays import SHUTTLE, Arrays, Floats, Ints, Mask, usual_arrays
from scenarios.transit.analysis.searching import Trees, WeightedGraph
from scenarios.transit.queries.paths import SECOND

# This bounds the memory of a search in a large city.
BATCH_ROOTS = 128
_NO_LINK = -1


class Stages(NamedTuple):
    """What some paths are made of."""

    ride_trips: Ints
    rides: Ints
    """The first and last station of each ride on a timetabled route, as a pair."""
    link_trips: Ints
    links: Ints
    """The rows of walks, buses and new links."""


class Paths(NamedTuple):
    weights: Floats
    """Infinite where there is no path."""
    stages: Stages


class _Found(NamedTuple):
    """Trips that some trees answer: each one's tree, and its end that is not that tree's root."""

    trees: Trees
    backward: bool
    trips: Ints
    rows: Ints
    ends: Ints


class Layer:
    """The moves that riders can make over some of the links."""

    def __init__(self, arrays: Arrays, chosen: Mask) -> None:
        self._arrays, links, platforms = arrays, arrays.links[chosen], arrays.platforms
        nodes = len(arrays.stations) + np.arange(len(platforms))
        served = (platforms["route"] != SHUTTLE) | links["is_bus"].any()
        board, alight = (served & (platforms[way] < math.inf) for way in ("board", "alight"))
        self.graph = WeightedGraph(
            len(arrays.number),
            np.concatenate([links["tail"], platforms["station"][board], nodes[alight]]),
            np.concatenate([links["head"], nodes[board], platforms["station"][alight]]),
            np.concatenate(
                [links["weight"], platforms["board"][board], platforms["alight"][alight]]
            ),
            np.concatenate([np.flatnonzero(chosen), np.full(board.sum() + alight.sum(), _NO_LINK)]),
        )
        self._on_route = np.zeros(len(arrays.number), bool)
        self._on_route[nodes] = platforms["route"] != SHUTTLE

    def weights(self, pairs: Ints) -> Floats:
        weights = np.full(len(pairs), math.inf)
        for found in self._search(pairs):
            weights[found.trips] = found.trees.weights[found.rows, found.ends]
        return weights

    def paths(self, pairs: Ints) -> Paths:
        weights, stages = np.full(len(pairs), math.inf), []
        for found in self._search(pairs):
            weights[found.trips] = found.trees.weights[found.rows, found.ends]
            stages.append(self._stages(found))
        return Paths(weights, joined(stages))

    def paths_through(self, stops: Ints, pairs: Ints, under: Floats) -> Paths:
        """The fastest paths that weigh less than `under`, given that each passes one of the stops.

        Two searches from each stop say which trips gain, and how they go.
        """
        if 2 * len(stops) > BATCH_ROOTS:
            weights = self.weights(pairs)
            gaining = np.flatnonzero(weights < under)
            found = self.paths(pairs[gaining]).stages
            stages = found._replace(
                ride_trips=gaining[found.ride_trips], link_trips=gaining[found.link_trips]
            )
            return Paths(np.where(weights < under, weights, math.inf), stages)
        inward, outward = self.graph.search(stops, backward=True), self.graph.search(stops)
        origins, destinations = self._arrays.ends(pairs)
        through = inward.weights[:, origins] + outward.weights[:, destinations]
        weights = through.min(axis=0)
        trips = np.flatnonzero(weights < under)
        rows = through[:, trips].argmin(axis=0)
        halves = (
            _Found(inward, True, trips, rows, origins[trips]),
            _Found(outward, False, trips, rows, destinations[trips]),
        )
        stages = joined([self._stages(half) for half in halves])
        return Paths(np.where(weights < under, weights, math.inf), stages)

    def seconds_through(self, stops: Ints) -> Floats:
        """By pair, a time that is the fastest wherever the fastest path passes one of the stops."""
        if 2 * len(stops) > BATCH_ROOTS:
            return self.all_seconds()
        count = len(self._arrays.stations)
        inward, outward = (self.graph.search(stops, backward=b).weights for b in (True, False))
        least = np.full((count, count), math.inf)
        for to_stop, from_stop in zip(inward[:, :count], outward[:, :count], strict=True):
            np.minimum(least, to_stop[:, None] + from_stop, out=least)
        return in_seconds(least.ravel())

    def all_seconds(self) -> Floats:
        """The fastest time, by pair."""
        count = len(self._arrays.stations)
        batches = np.split(np.arange(count), range(BATCH_ROOTS, count, BATCH_ROOTS))
        rows = [self.graph.search(roots).weights[:, :count].ravel() for roots in batches]
        return in_seconds(np.concatenate(rows))

    def _search(self, pairs: Ints) -> Iterator[_Found]:
        """Search out of each origin, or back from each destination, whichever more pairs share."""
        origins, destinations = self._arrays.ends(pairs)
        inward = np.bincount(origins)[origins] < np.bincount(destinations)[destinations]
        for backward, near, far in (False, origins, destinations), (True, destinations, origins):
            trips = np.flatnonzero(inward == backward)
            roots, rows = np.unique(near[trips], return_inverse=True)
            for first in range(0, len(roots), BATCH_ROOTS):
                trees = self.graph.search(roots[first : first + BATCH_ROOTS], backward=backward)
                batch = (first <= rows) & (rows < first + BATCH_ROOTS)
                yield _Found(trees, backward, trips[batch], rows[batch] - first, far[trips[batch]])

    def _stages(self, found: _Found) -> Stages:
        places, nodes, parents = found.trees.steps(found.rows, found.ends)
        tails, heads = (nodes, parents) if found.backward else (parents, nodes)
        leaves, enters = self._on_route[tails], self._on_route[heads]
        # A path boards and alights by turns, so its first boarding goes with its first alighting.
        boardings, alightings = (
            steps[np.argsort(places[steps], kind="stable")]
            for steps in (np.flatnonzero(enters > leaves), np.flatnonzero(leaves > enters))
        )
        others = np.flatnonzero(~(leaves | enters))
        links = self.graph.labels(tails[others], heads[others])
        return Stages(
            found.trips[places[boardings]],
            self._arrays.pairs(tails[boardings], heads[alightings]),
            found.trips[places[others[links != _NO_LINK]]],
            links[links != _NO_LINK],
        )


def joined(parts: list[Stages]) -> Stages:
    return Stages(*map(np.concatenate, zip([np.empty(0, int)] * 4, *parts, strict=True)))


def in_seconds(weights: Floats) -> Floats:
    return np.floor(weights / SECOND)


def usual_seconds(template: Reader) -> Floats:
    """The fastest time with nothing changed, by pair."""
    usual = template.once_per_template(usual_arrays)
    return Layer(usual, usual.links["usable"]).all_seconds()
