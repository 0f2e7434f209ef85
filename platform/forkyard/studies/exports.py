"""What a study takes along from its dataset: a map, and the assumptions for a report."""

from forkyard.core.caller import Caller
from forkyard.datasets import library
from forkyard.errors import NotFound
from forkyard.kit.oracle import Assumption
from forkyard.kit.world import Reader
from forkyard.sandboxes.alternatives import NOW
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.records import DatasetInfo
from forkyard.studies.records import FeatureCollection
from forkyard.studies.states import State, read_state


def export_geojson(caller: Caller, sandbox_id: str, which: str = NOW) -> FeatureCollection:
    sandbox = enter(caller, sandbox_id, Right.READ)
    scenario, about = caller.services.scenario_of(sandbox), DatasetInfo.of(sandbox.template)
    if (features := scenario.features) is None:
        raise NotFound(f"The scenario {scenario.id} has no map to export.", code="no_map")

    def read(state: State) -> FeatureCollection:
        with library.source_of(caller.services, sandbox.template) as dataset:
            found = list(features(Reader(state.new_call(), state.graph, state.role), dataset))
        name = f"{about.title}, {state.name}"
        return FeatureCollection(
            name=name, credit=about.credit, notice=about.notice, features=found
        )

    return read_state(caller, sandbox_id, which, read)


def list_assumptions(caller: Caller, sandbox_id: str) -> list[Assumption]:
    sandbox = authorise(caller.store, caller.grant, sandbox_id, Right.READ)
    if (assumptions := caller.services.scenario_of(sandbox).assumptions) is None:
        return []
    caller.count_action(sandbox.actions_per_minute)
    with library.source_of(caller.services, sandbox.template) as dataset:
        return list(assumptions(dataset))
