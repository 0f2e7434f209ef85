"""The airline scenario, as the platform finds it."""

from collections.abc import Iterator

from forkyard.kit import Bench, Figure, Scenario
from scenarios.airline import queries
from scenarios.airline.blueprint import blueprint
from scenarios.airline.checks.proof import assumptions, certificates, studies
from scenarios.airline.checks.questions import QUESTIONS
from scenarios.airline.checks.random_moves import random_move
from scenarios.airline.checks.workload import workload
from scenarios.airline.datasets import EXAMPLE_AIR
from scenarios.airline.exercises import EXERCISES
from scenarios.airline.facts import facts
from scenarios.airline.importer.importer import IMPORTER
from scenarios.airline.measures import MEASURES
from scenarios.airline.oracle import AirlineOracle
from scenarios.airline.procedures.containment import contain, review
from scenarios.airline.queries.examples import EXAMPLES
from scenarios.airline.tools.changes import disrupt, lift, note, set_rules
from scenarios.airline.tools.delays import blast_radius, fragile_hand_offs, schedule, why_late
from scenarios.airline.tools.plans import check, find_plans, try_plan


def _benchmarks(bench: Bench) -> Iterator[Figure]:
    # Imported here because HiGHS is slow to load.
    from scenarios.airline.checks.benchmarks import figures

    return figures(bench)


scenario = Scenario(
    id="airline",
    title="Contain a delay cascade",
    summary="Fog in a hub, watch delay spread through aircraft and crews, and test plans on forks.",
    place=2,
    datasets=[EXAMPLE_AIR],
    blueprint=blueprint,
    queries=queries,
    tools=[
        schedule,
        disrupt,
        blast_radius,
        why_late,
        fragile_hand_offs,
        check,
        find_plans,
        try_plan,
        set_rules,
        lift,
        note,
    ],
    picture=schedule,
    procedures=[contain, review],
    exercises=EXERCISES,
    examples=EXAMPLES,
    questions=QUESTIONS,
    oracle=lambda dataset: AirlineOracle(dataset.path),
    certificates=certificates,
    assumptions=assumptions,
    studies=studies,
    importer=IMPORTER,
    facts=facts,
    measures=MEASURES,
    random_move=random_move,
    workload=workload,
    benchmarks=_benchmarks,
    cpu_share=0.5,
)
