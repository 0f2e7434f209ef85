"""`bench`: speed and memory of a real site, on engines of its own."""

import platform
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from forkyard.benchmarks import page
from forkyard.benchmarks.parts import PARTS, WHOLE_SITE, measure
from forkyard.cli.output import json_option, print_json
from forkyard.core.catalog import Catalog
from forkyard.engines.process import cores
from forkyard.engines.signals import stop_on_signals
from forkyard.errors import BadInput
from forkyard.kit.bench import Figure
from forkyard.terminal import report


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
@click.option(
    "--baseline",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of an earlier version, to compare runs with.",
)
@click.option(
    "--page",
    "page_file",
    type=click.Path(exists=True, dir_okay=False, writable=True, path_type=Path),
    help="Measure the parts that this Markdown page has tables for, and write them into it.",
)
@json_option
def bench(
    scenario: str | None,
    scale: float,
    only: tuple[str, ...],
    data: Path | None,
    baseline: Path | None,
    page_file: Path | None,
    as_json: bool,
) -> None:
    """Measure each scenario, or one, in a temporary home. A missed target is no error."""
    if baseline and not (baseline / "run").is_file():
        raise BadInput(f"{baseline} has no `run`. Give the top folder of a checkout of Forkyard.")
    catalog = Catalog.installed()
    chosen = [catalog[scenario]] if scenario else list(catalog)
    parts = [part for part in PARTS if part in (only or PARTS)]
    wanted = [(each.id, part) for each in chosen for part in parts if part != "churn"]
    wanted += [(WHOLE_SITE, "churn")] if "churn" in parts else []
    if page_file:
        if scenario or only:
            raise BadInput("The page says what to measure, so give no scenario and no --only.")
        if not (marked := page.tables_in(page_file)) or not set(marked) <= set(wanted):
            raise BadInput("Mark each table as `<!-- bench SCENARIO PART -->`, with known names.")
        wanted = marked

    machine = f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}"
    description = f"Measured on {datetime.now(UTC):%Y-%m-%d}: {machine}, at scale {scale:g}."
    results, by_scenario = {}, defaultdict[str, list[Figure]](list)
    for name, part in wanted:
        report(f"Measuring {name}: {part}")
        with stop_on_signals():
            scenarios = chosen if name == WHOLE_SITE else [catalog[name]]
            results[name, part] = measure(part, scenarios, scale, data, baseline)
        by_scenario[name] += results[name, part]
        if page_file:
            page.write(page_file, results, description)

    if as_json:
        shown = {name: [each.as_json() for each in found] for name, found in by_scenario.items()}
        print_json({"machine": machine, "scenarios": shown})
    else:
        for name, figures in by_scenario.items():
            Console().print(_table(f"{name}: {machine}", figures))


def _table(title: str, figures: list[Figure]) -> Table:
    table = Table("Work", "Measured", "Target", "", title=title)
    verdicts = {True: "[green]met", False: "[red]MISSED", None: ""}
    for figure in figures:
        table.add_row(figure.name, page.shown(figure), figure.target, verdicts[figure.met])
    return table
