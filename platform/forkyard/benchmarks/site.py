"""Runs a real `serve` in a temporary home, and uses it over HTTP as a visitor would."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import httpx
import psutil
from websockets.sync.client import ClientConnection, connect

from forkyard.access.grants import WORKER
from forkyard.bundles import hibernation
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.engines.home import Home
from forkyard.engines.home_locks import ServeInfo
from forkyard.errors import Refusal, SetupFailed
from forkyard.kit.scenario import Scenario
from forkyard.runs.tool_execution import make_random_move
from forkyard.sandboxes import pool
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.permissions import Right
from forkyard.settings.config import PREFIX, Config
from forkyard.worlds import log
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
    """Those of its processes when it started, with `serve` itself."""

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
        heard = self.follow(token, sandbox, request)
        return heard, self.request(token, "GET", f"/runs/{heard[-1][0]['run']['id']}")

    def follow(self, token: str, sandbox: str, request: Any = None) -> list[tuple[Any, float]]:
        """Like `play`, with only what a room asks for."""
        clicked = time.perf_counter()
        run_id = self.request(token, "POST", f"{sandbox}/runs", request)["id"]
        with self.listen(token, f"/runs/{run_id}?evidence=brief") as socket:
            heard = [(json.loads(text), (time.perf_counter() - clicked) * 1000) for text in socket]
        if (run := heard[-1][0]["run"])["state"] != "finished":
            raise Refusal(f"A run ended as {run['state']}. {run['reason']}")
        return heard

    def grow_log(self, sandbox: str, events: int, random: Random) -> None:
        """Make the scenario's random moves until the log has this many events."""
        entered = enter(Caller(self.services, WORKER), id_in(sandbox), Right.WRITE)
        while log.length(entered.graph) < events:
            make_random_move(self.services, entered, random)

    def hibernate(self, sandbox: str) -> None:
        store = self.services.store
        if not hibernation.hibernate(store, id_in(sandbox), unused_since=store.server.now()):
            raise Refusal("A sandbox that nobody was using would not hibernate.")

    def settle(self) -> None:
        """Wait until the pools are full and the engine has no fork under way."""
        store = self.services.store
        deadline = time.monotonic() + 120
        while self._is_rewriting() or any(
            pool.spares_on_shard(store, build) < pool.usual_size(store.config.pool_size, template)
            for template in self.services.templates()
            for build in template.by_shard().values()
        ):
            if time.monotonic() > deadline:
                raise SetupFailed("The pool did not fill within two minutes.")
            time.sleep(0.2)

    def _is_rewriting(self) -> bool:
        state = self.services.store.server.command("INFO", "persistence")
        return bool(state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"])

    def pid(self, name: str) -> int:
        """The present id of one of the site's processes, after any restart."""
        info = ServeInfo(Home(self.services.store.config.home)).read()
        assert info is not None
        return int(info["children"][name])

    def memory(self) -> dict[str, int]:
        return dict(self.services.store.server.command("INFO", "memory"))

    def cpu_seconds(self, name: str = "serve") -> float:
        """The processor time so far of one of its processes, and all that descend from that."""
        main, total = psutil.Process(self.pids[name]), 0.0
        for process in main, *main.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total


def id_in(path: str) -> str:
    return path.rpartition("/")[2]


def environment(**settings: object) -> dict[str, str]:
    env = {k: v for k, v in os.environ.items() if k in _KEPT_SETTINGS or not k.startswith(PREFIX)}
    return env | {PREFIX + name.upper(): str(value) for name, value in settings.items()}


@contextmanager
def served(
    home: Path,
    scenario: Scenario,
    command: Sequence[str] = (*COMMAND, "serve"),
    /,
    **settings: int | str,
) -> Iterator[Site]:
    """This scenario alone, on embedded engines, with none of the settings that the shell has."""
    env = environment(**{"scenarios": scenario.id, **settings}, home=home)
    error_file, started = home.with_suffix(".log"), time.perf_counter()
    with (
        error_file.open("w") as errors,
        subprocess.Popen(
            [*command, "--port", "0"],
            env=env,
            # An earlier version would import from the folder that it is started in.
            cwd=home.parent,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as process,
    ):
        try:
            assert process.stdout is not None
            if not (line := process.stdout.readline()):
                raise SetupFailed(f"serve did not start: {error_file.read_text()[-500:]}")
            url, ready_ms = line.split()[-1], (time.perf_counter() - started) * 1000
            limits = httpx.Limits(max_connections=None)
            with httpx.Client(base_url=url, timeout=120, trust_env=False, limits=limits) as http:
                info = json.loads((home / "run/serve.json").read_text())
                services = build_services(_config_of(info["env"]))
                yield Site(
                    url,
                    services,
                    scenario,
                    ready_ms,
                    http,
                    info["children"] | {"serve": process.pid},
                )
        finally:
            process.terminate()


def _config_of(variables: dict[str, Any]) -> Config:
    values = {name.removeprefix(PREFIX).lower(): value for name, value in variables.items()}
    defaults = Config.model_construct().model_dump()
    return Config(**defaults | {name: values[name] for name in defaults.keys() & values.keys()})
