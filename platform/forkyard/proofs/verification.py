"""Checks a scenario's presets, random cases and trials against its oracle, for `verify`."""

from collections.abc import Iterator, Sequence
from typing import Any

from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.kit.models import dump
from forkyard.kit.oracle import Case, Compared, Oracle, compare
from forkyard.kit.scenario import Scenario
from forkyard.runs import tool_execution
from forkyard.runs.playing import fresh_sandbox, run_to_end
from forkyard.sandboxes.records import DatasetInfo
from forkyard.worlds.templates import Template


def check_scenario(
    services: Services,
    scenario: Scenario,
    only: str | None,
    count: int,
    trials: int | None,
    seed: int,
) -> Iterator[Any]:
    assert scenario.oracle is not None
    loaded = [t.dataset for t in services.templates() if t.scenario == scenario.id and not t.origin]
    for name in [only] if only else loaded:
        template = services.template(scenario, name)
        with library.source_of(services, template) as dataset:
            oracle = scenario.oracle(dataset)
            for case in [*_presets(scenario, template), *oracle.random_cases(count, seed)]:
                with fresh_sandbox(services, scenario.id, name) as (caller, sandbox_id):
                    arguments = dict(case.arguments)
                    run = run_to_end(caller, sandbox_id, case.procedure, arguments, narrate=False)
                where = {"scenario": scenario.id, "dataset": name, "case": case.label}
                yield where | {"arguments": arguments} | _compare(oracle, case, dump(run))
        for label, figures in tool_execution.trials(services, template, seed, trials):
            where = {"scenario": scenario.id, "dataset": name, "case": label}
            yield where | {"arguments": {}} | _outcome(figures)


def _presets(scenario: Scenario, template: Template) -> list[Case]:
    """The presets as cases. An imported dataset has its own, in place of the scenario's."""
    if template.origin is None:
        return [
            Case(p.title, of.name, p.arguments) for of in scenario.procedures for p in of.presets
        ]
    first = scenario.procedures[0].name
    return [Case(p.title, first, p.arguments) for p in DatasetInfo.of(template).presets]


def _compare(oracle: Oracle, case: Case, run: dict[str, Any]) -> dict[str, Any]:
    if run["state"] != "finished":
        ended = {"figure": "state", "graph": f"{run['state']}: {run['reason']}"}
        return {"figures": 0, "mismatches": [ended | {"oracle": "finished"}]}
    return _outcome(compare(oracle, case, run))


def _outcome(figures: Sequence[Compared]) -> dict[str, Any]:
    mismatches = [each.model_dump(exclude={"agrees"}) for each in figures if not each.agrees]
    return {"figures": len(figures), "mismatches": mismatches}
