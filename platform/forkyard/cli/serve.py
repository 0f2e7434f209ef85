"""`serve`: the engines, the workers and the site, until it is told to stop."""

import os
import threading
import time
from contextlib import suppress

import click

from forkyard.cli.checkout import build_site
from forkyard.cli.output import json_option, json_printed, print_json
from forkyard.cli.runtime import layout_options, started
from forkyard.engines import apps, ports
from forkyard.engines.disk import DiskWatch
from forkyard.engines.home import Home
from forkyard.engines.home_locks import ServeInfo, own_or_borrow, serve_lock
from forkyard.engines.service import Service
from forkyard.engines.signals import stop_on_signals
from forkyard.engines.supervisor import Supervisor
from forkyard.errors import BadInput
from forkyard.settings.config import PREFIX, Config, load_config
from forkyard.terminal import report, warn


@click.command()
@click.option(
    "--host",
    default=ports.LOOPBACK,
    show_default=True,
    help="Address to listen on; 0.0.0.0 opens the site to your network.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="Port to listen on; 0 picks a free one.",
)
@layout_options
@json_option
def serve(host: str, port: int, as_json: bool) -> None:
    """Run the site, with its engines and workers. Ctrl-C or SIGTERM stops all of it."""
    host = host.strip().strip("[]")
    if not host:
        raise BadInput("--host is empty. Give an address, such as 127.0.0.1 or 0.0.0.0.")
    os.environ["FORKYARD_ALLOWED_HOSTS"] = ",".join(apps.allowed_hosts(load_config(), host))
    config = load_config()
    home = Home(config.home)
    try:
        with stop_on_signals(), serve_lock(home):
            port = port or ports.free_port(host)
            ports.require_free(host, port)
            build_site()
            with own_or_borrow(home, report, may_borrow=False):
                _serve(config, home, host, port, as_json)
    except KeyboardInterrupt:
        report("Stopped")
        if as_json and not json_printed():
            print_json({"code": "interrupted", "detail": "Stopped before it was ready."})


def _serve(config: Config, home: Home, host: str, port: int, as_json: bool) -> None:
    url = apps.address(host, port)
    os.environ["FORKYARD_SITE_URL"] = config.site_url or url
    info = ServeInfo(home)
    ready = threading.Event()

    def write_info() -> None:
        if ready.is_set():
            settings = {k: v for k, v in os.environ.items() if k.startswith((PREFIX, "DJANGO_"))}
            # On a full disk, a restart matters more than the record of it.
            with suppress(OSError):
                info.write(url, settings, supervisor.pids)

    def services(config: Config, env: dict[str, str]) -> list[Service]:
        report("Starting the workers and the web server")
        return apps.site(config, env, host, port)

    supervisor = Supervisor(report, changed=write_info)
    with started(config, supervisor, services) as running:
        # Imported late, so that the children boot meanwhile.
        from forkyard.cli.operator_messages import MailConsole, first_admin_link

        mail = MailConsole(running)
        watch_disks = DiskWatch([home.path, home.logs, *home.path.glob("data/*")], warn)
        ready.set()
        write_info()
        try:
            report(f"Data and logs are in {home.path}. Ctrl-C stops everything.")
            admin_url = first_admin_link(running, url)
            if as_json:
                about = {"url": url, "home": str(home.path), "pid": os.getpid()}
                print_json(about | {"admin_url": admin_url})
            else:
                click.echo(f"Forkyard is ready at {url}")
            while True:
                supervisor.check()
                watch_disks()
                mail.print_new()
                time.sleep(0.2)
        finally:
            ready.clear()
            info.remove()
            report("Stopping")
