"""Which engines are embedded, and how MongoDB and Redis are configured."""

import os
import socket
from collections.abc import Callable

from forkyard.engines import falkordb, install
from forkyard.engines.hangs import HangWatch
from forkyard.engines.home import Home
from forkyard.engines.install import Report
from forkyard.engines.liveness import MONGO_PING, Ping
from forkyard.engines.ports import LOOPBACK, free_port
from forkyard.engines.redis_server import Directives, redis_service
from forkyard.engines.service import Service
from forkyard.errors import SetupFailed
from forkyard.settings.config import PREFIX, Config

# Given MongoDB's URL, creates the user that it names unless it exists. False means "not yet".
Provision = Callable[[str], bool]


def plan_engines(
    config: Config, provision: Provision, report: Report, also_on: str = ""
) -> tuple[Config, list[Service]]:
    """Install each engine whose URL is unset. Returns the completed settings and the services.

    `also_on` is an address besides loopback for MongoDB and Redis.
    """
    home, hosts = Home(config.home), [LOOPBACK, *filter(None, [also_on])]
    planned: dict[str, tuple[str, list[Service]]] = {}
    if not config.graph_url:
        planned["graph_url"] = falkordb.plan(config, home, report)
        if not config.forks_url:
            planned["forks_url"] = falkordb.plan_for_forks(config, home, report)
    elif config.shards > 1:
        raise SetupFailed(
            "Shards are for the embedded FalkorDB, but FORKYARD_GRAPH_URL names an outside one. "
            "An outside cluster is recognised by itself."
        )
    if not config.mongo_url:
        planned["mongo_url"] = _mongodb(config, home, provision, report, hosts)
    if not config.redis_url:
        planned["redis_url"] = _redis(config, home, report, hosts)
    filled = {setting: url for setting, (url, _) in planned.items()}
    filled["secret_key"] = config.secret_key or home.secret("secret_key")
    return config.model_copy(update=filled), [each for _, ours in planned.values() for each in ours]


def environment(config: Config) -> dict[str, str]:
    """The variables with which another process reaches the same engines."""
    settings = (
        "graph_url",
        "forks_url",
        "mongo_url",
        "redis_url",
        "secret_key",
        "home",
        "namespace",
    )
    return {
        **{PREFIX + name.upper(): str(getattr(config, name)) for name in settings},
        # The shards are running by now, and to the others they are an outside cluster.
        f"{PREFIX}SHARDS": "0",
        "DJANGO_SETTINGS_MODULE": "forkyard.settings.django",
    }


def _redis(
    config: Config, home: Home, report: Report, hosts: list[str]
) -> tuple[str, list[Service]]:
    directives: Directives = [("dir", home.run), ("appendonly", "no")]
    url, service = redis_service("redis", "Redis", directives, config, home, report, hosts)
    return url, [service]


def _mongodb(
    config: Config, home: Home, provision: Provision, report: Report, hosts: list[str]
) -> tuple[str, list[Service]]:
    port, data = free_port(), home.folder("data/mongo")
    url = f"mongodb://forkyard:{home.secret('mongo')}@{LOOPBACK}:{port}/forkyard?authSource=admin"
    command = [
        str(install.mongod(config, report)),
        f"--dbpath={data}",
        f"--bind_ip={','.join(hosts)}",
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
    service = Service("mongo", "MongoDB", command, home.log("mongo"), is_ready, env)
    service.essential, service.data = False, data
    service.hang_watch = HangWatch(service.title, report, Ping(LOOPBACK, port, MONGO_PING))
    return url, [service]
