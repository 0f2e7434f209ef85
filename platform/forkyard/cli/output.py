"""Results go to standard output; progress and refusals go to standard error."""

import json
from contextlib import suppress
from typing import Any

import click
from rich.console import Console

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object on standard output."
)


class _Progress(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True


_progress = _Progress(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
_json_printed = False


def report(line: str, style: str = "dim") -> None:
    # A closed terminal must not interrupt a shutdown.
    with suppress(OSError):
        _progress.print(line, style=style)


def warn(line: str) -> None:
    report(f"Warning: {line}", "yellow")


def print_json(result: dict[str, Any]) -> None:
    global _json_printed
    _json_printed = True
    click.echo(json.dumps(result, indent=2, default=str))


def json_printed() -> bool:
    return _json_printed


def print_failure(code: str, detail: str, extra: dict[str, Any], *, as_json: bool) -> None:
    report(f"Error: {' '.join(detail.splitlines())}", "red")
    if as_json and not _json_printed:
        print_json({**extra, "code": code, "detail": detail})
