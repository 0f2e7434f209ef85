"""The site, as a scenario's own benchmarks use it."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from forkyard.benchmarks.figures import timed
from forkyard.benchmarks.site import COMMAND, Site, environment
from forkyard.datasets import library
from forkyard.errors import Refusal
from forkyard.kit.bench import ImportCost, Json
from forkyard.kit.world import Call, Reader
from forkyard.terminal import report


@dataclass(frozen=True)
class ScenarioSite:
    _site: Site
    data: Path | None
    _scaled: Callable[[int], int]

    def scaled(self, count: int) -> int:
        return self._scaled(count)

    def say(self, line: str) -> None:
        report(line)

    def import_(self, name: str, options: Sequence[str | Path]) -> ImportCost:
        site = self._site
        site.settle()
        command = [*COMMAND, "dataset", "import", site.scenario.id, name, *map(str, options)]
        env, started = environment(home=site.services.store.config.home), time.perf_counter()
        with TemporaryFile("w+") as log:
            process = subprocess.Popen(command, env=env, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                log.seek(0)
                raise Refusal(f"{name} could not be imported: {log.read()[-500:]}")
        return ImportCost(time.perf_counter() - started, usage.ru_maxrss / 1000)

    def play(self, dataset: str, procedure: str, arguments: Json) -> tuple[float, Json]:
        with self._sandbox(dataset) as (token, sandbox):
            self._site.settle()
            request = {"procedure": procedure, "arguments": arguments}
            heard, run = self._site.play(token, sandbox, request)
        return heard[-1][1], run

    def ask(self, dataset: str, calls: Sequence[tuple[str, Json]]) -> Json:
        return dict(self.answers(dataset, calls)[-1]["data"])

    def answers(self, dataset: str, calls: Sequence[tuple[str, Json]]) -> list[Json]:
        with self._sandbox(dataset) as (token, sandbox):
            self._site.settle()
            return [
                self._site.request(token, "POST", f"{sandbox}/tools/{tool}", arguments)
                for tool, arguments in calls
            ]

    def times(self, dataset: str, calls: Sequence[tuple[str, Json]]) -> list[float]:
        with self._sandbox(dataset) as (token, sandbox):
            self._site.settle()
            post = partial(self._site.request, token, "POST")
            return [
                timed(partial(post, f"{sandbox}/tools/{tool}", sent))[0] for tool, sent in calls
            ]

    def template(self, dataset: str) -> Reader:
        services = self._site.services
        template = services.template(self._site.scenario, dataset)
        return Reader(Call(template, services.store), template.graph, "template")

    @contextmanager
    def file_of(self, dataset: str) -> Iterator[Path]:
        services = self._site.services
        with library.source_of(services, services.template(self._site.scenario, dataset)) as source:
            yield source.path

    @contextmanager
    def _sandbox(self, dataset: str) -> Iterator[tuple[str, str]]:
        token = self._site.new_visitor()
        sandbox = self._site.open(token, dataset)
        yield token, sandbox
        self._site.request(token, "DELETE", sandbox)
