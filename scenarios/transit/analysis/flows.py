"""Riders on their usual paths, as the demand graph has them."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from forkyard.kit import Reader, Row
from scenarios.transit.analysis.arrays import Ints, Mask, add_up, usual_arrays
from scenarios.transit.queries import reads


class Flows(NamedTuple):
    """`pairs` and `riders` have an item for each flow, and the others for each link of a path."""

    pairs: Ints
    riders: Ints
    via: Ints
    flow_of_via: Ints

    def loads(self, links: int) -> Ints:
        return add_up(self.via, self.riders[self.flow_of_via], links)

    def using(self, links: Mask) -> Mask:
        """Which flows use any of these links."""
        return np.bincount(self.flow_of_via[links[self.via]], minlength=len(self.pairs)) > 0

    def only(self, chosen: Mask) -> "Flows":
        kept, place = chosen[self.flow_of_via], np.cumsum(chosen) - 1
        return Flows(
            self.pairs[chosen], self.riders[chosen], self.via[kept], place[self.flow_of_via[kept]]
        )


NOBODY = Flows(*[np.empty(0, int)] * 4)


def flows_over(graph: Reader, segments: Sequence[int]) -> Flows:
    rows = graph.shared(reads.DEMAND).read(reads.DISPLACED_FLOWS, closed=list(segments))
    return _flows_in(graph, rows)


def read_all_flows(template: Reader) -> Flows:
    return _flows_in(template, template.shared(reads.DEMAND).read(reads.ALL_FLOWS))


def _flows_in(graph: Reader, rows: list[Row]) -> Flows:
    usual = graph.once_per_template(usual_arrays)
    number = usual.number.__getitem__
    origins = np.repeat([number(r["origin"]) for r in rows], [len(r["destinations"]) for r in rows])
    ends = np.fromiter(map(number, chain.from_iterable(row["destinations"] for row in rows)), int)
    riders, paths = (
        list(chain.from_iterable(json.loads(row[name]) for row in rows))
        for name in ("riders", "via")
    )
    return Flows(
        usual.pairs(origins.astype(int), ends),
        np.array(riders, int),
        np.fromiter(chain.from_iterable(paths), np.int32),
        np.repeat(np.arange(len(paths), dtype=np.int32), list(map(len, paths))),
    )
