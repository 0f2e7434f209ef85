"""The transit scenario, as the platform finds it."""

from collections.abc import Iterator

from forkyard.kit import Bench, Dataset, Figure, Oracle, Scenario
from scenarios.transit import queries
from scenarios.transit.analysis.memory import MEMORY
from scenarios.transit.blueprint import blueprint
from scenarios.transit.checks.proof import assumptions, certificates, studies
from scenarios.transit.checks.questions import QUESTIONS
from scenarios.transit.checks.random_moves import random_move
from scenarios.transit.checks.workload import workload
from scenarios.transit.datasets import NYC
from scenarios.transit.exercises import EXERCISES
from scenarios.transit.export import features
from scenarios.transit.facts import facts
from scenarios.transit.importer.importer import IMPORTER
from scenarios.transit.measures import MEASURES
from scenarios.transit.procedures.advisories import advise_riders
from scenarios.transit.procedures.closure import closure, review
from scenarios.transit.procedures.improvement import improve
from scenarios.transit.procedures.ranking import rank_closures
from scenarios.transit.queries.examples import EXAMPLES
from scenarios.transit.tools.assumptions import set_assumptions
from scenarios.transit.tools.closures import close_stretch, reopen
from scenarios.transit.tools.findings import recall, remember_bridge, remember_note, report_elevator
from scenarios.transit.tools.impact import headroom, what_it_carries, where_they_go, who_is_hit
from scenarios.transit.tools.picture import departures, network
from scenarios.transit.tools.plans import find_improvements, find_shuttles, try_plan
from scenarios.transit.tools.riders import plan_trip, rider_desk
from scenarios.transit.tools.sections import count_sections, try_closures


def _oracle(dataset: Dataset) -> Oracle:
    # Imported here because NetworkX is slow to load, and only proofs and `bench` need it.
    from scenarios.transit.oracle import TransitOracle

    return TransitOracle(dataset.path)


def _benchmarks(bench: Bench) -> Iterator[Figure]:
    from scenarios.transit.checks.benchmarks import figures

    return figures(bench)


scenario = Scenario(
    id="transit",
    title="Close a subway line",
    summary="Close a stretch of the subway, see who is stuck, and test buses and trains on forks.",
    place=1,
    datasets=[NYC],
    blueprint=blueprint,
    queries=queries,
    tools=[
        network,
        close_stretch,
        who_is_hit,
        where_they_go,
        what_it_carries,
        find_shuttles,
        try_plan,
        departures,
        reopen,
        headroom,
        set_assumptions,
        find_improvements,
        count_sections,
        try_closures,
        plan_trip,
        rider_desk,
        recall,
        remember_bridge,
        report_elevator,
        remember_note,
    ],
    picture=network,
    procedures=[closure, review, advise_riders, improve, rank_closures],
    exercises=EXERCISES,
    examples=EXAMPLES,
    questions=QUESTIONS,
    oracle=_oracle,
    certificates=certificates,
    assumptions=assumptions,
    studies=studies,
    importer=IMPORTER,
    memory=MEMORY,
    facts=facts,
    measures=MEASURES,
    features=features,
    random_move=random_move,
    workload=workload,
    benchmarks=_benchmarks,
    cpu_share=0.35,
)
