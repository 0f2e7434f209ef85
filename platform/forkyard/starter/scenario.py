"""The scenario, as Forkyard finds it through the entry point in pyproject.toml."""

from forkyard.kit import Scenario

from . import queries
from .blueprint import blueprint
from .datasets import EXAMPLE
from .exercises import do_without
from .facts import facts
from .oracle.model import Arithmetic
from .procedures.outage import outage
from .queries.depots import EXAMPLES
from .tools.depots import close_depot, supply, try_take_over

scenario = Scenario(
    id="starter",
    title="Lose a depot",
    summary="Close a depot, see which pallets can't be sent, and test who should take over.",
    datasets=[EXAMPLE],
    blueprint=blueprint,
    queries=queries,
    tools=[supply, close_depot, try_take_over],
    picture=supply,
    procedures=[outage],
    exercises=[do_without],
    oracle=Arithmetic,
    examples=EXAMPLES,
    facts=facts,
)
