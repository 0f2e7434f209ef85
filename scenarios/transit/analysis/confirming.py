"""Checks the search's fastest paths against algo.SPpaths. Weights never tie, so both must agree."""

import json
from collections.abc import Collection, Mapping

from forkyard.kit import Reader, Row
from forkyard.kit.reach import Pair
from scenarios.transit.analysis.links import Link
from scenarios.transit.queries.paths import FASTEST_PATHS


class WrongPath(Exception):
    """The engine gave a path that failed its check."""


def confirm(graph: Reader, weights: Mapping[Pair, int], links: Mapping[int, Link]) -> int:
    """Have algo.SPpaths find these trips, and check that it agrees. Returns how many."""
    rows = graph.read(FASTEST_PATHS, trips=_by_origin(weights)) if weights else []
    found = {(row["origin"], row["destination"]): row for row in rows}
    for pair, weight in weights.items():
        if pair not in found or found[pair]["weight"] != weight:
            raise WrongPath(f"For {pair}, the engine gave {found.get(pair)}, not {weight}.")
        checked_path(found[pair], links)
    return len(found)


def checked_path(row: Row, open_links: Mapping[int, Link]) -> list[Link]:
    """Return a path's links, after checking that they are open, connect, and match its weight."""
    path, here = [], row["origin"]
    for number in json.loads(row["links"]):
        link = open_links.get(number)
        if link is None or link.start != here:
            break
        path.append(link)
        here = link.end
    else:
        if here == row["destination"] and row["weight"] == row["summed"]:
            return path
    raise WrongPath(f"This path does not hold together: {row}")


def _by_origin(pairs: Collection[Pair]) -> list[list[str]]:
    trips: dict[str, list[str]] = {}
    for origin, destination in pairs:
        trips.setdefault(origin, [origin]).append(destination)
    return list(trips.values())
