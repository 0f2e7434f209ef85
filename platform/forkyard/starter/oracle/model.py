"""The same figures by plain arithmetic, with none of the tools' code, for `verify`."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from forkyard.kit import Case, Dataset, Happened

from ..schema.dataset import Network


class Arithmetic:
    def __init__(self, dataset: Dataset) -> None:
        self.world = Network.read(dataset.path)

    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        names = Random(seed).choices(sorted(self.world.depots), k=count)
        return [Case(f"Close {name}", "outage", {"depot": name}) for name in names]

    def expected(self, case: Case, run: Mapping[str, Any]) -> Mapping[str, Any]:
        capacity, ordered = dict(self.world.depots), dict.fromkeys(self.world.depots, 0)
        for shop in self.world.shops:
            ordered[shop.depot] += shop.pallets
        for statement, sent in case.history or [Happened("starter.close", case.arguments)]:
            if statement == "starter.close":
                capacity[sent["depot"]] = 0
            else:
                ordered = _moved(ordered, sent["closed"], sent["depot"])

        def short(orders: Mapping[str, int]) -> int:
            return sum(max(0, pallets - capacity[name]) for name, pallets in orders.items())

        closed = [name for name in capacity if not capacity[name]]
        plans = [_moved(ordered, closed, name) for name in capacity if capacity[name]]
        return {"short_before": short(ordered), "short_after": min(map(short, [ordered, *plans]))}

    def observed(self, run: Mapping[str, Any]) -> Mapping[str, Any]:
        return {name: run["result"][name] for name in ("short_before", "short_after")}


def _moved(ordered: Mapping[str, int], closed: Sequence[str], to: str) -> dict[str, int]:
    taken = sum(ordered[name] for name in closed)
    return {**ordered, **dict.fromkeys(closed, 0), to: ordered[to] + taken}
