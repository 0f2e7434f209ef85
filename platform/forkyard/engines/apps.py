"""The command lines of Forkyard's own processes: the Celery workers and the web server."""

import http.client
import ipaddress
import os
import socket
import sys
from collections.abc import Callable, Mapping
from contextlib import closing

import psutil

from forkyard.engines.hangs import HangWatch
from forkyard.engines.home import Home
from forkyard.engines.liveness import FOLDER_VARIABLE, HeartbeatCheck
from forkyard.engines.ports import LOOPBACK
from forkyard.engines.process import cores
from forkyard.engines.service import Service
from forkyard.settings.config import Config

# -P keeps the folder that the command was typed in off the import path.
_PYTHON = [sys.executable, "-P", "-m"]
_EVERY_INTERFACE = {"0.0.0.0": LOOPBACK, "::": "::1"}
STOP_SECONDS = 3
# Each takes about 150 MB.
MAX_WEB_WORKERS = 8
QUEUES = "runs", "what-ifs", "upkeep", "load-tests"
# In these workers, Celery replaces a killed child, and the other children go on working.
WITH_A_POOL = "runs", "what-ifs"


def workers(config: Config, env: Mapping[str, str]) -> list[Service]:
    return [worker(config, env, name) for name in QUEUES if name != "load-tests"]


def watched(service: Service, home: Home, report: Callable[[str], None]) -> Service:
    """Make a service's processes send heartbeats, and restart it if one of them hangs."""
    folder, usual_start = home.folder(f"run/{service.name}-alive"), service.before_start

    def before_start() -> None:
        usual_start()
        for old in folder.iterdir():
            old.unlink()

    service.before_start = before_start
    service.env = {**(service.env or {}), FOLDER_VARIABLE: str(folder)}
    service.hang_watch = HangWatch(
        service.title,
        report,
        HeartbeatCheck(folder),
        watches_children=True,
        replaces_children=service.name in WITH_A_POOL,
    )
    return service


def worker(config: Config, env: Mapping[str, str], name: str) -> Service:
    concurrency, *options = {
        "runs": [str(config.run_workers)],
        "what-ifs": [str(config.what_if_workers or cores())],
        "upkeep": ["4", "--pool", "threads", "--beat"],
        "load-tests": ["1", "--pool", "threads"],
    }[name]
    home = Home(config.home)
    ready = home.run / f"{name}.ready"
    command = [
        *_PYTHON,
        *["celery", "-A", "workers.app", "--quiet", "worker", "-Q", name.replace("-", "_")],
        *["--concurrency", concurrency, "-n", f"{name}-{os.getpid()}@%h"],
        *["--without-gossip", "--without-mingle", "--without-heartbeat", *options],
    ]
    return Service(
        name,
        f"the {name} worker",
        command,
        home.log(name),
        is_ready=ready.exists,
        env={**env, "FORKYARD_READY_FILE": str(ready), "C_FORCE_ROOT": "1"},
        before_start=lambda: ready.unlink(missing_ok=True),
        stop_seconds=STOP_SECONDS,
    )


def site(config: Config, env: Mapping[str, str], host: str, port: int) -> list[Service]:
    """The web server, and all the workers."""
    env = {**env, "FORKYARD_SITE_URL": config.site_url or address(host, port)}
    testers = [worker(config, env, "load-tests")] if config.load_test_workers else []
    return [web(config, env, host, port), *workers(config, env), *testers]


def web(config: Config, env: Mapping[str, str], host: str, port: int) -> Service:
    command = [
        *_PYTHON,
        *["uvicorn", "forkyard.web.asgi:application", "--host", host, "--port", str(port)],
        *["--lifespan", "off", "--no-proxy-headers", "--no-access-log", "--ws-max-size", "4096"],
        *["--loop", "forkyard.engines.liveness:heartbeat_loop"],
        # At the level of info, each socket is logged with its visitor's address.
        *["--log-level", "warning"],
        *["--workers", str(config.web_workers or min(cores(), MAX_WEB_WORKERS))],
        *["--timeout-worker-healthcheck", "60"],
        # Longer than the minute for which proxies keep an idle connection, so they close first.
        *["--timeout-keep-alive", "75", "--timeout-graceful-shutdown", str(STOP_SECONDS - 1)],
    ]

    def is_ready() -> bool:
        connection = http.client.HTTPConnection(_EVERY_INTERFACE.get(host, host), port, timeout=2)
        try:
            with closing(connection):
                connection.request("GET", "/readyz", headers={"Host": config.own_host})
                return connection.getresponse().status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False

    log = Home(config.home).log("web")
    return Service("web", "the web server", command, log, is_ready, env, stop_seconds=STOP_SECONDS)


def address(host: str, port: int) -> str:
    """The URL at which a browser on this machine finds the site."""
    return f"http://{_in_url(_EVERY_INTERFACE.get(host, host))}:{port}"


def allowed_hosts(config: Config, host: str) -> tuple[str, ...]:
    """The operator's list if there is one; otherwise also the names that lead to `host`."""
    if "allowed_hosts" in config.model_fields_set:
        return config.allowed_hosts
    names = [] if host in _EVERY_INTERFACE else [host]
    if not _is_loopback(host):
        machine = socket.gethostname()
        names += [machine, f"{machine.partition('.')[0]}.local"]
    if host in _EVERY_INTERFACE:
        names += [
            entry.address.partition("%")[0]
            for entries in psutil.net_if_addrs().values()
            for entry in entries
            if entry.family in (socket.AF_INET, socket.AF_INET6)
        ]
    return tuple(dict.fromkeys([*config.allowed_hosts, *(_in_url(n.lower()) for n in names)]))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
