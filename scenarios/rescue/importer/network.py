"""The network that teams travel on."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

import networkx as nx
import shapely

from forkyard.kit import Notes
from scenarios.rescue.importer.projection import Point, rounded, simplified
from scenarios.rescue.schema.dataset import Street

Graph: TypeAlias = "nx.Graph[Point]"

# Streets drawn by hand cross without sharing a point, or stop just short, and so fall apart.
MIN_CONNECTED_SHARE = 0.8
MAX_GAP = 3
MAX_NEAR_PAIRS = 500_000
"""Finding crossings takes time and memory for each pair of nearby segments."""


class Network:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._segments = sorted((min(edge), max(edge)) for edge in graph.edges)
        self._tree = shapely.STRtree(shapely.linestrings(self._segments))

    @classmethod
    def along(cls, roads: Sequence[Sequence[Point]], notes: Notes) -> "Network":
        """Keep the largest connected part of the streets, which meet where they share a point."""
        graph = _graph(roads)
        part, share = _largest_part(graph)
        if share < MIN_CONNECTED_SHARE:
            joined, more = _largest_part(_joined(graph))
            # A smaller gain is more likely to be from bridges.
            if 1 - more <= (1 - share) / 2:
                part, share = joined, more
                notes.assumed(
                    "The streets share few points, so they meet wherever they cross, or end "
                    f"within {MAX_GAP} m of another."
                )
        if share < 1:
            notes.skipped(
                f"{max(1 - share, 0.001):.1%} of the streets, by length, are cut off from the "
                "rest. They are drawn, and not travelled."
            )
        return cls(part)

    @classmethod
    def between(cls, places: Sequence[Point]) -> "Network":
        """Join neighbouring places with straight links."""
        links = shapely.delaunay_triangles(shapely.MultiPoint(places), only_edges=True)
        return cls(_graph(map(rounded, shapely.get_parts(links))))

    def distances(self, places: Sequence[Point]) -> list[float]:
        _, found = self._tree.query_nearest(
            shapely.points(places), return_distance=True, all_matches=False
        )
        return list(found)

    def nearest(self, place: Point) -> Point:
        return self._snap(place)[1]

    def contracted(self, places: Sequence[Point]) -> tuple[list[Street], list[int]]:
        """Return the streets, at most one for two junctions, and the junction of each place."""
        graph, snapped = self._split(places)
        junctions = sorted({point for point in graph if len(graph[point]) != 2} | set(snapped))
        number = {point: at for at, point in enumerate(junctions)}
        streets: dict[tuple[int, int], Street] = {}
        for path in _paths(graph, number):
            ends = number[path[0]], number[path[-1]]
            if ends[0] < ends[1]:
                points = simplified(path)
                metres = round(_length(pairwise(zip(points[::2], points[1::2], strict=True))))
                if ends not in streets or metres < streets[ends].metres:
                    streets[ends] = Street(*ends, metres, points)
        return sorted(streets.values()), [number[point] for point in snapped]

    def _snap(self, place: Point) -> tuple[int, Point]:
        point = shapely.Point(place)
        at = int(min(self._tree.query_nearest(point)))
        return at, rounded(shapely.shortest_line(self._tree.geometries[at], point))[0]

    def _split(self, places: Sequence[Point]) -> tuple[Graph, list[Point]]:
        snapped = [(0, place) if place in self._graph else self._snap(place) for place in places]
        cuts = defaultdict(set)
        for at, point in snapped:
            if point not in self._graph:
                cuts[self._segments[at]].add(point)
        graph = self._graph.copy()
        for (start, end), points in cuts.items():
            graph.remove_edge(start, end)
            ordered = sorted((math.dist(start, point), point) for point in points)
            nx.add_path(graph, [start, *(point for _, point in ordered), end])
        return graph, [point for _, point in snapped]


def _graph(lines: Iterable[Sequence[Point]]) -> Graph:
    return nx.Graph(segment for line in lines for segment in pairwise(line))


def _joined(graph: Graph) -> Graph:
    """Add a junction at each crossing, and close the gaps, unless the streets are too dense."""
    segments = [shapely.LineString(edge) for edge in sorted(map(sorted, graph.edges))]
    tree = shapely.STRtree(segments)
    pairs = accumulate(len(tree.query(segment)) for segment in segments)
    if any(count > MAX_NEAR_PAIRS for count in pairs):
        return graph
    links = []
    for end in sorted(point for point in graph if len(graph[point]) == 1):
        point = shapely.Point(end)
        near = tree.geometries[tree.query(point, "dwithin", MAX_GAP)]
        if others := [each for each in near if each.distance(point)]:
            links.append(shapely.shortest_line(min(others, key=point.distance), point))
    crossed = shapely.union_all(segments + links, grid_size=1)
    return _graph(map(rounded, shapely.get_parts(crossed)))


def _length(segments: Iterable[tuple[Point, Point]]) -> float:
    return math.fsum(math.dist(*segment) for segment in segments)


def _largest_part(graph: Graph) -> tuple[Graph, float]:
    """Return the longest connected part, and its share of the whole length."""
    points = max(nx.connected_components(graph), key=lambda each: _length(graph.edges(each)))
    part: Graph = nx.Graph(list(graph.edges(points)))
    return part, _length(part.edges) / _length(graph.edges)


def _paths(graph: Graph, junctions: dict[Point, int]) -> Iterator[list[Point]]:
    """Yield the path from each junction to the next, in both directions."""
    for start in junctions:
        for step in sorted(graph[start]):
            path = [start, step]
            while path[-1] not in junctions:
                path.append(next(each for each in graph[path[-1]] if each != path[-2]))
            yield path
