"""How the embedded FalkorDB is configured: one server, or a local cluster."""

from collections.abc import Sequence
from pathlib import Path

import psutil

from forkyard.engines import append_only, cluster, install
from forkyard.engines.home import Home
from forkyard.engines.install import Report
from forkyard.engines.lost_child import LostChild
from forkyard.engines.ports import LOOPBACK, free_port
from forkyard.engines.process import cores
from forkyard.engines.redis_server import Directives, redis_service
from forkyard.engines.replica_file import ReplicaFile
from forkyard.engines.service import Service
from forkyard.engines.stuck_forks import StuckForks
from forkyard.settings.config import MEBIBYTE, Config

NODE_TIMEOUT_MS = 5000
MIN_FORKS_BYTES = 128 * MEBIBYTE
FORKS_NICENESS = 10


def plan(
    config: Config, home: Home, report: Report, hosts: Sequence[str] = ()
) -> tuple[str, list[Service]]:
    """The URL and the services. The service named `graph` is ready only once all nodes are.

    `hosts` has an address for each node of a cluster, in place of loopback.
    """
    layout = cluster.layout_of(config, home)
    limit = ("maxmemory", _memory(config) // layout.nodes)
    if layout.shards == 1:
        folder = home.folder("data/graph")
        url, service = _node("graph", "FalkorDB", folder, [limit], config, home, report)
        return url, [service]

    members, services = [], []
    for number in range(1, layout.nodes + 1):
        folder, bus_port = home.folder(f"data/cluster/{number}"), free_port()
        own: Directives = [
            limit,
            ("cluster-enabled", "yes"),
            ("cluster-port", bus_port),
            ("cluster-node-timeout", NODE_TIMEOUT_MS),
            # The other shards go on serving while one is down.
            ("cluster-require-full-coverage", "no"),
            ("cluster-allow-replica-migration", "no"),
        ]
        name = "graph" if number == 1 else f"graph-{number}"
        host = hosts[number - 1] if hosts else LOOPBACK
        url, service = _node(
            name, f"FalkorDB node {number}", folder, own, config, home, report, host
        )
        members.append(cluster.Member(url, bus_port, folder))
        services.append(service)
    cluster.readdress(members)
    for member, service in zip(members, services, strict=True):
        _guard_replica_file(service, ReplicaFile(member, members))
    services[0].is_ready = cluster.ReadinessCheck(members, layout, services[0].is_ready)
    return ",".join(member.url for member in members), services


def plan_for_forks(config: Config, home: Home, report: Report) -> tuple[str, list[Service]]:
    """A server that keeps nothing on disk. While it is full or down, forks go to the other."""
    directives: Directives = [
        ("dir", home.run),
        ("maxmemory", max(_memory(config) // 8, MIN_FORKS_BYTES)),
        load_module("forks", config, home, report),
    ]
    url, service = redis_service("forks", "FalkorDB for forks", directives, config, home, report)
    service.essential = False
    # As with the workers that use it, requests come first.
    service.niceness = FORKS_NICENESS
    return url, [service]


def _memory(config: Config) -> int:
    return config.graph_megabytes * MEBIBYTE or int(psutil.virtual_memory().total // 2)


def _guard_replica_file(service: Service, file: ReplicaFile) -> None:
    usual_start, usual_check = service.before_start, service.while_running

    def before_start() -> None:
        usual_start()
        file.drop_if_incomplete()

    def while_running(pid: int) -> None:
        usual_check(pid)
        file.complete_if_promoted()

    service.before_start, service.while_running = before_start, while_running


def load_module(name: str, config: Config, home: Home, report: Report) -> tuple[object, ...]:
    module_settings = {
        # Each graph sets aside room for this many nodes and edges; the default is 16,384.
        "NODE_CREATION_BUFFER": 128,
        # It would keep each graph's recent queries, with their parameters.
        "CMD_INFO": "no",
        # Any other value silently cuts rows off.
        "RESULTSET_SIZE": -1,
        "TIMEOUT_DEFAULT": config.query_seconds * 1000,
        "TIMEOUT_MAX": max(config.query_seconds, 600) * 1000,
        # Plans kept for each graph. The registry alone runs some 60 statements.
        "CACHE_SIZE": 128,
        # Short reads must not wait behind two long ones, even on two cores.
        "THREAD_COUNT": max(4, cores()),
        # The graphs are small and many: run queries side by side, each on one thread.
        "OMP_THREAD_COUNT": 1,
        "TEMP_FOLDER": home.folder(f"run/{name}-copies"),
        "IMPORT_FOLDER": f"{home.folder('run/graph-import')}/",
    }
    module_arguments = [word for setting in module_settings.items() for word in setting]
    return "loadmodule", install.falkordb_module(config, report), *module_arguments


def _node(
    name: str,
    title: str,
    folder: Path,
    own: Directives,
    config: Config,
    home: Home,
    report: Report,
    host: str = LOOPBACK,
) -> tuple[str, Service]:
    copies = home.folder(f"run/{name}-copies")
    directives: Directives = [
        *own,
        ("dir", folder),
        # Writes wait while a replica or a backup waits for its snapshot.
        ("repl-diskless-sync-delay", 0),
        ("appendonly", "yes"),
        ("appendfsync", "always"),
        # Its own repair can lose later writes, so append_only.py does that instead.
        ("aof-load-truncated", "no"),
        # Every copy appends a whole graph. A rewrite takes the one fork slot that copies need,
        # but a restart replays all that was appended since the last.
        ("auto-aof-rewrite-min-size", "128mb"),
        # The server notices on this tick that a copy's fork has ended. A faster one gains a few
        # milliseconds, but each tick moves the list of clients that a forked child can hang on.
        ("hz", 100),
        load_module(name, config, home, report),
    ]
    url, service = redis_service(name, title, directives, config, home, report, [host])

    def clean_up() -> None:
        for unfinished in (*copies.iterdir(), *folder.glob("temp-*")):
            unfinished.unlink(missing_ok=True)
        append_only.drop_unfinished_write(folder, report)

    service.before_start, service.data = clean_up, folder
    service.advice = {append_only.DAMAGED: append_only.advice(folder, Path(service.command[0]))}
    end_stuck_forks, end_if_child_is_lost = StuckForks(report), LostChild(url, report)

    def while_running(pid: int) -> None:
        end_stuck_forks(pid)
        end_if_child_is_lost(pid)

    service.while_running = while_running
    service.start_seconds = 1800
    return url, service
