"""Dijkstra's search from many roots at once, and the following of its trees."""

from typing import Any, NamedTuple

import numpy as np

from scenarios.transit.analysis.arrays import Floats, Ints


class Trees(NamedTuple):
    """A row for each root, and a column for each node."""

    weights: Floats
    parents: Ints
    """The next node toward the root. It is negative for the root, and for what isn't reached."""

    def steps(self, rows: Ints, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        """Go from each node to the root of its row.

        Each step has the place of the node that it set out from, its own node and its parent.
        Steps come in the order that they were taken.
        """
        parents, places = self.parents.ravel(), np.arange(len(nodes))
        offsets, taken = rows * self.parents.shape[1], [(places[:0],) * 3]
        while len(places):
            onward = parents[offsets + nodes]
            if not (going := onward >= 0).all():
                places, offsets, nodes, onward = (
                    a[going] for a in (places, offsets, nodes, onward)
                )
            taken.append((places, nodes, onward))
            nodes = onward
        places, nodes, onward = map(np.concatenate, zip(*taken, strict=True))
        return places, nodes, onward


class WeightedGraph:
    """Of parallel arcs, the lightest counts. Each arc has a label, such as its link's row."""

    def __init__(self, size: int, tails: Ints, heads: Ints, weights: Floats, labels: Ints) -> None:
        keys = tails * size + heads
        order = np.lexsort((weights, keys))
        self._keys, first = np.unique(keys[order], return_index=True)
        self._size, self._weights, self._labels = size, weights[order[first]], labels[order[first]]
        self._matrices: dict[bool, Any] = {}

    @property
    def content(self) -> tuple[bytes, ...]:
        """Equal for graphs with the same arcs, whatever other nodes they have."""
        ends = np.divmod(self._keys, self._size)
        return tuple(each.tobytes() for each in (*ends, self._weights, self._labels))

    def labels(self, tails: Ints, heads: Ints) -> Ints:
        return self._labels[np.searchsorted(self._keys, tails * np.int64(self._size) + heads)]

    def search(self, roots: Ints, *, backward: bool = False) -> Trees:
        # Imported here because SciPy is slow to load, and most processes never route anyone.
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        if backward not in self._matrices:
            ends = np.divmod(self._keys, self._size)
            arcs = self._weights, (ends[::-1] if backward else ends)
            self._matrices[backward] = csr_array(arcs, shape=(self._size, self._size))
        return Trees(*dijkstra(self._matrices[backward], indices=roots, return_predecessors=True))
