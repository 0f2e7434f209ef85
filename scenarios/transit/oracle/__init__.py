"""Recomputes a run from the dataset, sharing nothing with the tools but its schema."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from forkyard.kit import Case
from scenarios.transit.oracle.model import Subway
from scenarios.transit.oracle.network import Addition
from scenarios.transit.oracle.plans import appraise
from scenarios.transit.oracle.situation import Situation, looping_routes
from scenarios.transit.schema.dataset import Dataset

MAX_STOPS = 8
# A large city has hundreds of sections, so only a ranking's top and a sample are done.
MAX_STATIONS_RANKED_WHOLE = 100
WORST_CHECKED = 10
OTHERS_CHECKED = 5

_AFTER = (
    "stranded_riders",
    "max_flow",
    "shortfall",
    "overflow",
    "lost_rider_minutes",
    "over_capacity",
    "fullest_percent",
)
_APPRAISED = "rider_minutes_saved", "vehicles", "cost", "benefit", "gain", "score"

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
            stretches = [case.arguments, *case.arguments.get("also", [])]
            return self.figures(stretches if case.procedure == "closure" else [], [], run)
        situation = Situation(self.dataset)
        situation.replay(case.history)
        return self._figures(situation, run)

    def closing(self, stretch: Json) -> Subway:
        """The network with only this stretch closed."""
        return Subway(self.dataset, Situation(self.dataset, [stretch]).changes())

    def figures(self, stretches: Sequence[Json], approved: Sequence[Json], run: Json) -> Json:
        """The figures after these closures and approved legs."""
        situation = Situation(self.dataset, stretches)
        situation.add([situation.shuttle(leg, _bridge_percent(run)) for leg in approved])
        return self._figures(situation, run)

    def gains(self, stretch: Json, plans: Sequence[Json], percent: int) -> list[int]:
        """Stranded riders served plus max flow gained, by each of these plans of one leg."""
        shuttle = Situation(self.dataset).shuttle
        return self.closing(stretch).gains([shuttle(plan["legs"][0], percent) for plan in plans])

    def _figures(self, situation: Situation, run: Json) -> Json:
        """Compute the figures. `run` gives only what its plans ask for, and the bridge's share."""
        result, closed = run["result"], situation.closed
        subway = Subway(self.dataset, situation.changes(), situation.assumed)
        if "ranking" in result:
            return self._ranking(subway, result["ranking"])
        before, figures = subway.detours() | subway.capacity(), dict[str, Any]()
        if "closure" in result:
            figures = (
                {"closed_segments": len(closed), "closed": sorted(closed)} | subway.hit() | before
            )
            figures["copes"] = not any(
                before[n] for n in ("stranded_riders", "shortfall", "overflow")
            )
        for plan in result["plans"]:
            added = _additions(situation, plan, run)
            trains = {each["route"]: each["trains"] for each in plan["trains"]}
            fork = subway.changed(**vars(situation.changes(added, trains)))
            after = fork.detours() | fork.capacity() if added or trains else before
            judged = appraise(subway.network, situation.assumed, added, trains, before, after)
            figures |= _plan_figures(plan, after, judged)
        return figures

    def _ranking(self, subway: Subway, ranking: Sequence[Json]) -> Json:
        over, changes = defaultdict(set), subway.network.changes
        for s in self.dataset.network.segments:
            if s.id not in changes.closed or s.id in changes.reduced:
                for hop in pairwise([s.start, *s.passes, s.end]):
                    over[frozenset(hop)].add(s.id)
        figures: dict[str, Any] = {
            "sections": sum(len(hop) == 2 for hop in over),
            "worst first": True,
        }
        for each in self._checked(ranking):
            segments = sorted(over[frozenset((each["from"], each["to"]))])
            figures[_section_name(each)] = {"segments": segments} | subway.harm_of_closing(segments)
        return figures

    def _checked(self, ranking: Sequence[Json]) -> list[Json]:
        if len(self.dataset.network.stations) <= MAX_STATIONS_RANKED_WHOLE:
            return list(ranking)
        rest = ranking[WORST_CHECKED:]
        return [*ranking[:WORST_CHECKED], *rest[:: len(rest) // OTHERS_CHECKED + 1]]

    def observed(self, run: Json) -> Json:
        result = run["result"]
        if "ranking" in result:
            lost = [each["lost_rider_minutes"] for each in result["ranking"]]
            names = "segments", "stranded_riders", "lost_rider_minutes"
            return {
                "sections": result["sections"],
                "worst first": lost == sorted(lost, reverse=True),
            } | {
                _section_name(each): {name: each[name] for name in names}
                for each in self._checked(result["ranking"])
            }
        figures = self._of_closure(run) if "closure" in result else {}
        for plan in result["plans"]:
            figures |= _plan_figures(plan, plan["after"], plan)
        return figures

    def _of_closure(self, run: Json) -> dict[str, Any]:
        result = run["result"]

        def behind(figure: str) -> Any:
            [step] = [s for s in run["steps"] if s["number"] == result["sources"][figure]]
            return step["answer"]["data"]

        counts = "closed_segments", "displaced_riders", "boarding_at_closed", "stranded_riders"
        detours = "overflow", "added_rider_minutes", "lost_rider_minutes", "headroom_percent"
        flows = "required_flow", "max_flow", "shortfall", "copes"
        each_way = "required_flow", "max_flow", "min_cut", "cut_off_stations"
        return {name: result[name] for name in (*counts, *detours, *flows)} | {
            "over_capacity": behind("overflow")["over_capacity"],
            "fullest_percent": behind("overflow")["fullest_percent"],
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


def _bridge_percent(run: Json) -> int:
    searches = (step for step in run.get("steps", []) if step["tool"] == "find_shuttles")
    return next((step["answer"]["data"]["bridge_percent"] for step in searches), 100)


def _additions(situation: Situation, plan: Json, run: Json) -> list[Addition]:
    asked = run["steps"][plan["step"] - 1]["arguments"].get("new_links", [])
    return [situation.shuttle(leg, _bridge_percent(run)) for leg in plan["legs"]] + [
        situation.new_link(link["from"], link["to"], link["trains"], request["minutes"])
        for link, request in zip(plan["new_links"], asked, strict=True)
    ]


def _plan_figures(plan: Json, after: Json, judged: Json) -> dict[str, int]:
    figures = {name: after[name] for name in _AFTER} | {name: judged[name] for name in _APPRAISED}
    return {f"plan {plan['rank']} {name}": value for name, value in figures.items()}


def _section_name(section: Json) -> str:
    return f"section {section['rank']}: {section['from_name']} to {section['to_name']}"
