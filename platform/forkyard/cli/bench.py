"""`bench`: speed and memory of a real site, on engines of its own."""

import platform
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from forkyard.cli.benchmarks import opening, running
from forkyard.cli.benchmarks.figures import Figure
from forkyard.cli.benchmarks.site import served
from forkyard.cli.output import json_option, print_json, report
from forkyard.cli.stack import stop_on_signals
from forkyard.engines.embedded import cores
from forkyard.kit.catalog import Catalog
from forkyard.kit.scenario import Scenario


@click.command()
@click.argument("scenario", required=False)
@click.option(
    "--seconds",
    type=click.IntRange(1, 150),
    default=60,
    show_default=True,
    help="How long visitors keep arriving.",
)
@click.option(
    "--runs",
    type=click.IntRange(1, 50),
    default=7,
    show_default=True,
    help="Headline runs to time.",
)
@json_option
def bench(scenario: str | None, seconds: int, runs: int, as_json: bool) -> None:
    """Measure each scenario, or one, in a throwaway home. A missed target is no error."""
    catalog = Catalog.installed()
    measured = {}
    for each in [catalog[scenario]] if scenario else catalog:
        with stop_on_signals(), tempfile.TemporaryDirectory(prefix="forkyard-bench-") as folder:
            measured[each.id] = list(_measure(Path(folder) / "home", each, seconds, runs))
    machine = f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}"
    if as_json:
        shown = {name: [each.as_json() for each in figures] for name, figures in measured.items()}
        print_json({"machine": machine, "scenarios": shown})
    else:
        for name, figures in measured.items():
            Console().print(_table(f"{name}: {machine}", figures))


def _measure(home: Path, scenario: Scenario, seconds: int, runs: int) -> Iterator[Figure]:
    report(f"Starting a site for {scenario.id}")
    with served(home, scenario) as site:
        yield Figure("First serve to ready", site.ready_ms, "ms")
        report(f"Timing {runs} headline runs")
        yield from running.headline_runs(site, runs)
    with served(home, scenario) as site:
        yield Figure("Second serve to ready", site.ready_ms, "ms", under=10_000)
        report(f"Opening {opening.ARRIVALS_PER_SECOND} sandboxes a second for {seconds} s")
        yield from opening.steady_arrivals(site, seconds)
    with served(home, scenario, pool_size=0) as site:
        yield Figure("Serve to ready, with those sandboxes to reload", site.ready_ms, "ms")
        report(f"Letting in {opening.CROWD} visitors at once")
        yield from opening.crowd(site)


def _table(title: str, figures: list[Figure]) -> Table:
    table = Table("Work", "Measured", "Target", "", title=title)
    verdicts = {True: "[green]met", False: "[red]MISSED", None: ""}
    for figure in figures:
        value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
        table.add_row(figure.name, f"{value} {figure.unit}", figure.target, verdicts[figure.met])
    return table
