"""./run's own decisions, in a toy checkout whose pip only notes what it is asked to do."""

import json
import shutil
import subprocess
import sys
import venv

import pytest

from support.stack import ROOT

PIP = """
import pathlib, sys
root = pathlib.Path(sys.prefix).parent
print("pip chatters")
with (root / "calls").open("a") as calls:
    print("project" if "--editable" in sys.argv else "pins", file=calls)
sys.exit((root / "offline").exists())
"""


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my checkout"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    shutil.copy(ROOT / "run", root)
    (root / "manage.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    (root / "requirements.txt").write_text("toy==1\n")
    (root / "pyproject.toml").touch()
    venv.create(root / ".venv", symlinks=True)
    pip = next(root.glob(".venv/lib/*/site-packages")) / "pip"
    pip.mkdir()
    (pip / "__main__.py").write_text(PIP)
    return root


def start(checkout, *arguments):
    env = {"PYTHON": sys.executable, "PATH": "/usr/bin:/bin"}
    command = [checkout / "run", *arguments]
    return subprocess.Popen(command, env=env, cwd=checkout.parent, stdout=subprocess.PIPE)


def output(process):
    return json.loads(process.communicate()[0])


def calls(checkout):
    return (checkout / "calls").read_text().split()


def test_two_at_once_install_once_and_keep_standard_output_clean(checkout):
    both = [start(checkout, "play", "two words", "*") for _ in range(2)]
    assert [output(process) for process in both] == [["play", "two words", "*"]] * 2
    assert calls(checkout) == ["pins", "project"]


@pytest.mark.parametrize("changed", ["requirements.txt", "pyproject.toml"])
def test_it_installs_again_after_a_change(checkout, changed):
    output(start(checkout))
    (checkout / changed).write_text("# changed")
    output(start(checkout))
    assert calls(checkout) == ["pins", "project"] * 2


def test_a_failed_install_is_a_refusal_and_is_tried_again(checkout):
    (checkout / "offline").touch()
    failed = start(checkout, "--json")
    assert (output(failed)["code"], failed.returncode) == ("setup_failed", 1)
    (checkout / "offline").unlink()
    assert output(start(checkout, "--json")) == ["--json"]
    assert calls(checkout) == ["pins", "pins", "project"]


def test_it_says_when_there_is_no_python(tmp_path):
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    done = subprocess.run([ROOT / "run"], env={"PATH": tmp_path}, capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs Python 3.11 or later" in done.stderr
