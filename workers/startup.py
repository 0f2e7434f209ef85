"""Start-up: checks the servers, and loads a template of each dataset."""

from collections.abc import Callable

import redis

from forkyard.core.services import Services
from forkyard.errors import SetupFailed
from forkyard.graph.errors import GraphFull
from forkyard.graph.requirements import check_server
from forkyard.settings.config import Config
from forkyard.storage.store import Store
from forkyard.upkeep import graph_snapshot, startup
from workers.wiring import build_services

MIN_REDIS = 7


def prepare(config: Config, report: Callable[[str], None], *, beside_serve: bool = False) -> None:
    services = build_services(config)
    for warning in check_server(services.store.server, config.allow_untested_falkordb):
        report(f"Warning: {warning}")
    check_redis(services.store)
    graph_snapshot.refuse_half_restored(services.store)
    services.store.files.check()
    if beside_serve and _has_every_dataset(services):
        return
    report("Loading the datasets")
    try:
        startup.prepare_even_if_full(services)
    except GraphFull as error:
        raise SetupFailed(
            "FalkorDB is out of memory. Raise FORKYARD_GRAPH_MEGABYTES, or an outside server's "
            "maxmemory."
        ) from error
    services.dispatcher.send_refill()


def _has_every_dataset(services: Services) -> bool:
    loaded = {(template.scenario, template.dataset) for template in services.templates()}
    return all(
        (each.id, data.name) in loaded for each in services.catalog for data in each.datasets
    )


def check_redis(store: Store) -> None:
    try:
        about = store.redis.info("server")
    except redis.RedisError as error:
        raise SetupFailed(f"Redis can't be reached at FORKYARD_REDIS_URL: {error}") from error
    version = str(about["redis_version"])
    if int(version.split(".")[0]) < MIN_REDIS:
        raise SetupFailed(f"Redis is {version}; {MIN_REDIS}.0 is the least.")
    graph_servers = (shard.primary.command("INFO", "server") for shard in store.server.shards())
    if any(each["run_id"] == about["run_id"] for each in graph_servers):
        raise SetupFailed(
            "FORKYARD_REDIS_URL and FORKYARD_GRAPH_URL name the same server. Use two: "
            "a slow graph write would hold up every queue and socket."
        )
