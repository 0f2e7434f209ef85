"""A command's results, which go to standard output, and its failure."""

import json
from typing import Any

import click

from forkyard.terminal import report

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object on standard output."
)


_json_printed = False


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
