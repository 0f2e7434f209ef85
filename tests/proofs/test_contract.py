"""Every installed scenario keeps the contract, and the contract can tell one that doesn't."""

import secrets
from dataclasses import replace

import pytest

from forkyard.contract import check
from forkyard.core.catalog import Catalog
from forkyard.kit import Answer, Check, NoArguments, Reader, tool
from forkyard.starter import scenario as starter
from forkyard.starter.models.depots import Supply
from forkyard.starter.queries import depots as queries
from forkyard.starter.tools import depots as tools
from support.local import Local


@pytest.mark.parametrize("scenario", list(Catalog.installed()), ids=lambda each: each.id)
def test_a_built_in_scenario_passes_and_lacks_nothing(local, scenario):
    assert [each for each in check(local.services, scenario) if each.outcome != "passed"] == []
    assert len(scenario.exercises) >= 4


def test_an_author_is_told_each_thing_that_is_wrong_or_missing(engines, monkeypatch):
    kept = {}

    @tool("Cached")
    def cached(world: Reader, _: NoArguments) -> Answer[Supply]:
        """It remembers its first answer."""
        if not kept:
            kept["answer"] = tools.supply(world, NoArguments())
        return kept["answer"]

    class Wrong(starter.Arithmetic):
        def expected(self, case, run):
            return super().expected(case, run) | {"short_after": -1}

    def told(scenario):
        namespace = f"starter{secrets.token_hex(4)}"
        local = Local(engines.config, [scenario], namespace=namespace, pool_size=0)
        return list(check(local.services, scenario))

    whole = told(starter.scenario)
    assert [each.check for each in whole if each.outcome != "passed"] == [
        f"It has `{name}`" for name in ("importer", "random_move", "workload")
    ]

    careless = queries.TAKE_OVER.cypher.replace("SUPPLIES]->(s)", "SUPPLIES {x: rand()}]->(s)")
    monkeypatch.setattr(
        queries, "TAKE_OVER", replace(queries.TAKE_OVER, cypher=careless, for_approval=False)
    )
    free = replace(starter.do_without, function=lambda *_: [Check(True, 10, "")])
    needy = replace(tools.try_take_over, name="needy")
    broken = replace(
        starter.scenario,
        tools=[*starter.scenario.tools, cached, needy],
        exercises=[free],
        oracle=Wrong,
    )
    failed = " ".join(fault for each in told(broken) for fault in each.faults)
    for fault in (
        "take_over uses something random",
        "short_after is 5, and by the oracle -1",
        "Give starter.take_over `for_approval=True`",
        "needy: depot: this is needed",
        "cached answered",
        "Replaying the log gave a different world",
        "do_without gives points",
    ):
        assert fault in failed
