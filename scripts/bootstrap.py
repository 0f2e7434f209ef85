"""The body of ./run: keeps .venv in step with the pins, then becomes manage.py.

It runs before anything is installed, so it uses the standard library alone.
"""

import fcntl
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin/python"
STAMP = VENV / ".installed"
PINS = ROOT / "requirements.txt"


def wanted() -> str:
    inputs = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return f"{ROOT}\n{hashlib.sha256(inputs).hexdigest()}"


def installed() -> str:
    return STAMP.read_text(encoding="utf-8") if STAMP.exists() and PYTHON.exists() else ""


def venv_is_usable() -> bool:
    """False if it is missing, half made, moved, or made with a Python that has gone or is old."""
    if not PYTHON.exists() or installed().rpartition("\n")[0] not in ("", str(ROOT)):
        return False
    probe = "import pip, sys; assert sys.version_info >= (3, 11)"
    return subprocess.call([PYTHON, "-I", "-c", probe], stderr=subprocess.DEVNULL) == 0


def fail(detail: str) -> NoReturn:
    print(f"Error: {detail}", file=sys.stderr)
    if "--json" in sys.argv:
        print(json.dumps({"code": "setup_failed", "detail": detail}))
    sys.exit(1)


def step(command: list[str], failure: str) -> None:
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) != 0:
        fail(failure)


def install() -> None:
    print("Installing Python packages into .venv (about a minute at first)", file=sys.stderr)
    if not venv_is_usable():
        step(
            [sys.executable, "-m", "venv", "--clear", str(VENV)],
            "Could not make .venv. On Debian and Ubuntu, install the package python3-venv.",
        )
    STAMP.unlink(missing_ok=True)
    pip = [str(PYTHON), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    step(
        [*pip, "--requirement", str(PINS)],
        "Could not install the packages in requirements.txt; pip's reason is above. "
        "Check the network and try again.",
    )
    step(
        [*pip, "--no-deps", "--no-build-isolation", "--editable", str(ROOT)],
        "Could not install Forkyard into .venv; pip's reason is above.",
    )
    STAMP.write_text(wanted(), encoding="utf-8")


def main() -> NoReturn:
    if installed() != wanted():
        with (ROOT / "run").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print("Waiting for another ./run to finish setting up", file=sys.stderr)
                fcntl.flock(lock, fcntl.LOCK_EX)
            if installed() != wanted():
                install()
    # The commands that need the site build it, if it is stale.
    os.environ["RUN_BUILDS_FRONTEND"] = "1"
    os.execv(PYTHON, [str(PYTHON), str(ROOT / "manage.py"), *sys.argv[1:]])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
