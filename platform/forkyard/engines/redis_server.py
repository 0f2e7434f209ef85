"""A redis-server on loopback, behind a password: the plain Redis, or one that carries FalkorDB."""

import os
from collections.abc import Sequence

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from forkyard.engines import install
from forkyard.engines.hangs import HangWatch
from forkyard.engines.home import Home
from forkyard.engines.install import Report
from forkyard.engines.liveness import REDIS_PING, Ping
from forkyard.engines.ports import LOOPBACK, free_port
from forkyard.engines.service import Service
from forkyard.settings.config import Config

Directives = Sequence[tuple[object, ...]]


def redis_service(
    name: str,
    title: str,
    own: Directives,
    config: Config,
    home: Home,
    report: Report,
    hosts: Sequence[str] = (LOOPBACK,),
) -> tuple[str, Service]:
    """It listens on all of `hosts`, and its URL has the first."""
    port, password = free_port(), home.secret("redis" if name == "redis" else "graph")
    directives: Directives = [
        ("requirepass", password),
        ("masterauth", password),
        ("save", ""),
        ("maxmemory-policy", "noeviction"),
        # Otherwise it refuses to start when LANG names a locale that isn't installed.
        ("locale-collate", "C"),
        *own,
    ]
    url = f"redis://:{password}@{hosts[0]}:{port}/0"
    # The configuration goes in on standard input. Redis reads a file's path as a glob pattern,
    # and runs with no password when, as with a "[" in the home's name, nothing matches.
    program = str(install.redis_server(config, report))
    command = [program, "-", "--bind", *hosts, "--port", str(port)]
    return url, Service(
        name,
        title,
        command,
        home.log(name),
        lambda: answers_ping(url),
        stdin=as_configuration(directives),
        hang_watch=HangWatch(title, report, Ping(hosts[0], port, REDIS_PING), config.query_seconds),
    )


def as_configuration(directives: Directives) -> str:
    return "".join(" ".join([str(key), *map(_quote, values)]) + "\n" for key, *values in directives)


def _quote(value: object) -> str:
    """A word of a Redis configuration file, whatever characters a path holds."""
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\x{byte:02x}"
        for byte in os.fsencode(str(value))
    )
    return f'"{"".join(escaped)}"'


def answers_ping(url: str) -> bool:
    try:
        with connect(url) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def connect(url: str) -> redis.Redis:
    return redis.Redis.from_url(
        url, socket_timeout=2, retry=Retry(NoBackoff(), 0), decode_responses=True, protocol=2
    )
