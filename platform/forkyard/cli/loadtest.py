"""`loadtest`: one load test, run by this site's worker."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import click

from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import running
from forkyard.core.catalog import Catalog
from forkyard.core.services import Services
from forkyard.errors import BadInput, Refusal, Unavailable
from forkyard.kit.models import dump, parse
from forkyard.loadtests import operations, reports
from forkyard.loadtests.records import LoadPlan, LoadReport, Profile, Tick
from forkyard.runs.records import UNENDED
from forkyard.terminal import report
from workers.wiring import build_services

POLL_SECONDS = 0.5
TIMEOUT_SECONDS = 60


@click.command()
@click.option("--profile", type=click.Choice(get_args(Profile)), help="graph by default.")
@click.option("--tenants", type=int, metavar="N", help="6 by default; 100 for burst.")
@click.option("--readers", type=int, metavar="N", help="48 by default.")
@click.option("--writers", type=int, metavar="N", help="6 by default.")
@click.option("--seconds", type=int, metavar="N", help="Of each measured phase; 10 by default.")
@click.option("--rate", type=int, metavar="N", help="Requests a second, in place of flat out.")
@click.option("--sockets", type=int, metavar="N", help="Idle sockets; 500 for http, else none.")
@click.option("--scenario", metavar="ID", help="The first that has a workload, by default.")
@click.option("--csv", "csv_file", type=click.Path(dir_okay=False, path_type=Path), help="Save it.")
@json_option
def loadtest(csv_file: Path | None, as_json: bool, **chosen: Any) -> None:
    """Load this site with temporary tenants, and check that they were kept apart.

    It fails on an error, a leak, or a write lost or doubled. A missed target is no failure.
    """
    # Checked before any engine starts, so that a typo costs no wait.
    plan = parse(LoadPlan, {name: value for name, value in chosen.items() if value is not None})
    if plan.scenario:
        Catalog.installed()[plan.scenario]
    if csv_file and not csv_file.absolute().parent.is_dir():
        raise BadInput(f"There is no folder {csv_file.parent} to save the report in.")

    with running(workers=True, site=True) as config:
        services = build_services(config)
        test_id = operations.start(services, plan).id
        try:
            result = _follow(services, test_id)
        except KeyboardInterrupt:
            operations.cancel(services, test_id)
            _follow(services, test_id)
            raise
    if as_json:
        print_json(dump(result))
    else:
        _print(result)
    if csv_file:
        csv_file.write_bytes(operations.as_csv(result))
    if result.state != "finished":
        raise Refusal(f"The test ended as {result.state}. {result.reason}", code="load_test_failed")
    if not result.passed:
        raise Refusal(f"The test failed. {result.findings[0]}", code="load_test_failed")


def _follow(services: Services, test_id: str) -> LoadReport:
    doing, seen, answered = None, 0, time.monotonic()
    while time.monotonic() < answered + TIMEOUT_SECONDS:
        with suppress(Unavailable):
            latest = reports.report(services.store, test_id, seen)
            answered = time.monotonic() if latest.state in UNENDED else answered
            for tick in latest.ticks:
                report(_line(tick))
                seen = tick.number
            if latest.doing not in (None, doing):
                report(doing := str(latest.doing), "none")
            if latest.state not in UNENDED and latest.cleaned_up:
                return reports.report(services.store, test_id)
        time.sleep(POLL_SECONDS)
    return reports.report(services.store, test_id)


def _line(tick: Tick) -> str:
    rates = {"reads": tick.reads_per_s, "writes": tick.writes_per_s, "opens": tick.opens_per_s}
    parts = [f"{rate:,.0f} {name}/s" for name, rate in rates.items() if rate]
    parts += [f"p95 {tick.latency.p95_ms:,g} ms"] if tick.latency else []
    parts += [f"{tick.errors:,} errors"] if tick.errors else []
    return f"{tick.second:6.1f} s  {tick.phase}: {', '.join(parts) or 'no answer'}"


def _print(result: LoadReport) -> None:
    verdicts = {
        each.name: f"  ({'met' if each.met else 'MISSED'}: {each.goal})" for each in result.targets
    }
    for name, value in operations.figures_of(result).items():
        click.echo(f"{name}: {value:,}{verdicts.get(name, '')}")
    for finding in result.findings:
        click.echo(finding)
