"""The installed scenarios, found through their entry points."""

from collections.abc import Collection, Iterable, Iterator
from importlib.metadata import entry_points

from forkyard.errors import BadInput, SetupFailed
from forkyard.kit.scenario import Scenario, no_such

ENTRY_POINT_GROUP = "forkyard.scenarios"


class Catalog:
    def __init__(self, scenarios: Iterable[Scenario]) -> None:
        self._scenarios: dict[str, Scenario] = {}
        for scenario in scenarios:
            if self._scenarios.setdefault(scenario.id, scenario) is not scenario:
                raise SetupFailed(f"Two installed scenarios are named {scenario.id}.")

    @classmethod
    def installed(cls) -> "Catalog":
        found = (entry.load() for entry in entry_points(group=ENTRY_POINT_GROUP))
        return cls(sorted(found, key=lambda scenario: (scenario.place, scenario.id)))

    def only(self, wanted: Collection[str]) -> "Catalog":
        """All, if none is named."""
        for name in wanted:
            if name not in self:
                detail = no_such("scenario", name, list(self._scenarios))
                raise SetupFailed(f"FORKYARD_SCENARIOS is wrong. {detail}")
        return Catalog(each for each in self if not wanted or each.id in wanted)

    def __iter__(self) -> Iterator[Scenario]:
        return iter(self._scenarios.values())

    def __contains__(self, scenario_id: str) -> bool:
        return scenario_id in self._scenarios

    def __getitem__(self, scenario_id: str) -> Scenario:
        if scenario_id not in self:
            detail = no_such("scenario", scenario_id, list(self._scenarios))
            raise BadInput(detail, code="unknown_scenario")
        return self._scenarios[scenario_id]
