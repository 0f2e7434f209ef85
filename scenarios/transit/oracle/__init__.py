"""Recomputes a closure run from the dataset, sharing nothing with the tools but its schema."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from forkyard.kit import Case
from scenarios.transit.oracle.model import Shuttle, Subway
from scenarios.transit.oracle.situation import Situation, looping_routes
from scenarios.transit.schema.dataset import Dataset

MAX_STOPS = 8

Json = Mapping[str, Any]


class TransitOracle:
    def __init__(self, path: Path) -> None:
        self.dataset = Dataset.read(path)

    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        """Pick stretches of one route or, half the time, of every route that serves both ends."""
        chance = random.Random(seed)
        network = self.dataset.network
        names = {station.id: station.name for station in network.stations}
        patterns = [(route.id, stops) for route in network.routes for stops in route.patterns]
        loops, cases = looping_routes(self.dataset), []
        for route, stops in chance.choices(
            patterns, [len(stops) for _, stops in patterns], k=count
        ):
            first = chance.randrange(len(stops) - 1)
            stretch = stops[first : first + 1 + chance.randint(1, MAX_STOPS)]
            stretch = stretch[:2] if stretch[0] == stretch[-1] else stretch
            start, end = chance.sample([stretch[0], stretch[-1]], 2)
            beside = {other for other, calls in patterns if start in calls and end in calls}
            routes = sorted(beside - loops) if chance.random() < 0.5 else [route]
            side = {}
            if route in loops:
                routes, start, end, side = [route], stretch[0], stretch[-1], {"via": stretch[1]}
            label = f"The {', '.join(routes)} from {names[start]} to {names[end]}"
            arguments = {"routes": routes, "from": start, "to": end, **side}
            cases.append(Case(label, "closure", arguments))
        return cases

    def expected(self, case: Case, run: Json) -> Json:
        if case.history is None:
            return self.figures([case.arguments, *case.arguments.get("also", [])], [], run)
        situation = Situation(self.dataset)
        situation.replay(case.history)
        return self._figures(situation, run)

    def closing(self, stretch: Json) -> Subway:
        """The network with only this stretch closed."""
        return Situation(self.dataset, [stretch]).subway()

    def figures(self, stretches: Sequence[Json], approved: Sequence[Json], run: Json) -> Json:
        """The figures after these closures and approved legs."""
        situation = Situation(self.dataset, stretches)
        situation.shuttles = _shuttles(approved, _bridge_percent(run))
        return self._figures(situation, run)

    def gains(self, stretch: Json, plans: Sequence[Json], percent: int) -> list[int]:
        """Stranded riders served plus max flow gained, by each of these plans of one leg."""
        return self.closing(stretch).gains(_shuttles([plan["legs"][0] for plan in plans], percent))

    def _figures(self, situation: Situation, run: Json) -> Json:
        """Compute the figures. Only the plans' legs and the bridge percentage come from `run`."""
        subway, closed = situation.subway(), situation.closed
        before = subway.detours() | subway.capacity()
        figures = {"closed_segments": len(closed), "closed": sorted(closed)} | subway.hit() | before
        figures["copes"] = not before["stranded_riders"] and not before["shortfall"]
        weights = self.dataset.ranking
        for plan in run["result"]["plans"]:
            added = _shuttles(plan["legs"], _bridge_percent(run))
            fork = subway.with_shuttles([*situation.shuttles, *added])
            after = fork.detours() | fork.capacity() if plan["legs"] else before
            served = before["stranded_riders"] - after["stranded_riders"]
            flow_gained = after["max_flow"] - before["max_flow"]
            score = (
                served * weights.stranded_served
                + flow_gained * weights.flow_gained
                + (before["overflow"] - after["overflow"]) * weights.overflow_added
                - sum(leg["buses"] for leg in plan["legs"]) * weights.bus
            )
            figures |= _plan_figures(plan, after, score, served + flow_gained)
        return figures

    def observed(self, run: Json) -> Json:
        result = run["result"]

        def behind(figure: str) -> Any:
            [step] = [s for s in run["steps"] if s["number"] == result["sources"][figure]]
            return step["answer"]["data"]

        counts = "closed_segments", "displaced_riders", "boarding_at_closed", "stranded_riders"
        detours = "overflow", "added_rider_minutes", "headroom_percent"
        flows = "required_flow", "max_flow", "shortfall", "copes"
        each_way = "required_flow", "max_flow", "min_cut", "cut_off_stations"
        figures = {name: result[name] for name in (*counts, *detours, *flows)} | {
            "closed": behind("closed_segments")["closed_segments"],
            "riders_by_stops_upstream": [
                [band["stops_upstream"], band["riders"]]
                for band in behind("displaced_riders")["upstream"]
                if band["riders"]
            ],
            "overloaded": sorted([o["link"], o["load"]] for o in behind("overflow")["overloaded"]),
            "directions": {
                way["direction"]: {name: way[name] for name in each_way}
                for way in behind("max_flow")["directions"]
            },
        }
        for plan in result["plans"]:
            figures |= _plan_figures(plan, plan["after"], plan["score"], plan["gain"])
        return figures


def _bridge_percent(run: Json) -> int:
    searches = (step for step in run.get("steps", []) if step["tool"] == "find_shuttles")
    return next((step["answer"]["data"]["bridge_percent"] for step in searches), 100)


def _shuttles(legs: Sequence[Json], percent: int) -> list[Shuttle]:
    return [Shuttle(leg["from"], leg["to"], leg["buses"], percent) for leg in legs]


def _plan_figures(plan: Json, after: Json, score: int, gain: int) -> dict[str, int]:
    names = "stranded_riders", "max_flow", "shortfall", "overflow"
    figures = {name: after[name] for name in names} | {"score": score, "gain": gain}
    return {f"plan {plan['rank']} {name}": value for name, value in figures.items()}
