"""The certificates and assumptions of the proof page, and trials of the tools that no run calls."""

from collections.abc import Iterator, Mapping
from math import isclose
from random import Random
from typing import Any

from forkyard.kit import Assumption, Certificate, Compared, Dataset, NoArguments, Reader, Trial
from scenarios.network.analysis.network import read_about
from scenarios.network.checks.random_moves import fail_or_add
from scenarios.network.models.requests import Pair, Ranked
from scenarios.network.queries import reads
from scenarios.network.schema.dataset import NetworkFile
from scenarios.network.tools import measures

MOVES = 6

_CLAIMS = {
    "shortest_path": ("the path costs the least", "algo.SPpaths, against a second search."),
    "max_flow": ("the flow is the greatest", "algo.maxFlow, against a cut of the same capacity."),
    "cut_off": ("the connected parts are these", "algo.WCC, against a second search."),
}


def certificates(run: Mapping[str, Any]) -> Iterator[Certificate]:
    for step in run["steps"]:
        if step["tool"] in _CLAIMS:
            (claim, detail), check = _CLAIMS[step["tool"]], step["answer"]["data"]["check"]
            outcome = check if isinstance(check, str) else check["outcome"]
            yield Certificate(
                claim=f"Step {step['number']}: {claim}", outcome=outcome, detail=detail
            )


def assumptions(dataset: Dataset) -> list[Assumption]:
    network = NetworkFile.read(dataset.path)
    stated = {
        "Direction": "An edge runs one way."
        if network.directed
        else "An edge runs both ways, with its whole capacity in each.",
        "Demand": ("It is modelled. " if network.modelled_demand else "")
        + "It takes a path of least cost, whatever the capacities.",
        "Missing values": "A cost or a capacity that an edge lacks counts as 1.",
        "Repairs": "A suggested link has the summed cost and the smaller capacity of the two edges "
        "that it skips. The oracle takes from the run which links it tested.",
    }
    return [Assumption(name=name, value=value) for name, value in stated.items()]


def every_measure(template: Reader, seed: str) -> Trial:
    """A few seeded changes on a fork, and then each measure beside NetworkX's of the same graph."""
    # Imported here because NetworkX is slow to load.
    import networkx as nx

    from scenarios.network.oracle import model

    random = Random(seed)
    with template.fork() as fork:
        for _ in range(MOVES):
            fail_or_add(fork, random)
        nodes, edges = fork.read(reads.ALL_DRAWN_NODES), fork.read(reads.ALL_DRAWN_EDGES)
        world = model.Model(
            template.once_per_template(read_about)["directed"],
            {row["key"]: row["properties"] for row in nodes},
            {row["key"]: (row["start"], row["end"], row["properties"]) for row in edges},
        )
        graph, (start, end) = world.working(), random.sample(sorted(world.nodes), 2)
        pair, weak = (
            Pair(start=f"#{start}", end=f"#{end}"),
            measures.weak_points(fork, NoArguments()),
        )
        sides: dict[str, tuple[Any, Any]] = {
            "least cost": (
                measures.shortest_path(fork, pair).data.cost,
                model.least_cost(graph, start, end),
            ),
            "max flow": (
                measures.max_flow(fork, pair).data.max_flow,
                model.max_flow(graph, start, end),
            ),
            "cut off": (measures.cut_off(fork, NoArguments()).data.cut_off, model.cut_off(graph)),
            "bridges and articulation points": (
                (weak.data.bridge_count, weak.data.articulation_point_count),
                model.weak_points(graph),
            ),
        }
        each_way = 2 - world.directed
        scorers: dict[Any, Any] = {
            "degree": lambda: {
                node: sum(
                    len(has["capacities"])
                    for *_, has in (
                        *graph.in_edges(node, data=True),
                        *graph.out_edges(node, data=True),
                    )
                )
                / each_way
                for node in graph
            },
            "pagerank": lambda: nx.pagerank(graph, weight=None, tol=1e-15, max_iter=1000),
            "betweenness": lambda: {
                node: score / each_way
                for node, score in nx.betweenness_centrality(graph, normalized=False).items()
            },
        }
        for measure, score in scorers.items() if graph else ():
            ranked = measures.centrality(fork, Ranked(measure=measure, most=3)).data
            if not ranked.estimated:
                scores = sorted(score().values(), reverse=True)[:3]
                sides[measure] = [each.score for each in ranked.ranking], scores
    figures = [
        Compared(figure=name, graph=ours, oracle=theirs, agrees=_close(ours, theirs))
        for name, (ours, theirs) in sides.items()
    ]
    return Trial(f"Every measure, after {MOVES} seeded changes", figures)


def _close(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(map(_close, ours, theirs))
    return ours is theirs if None in (ours, theirs) else isclose(ours, theirs, rel_tol=1e-7)
