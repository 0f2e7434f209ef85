"""The tool that changes a sandbox's planning figures."""

from forkyard.kit import Answer, World, answered, write_tool
from scenarios.transit.analysis.state import State
from scenarios.transit.models.assumptions import Assumed, AssumptionChanges, in_words
from scenarios.transit.queries.writes import ASSUME


@write_tool("Change assumptions")
def set_assumptions(world: World, wanted: AssumptionChanges) -> Answer[Assumed]:
    """Change the cost of being stranded, a shuttle's span or speed, a track's limit, or a rate."""
    before = dict(State(world).changeable)
    changed = {name: value for name, value in wanted if value not in (None, before[name])}
    if not changed:
        return answered("Nothing changed: those are the assumptions already.", Assumed(**before))
    world.write(ASSUME, AssumptionChanges(**changed))
    return answered(f"{in_words(changed)}.", Assumed(**before | changed))
