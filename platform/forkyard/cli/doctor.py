"""`doctor`: each engine, its limits and the workers."""

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import running
from forkyard.diagnostics.checks import run_checks
from forkyard.errors import Refusal
from forkyard.settings.config import load_config
from workers.wiring import build_services

_STYLES = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check each engine, its limits and the workers. A failed check fails it; a warning doesn't."""
    # On an outside Redis, workers of its own would hide that the real ones are missing.
    with running(workers=not load_config().redis_url, prepared=False) as config:
        findings = list(run_checks(build_services(config).store))
    failed = [each for each in findings if each.state == "failed"]
    if as_json:
        print_json({"ok": not failed, "checks": [each._asdict() for each in findings]})
    else:
        table = Table(box=None, show_header=False)
        for name, state, detail in findings:
            table.add_row(Text(state, _STYLES[state]), name, Text(detail))
        Console().print(table)
    if failed:
        names = ", ".join(dict.fromkeys(each.name for each in failed))
        raise Refusal(f"These need attention: {names}.", code="unhealthy")
