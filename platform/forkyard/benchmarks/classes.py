"""A lesson: a class is warmed up, joins, works, presses Run together, and is reset."""

import json
import os
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

import httpx

from forkyard.access import grants
from forkyard.benchmarks.figures import percentile, timed
from forkyard.benchmarks.own_runs import different_requests, runs_a_minute, successes
from forkyard.benchmarks.site import Site
from forkyard.errors import Refusal, SetupFailed
from forkyard.kit.bench import Figure
from tenants.accounts import accounts

JOINS_PER_SECOND = 20
BOARD_SAMPLES = 10
PASSER_BY_SECONDS = 0.5
TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Learner:
    token: str
    seat: str
    sandbox: str
    """The sandbox's path in the API."""
    first_digest: str


class Lesson:
    def __init__(self, site: Site, size: int, baseline_rate: float | None) -> None:
        self.site, self.size, self._baseline_rate = site, size, baseline_rate
        store = site.services.store
        account = accounts.create(store.config, "instructor@example.org", role="instructor")
        assert account is not None
        self.token = grants.token_for(store, grants.for_account(store, account.id))
        body = {"name": "Example class", "scenarios": [site.scenario.id]}
        made = site.request(self.token, "POST", "/classes", body)
        self.path, self.code = f"/classes/{made['id']}", made["join_code"]
        self.learners: list[Learner] = []

    def figures(self) -> Iterator[Figure]:
        with ExitStack() as self.pages:
            yield Figure(f"Warm up {self.size} copies", timed(self._warm_up)[0], "ms")
            self.board = self.pages.enter_context(self.site.listen(self.token, self.path))
            for part in (
                self._join,
                self._follow,
                self._run_together,
                self._reset,
                self._run_apart,
            ):
                yield from part()
        yield Figure("A class's page with MongoDB frozen", self._without_mongo(), "ms", under=2000)

    def _warm_up(self) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        state = self._staff("PUT", "/warm-up", {"expected": self.size})
        while state["warm_up"]["ready"] < self.size:
            if time.monotonic() > deadline:
                raise SetupFailed("The class did not warm up.")
            time.sleep(0.2)
            state = self._staff("GET", "")
        self.site.settle()

    def _join(self) -> Iterator[Figure]:
        """Each is new to the site, and keeps their seat's socket open from then on."""
        site, start = self.site, time.perf_counter() + 0.2

        def arrive(index: int) -> float:
            due = start + index / JOINS_PER_SECOND
            time.sleep(max(due - time.perf_counter(), 0))
            token, body = (
                site.new_visitor(),
                {"code": self.code, "display_name": f"Example {index}"},
            )
            seat = site.request(token, "POST", "/classes/join", body)
            waited = (time.perf_counter() - due) * 1000
            self.pages.enter_context(site.listen(token, f"/seats/{seat['id']}"))
            box = seat["sandboxes"][0]
            self.learners.append(
                Learner(token, seat["id"], f"/sandboxes/{box['id']}", box["digest"])
            )
            return waited

        with ThreadPoolExecutor(self.size) as threads:
            joins = [threads.submit(arrive, index) for index in range(self.size)]
        waits = successes(joins)
        name = f"{self.size} join, {JOINS_PER_SECOND} a second"
        yield Figure(f"{name}, failures", self.size - len(waits), "", under=1)
        yield Figure(f"{name}, p95", percentile(waits, 95), "ms", under=500)
        yield Figure(f"{name}, median", median(waits), "ms")

    def _follow(self) -> Iterator[Figure]:
        """From a learner's click on Check to their attempt on the instructor's board."""
        dataset = self.site.scenario.datasets[0].name
        tasks = self.site.scenario.exercises_on(dataset)
        task = next((each for each in tasks if not each.response_schema.get("required")), None)
        if task is None:
            return

        def check(learner: Learner) -> None:
            path = f"{learner.sandbox}/exercises/{task.id}/attempts"
            self.site.request(learner.token, "POST", path)
            while not _shows_attempt(json.loads(self.board.recv(TIMEOUT_SECONDS)), learner):
                pass

        lags = [timed(partial(check, each))[0] for each in self.learners[:BOARD_SAMPLES]]
        yield Figure("A check shows on the board, slowest", max(lags), "ms", under=1000)

    def _run_together(self) -> Iterator[Figure]:
        site, over = self.site, threading.Event()
        quiet = [self._pass_by() for _ in range(BOARD_SAMPLES)]
        site.settle()
        with ThreadPoolExecutor(len(self.learners) + 1) as threads:
            together = threading.Barrier(len(self.learners) + 1)

            def press(learner: Learner) -> list[float]:
                together.wait()
                return [at for _, at in site.follow(learner.token, learner.sandbox)]

            def keep_passing_by() -> list[float]:
                waits = [self._pass_by()]
                while not over.wait(PASSER_BY_SECONDS):
                    waits.append(self._pass_by())
                return waits

            runs = [threads.submit(press, learner) for learner in self.learners]
            together.wait()
            passing = threads.submit(keep_passing_by)
            try:
                outsider_ms = self._outsider_run_ms()
                heard = successes(runs)
            finally:
                over.set()
        name, last_ms = f"{len(runs)} press Run", max(each[-1] for each in heard)
        yield Figure(f"{name}, failures", len(runs) - len(heard), "", under=1)
        yield Figure(f"{name}, first word of a place, slowest", max(h[0] for h in heard), "ms")
        yield Figure(f"{name}, the last is done", last_ms / 1000, "s", under=45)
        yield Figure(f"{name}, runs a minute", len(heard) / last_ms * 60_000, "")
        yield Figure("A passer-by opens a sandbox, quiet site, median", median(quiet), "ms")
        yield Figure("The same during those runs, median", median(passing.result()), "ms")
        yield Figure("The same, p95", percentile(passing.result(), 95), "ms", under=500)
        yield Figure("A passer-by's own run during them", outsider_ms / 1000, "s")

    def _pass_by(self) -> float:
        waited, (token, path) = timed(self._outsider)
        self.site.request(token, "DELETE", path)
        return waited

    def _outsider(self) -> tuple[str, str]:
        token = self.site.new_visitor()
        return token, self.site.open(token)

    def _outsider_run_ms(self) -> float:
        """Time an outsider's run, started once every learner's is in the queue."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not all(seat["run"] for seat in self._staff("GET", "/board")["seats"]):
            if time.monotonic() > deadline:
                raise Refusal("Some learners' runs never reached the queue.")
            time.sleep(1)
        return self.site.follow(*self._outsider())[-1][1]

    def _reset(self) -> Iterator[Figure]:
        """Every page asks for its sandbox as soon as the reset is answered."""
        self.site.settle()
        answered_ms, _ = timed(lambda: self._staff("POST", "/reset"))
        started = time.perf_counter()

        def look(learner: Learner) -> tuple[bool, float]:
            digest = self.site.request(learner.token, "GET", learner.sandbox)["digest"]
            return digest != learner.first_digest, (time.perf_counter() - started) * 1000

        with ThreadPoolExecutor(len(self.learners)) as threads:
            stale, waits = zip(*threads.map(look, self.learners), strict=True)
        name = f"Reset {len(self.learners)}"
        yield Figure(f"{name}, answered", answered_ms, "ms", under=1000)
        yield Figure(f"{name}, learners who then see old state", sum(stale), "", under=1)
        yield Figure(f"{name}, the last has the new state", max(waits), "ms", under=15_000)

    def _run_apart(self) -> Iterator[Figure]:
        if not (requests := different_requests(self.site.scenario, len(self.learners))):
            return
        people = [(learner.token, learner.sandbox) for learner in self.learners]
        rate, failures = runs_a_minute(self.site, people, requests)
        name = f"{len(requests)} press Run, each on a different case"
        yield Figure(f"{name}, failures", failures, "", under=1)
        yield Figure(f"{name}, runs a minute", rate, "")
        if self._baseline_rate:
            yield Figure("The same for the baseline version", self._baseline_rate, "")
            yield Figure("Over the baseline's", rate / self._baseline_rate, "times", at_least=3)

    def _without_mongo(self) -> float:
        """A server that hangs takes longer to notice than one that has exited."""
        mongo, started = self.site.pids["mongo"], time.perf_counter()
        os.kill(mongo, signal.SIGSTOP)
        try:
            self._staff("GET", "")
        except httpx.HTTPStatusError as refused:
            if refused.response.json()["code"] != "accounts_down":
                raise
            return (time.perf_counter() - started) * 1000
        finally:
            os.kill(mongo, signal.SIGCONT)
        raise Refusal("A class's page was answered without MongoDB.")

    def _staff(self, method: str, route: str, body: Any = None) -> Any:
        return self.site.request(self.token, method, self.path + route, body)


def _shows_attempt(message: dict[str, Any], learner: Learner) -> bool:
    seats: Sequence[Any] = message.get("board", {}).get("seats", [])
    return any(
        task["attempts"] for seat in seats if seat["id"] == learner.seat for task in seat["tasks"]
    )
