"""Opens, forks and deletions of every scenario at once, on a full site: FalkorDB must not crash."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

from forkyard.access import grants
from forkyard.benchmarks.site import Site
from forkyard.core.caller import Caller
from forkyard.errors import Refusal
from forkyard.graph.errors import GraphMissing, StatementFailed
from forkyard.kit.bench import Figure
from forkyard.kit.scenario import Scenario
from forkyard.runs.tool_execution import make_random_move
from forkyard.sandboxes import registry, sandbox_forks
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.operations import delete_sandbox, open_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.storage.store import new_id
from forkyard.terminal import report
from forkyard.worlds import log

SETTINGS = {"hibernate_seconds": 86_400}
CLIENTS = 4
FORKS_PER_OPEN = 4
# Each client also keeps working in one sandbox of each scenario, so that long logs are forked.
MAX_LOG_EVENTS = 60


@dataclass(frozen=True)
class _Visit:
    caller: Caller
    scenario: Scenario
    id: str

    @classmethod
    def open(cls, site: Site, scenario: Scenario) -> "_Visit":
        caller = Caller(site.services, grants.new_visitor(site.services.store), address=new_id())
        return cls(caller, scenario, open_sandbox(caller, scenario.id)[0].id)

    def change_and_fork(self, random: Random, forks: int) -> int:
        """Make a random change, and fork the sandbox. Returns the length of its log."""
        store = self.caller.store
        sandbox = enter(self.caller, self.id, Right.WRITE)
        if self.scenario.random_move:
            make_random_move(self.caller.services, sandbox, random)
        length = log.length(sandbox.graph)
        for _ in range(forks):
            with sandbox_forks.fork(store, sandbox, self.scenario.write) as (fork, _):
                if log.length(fork) != length:
                    raise Refusal("A fork's log is not its sandbox's.")
        return length

    def end(self) -> None:
        delete_sandbox(self.caller, self.id)
        grants.revoke(self.caller.store, self.caller.grant)


def churn(site: Site, graphs: int, awake: int) -> Iterator[Figure]:
    """`graphs` opens and forks, each deleted again, beside `awake` sandboxes that stay."""
    store, scenarios = site.services.store, list(site.services.catalog)
    rounds = -(-graphs // (CLIENTS * (1 + FORKS_PER_OPEN)))
    stopping = threading.Event()

    def client(number: int) -> Counter[str]:
        random, done = Random(number), Counter[str]()
        lasting = [_Visit.open(site, scenario) for scenario in scenarios]
        for index in range(rounds):
            if stopping.is_set():
                break
            if number == 0 and index % 250 == 0:
                report(f"{index / rounds:.0%} done")
            place = (number + index) % len(scenarios)
            try:
                visit = _Visit.open(site, scenarios[place])
                done["opens"] += 1
                visit.change_and_fork(random, FORKS_PER_OPEN - 1)
                if lasting[place].change_and_fork(random, 1) > MAX_LOG_EVENTS:
                    visit, lasting[place] = lasting[place], visit
                done["forks"] += FORKS_PER_OPEN
                visit.end()
                done["deletions"] += 1 + FORKS_PER_OPEN
            except (Refusal, GraphMissing, StatementFailed) as error:
                report(f"A round failed: {error!r}")
                done["failed"] += 1
        return done

    def run_id() -> str:
        return str(store.server.command("INFO", "server")["run_id"])

    first_run = run_id()
    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(lambda n: _Visit.open(site, scenarios[n % len(scenarios)]), range(awake)))
        started = time.monotonic()
        try:
            done = sum(threads.map(client, range(CLIENTS)), Counter[str]())
        finally:
            stopping.set()  # or Ctrl-C would wait for every round
    seconds = time.monotonic() - started
    yield Figure("Sandboxes awake at the end", registry.count_awake(store), "")
    for name in ("opens", "forks", "deletions"):
        yield Figure(name.capitalize(), done[name], "")
    yield Figure("Opens and forks", (done["opens"] + done["forks"]) / seconds, "a second")
    yield Figure("Rounds that failed", done["failed"], "", under=1)
    yield Figure("FalkorDB was restarted", int(run_id() != first_run), "(1 is yes)", under=1)
