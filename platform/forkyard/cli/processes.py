"""The processes of `serve` as commands of their own, for outside servers and a process manager."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import click

from forkyard.cli.checkout import build_site
from forkyard.cli.output import json_option, print_json
from forkyard.engines import apps, hangs, outside_watch, ports
from forkyard.engines.embedded import environment
from forkyard.engines.liveness import FOLDER_VARIABLE
from forkyard.engines.process import raise_open_file_limit
from forkyard.engines.service import Service
from forkyard.errors import SetupFailed
from forkyard.settings.config import PREFIX, Config, load_config
from forkyard.terminal import report

_SHARED = "graph_url", "redis_url", "mongo_url", "secret_key"


@click.command()
@json_option
def prepare(as_json: bool) -> None:
    """Check the outside servers, and load the datasets. Run it before each new version starts."""
    config = _outside_config()
    # These read the settings as they load.
    from forkyard.cli.operator_messages import first_admin_link
    from workers.startup import prepare as load

    load(config, report)
    admin_url = first_admin_link(config, config.site_url or apps.address(ports.LOOPBACK, 8000))
    if as_json:
        print_json({"admin_url": admin_url})


@click.command()
@click.option("--host", default=ports.LOOPBACK, show_default=True, help="Address to listen on.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
def web(host: str, port: int) -> None:
    """Run the web server alone, against outside servers."""
    config = _outside_config()
    build_site()
    _exec(apps.web(config, os.environ, host, port))


@click.command()
@click.argument("queue", type=click.Choice(apps.QUEUES))
def worker(queue: str) -> None:
    """Run the workers of one queue, against outside servers. Run one for upkeep, and no more."""
    _exec(apps.worker(_outside_config(), os.environ, queue))


@click.command()
@click.argument("pid", type=int, required=False)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The server's folder: reports a full disk. Without PID, also mends FalkorDB's file.",
)
def watchdog(pid: int | None, data: Path | None) -> None:
    """Kill an outside FalkorDB, Redis or MongoDB that hangs, and FalkorDB's hung children.

    Run it where that server's process is, under something that restarts the server. PID is the
    server's, and this ends when that does. Without it, this follows the one server that it can
    see, as in a container, from each restart to the next.
    """
    outside_watch.watch(pid, data, load_config().query_seconds, report)


def _outside_config() -> Config:
    config = load_config()
    if unset := [PREFIX + name.upper() for name in _SHARED if not getattr(config, name)]:
        raise SetupFailed(f"Set {', '.join(unset)}, the same for every part. Or use `serve`.")
    os.environ.update(environment(config))
    return config


def _exec(service: Service) -> NoReturn:
    """Replace this process with the service, so that it gets the signals and the terminal."""
    raise_open_file_limit()
    env = {**(service.env or {}), "PYTHONUNBUFFERED": "1"}
    env[FOLDER_VARIABLE] = tempfile.mkdtemp(prefix="forkyard-alive-")
    # This child kills the service if it hangs, so that the process manager restarts it.
    about = [str(os.getpid()), service.title, str(service.name in apps.WITH_A_POOL)]
    subprocess.Popen([sys.executable, "-P", "-m", hangs.__name__, *about], env=env)
    os.execve(service.command[0], list(service.command), env)
