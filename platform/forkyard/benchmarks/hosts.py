"""Two hosts of web and workers, and three of FalkorDB, with partitions in mid-load.

The trial runs as `python -m` in the hub's namespace, beside Redis and MongoDB.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

from forkyard.benchmarks import namespaces
from forkyard.benchmarks.drill import Drill
from forkyard.benchmarks.faults import verdict_figures
from forkyard.benchmarks.namespaces import HUB, HUB_ADDRESS, Network
from forkyard.benchmarks.site import COMMAND, environment, served
from forkyard.core.catalog import Catalog
from forkyard.engines import falkordb
from forkyard.engines.embedded import plan_engines
from forkyard.engines.home import Home
from forkyard.engines.ports import LOOPBACK
from forkyard.engines.signals import stop_on_signals
from forkyard.engines.supervisor import Supervisor
from forkyard.errors import Refusal
from forkyard.kit.bench import Figure
from forkyard.kit.scenario import Scenario
from forkyard.settings.config import Config
from forkyard.terminal import report
from tenants.provision import ensure_user

SHARD_HOSTS = "shard1", "shard2", "shard3"
WEB_HOSTS = "web1", "web2"
# Each host has one shard's primary and another's replica.
NODE_HOSTS = (*SHARD_HOSTS, *SHARD_HOSTS[1:], SHARD_HOSTS[0])
WRITERS = 12
CUT_SECONDS = 20
LOAD_SECONDS = 5


def partitions(home: Path, scenario: Scenario) -> Iterator[Figure]:
    if not (scenario.workload and namespaces.is_possible()):
        report("Skipped: it needs a scenario with a workload, root, and iproute2")
        return
    with namespaces.network_of([*SHARD_HOSTS, *WEB_HOSTS]) as network:
        words = [sys.executable, "-P", "-m", __name__, network.prefix, str(home), scenario.id]
        command = network.command(HUB, words)
        with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE) as trial:
            try:
                printed, _ = trial.communicate()
            finally:
                trial.terminate()
    if trial.returncode:
        raise Refusal("The trial on several hosts did not finish. Its reason is above.")
    yield from (Figure(**each) for each in json.loads(printed))


def _trial(network: Network, home: Path, scenario: Scenario) -> Iterator[Figure]:
    with _servers(network, Home(home)) as shared, ExitStack() as stack:
        sites = []
        for host in WEB_HOSTS:
            own = Home(home / host)
            # As a shared file system would be.
            (own.folder("data") / "bundles").symlink_to(Home(home).folder("bundles"))
            command = network.command(host, [*COMMAND, "serve"])
            command += ["--host", network.front_address(host)]
            sites.append(stack.enter_context(served(own.path, scenario, command, **shared)))
        sites[0].settle()
        store = sites[0].services.store
        drill = Drill(sites[0].services, scenario, [site.url for site in sites], WRITERS)
        meanwhile = {}

        def cut_off(name: str, *, with_registry: bool) -> None:
            time.sleep(LOAD_SECONDS)
            address = store.registry.shard.primary.options["host"]
            holders = [host for host in SHARD_HOSTS if network.address(host) == address]
            with network.cut_off(*holders * with_registry, WEB_HOSTS[1]):
                before = drill.written
                time.sleep(CUT_SECONDS)
                meanwhile[name] = drill.written - before

        cuts = {"a web host": False, "a web host with the registry's primary": True}
        drill.run({name: partial(cut_off, name, with_registry=cuts[name]) for name in cuts})
        for name, seconds in drill.recovery_seconds.items():
            yield Figure(f"Cutting off {name}: writes acknowledged meanwhile", meanwhile[name], "")
            yield Figure("From its return until both hosts pass the check", seconds, "s")
        yield from verdict_figures(drill)


@contextmanager
def _servers(network: Network, home: Home) -> Iterator[dict[str, str | int]]:
    """Start the cluster, Redis and MongoDB. Yields the settings that the web hosts share."""
    config = Config(home=home.path, shards=len(SHARD_HOSTS), replicas=1)
    graph_url, nodes = falkordb.plan(config, home, report, list(map(network.address, NODE_HOSTS)))
    for node, host in zip(nodes, NODE_HOSTS, strict=True):
        # Seen from the hub, a node that is cut off would seem to hang.
        node.command, node.hang_watch = network.command(host, node.command), None
    outside = config.model_copy(update={"graph_url": graph_url, "shards": 0})
    config, others = plan_engines(outside, ensure_user, report, also_on=HUB_ADDRESS)
    supervisor = Supervisor(report)
    try:
        supervisor.start(*nodes, *others)
        supervisor.wait_until_ready()
        yield {
            "graph_url": graph_url,
            "redis_url": config.redis_url.replace(LOOPBACK, HUB_ADDRESS),
            "mongo_url": config.mongo_url.replace(LOOPBACK, HUB_ADDRESS),
            "secret_key": config.secret_key,
            "pool_size": 5,
            "web_workers": 1,
            "load_test_workers": 0,
        }
    finally:
        supervisor.stop()


if __name__ == "__main__":
    _prefix, _home, _scenario = sys.argv[1:]
    _network = Network(_prefix, (*SHARD_HOSTS, *WEB_HOSTS))
    with stop_on_signals():
        _figures = list(_trial(_network, Path(_home), Catalog.installed()[_scenario]))
    print(json.dumps(list(map(asdict, _figures))))
