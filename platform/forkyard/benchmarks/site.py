"""Runs a real `serve` in a temporary home, and uses it over HTTP as a visitor would."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from websockets.sync.client import ClientConnection, connect

from forkyard.core.services import Services
from forkyard.engines.home import Home
from forkyard.engines.home_locks import ServeInfo
from forkyard.errors import Refusal, SetupFailed
from forkyard.kit.scenario import Scenario
from forkyard.sandboxes import pool
from forkyard.settings.config import PREFIX, Config
from workers.wiring import build_services

_KEPT_SETTINGS = (f"{PREFIX}CACHE", f"{PREFIX}CONDA_CHANNEL")
COMMAND = [sys.executable, "-c", "from forkyard.cli.main import main; main()"]


@dataclass(frozen=True)
class Site:
    url: str
    services: Services
    scenario: Scenario
    ready_ms: float
    http: httpx.Client
    pids: dict[str, int]

    def request(self, token: str, method: str, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = self.http.request(method, f"/api/v1{path}", json=body, headers=headers)
        return response.raise_for_status().json() if response.status_code != 204 else None

    def new_visitor(self) -> str:
        return str(self.request("", "POST", "/visitors")["token"])

    def open(self, token: str, dataset: str | None = None) -> str:
        """Open a sandbox, and return its path in the API."""
        sandbox = self.request(
            token, "POST", "/sandboxes", {"scenario": self.scenario.id, "dataset": dataset}
        )
        return f"/sandboxes/{sandbox['id']}"

    def listen(self, token: str, path: str) -> ClientConnection:
        """Like a browser's, this socket takes all that is sent, whether or not it is read."""
        return connect(
            f"{self.url.replace('http', 'ws', 1)}/ws{path}",
            additional_headers={"Authorization": f"Bearer {token}"},
            open_timeout=120,
            ping_interval=None,
            max_size=None,
            max_queue=None,
            proxy=None,
        )

    def play(
        self, token: str, sandbox: str, request: Any = None
    ) -> tuple[list[tuple[Any, float]], dict[str, Any]]:
        """A run, by default the headline: each message with its ms from the click, and the run."""
        clicked = time.perf_counter()
        run_id = self.request(token, "POST", f"{sandbox}/runs", request)["id"]
        with self.listen(token, f"/runs/{run_id}") as socket:
            heard = [(json.loads(text), (time.perf_counter() - clicked) * 1000) for text in socket]
        run = self.request(token, "GET", f"/runs/{run_id}")
        if run["state"] != "finished":
            raise Refusal(f"A run ended as {run['state']}. {run['reason']}")
        return heard, run

    def settle(self) -> None:
        """Wait until the pools are full and the engine has no fork under way."""
        store = self.services.store
        deadline = time.monotonic() + 120
        while store.server.command("INFO", "persistence")["aof_rewrite_in_progress"] or any(
            pool.spares_on_shard(store, build) < store.config.pool_size
            for template in self.services.templates()
            for build in template.by_shard().values()
        ):
            if time.monotonic() > deadline:
                raise SetupFailed("The pool did not fill within two minutes.")
            time.sleep(0.2)

    def pid(self, name: str) -> int:
        """The present id of one of the site's processes, after any restart."""
        info = ServeInfo(Home(self.services.store.config.home)).read()
        assert info is not None
        return int(info["children"][name])

    def memory(self) -> dict[str, int]:
        return dict(self.services.store.server.command("INFO", "memory"))


def environment(**settings: object) -> dict[str, str]:
    env = {k: v for k, v in os.environ.items() if k in _KEPT_SETTINGS or not k.startswith(PREFIX)}
    return env | {PREFIX + name.upper(): str(value) for name, value in settings.items()}


@contextmanager
def served(home: Path, scenario: Scenario, **settings: int | str) -> Iterator[Site]:
    """This scenario alone, on embedded engines, with none of the settings that the shell has."""
    env = environment(**{"scenarios": scenario.id, **settings}, home=home)
    log, started = home.with_suffix(".log"), time.perf_counter()
    with (
        log.open("w") as errors,
        subprocess.Popen(
            [*COMMAND, "serve", "--port", "0"],
            env=env,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as process,
    ):
        try:
            assert process.stdout is not None
            if not (line := process.stdout.readline()):
                raise SetupFailed(f"serve did not start: {log.read_text()[-500:]}")
            url, ready_ms = line.split()[-1], (time.perf_counter() - started) * 1000
            limits = httpx.Limits(max_connections=None)
            with httpx.Client(base_url=url, timeout=120, trust_env=False, limits=limits) as http:
                info = json.loads((home / "run/serve.json").read_text())
                services = build_services(_config_of(info["env"]))
                yield Site(url, services, scenario, ready_ms, http, info["children"])
        finally:
            process.terminate()


def _config_of(variables: dict[str, Any]) -> Config:
    values = {name.removeprefix(PREFIX).lower(): value for name, value in variables.items()}
    defaults = Config.model_construct().model_dump()
    return Config(**defaults | {name: values[name] for name in defaults.keys() & values.keys()})
