"""The rescue scenario, as the platform finds it."""

from dataclasses import replace
from typing import Any

from forkyard.kit import Procedure, Scenario, Tool, Trials
from scenarios.rescue import queries
from scenarios.rescue.blueprint import blueprint
from scenarios.rescue.checks.benchmarks import figures
from scenarios.rescue.checks.proof import assumptions, certificates, studies
from scenarios.rescue.checks.questions import QUESTIONS
from scenarios.rescue.checks.random_moves import random_move
from scenarios.rescue.checks.trials import whole_day
from scenarios.rescue.checks.workload import workload
from scenarios.rescue.datasets import KOTKA
from scenarios.rescue.exercises import EXERCISES
from scenarios.rescue.export import features
from scenarios.rescue.facts import facts
from scenarios.rescue.importer.importer import IMPORTER
from scenarios.rescue.measures import MEASURES
from scenarios.rescue.models.wording import NOTICE
from scenarios.rescue.oracle import RescueOracle
from scenarios.rescue.procedures.deciding import review
from scenarios.rescue.procedures.drills import drill
from scenarios.rescue.procedures.story import late_message, late_sync
from scenarios.rescue.procedures.swarm import swarm
from scenarios.rescue.queries.examples import EXAMPLES
from scenarios.rescue.tools.clock import advance, play, radio, tick
from scenarios.rescue.tools.dispatching import choose_worksites, distances, find_relief, survey
from scenarios.rescue.tools.explaining import known_at, why
from scenarios.rescue.tools.leasing import claim, claim_together, join_exercise, release, renew
from scenarios.rescue.tools.lessons import end_exercise, recall_lessons
from scenarios.rescue.tools.overview import board, district
from scenarios.rescue.tools.policies import compare_policies
from scenarios.rescue.tools.reporting import report, resend, sync
from scenarios.rescue.tools.storm import storm

_TOOLS: list[Tool[Any, Any]] = [
    *(district, board, why, known_at, choose_worksites, survey, find_relief, compare_policies),
    *(play, tick, advance, radio, join_exercise, claim, claim_together, renew, release),
    *(report, sync, resend, storm, end_exercise, recall_lessons, distances),
]
_PROCEDURES: list[Procedure[Any, Any]] = [late_message, late_sync, review, swarm, drill]
TOOLS = [replace(each, description=f"{each.description} {NOTICE}") for each in _TOOLS]

scenario = Scenario(
    id="rescue",
    title="Keep the late message",
    summary="A rescue team loses its radio, and its report of survivors comes hours late. "
    f"Fence the ownership, and keep the evidence. {NOTICE}",
    place=3,
    datasets=[KOTKA],
    blueprint=blueprint,
    queries=queries,
    tools=TOOLS,
    picture=TOOLS[0],
    procedures=[replace(each, description=f"{each.description} {NOTICE}") for each in _PROCEDURES],
    exercises=EXERCISES,
    examples=EXAMPLES,
    questions=QUESTIONS,
    oracle=lambda dataset: RescueOracle(dataset.path),
    trials=Trials(whole_day, count=250),
    certificates=certificates,
    assumptions=assumptions,
    studies=studies,
    importer=IMPORTER,
    facts=facts,
    measures=MEASURES,
    features=features,
    random_move=random_move,
    workload=workload,
    benchmarks=figures,
)
