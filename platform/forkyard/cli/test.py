"""`test`: the Python tests and the frontend's."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import click

from forkyard.cli import checkout
from forkyard.engines import install
from forkyard.engines.signals import stop_on_signals
from forkyard.errors import SetupFailed
from forkyard.settings.config import load_config
from forkyard.terminal import report, warn

# The headless shell is the same engine without the window, whose tabs cost more than the pages.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Each process has engines of its own. Many tests only wait, so three fit on two cores.
_SIDE_BY_SIDE = ("--numprocesses=3", "--dist=loadfile", "--no-loadscope-reorder")


@click.command(context_settings={"ignore_unknown_options": True})
@click.option(
    "--frontend/--no-frontend",
    default=None,
    help="Run the frontend's unit tests too. By default they run unless pytest gets arguments.",
)
@click.option("--quick", is_flag=True, help="Some tests of every layer, in under three minutes.")
@click.argument("pytest_arguments", nargs=-1, type=click.UNPROCESSED)
def test(frontend: bool | None, quick: bool, pytest_arguments: tuple[str, ...]) -> None:
    """Run the test suite, on engines of its own. Other arguments go to pytest."""
    if not checkout.is_checkout():
        raise SetupFailed("The tests are not installed. Run `./run test` in a checkout.")
    config = load_config()
    # Fetched here, so that a slow download shows its progress and runs into no test's time limit.
    install.falkordb_module(config, report)
    install.mongod(config, report)
    checkout.build_site()
    site = checkout.frontend()
    site.install_packages()
    env = site.environment()

    whole = set(pytest_arguments) <= {"--no-skips"}
    arguments = (*_SIDE_BY_SIDE, *pytest_arguments) if whole else pytest_arguments
    suites = {"Python": [sys.executable, "-m", "pytest", *arguments, *["--quick"] * quick]}
    if whole if frontend is None else frontend:
        suites = {"frontend": site.npm_command("test"), **suites}
    failed = [name for name, command in suites.items() if not _passes(command, env)]
    if not find_chromium():
        warn(
            "Without Chromium the browser tests are skipped. Install it with your system's "
            "package manager, such as `sudo apt-get install chromium`."
        )
    if failed:
        report(f"The {' and the '.join(failed)} tests failed.", "red")
        sys.exit(1)


def find_chromium() -> str | None:
    names = [os.environ.get("FORKYARD_CHROMIUM"), *_BROWSERS]
    return next((path for name in names if name and (path := shutil.which(name))), None)


def _passes(command: list[str], env: dict[str, str]) -> bool:
    with (
        stop_on_signals(),
        subprocess.Popen(command, cwd=checkout.ROOT, env=env) as suite,
    ):
        try:
            return suite.wait() == 0
        except KeyboardInterrupt:
            # Ctrl-C reaches the suite by itself. Other signals are passed on, a moment later.
            with suppress(subprocess.TimeoutExpired):
                suite.wait(5)
            suite.send_signal(signal.SIGINT)
            suite.wait()
            raise
