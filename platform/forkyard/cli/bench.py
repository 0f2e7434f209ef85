"""`bench`: speed and memory of a real site, on engines of its own."""

import math
import platform
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import httpx
from rich.console import Console
from rich.table import Table

from forkyard.benchmarks import (
    agents,
    churn,
    classes,
    faults,
    history,
    load,
    opening,
    restoring,
    running,
)
from forkyard.benchmarks.scenario_site import ScenarioSite
from forkyard.benchmarks.site import Site, served
from forkyard.cli.output import json_option, print_json
from forkyard.cli.stack import stop_on_signals
from forkyard.core.catalog import Catalog
from forkyard.engines.process import cores
from forkyard.errors import Refusal
from forkyard.kit.bench import Figure
from forkyard.kit.scenario import Scenario
from forkyard.terminal import report

PARTS = (
    *("run", "open", "log", "mcp", "hold", "class"),
    *("load", "faults", "hangs", "failover", "soak", "restore", "scenario", "churn"),
)
WHOLE_SITE = "site"
"""Stands for a scenario in the report, for the parts that use all of them together."""


@click.command()
@click.argument("scenario", required=False)
@click.option(
    "--scale",
    type=click.FloatRange(0.001, 1),
    default=1,
    show_default=True,
    help="Shrinks every count, for a quick look. Targets hold only at 1.",
)
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Just this part; repeatable.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of real datasets, laid out as docs/benchmarks.md says.",
)
@json_option
def bench(
    scenario: str | None, scale: float, only: tuple[str, ...], data: Path | None, as_json: bool
) -> None:
    """Measure each scenario, or one, in a throwaway home. A missed target is no error."""
    catalog = Catalog.installed()
    chosen, parts = [catalog[scenario]] if scenario else list(catalog), only or PARTS

    def scaled(count: int) -> int:
        return math.ceil(count * scale)

    measures = {each.id: partial(_measure, each, scaled, parts, data) for each in chosen}
    measures[WHOLE_SITE] = partial(_measure_together, chosen, scaled, parts)
    measured = {}
    for name, measure in measures.items():
        with stop_on_signals(), tempfile.TemporaryDirectory(prefix="forkyard-bench-") as folder:
            try:
                figures = list(measure(Path(folder) / "home"))
            except httpx.HTTPStatusError as error:
                raise Refusal(f"The site refused a request: {error.response.text}") from error
        if figures or name != WHOLE_SITE:
            measured[name] = figures
    machine = f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}"
    if as_json:
        shown = {name: [each.as_json() for each in figures] for name, figures in measured.items()}
        print_json({"machine": machine, "scenarios": shown})
    else:
        for name, figures in measured.items():
            if figures:
                Console().print(_table(f"{name}: {machine}", figures))


def _measure_together(
    scenarios: Sequence[Scenario], scaled: Callable[[int], int], parts: Sequence[str], home: Path
) -> Iterator[Figure]:
    if "churn" in parts:
        offered = ",".join(each.id for each in scenarios)
        with served(home, scenarios[0], scenarios=offered, **churn.SETTINGS) as site:
            report("Opening, forking and deleting on a full site")
            yield from churn.churn(site, graphs=scaled(50_000), awake=scaled(1000))


def _measure(
    scenario: Scenario,
    scaled: Callable[[int], int],
    parts: Sequence[str],
    data: Path | None,
    home: Path,
) -> Iterator[Figure]:
    if {"run", "log", "mcp", "open"} & set(parts):
        report(f"Starting a site for {scenario.id}")
        with served(home, scenario, pool_size=scaled(20)) as site:
            yield Figure("First serve to ready", site.ready_ms, "ms")
            if "run" in parts:
                report("Timing headline runs")
                yield from running.headline_runs(site, scaled(7))
            if "log" in parts and scenario.random_move:
                report("Timing wakes and rebuilds")
                yield from history.replays(site, scaled)
            if "mcp" in parts:
                report("Timing calls over MCP and REST")
                yield from agents.calls(site, scaled(100))
    if "open" in parts:
        with served(home, scenario, pool_size=scaled(20)) as site:
            yield Figure("Second serve to ready", site.ready_ms, "ms", under=10_000)
            report(f"Opening {opening.ARRIVALS_PER_SECOND} sandboxes a second")
            yield from opening.steady_arrivals(site, scaled(60))
        with served(home, scenario, pool_size=0) as site:
            yield Figure("Serve to ready, with those sandboxes to reload", site.ready_ms, "ms")
            report("Letting in a crowd at once")
            yield from opening.crowd(site, scaled(50))
    if "hold" in parts:
        with served(home.with_name("hold"), scenario, pool_size=scaled(20)) as site:
            report("Filling a site with sandboxes")
            yield from history.holding(site, scaled)
    if "class" in parts:
        with served(home.with_name("class"), scenario, pool_size=scaled(20)) as site:
            report("Teaching a class")
            yield from classes.Lesson(site, scaled(200)).figures()
    drills: dict[str, tuple[str, int, Callable[[Site], Iterator[Figure]]]] = {
        "load": ("Running load tests", 1, partial(load.profiles, scaled=scaled)),
        "faults": ("Killing each part under load", 1, faults.killing),
        "hangs": ("Stopping each part under load", 1, faults.hanging),
        "failover": ("Failing a shard over", 3, faults.failing_over),
        "soak": ("Opening and deleting sandboxes", 1, partial(faults.soak, count=scaled(5000))),
    }
    for part, (doing, shards, measure) in drills.items():
        if part in parts and scenario.workload:
            with served(
                home.with_name(part), scenario, pool_size=scaled(20), shards=shards
            ) as site:
                report(doing)
                yield from measure(site)
    if "restore" in parts:
        report("Backing up and restoring a long journal")
        yield from restoring.backup_and_restore(home.with_name("restore"), scenario, scaled(10_000))
    if "scenario" in parts and scenario.benchmarks:
        with served(home.with_name("scenario"), scenario, pool_size=1) as site:
            yield from scenario.benchmarks(ScenarioSite(site, data, scaled))


def _table(title: str, figures: list[Figure]) -> Table:
    table = Table("Work", "Measured", "Target", "", title=title)
    verdicts = {True: "[green]met", False: "[red]MISSED", None: ""}
    for figure in figures:
        value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
        table.add_row(figure.name, f"{value} {figure.unit}", figure.target, verdicts[figure.met])
    return table
