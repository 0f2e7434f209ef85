"""Where the made-up damage is: compact sectors that do not overlap."""

import heapq
import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import shapely

from scenarios.rescue.importer.projection import Building, FlatMap, Point

LETTERS = "ABCDEF"
WORKSITES_A_SECTOR = 8
BUILDINGS_A_SECTOR = 150
RADIUS = 250
"""A sector reaches further only to find its worksites."""
PADDING = 25
CENTRES_TRIED = 12

Box = tuple[float, float, float, float]


class Area(NamedTuple):
    letter: str
    shape: shapely.Polygon
    candidates: list[Building]


def choose_areas(flat_map: FlatMap, candidates: Sequence[Building], random: Random) -> list[Area]:
    count = min(len(LETTERS), max(1, len(candidates) // WORKSITES_A_SECTOR))
    cells = _cells(list(candidates), (0, 0, flat_map.width, flat_map.height), count)
    areas = []
    for letter, (members, box) in zip(LETTERS, cells, strict=False):
        tried = random.sample(members, min(CENTRES_TRIED, len(members)))
        cluster = max((_around(each.centre, members) for each in tried), key=len)
        hull = shapely.MultiPoint([each.centre for each in cluster]).convex_hull
        padded = hull.buffer(PADDING, quad_segs=2)
        clipped = padded.intersection(shapely.box(*box))
        shape = clipped if isinstance(clipped, shapely.Polygon) and clipped.area else padded
        areas.append(Area(letter, shape, cluster))
    return areas


def _cells(members: list[Building], box: Box, count: int) -> list[tuple[list[Building], Box]]:
    """Split a box into boxes with equal shares of the buildings, across its longer side."""
    if count == 1:
        return [(members, box)]
    xs, ys = zip(*(each.centre for each in members), strict=True)
    axis = int(max(ys) - min(ys) > max(xs) - min(xs))
    members = sorted(members, key=lambda each: each.centre[axis])
    first = count // 2
    at = len(members) * first // count
    cut = (members[at - 1].centre[axis] + members[at].centre[axis]) // 2
    west, north, east, south = box
    before = (west, north, east, cut) if axis else (west, north, cut, south)
    after = (west, cut, east, south) if axis else (cut, north, east, south)
    return _cells(members[:at], before, first) + _cells(members[at:], after, count - first)


def _around(centre: Point, members: list[Building]) -> list[Building]:
    def distance(building: Building) -> float:
        return math.dist(centre, building.centre)

    nearest = heapq.nsmallest(BUILDINGS_A_SECTOR, members, key=distance)
    return nearest[: max(WORKSITES_A_SECTOR, sum(distance(each) <= RADIUS for each in nearest))]
