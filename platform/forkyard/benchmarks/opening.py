"""Opening sandboxes: at a steady rate, and all at once."""

import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from forkyard.benchmarks.figures import MEGABYTE, percentile, timed
from forkyard.benchmarks.site import Site
from forkyard.engines import install
from forkyard.engines.home import Home
from forkyard.engines.redis_server import redis_service
from forkyard.engines.stuck_forks import StuckForks
from forkyard.engines.supervisor import Supervisor
from forkyard.graph.copier import try_copy
from forkyard.graph.server import GraphServer
from forkyard.kit.bench import Figure
from forkyard.kit.scenario import Scenario
from forkyard.settings.config import Config
from forkyard.terminal import report

ARRIVALS_PER_SECOND = 5
BASELINE_COPIES = 20


def arrivals(site: Site, count: int) -> list[float]:
    """How long each of some visitors waits for a sandbox, arriving at a steady rate."""
    tokens = [site.new_visitor() for _ in range(count)]
    site.settle()
    start = time.perf_counter() + 0.2

    def arrive(index: int) -> float:
        # Timed from when the visitor was due, so that a stall counts against all whom it delays.
        due = start + index / ARRIVALS_PER_SECOND
        time.sleep(max(due - time.perf_counter(), 0))
        site.open(tokens[index])
        return (time.perf_counter() - due) * 1000

    with ThreadPoolExecutor(50) as threads:
        waits = list(threads.map(arrive, range(count)))
    site.settle()
    return waits


def steady_arrivals(site: Site, seconds: int) -> Iterator[Figure]:
    site.settle()
    stock_ms = _plain_copy_ms(site.services.store.config, site.scenario)
    before = site.memory()
    waits = arrivals(site, ARRIVALS_PER_SECOND * seconds)
    after = site.memory()
    yield Figure("Open a sandbox, p95", percentile(waits, 95), "ms", under=50)
    yield Figure("Open a sandbox, median", median(waits), "ms")
    yield Figure("Stock GRAPH.COPY, median", stock_ms, "ms")
    yield Figure("Stock copy over open", stock_ms / median(waits), "times", at_least=4)
    for name, key in (("allocated", "used_memory"), ("resident", "used_memory_rss")):
        each = (after[key] - before[key]) / len(waits) / MEGABYTE
        yield Figure(
            f"Engine memory a sandbox, {name}", each, "MB", under=site.scenario.sandbox_megabytes
        )


def all_at_once(site: Site, size: int) -> Iterator[Figure]:
    """Visitors open sandboxes at the same moment, on a site with no pool."""
    tokens = [site.new_visitor() for _ in range(size)]
    together = threading.Barrier(size)

    def arrive(token: str) -> float:
        together.wait()
        return timed(lambda: site.open(token))[0]

    with ThreadPoolExecutor(size) as threads:
        opens = [threads.submit(arrive, token) for token in tokens]
    waits = [each.result() for each in opens if not each.exception()]
    yield Figure(f"{size} at once with no pool, failures", size - len(waits), "", under=1)
    yield Figure(f"{size} at once with no pool, longest wait", max(waits, default=0), "ms")


def _plain_copy_ms(config: Config, scenario: Scenario) -> float:
    """The baseline: the median GRAPH.COPY of the template, on a FalkorDB with default settings."""
    with tempfile.TemporaryDirectory(prefix="forkyard-stock-") as folder:
        module = install.falkordb_module(config, report)
        directives = [("dir", folder), ("loadmodule", module)]
        url, service = redis_service(
            "graph", "FalkorDB", directives, config, Home(Path(folder)), report
        )
        service.while_running = StuckForks(report)
        supervisor = Supervisor(report)
        try:
            supervisor.start(service)
            supervisor.wait_until_ready()
            template = GraphServer(url, config.query_seconds).graph("template")
            scenario.blueprint(scenario.datasets[0]).world.build(template)

            def copy() -> None:
                while not try_copy(template, template.server.graph(secrets.token_hex(8))):
                    time.sleep(0.005)

            return median(timed(copy)[0] for _ in range(BASELINE_COPIES))
        finally:
            supervisor.stop()
