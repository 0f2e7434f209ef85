"""The network that teams travel on."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

import networkx as nx
import shapely

from forkyard.kit import Notes
from scenarios.rescue.importer.ground import Point, course_of, whole
from scenarios.rescue.schema.dataset import Street

Graph: TypeAlias = "nx.Graph[Point]"

# Streets drawn by hand cross without sharing a point, or stop just short, and so fall apart.
WELL_JOINED = 0.8
GAP = 3
MAX_NEAR_PAIRS = 500_000
"""Of segments. Finding the crossings takes time and memory for each."""


class Network:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._segments = sorted((min(edge), max(edge)) for edge in graph.edges)
        self._tree = shapely.STRtree(shapely.linestrings(self._segments))

    @classmethod
    def along(cls, roads: Sequence[Sequence[Point]], notes: Notes) -> "Network":
        """The largest connected part. Streets meet where they share a point."""
        graph = _graph(roads)
        part, share = _largest(graph)
        if share < WELL_JOINED:
            joined, more = _largest(_joined(graph))
            # A smaller gain is more likely to come of bridges.
            if 1 - more <= (1 - share) / 2:
                part, share = joined, more
                notes.assumed(
                    "The streets share few points, so they meet wherever they cross, or end "
                    f"within {GAP} m of another."
                )
        if share < 1:
            notes.skipped(
                f"{max(1 - share, 0.001):.1%} of the streets, by length, are cut off from the "
                "rest. They are drawn, and not travelled."
            )
        return cls(part)

    @classmethod
    def between(cls, places: Sequence[Point]) -> "Network":
        """Straight links between neighbours."""
        links = shapely.delaunay_triangles(shapely.MultiPoint(places), only_edges=True)
        return cls(_graph(map(whole, shapely.get_parts(links))))

    def distances(self, places: Sequence[Point]) -> list[float]:
        _, found = self._tree.query_nearest(
            shapely.points(places), return_distance=True, all_matches=False
        )
        return list(found)

    def nearest(self, place: Point) -> Point:
        return self._foot(place)[1]

    def contracted(self, places: Sequence[Point]) -> tuple[list[Street], list[int]]:
        """The streets, and the junction of each place. Two junctions have one street at most."""
        graph, feet = self._split(places)
        junctions = sorted({point for point in graph if len(graph[point]) != 2} | set(feet))
        number = {point: at for at, point in enumerate(junctions)}
        streets: dict[tuple[int, int], Street] = {}
        for path in _paths(graph, number):
            ends = number[path[0]], number[path[-1]]
            if ends[0] < ends[1]:
                points = course_of(path)
                metres = round(_length(pairwise(zip(points[::2], points[1::2], strict=True))))
                if ends not in streets or metres < streets[ends].metres:
                    streets[ends] = Street(*ends, metres, points)
        return sorted(streets.values()), [number[foot] for foot in feet]

    def _foot(self, place: Point) -> tuple[int, Point]:
        point = shapely.Point(place)
        at = int(min(self._tree.query_nearest(point)))
        return at, whole(shapely.shortest_line(self._tree.geometries[at], point))[0]

    def _split(self, places: Sequence[Point]) -> tuple[Graph, list[Point]]:
        feet = [(0, place) if place in self._graph else self._foot(place) for place in places]
        cuts = defaultdict(set)
        for at, foot in feet:
            if foot not in self._graph:
                cuts[self._segments[at]].add(foot)
        graph = self._graph.copy()
        for (start, end), points in cuts.items():
            graph.remove_edge(start, end)
            ordered = sorted((math.dist(start, point), point) for point in points)
            nx.add_path(graph, [start, *(point for _, point in ordered), end])
        return graph, [foot for _, foot in feet]


def _graph(lines: Iterable[Sequence[Point]]) -> Graph:
    return nx.Graph(segment for line in lines for segment in pairwise(line))


def _joined(graph: Graph) -> Graph:
    """With a junction at each crossing, and the gaps closed. Too dense a tangle stays as it is."""
    segments = [shapely.LineString(edge) for edge in sorted(map(sorted, graph.edges))]
    tree = shapely.STRtree(segments)
    pairs = accumulate(len(tree.query(segment)) for segment in segments)
    if any(count > MAX_NEAR_PAIRS for count in pairs):
        return graph
    links = []
    for end in sorted(point for point in graph if len(graph[point]) == 1):
        point = shapely.Point(end)
        near = tree.geometries[tree.query(point, "dwithin", GAP)]
        if others := [each for each in near if each.distance(point)]:
            links.append(shapely.shortest_line(min(others, key=point.distance), point))
    crossed = shapely.union_all(segments + links, grid_size=1)
    return _graph(map(whole, shapely.get_parts(crossed)))


def _length(segments: Iterable[tuple[Point, Point]]) -> float:
    return math.fsum(math.dist(*segment) for segment in segments)


def _largest(graph: Graph) -> tuple[Graph, float]:
    """And its share of the whole length."""
    points = max(nx.connected_components(graph), key=lambda each: _length(graph.edges(each)))
    part: Graph = nx.Graph(list(graph.edges(points)))
    return part, _length(part.edges) / _length(graph.edges)


def _paths(graph: Graph, junctions: dict[Point, int]) -> Iterator[list[Point]]:
    """From each junction to the next, in both directions."""
    for start in junctions:
        for step in sorted(graph[start]):
            path = [start, step]
            while path[-1] not in junctions:
                path.append(next(each for each in graph[path[-1]] if each != path[-2]))
            yield path
