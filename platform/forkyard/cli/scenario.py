"""`scenario new` and `scenario check`: for the author of a scenario."""

import os
import re
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

import click

from forkyard import starter
from forkyard.cli.output import json_option, print_json
from forkyard.errors import BadInput, Conflict, Refusal
from forkyard.terminal import report

_NAME = re.compile(r"[a-z][a-z0-9]{1,19}")
_PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

# Install it where Forkyard is. That is no dependency here, since Forkyard isn't on PyPI.
[project]
name = "forkyard-{name}"
version = "0.1.0"
requires-python = ">=3.11"

[project.entry-points."forkyard.scenarios"]
{name} = "forkyard_{name}.scenario:scenario"
"""
_README = """\
# {name}

A scenario for Forkyard. In the Python environment that has Forkyard:

```sh
pip install --editable .
forkyard scenario check {name}    # says what is wrong or missing
forkyard serve
```

Start from `forkyard_{name}/scenario.py`. Forkyard's `docs/writing-a-scenario.md` has the rest.
"""


@click.group()
def scenario() -> None:
    """Start a scenario of your own, or check one."""


@scenario.command()
@click.argument("name")
@click.option("--into", type=click.Path(path_type=Path), help="A new folder; ./NAME by default.")
@json_option
def new(name: str, into: Path | None, as_json: bool) -> None:
    """Write a small working scenario, as a package of its own."""
    if not _NAME.fullmatch(name):
        raise BadInput("A scenario's name has 2 to 20 small letters and digits, a letter first.")
    if name in entry_points(group="forkyard.scenarios").names:
        raise Conflict(f"A scenario named {name} is installed already.", code="name_taken")
    folder, files = into or Path(name), {"pyproject.toml": _PROJECT, "README.md": _README}
    files = {path: text.format(name=name) for path, text in files.items()}
    package = Path(starter.__file__).parent
    for source in (*package.rglob("*.py"), *package.rglob("*.json")):
        text = source.read_text("utf-8").replace('"starter', f'"{name}')
        files[f"forkyard_{name}/{source.relative_to(package)}"] = text
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Conflict(f"{folder} isn't empty. Name another folder with --into.")
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, "utf-8")
    except OSError as error:
        raise BadInput(f"{folder} can't be written: {error.strerror}.") from None
    if as_json:
        print_json({"folder": str(folder), "files": sorted(files)})
    else:
        click.echo(f"Wrote {folder}. Its README says how to install and check it.")


@scenario.command()
@click.argument("name")
@json_option
def check(name: str, as_json: bool) -> None:
    """Test an installed scenario against the contract, on engines of its own."""
    from forkyard import contract
    from forkyard.cli.runtime import running
    from forkyard.core.catalog import Catalog
    from forkyard.core.services import Services
    from forkyard.kit.models import dump
    from forkyard.storage.store import Store
    from workers.inline import InlineDispatcher
    from workers.wiring import HOOKS

    chosen, findings = Catalog.installed()[name], []
    with tempfile.TemporaryDirectory(prefix="forkyard-check-") as home:
        for setting in ("GRAPH_URL", "REDIS_URL", "MONGO_URL", "STORAGE_URL"):
            os.environ.pop(f"FORKYARD_{setting}", None)
        os.environ.update(FORKYARD_HOME=home, FORKYARD_SCENARIOS=name, FORKYARD_POOL_SIZE="0")
        with running(workers=False) as config:
            dispatcher = InlineDispatcher()
            dispatcher.services = Services(
                Store.connect(config), Catalog([chosen]), dispatcher, HOOKS
            )
            for finding in contract.check(dispatcher.services, chosen):
                findings.append(finding)
                lines = [f"{finding.outcome:<8}{finding.check}", *finding.faults]
                style = {"passed": "green", "failed": "red", "missing": "yellow"}[finding.outcome]
                report("\n        ".join(lines), style)
    failed = sum(each.outcome == "failed" for each in findings)
    if as_json:
        print_json({"ok": not failed, "findings": list(map(dump, findings))})
    if failed:
        raise Refusal(f"{name} fails {failed} of the contract's checks.", code="contract_broken")
