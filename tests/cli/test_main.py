import json
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from forkyard.cli.main import COMMANDS
from support.stack import ROOT, manage


def test_help_lists_every_command_without_importing_any():
    program = "import sys, atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    program += "from forkyard.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "--help"], capture_output=True, text=True)
    assert all(f"  {name} " in done.stdout for name in COMMANDS)
    assert not {"django", "celery", "redis"} & set(done.stderr.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    done = manage(name, "--help")
    assert done.returncode == 0, done.stderr
    assert f"usage: forkyard {name}" in done.stdout.lower()


def test_a_refusal_is_one_line_and_with_json_one_object():
    done = manage("serve", "--json", pool_size="many")
    refusal = json.loads(done.stdout)
    assert (done.returncode, refusal["code"]) == (1, "setup_failed")
    assert refusal["detail"].startswith("FORKYARD_POOL_SIZE: ")
    assert done.stderr == f"Error: {refusal['detail']}\n"


@pytest.mark.parametrize("arguments", [["serve", "--port", "70000"], ["[red]fly[/red]"]])
def test_a_mistyped_command_is_refused_in_the_same_way(arguments):
    done = manage(*arguments, "--json")
    assert (done.returncode, json.loads(done.stdout)["code"]) == (2, "bad_input")
    assert arguments[-1] in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_djangos_checks_pass_with_no_engine():
    done = manage("check", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in lines)}
    # pip comes with the virtual environment.
    pins["pip"] = metadata.version("pip")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = [
        *project["build-system"]["requires"],
        *project["project"]["dependencies"],
        *project["project"]["optional-dependencies"]["dev"],
    ]
    for requirement in map(Requirement, wanted):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
