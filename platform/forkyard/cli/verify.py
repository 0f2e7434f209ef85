"""`verify`: the graph's figures against an oracle's."""

from typing import Any

import click

from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import running
from forkyard.core.catalog import Catalog
from forkyard.errors import BadInput, Refusal
from forkyard.proofs.verification import check_scenario
from forkyard.terminal import report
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
            for outcome in check_scenario(services, each, dataset, cases, trials, seed):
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


def _narrate(outcome: dict[str, Any]) -> None:
    if not outcome["mismatches"]:
        report(f"agrees     {outcome['case']} ({outcome['figures']} figures)", "green")
    for mismatch in outcome["mismatches"]:
        graph, oracle = (str(mismatch[side])[:SHOWN_CHARACTERS] for side in ("graph", "oracle"))
        line = f"{outcome['case']}: {mismatch['figure']} is {graph}; the oracle has {oracle}"
        report(f"DISAGREES  {line}", "red")
