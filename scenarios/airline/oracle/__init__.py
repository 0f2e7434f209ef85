"""An independent check of the airline's tools. It shares only the dataset's schema with them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from forkyard.kit import Case, Happened
from scenarios.airline.oracle.model import Closed, Published, World
from scenarios.airline.schema.dataset import Dataset

Json = Mapping[str, Any]


class AirlineOracle:
    def __init__(self, path: Path) -> None:
        self.fresh = Published(Dataset.read(path)).world

    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        """Cycle through a flight, an aircraft and an airport, each at a time when it moves."""
        random, cases = Random(seed), []
        for number in range(count):
            leg = random.choice([leg for leg in self.fresh.flying if leg.departs >= 0])
            kind, target, longest = [
                ("flight", leg.id, 240),
                ("aircraft", leg.tail, 420),
                ("airport", leg.origin, 150),
            ][number % 3]
            start = f"{leg.departs // 60:02}:{leg.departs % 60:02}"
            minutes = random.randrange(30, longest + 1, 5)
            arguments = {"kind": kind, "target": target, "start": start, "minutes": minutes}
            cases.append(Case(f"{target} for {minutes} minutes from {start}", "contain", arguments))
        return cases

    def disrupted(self, *disruptions: Json) -> World:
        windows = [self._window(number, each) for number, each in enumerate(disruptions, 1)]
        return replace(self.fresh, closed=tuple(windows))

    def _window(self, number: int, asked: Json) -> Closed:
        kind, target, legs = asked["kind"], asked["target"], self.fresh.flying
        key = {"flight": "id", "aircraft": "tail", "airport": "origin"}[kind]
        moves = [leg.departs for leg in legs if getattr(leg, key) == target]
        moves += [leg.arrives for leg in legs if (kind, target) == ("airport", leg.destination)]
        starts = min(moves, default=0)
        if asked.get("start"):
            hours, minutes = map(int, asked["start"].split(":"))
            starts = 60 * hours + minutes
        return Closed(number, kind, target, starts, starts + asked["minutes"])

    def replayed(self, history: Sequence[Happened]) -> World:
        """Rebuild the day from the causes in the log, ignoring the delays that it also holds."""
        world = self.fresh
        for seq, (statement, sent) in enumerate(history, 1):
            if statement == "airline.disrupt":
                window = Closed(seq, sent["kind"], sent["target"], sent["starts"], sent["ends"])
                world = replace(world, closed=(*world.closed, window))
            elif statement == "airline.lift":
                kept = [each for each in world.closed if sent["disruption"] not in (None, each.id)]
                world = replace(world, closed=tuple(kept))
            elif statement == "airline.set_rules":
                world = replace(world, settings={**world.settings, **sent["values"]})
            elif statement == "airline.adopt_plan":
                world = world.after(sent["actions"])
        return world

    def world_of(self, case: Case) -> World:
        if case.history is not None:
            return self.replayed(case.history)
        asked = case.arguments
        return self.disrupted(asked, *asked.get("also", [])) if "kind" in asked else self.fresh

    def expected(self, case: Case, run: Json) -> Json:
        world = self.world_of(case)
        chains = {id_: world.chain(id_) for id_ in sorted(world.lateness)}
        figures: dict[str, Any] = dict(world.figures())
        figures["each_delay"] = {id_: world.delay(id_) for id_ in chains}
        figures["hops_from_the_cause"] = {id_: len(chain) - 1 for id_, chain in chains.items()}
        if chains:
            last = max(chains, key=lambda id_: (len(chains[id_]), world.delay(id_)))
            figures["longest_chain"] = chains[last]
        figures["faults"] = [list(fault) for fault in world.faults()]
        for plan in run["result"]["plans"]:
            after, name = world.after(plan["actions"]), f"step_{plan['step']}_plan"
            figures[f"{name}_figures"] = after.figures(plan["actions"])
            figures[f"{name}_faults"] = [list(fault) for fault in after.faults()]
        return figures

    def observed(self, run: Json) -> Json:
        data = {step["tool"]: step["answer"]["data"] for step in run["steps"]}
        reached = data["blast_radius"]["flights"]
        figures = dict(run["result"]["before"])
        figures["each_delay"] = {each["flight"]: each["delay"] for each in reached}
        figures["hops_from_the_cause"] = {each["flight"]: each["hops"] for each in reached}
        if "why_late" in data:
            figures["longest_chain"] = [hop["flight"] for hop in data["why_late"]["hops"]]
        figures["faults"] = faults_in(data["check"]["checks"])
        for plan in run["result"]["plans"]:
            figures[f"step_{plan['step']}_plan_figures"] = plan["after"]
            figures[f"step_{plan['step']}_plan_faults"] = faults_in(plan["checks"])
        return figures


def faults_in(checks: Sequence[Json]) -> list[list[Any]]:
    return sorted(
        [check["invariant"], fault["subject"], fault["of"], fault["found"]]
        for check in checks
        for fault in check["faults"]
    )
