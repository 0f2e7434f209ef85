"""Distances along the streets, by Dijkstra's algorithm on the dataset's own list."""

from collections import defaultdict
from heapq import heappop, heappush

from scenarios.rescue.schema.dataset import District


class Roads:
    def __init__(self, district: District) -> None:
        self._junction = {each.id: each.junction for each in district.worksites + district.bases}
        self._next: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for start, end, metres, _ in district.streets:
            self._next[start].append((end, metres))
            self._next[end].append((start, metres))
        self._from: dict[str, dict[int, int]] = {}

    def metres(self, origin: str, destination: str) -> int:
        if origin not in self._from:
            reached: dict[int, int] = {}
            frontier = [(0, self._junction[origin])]
            while frontier:
                so_far, junction = heappop(frontier)
                if junction not in reached:
                    reached[junction] = so_far
                    for other, metres in self._next[junction]:
                        heappush(frontier, (so_far + metres, other))
            self._from[origin] = reached
        return self._from[origin][self._junction[destination]]
