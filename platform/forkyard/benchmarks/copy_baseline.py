"""The baseline for opening a sandbox: GRAPH.COPY on a FalkorDB with no setting changed."""

import secrets
import tempfile
import time
from pathlib import Path
from statistics import median

from forkyard.benchmarks.figures import timed
from forkyard.engines import install
from forkyard.engines.home import Home
from forkyard.engines.redis_server import redis_service
from forkyard.engines.stuck_forks import StuckForks
from forkyard.engines.supervisor import Supervisor
from forkyard.graph.copier import try_copy
from forkyard.graph.server import GraphServer
from forkyard.kit.scenario import Scenario
from forkyard.settings.config import Config
from forkyard.terminal import report

COPIES = 20


def plain_copy_ms(config: Config, scenario: Scenario) -> float:
    """The median of copies of the scenario's template, made one after another."""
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

            return median(timed(copy)[0] for _ in range(COPIES))
        finally:
            supervisor.stop()
