"""`verify`: the graph's figures against an oracle's."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from forkyard.cli.output import json_option, print_json
from forkyard.cli.stack import running
from forkyard.core.catalog import Catalog
from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.errors import BadInput, Refusal
from forkyard.kit.models import dump
from forkyard.kit.oracle import Case, Compared, Oracle, compare
from forkyard.kit.scenario import Scenario
from forkyard.runs import tool_execution
from forkyard.runs.playing import fresh_sandbox, run_to_end
from forkyard.sandboxes.records import DatasetInfo
from forkyard.terminal import report
from forkyard.worlds.templates import Template
from workers.wiring import build_services

SHOWN_CHARACTERS = 120


@click.command()
@click.argument("scenario", required=False)
@click.option(
    "--cases",
    type=click.IntRange(0, 10_000),
    default=12,
    show_default=True,
    help="Random cases for each dataset, besides the presets.",
)
@click.option(
    "--trials",
    type=click.IntRange(0, 10_000),
    help="For a scenario that has them, such as whole days. By default, as many as it asks for.",
)
@click.option("--dataset", metavar="NAME", help="Such as an imported one. By default, the bundled.")
@click.option("--seed", type=int, default=1, show_default=True, help="Chooses the random cases.")
@json_option
def verify(
    scenario: str | None,
    cases: int,
    trials: int | None,
    dataset: str | None,
    seed: int,
    as_json: bool,
) -> None:
    """Run the presets and seeded random cases, and compare each figure with the oracle's."""
    catalog = Catalog.installed()
    chosen = [each for each in ([catalog[scenario]] if scenario else catalog) if each.oracle]
    if not chosen:
        raise BadInput(f"{scenario or 'What is installed'} has no oracle to check against.")

    checked = []
    with running(workers=True) as config:
        services = build_services(config)
        for each in chosen:
            for outcome in _check_scenario(services, each, dataset, cases, trials, seed):
                checked.append(outcome)
                _narrate(outcome)

    failed = sum(bool(outcome["mismatches"]) for outcome in checked)
    figures = sum(outcome["figures"] for outcome in checked)
    if as_json:
        print_json({"ok": not failed, "seed": seed, "mismatches": failed, "cases": checked})
    if failed:
        raise Refusal(
            f"{failed} of {len(checked)} cases disagree with the oracle.", code="mismatch"
        )
    if not as_json:
        click.echo(f"Graph and oracle agree on all {figures:,} figures of {len(checked)} cases.")


def _check_scenario(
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
        for label, figures in tool_execution.trials(
            services.store, scenario, template, seed, trials
        ):
            where = {"scenario": scenario.id, "dataset": name, "case": label}
            yield where | {"arguments": {}} | _outcome(figures)


def _presets(scenario: Scenario, template: Template) -> list[Case]:
    """A scenario's own name things in its bundled datasets. An imported one brings others."""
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


def _narrate(outcome: dict[str, Any]) -> None:
    if not outcome["mismatches"]:
        report(f"agrees     {outcome['case']} ({outcome['figures']} figures)", "green")
    for mismatch in outcome["mismatches"]:
        graph, oracle = (str(mismatch[side])[:SHOWN_CHARACTERS] for side in ("graph", "oracle"))
        line = f"{outcome['case']}: {mismatch['figure']} is {graph}; the oracle has {oracle}"
        report(f"DISAGREES  {line}", "red")
