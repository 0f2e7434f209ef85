"""How the embedded FalkorDB, MongoDB and Redis are configured."""

import os
import socket
from collections.abc import Callable, Sequence

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from forkyard.engines import install
from forkyard.engines.home import Home
from forkyard.engines.install import Report
from forkyard.engines.ports import LOOPBACK, free_port
from forkyard.engines.service import Service
from forkyard.engines.stuck_forks import StuckForks
from forkyard.settings.config import PREFIX, Config

# Given MongoDB's URL, creates the user that it names unless it exists. False means "not yet".
Provision = Callable[[str], bool]
Directives = Sequence[tuple[object, ...]]


def plan_engines(
    config: Config, provision: Provision, report: Report
) -> tuple[Config, list[Service]]:
    """Install each engine whose URL is unset. Returns the completed settings and the services."""
    home = Home(config.home)
    planned: dict[str, tuple[str, Service]] = {}
    if not config.graph_url:
        planned["graph_url"] = _falkordb(config, home, report)
    if not config.mongo_url:
        planned["mongo_url"] = _mongodb(config, home, provision, report)
    if not config.redis_url:
        planned["redis_url"] = _redis(config, home, report)
    filled = {setting: url for setting, (url, _) in planned.items()}
    filled["secret_key"] = config.secret_key or home.secret("secret_key")
    return config.model_copy(update=filled), [service for _, service in planned.values()]


def environment(config: Config) -> dict[str, str]:
    """The variables with which another process reaches the same engines."""
    settings = ("graph_url", "mongo_url", "redis_url", "secret_key", "home", "namespace")
    return {
        **{PREFIX + name.upper(): str(getattr(config, name)) for name in settings},
        "DJANGO_SETTINGS_MODULE": "forkyard.settings.django",
    }


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _redis(config: Config, home: Home, report: Report) -> tuple[str, Service]:
    directives: Directives = [("dir", home.run), ("appendonly", "no")]
    return redis_service("redis", "Redis", directives, config, home, report)


def _falkordb(config: Config, home: Home, report: Report) -> tuple[str, Service]:
    copies = home.folder("run/graph-copies")
    module_settings = {
        # Each graph sets aside room for this many nodes and edges; the default is 16,384.
        "NODE_CREATION_BUFFER": 128,
        # It would keep each graph's recent queries, with their parameters.
        "CMD_INFO": "no",
        # Any other value cuts rows off without a word.
        "RESULTSET_SIZE": -1,
        "TIMEOUT_DEFAULT": config.query_seconds * 1000,
        "TIMEOUT_MAX": max(config.query_seconds, 600) * 1000,
        # Plans kept for each graph. The registry alone runs some 60 statements.
        "CACHE_SIZE": 128,
        # Short reads must not wait behind two long ones, even on two cores.
        "THREAD_COUNT": max(4, cores()),
        # The graphs are small and many: run queries side by side, each on one thread.
        "OMP_THREAD_COUNT": 1,
        "TEMP_FOLDER": copies,
        "IMPORT_FOLDER": f"{home.folder('run/graph-import')}/",
    }
    module_arguments = [word for setting in module_settings.items() for word in setting]
    directives: Directives = [
        ("dir", home.folder("data/graph")),
        ("appendonly", "yes"),
        ("appendfsync", "always"),
        # Every copy appends a whole graph. A rewrite takes the one fork slot that copies need,
        # but a restart replays all that was appended since the last.
        ("auto-aof-rewrite-min-size", "128mb"),
        # The server notices on this tick that a copy's fork has ended. A faster one gains a few
        # milliseconds, but each tick moves the list of clients that a forked child can hang on.
        ("hz", 100),
        ("loadmodule", install.falkordb_module(config, report), *module_arguments),
    ]
    url, service = redis_service("graph", "FalkorDB", directives, config, home, report)

    def drop_unfinished_copies() -> None:
        for dump in copies.iterdir():
            dump.unlink(missing_ok=True)

    service.before_start = drop_unfinished_copies
    service.tend = StuckForks(report)
    service.start_seconds = 1800
    return url, service


def redis_service(
    name: str, title: str, own: Directives, config: Config, home: Home, report: Report
) -> tuple[str, Service]:
    port, password = free_port(), home.secret(name)
    directives: Directives = [
        ("requirepass", password),
        ("save", ""),
        ("maxmemory-policy", "noeviction"),
        # Otherwise it refuses to start when LANG names a locale that isn't installed.
        ("locale-collate", "C"),
        *own,
    ]
    lines = (" ".join([str(key), *map(_quote, values)]) for key, *values in directives)
    url = f"redis://:{password}@{LOOPBACK}:{port}/0"
    # The configuration goes in on standard input. Redis reads a file's path as a glob pattern,
    # and runs with no password when, as with a "[" in the home's name, nothing matches.
    program = str(install.redis_server(config, report))
    command = [program, "-", "--bind", LOOPBACK, "--port", str(port)]
    return url, Service(
        name,
        title,
        command,
        home.log(name),
        lambda: _answers_ping(url),
        stdin="\n".join(lines) + "\n",
    )


def _quote(value: object) -> str:
    """A word of a Redis configuration file, whatever characters a path holds."""
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\x{byte:02x}"
        for byte in os.fsencode(str(value))
    )
    return f'"{"".join(escaped)}"'


def _answers_ping(url: str) -> bool:
    try:
        with redis.Redis.from_url(url, socket_timeout=2, retry=Retry(NoBackoff(), 0)) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _mongodb(
    config: Config, home: Home, provision: Provision, report: Report
) -> tuple[str, Service]:
    port = free_port()
    url = f"mongodb://forkyard:{home.secret('mongo')}@{LOOPBACK}:{port}/forkyard?authSource=admin"
    command = [
        str(install.mongod(config, report)),
        f"--dbpath={home.folder('data/mongo')}",
        f"--bind_ip={LOOPBACK}",
        f"--port={port}",
        "--nounixsocket",
        "--auth",
        "--quiet",
        "--wiredTigerCacheSizeGB=0.25",
        "--setParameter=diagnosticDataCollectionEnabled=false",
    ]

    def is_ready() -> bool:
        with socket.socket() as probe:
            listening = probe.connect_ex((LOOPBACK, port)) == 0
        return listening and provision(url)

    env = {**os.environ, "LC_ALL": "C"}
    return url, Service(
        "mongo", "MongoDB", command, home.log("mongo"), is_ready, env, essential=False
    )
