"""The precedent scenario, as the platform finds it."""

from forkyard.kit import Scenario
from scenarios.precedent import queries
from scenarios.precedent.blueprint import blueprint
from scenarios.precedent.checks.benchmarks import figures
from scenarios.precedent.checks.proof import assumptions, certificates, studies
from scenarios.precedent.checks.questions import QUESTIONS
from scenarios.precedent.checks.random_moves import random_move
from scenarios.precedent.checks.workload import workload
from scenarios.precedent.datasets import EXAMPLE_DESK, HASHING_DESK
from scenarios.precedent.exercises import EXERCISES
from scenarios.precedent.facts import facts
from scenarios.precedent.importer.importer import IMPORTER
from scenarios.precedent.measures import MEASURES
from scenarios.precedent.oracle import PrecedentOracle
from scenarios.precedent.procedures.handling import amend, close, handle
from scenarios.precedent.queries.examples import EXAMPLES
from scenarios.precedent.tools.lifecycle import close_case, open_case
from scenarios.precedent.tools.proposing import check_action, propose
from scenarios.precedent.tools.reading import case, compare_cases, desk
from scenarios.precedent.tools.recalling import recall, what_changed

scenario = Scenario(
    id="precedent",
    title="Remember what worked",
    summary="Recall how like disruptions went, decide on actions that cite them, and watch each "
    "decision change what the desk recalls next.",
    place=4,
    datasets=[EXAMPLE_DESK, HASHING_DESK],
    blueprint=blueprint,
    importer=IMPORTER,
    queries=queries,
    tools=[
        *(desk, case, recall, propose, check_action, compare_cases, what_changed),
        *(open_case, close_case),
    ],
    picture=desk,
    procedures=[handle, amend, close],
    exercises=EXERCISES,
    examples=EXAMPLES,
    questions=QUESTIONS,
    oracle=lambda dataset: PrecedentOracle(dataset.path),
    certificates=certificates,
    assumptions=assumptions,
    studies=studies,
    facts=facts,
    measures=MEASURES,
    random_move=random_move,
    workload=workload,
    benchmarks=figures,
    sandbox_megabytes=4,
)
