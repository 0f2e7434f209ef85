"""`verify`: the graph's figures against an oracle's."""

from collections.abc import Iterator
from typing import Any

import click

from forkyard.cli.output import json_option, print_json, report
from forkyard.cli.playing import fresh_sandbox, run_to_end
from forkyard.cli.stack import running
from forkyard.errors import BadInput, Refusal
from forkyard.kit.catalog import Catalog
from forkyard.kit.models import dump
from forkyard.kit.oracle import Case, Oracle
from forkyard.kit.scenario import Scenario
from forkyard.runs.yard import Yard
from workers.wiring import build_yard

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
@click.option("--seed", type=int, default=1, show_default=True, help="Chooses the random cases.")
@json_option
def verify(scenario: str | None, cases: int, seed: int, as_json: bool) -> None:
    """Run the presets and seeded random cases, and compare each figure with the oracle's."""
    catalog = Catalog.installed()
    chosen = [each for each in ([catalog[scenario]] if scenario else catalog) if each.oracle]
    if not chosen:
        raise BadInput(f"{scenario or 'What is installed'} has no oracle to check against.")

    checked = []
    with running(workers=True) as config:
        yard = build_yard(config)
        for each in chosen:
            for outcome in _check_scenario(yard, each, cases, seed):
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


def _check_scenario(yard: Yard, scenario: Scenario, count: int, seed: int) -> Iterator[Any]:
    assert scenario.oracle is not None
    presets = [
        Case(preset.title, procedure.name, preset.arguments)
        for procedure in scenario.procedures
        for preset in procedure.presets
    ]
    for dataset in scenario.datasets:
        oracle = scenario.oracle(dataset)
        # Presets name things in the first dataset.
        named = presets if dataset is scenario.datasets[0] else []
        for case in [*named, *oracle.random_cases(count, seed)]:
            with fresh_sandbox(yard, scenario.id, dataset.name) as (desk, sandbox_id):
                arguments = dict(case.arguments)
                run = run_to_end(desk, sandbox_id, case.procedure, arguments, narrate=False)
            where = {"scenario": scenario.id, "dataset": dataset.name, "case": case.label}
            yield where | {"arguments": arguments} | _compare(oracle, case, dump(run))


def _compare(oracle: Oracle, case: Case, run: dict[str, Any]) -> dict[str, Any]:
    if run["state"] != "finished":
        ended = {"figure": "state", "graph": f"{run['state']}: {run['reason']}"}
        return {"figures": 0, "mismatches": [ended | {"oracle": "finished"}]}
    expected, observed = oracle.expected(case, run), oracle.observed(run)
    names = list({**expected, **observed})
    mismatches = [
        {"figure": name, "graph": observed.get(name), "oracle": expected.get(name)}
        for name in names
        if name not in expected or name not in observed or expected[name] != observed[name]
    ]
    return {"figures": len(names), "mismatches": mismatches}


def _narrate(outcome: dict[str, Any]) -> None:
    if not outcome["mismatches"]:
        report(f"agrees     {outcome['case']} ({outcome['figures']} figures)", "green")
    for mismatch in outcome["mismatches"]:
        graph, oracle = (str(mismatch[side])[:SHOWN_CHARACTERS] for side in ("graph", "oracle"))
        line = f"{outcome['case']}: {mismatch['figure']} is {graph}; the oracle has {oracle}"
        report(f"DISAGREES  {line}", "red")
