"""Reachability over directed arcs."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

Arc = tuple[str, str]
Pair = tuple[str, str]
"""An origin and a destination."""


def neighbours(arcs: Iterable[Arc]) -> dict[str, list[str]]:
    onward = defaultdict(list)
    for start, end in arcs:
        onward[start].append(end)
    return dict(onward)


def search(
    starts: Iterable[str], onward: Mapping[str, Iterable[str]], within: Container[str] | None = None
) -> dict[str, str | None]:
    """Search breadth first, and map each place reached to the one before it."""
    before: dict[str, str | None] = dict.fromkeys(starts)
    queue = list(before)
    for here in queue:
        for there in onward.get(here, ()):
            if there not in before and (within is None or there in within):
                before[there] = here
                queue.append(there)
    return before


def trace(before: Mapping[str, str | None], end: str) -> list[str]:
    """Return the path that `search` found to `end`."""
    way = [end]
    while (previous := before[way[-1]]) is not None:
        way.append(previous)
    return way[::-1]


class Reach:
    """Caches searches by island, a set of places that can all reach one another."""

    def __init__(self, arcs: Iterable[Arc]) -> None:
        listed = list(arcs)
        self._forward = neighbours(listed)
        self._backward = neighbours((end, start) for start, end in listed)
        self._found: dict[str, tuple[frozenset[str], frozenset[str]]] = {}

    def onward(self, place: str) -> frozenset[str]:
        return self._explore(place)[0]

    def island(self, place: str) -> frozenset[str]:
        return self._explore(place)[1]

    def _explore(self, place: str) -> tuple[frozenset[str], frozenset[str]]:
        if place not in self._found:
            onward = frozenset(search([place], self._forward))
            island = onward.intersection(search([place], self._backward))
            self._found.update(dict.fromkeys(island, (onward, island)))
        return self._found[place]
