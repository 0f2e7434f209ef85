"""The network scenario, as the platform finds it."""

from forkyard.kit import Dataset, Oracle, Scenario, Trials
from scenarios.network import queries
from scenarios.network.blueprint import blueprint
from scenarios.network.checks.benchmarks import figures
from scenarios.network.checks.proof import assumptions, certificates, every_measure
from scenarios.network.checks.questions import QUESTIONS
from scenarios.network.checks.random_moves import random_move
from scenarios.network.checks.workload import workload
from scenarios.network.datasets import SURFNET
from scenarios.network.exercises import EXERCISES
from scenarios.network.export import features
from scenarios.network.facts import facts
from scenarios.network.importer.importer import IMPORTER
from scenarios.network.measures import MEASURES
from scenarios.network.procedures.failure import failure, review
from scenarios.network.queries.examples import EXAMPLES
from scenarios.network.tools import changes, measures, picture, repairs


def _oracle(dataset: Dataset) -> Oracle:
    # Imported here because NetworkX is slow to load.
    from scenarios.network.oracle import NetworkOracle

    return NetworkOracle(dataset.path)


scenario = Scenario(
    id="network",
    title="Break any network",
    summary="Fail the most critical link of a graph, measure the harm, and test repairs on forks. "
    "Change it in Cypher, or bring a graph of your own.",
    place=5,
    datasets=[SURFNET],
    blueprint=blueprint,
    queries=queries,
    tools=[
        *(picture.graph, picture.node, measures.shortest_path, measures.max_flow),
        *(measures.cut_off, measures.demand_served, measures.weak_points, measures.centrality),
        *(repairs.most_critical, repairs.find_repairs, repairs.try_repair),
        *(changes.fail_node, changes.restore_node, changes.fail_edge, changes.restore_edge),
        *(changes.set_capacity, changes.add_edge, changes.try_cypher, changes.cypher),
    ],
    picture=picture.graph,
    procedures=[failure, review],
    exercises=EXERCISES,
    examples=EXAMPLES,
    questions=QUESTIONS,
    oracle=_oracle,
    trials=Trials(every_measure, count=10),
    certificates=certificates,
    assumptions=assumptions,
    importer=IMPORTER,
    facts=facts,
    measures=MEASURES,
    features=features,
    random_move=random_move,
    workload=workload,
    benchmarks=figures,
)
