"""Works out a run's figures again with NetworkX, from the dataset and the log."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import networkx as nx

from forkyard.kit import Case, Happened, lazy
from scenarios.network.oracle import model
from scenarios.network.oracle.model import Model, rounded
from scenarios.network.schema.dataset import NetworkFile

Json = Mapping[str, Any]

_HARM = "unserved", "extra_cost"
_FIGURES = {
    "shortest_path": ("cost",),
    "max_flow": ("max_flow",),
    "cut_off": ("cut_off",),
    "demand_served": ("served", "detoured", *_HARM),
    "try_repair": ("cut_off", *_HARM),
}
# Of the elements that a search ranked. A large network takes seconds for each.
RANKS_CHECKED = 3


class NetworkOracle:
    def __init__(self, path: Path) -> None:
        self.file = NetworkFile.read(path)
        self.model, self.demand = Model.of(self.file), self.file.keyed_demand()

    @lazy
    def usual(self) -> list[float]:
        return model.pair_costs(self.model.working(), self.demand)

    def key(self, node_id: str) -> int:
        return next(key for key, has in self.model.nodes.items() if has["id"] == node_id)

    def max_flow(self, graph: "nx.DiGraph[int]", start: str, end: str) -> float:
        return model.max_flow(graph, self.key(start), self.key(end))

    def harm(self, graph: "nx.DiGraph[int]") -> dict[str, float]:
        return model.harm(graph, self.demand, self.usual)

    def harm_without(self, graph: "nx.DiGraph[int]", keys: Sequence[int]) -> tuple[float, ...]:
        left = graph.copy()
        if len(keys) == 1:
            left.remove_node(keys[0])
        else:
            left.remove_edges_from([(keys[0], keys[1]), (keys[1], keys[0])])
        harm = self.harm(left)
        return tuple(rounded(harm[name]) for name in _HARM)

    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        random, ids = Random(seed), [node.properties["id"] for node in self.file.nodes]
        cases = []
        for number, edge in enumerate(random.choices(self.file.edges, k=count)):
            start, end = ids[edge.start], ids[edge.end]
            if number % 3 == 2:
                cases.append(Case(f"The node {start}", "failure", {"node": start}))
            else:
                cases.append(Case(f"{start} to {end}", "failure", {"from": start, "to": end}))
        return cases

    def expected(self, case: Case, run: Json) -> Json:
        history = list(Happened.in_run(run) if case.history is None else case.history)
        graph, figures = (world := self.model.after(history)).working(), dict[str, Any]()
        for step, data in _steps(run):
            found: dict[str, Any] = {}
            match step["tool"]:
                case "most_critical":
                    # The run's own failure is the last event.
                    found = self._ranking(self.model.after(history[:-1]).working(), data)
                case "shortest_path":
                    found = {"cost": model.least_cost(graph, *_failed_ends(run))}
                case "max_flow":
                    found = {"max_flow": float(model.max_flow(graph, *_failed_ends(run)))}
                case "cut_off":
                    found = {"cut_off": model.cut_off(graph)}
                case "demand_served":
                    found = self.harm(graph)
                case "try_repair":
                    mended = world.working(data["addition"]["edges"])
                    harm = self.harm(mended)
                    found = {"cut_off": model.cut_off(mended)} | {
                        name: harm[name] for name in _HARM
                    }
            figures |= {_name(step, name): rounded(value) for name, value in found.items()}
        return figures

    def observed(self, run: Json) -> Json:
        figures: dict[str, Any] = {}
        for step, data in _steps(run):
            found = {name: data[name] for name in _FIGURES.get(step["tool"], ())}
            if step["tool"] == "most_critical":
                harms = [[rounded(float(each[name])) for name in _HARM] for each in data["ranking"]]
                found = {f"rank {n}": harm for n, harm in enumerate(harms[:RANKS_CHECKED], 1)}
                found |= {"the worst of all": harms[0]} if data["tested"] == data["of"] else {}
            figures |= {_name(step, name): rounded(value) for name, value in found.items()}
        return figures

    def _ranking(self, graph: "nx.DiGraph[int]", data: Json) -> dict[str, Any]:
        found = {
            f"rank {n}": list(self.harm_without(graph, each["keys"]))
            for n, each in enumerate(data["ranking"][:RANKS_CHECKED], 1)
        }
        if data["tested"] == data["of"]:
            links = {tuple(sorted(edge)) for edge in graph.edges}
            every = links if data["element"] == "link" else {(node,) for node in graph}
            found["the worst of all"] = list(max(self.harm_without(graph, keys) for keys in every))
        return found


def _steps(run: Json) -> Iterator[tuple[Json, Json]]:
    return ((step, step["answer"]["data"]) for step in run["steps"])


def _failed_ends(run: Json) -> list[int]:
    return next(
        list(data["lit"]["nodes"]) for step, data in _steps(run) if step["tool"] == "fail_edge"
    )


def _name(step: Json, figure: str) -> str:
    return f"Step {step['number']}, {step['tool']}: {figure}".replace("_", " ")
