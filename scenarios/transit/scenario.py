"""The transit scenario, as the platform finds it."""

from pathlib import Path

from forkyard.kit import Dataset, Oracle, Scenario
from scenarios.transit import queries
from scenarios.transit.blueprint import blueprint
from scenarios.transit.exercises import EXERCISES
from scenarios.transit.history import facts, random_move
from scenarios.transit.procedures import closure
from scenarios.transit.tools.closing import close_stretch
from scenarios.transit.tools.impact import what_it_carries, where_they_go, who_is_hit
from scenarios.transit.tools.picture import departures, network
from scenarios.transit.tools.shuttles import find_shuttles, try_plan
from scenarios.transit.workload import workload

NYC = Dataset(
    name="nyc",
    title="New York City subway",
    path=Path(__file__).parent / "datasets" / "nyc.json.gz",
    description="The weekday timetable from 08:00 to 08:59.",
    credit="Derived from the timetable of the Metropolitan Transportation Authority (MTA).",
    notice="Demand is modelled from the timetable, not measured.",
)


def _oracle(dataset: Dataset) -> Oracle:
    # Imported here because NetworkX is slow to load, and only `verify` and `bench` need it.
    from scenarios.transit.oracle import TransitOracle

    return TransitOracle(dataset.path)


scenario = Scenario(
    id="transit",
    title="Close a subway line",
    summary="Close a stretch of the subway, see who is stuck, and test shuttle buses on forks.",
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
    ],
    picture=network,
    procedures=[closure],
    exercises=EXERCISES,
    oracle=_oracle,
    facts=facts,
    random_move=random_move,
    workload=workload,
)
