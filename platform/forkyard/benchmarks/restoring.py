"""Backing up and restoring a journal of many runs, beside a plain restart of the same data."""

import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from forkyard.benchmarks.figures import MEGABYTE, timed
from forkyard.benchmarks.site import COMMAND, Site, environment, served
from forkyard.errors import Refusal
from forkyard.graph.statement import Statement
from forkyard.kit.bench import Figure
from forkyard.kit.scenario import Scenario
from forkyard.storage.store import new_id

BATCH = 50
RESET_SECONDS = 0.5
# Hibernation would move the runs out of the journal.
SETTINGS = {"pool_size": 1, "hibernate_seconds": 7200}

# Playing each would take most of a day. Only a new run in the sandbox would prune these.
_REPEAT = Statement(
    "bench.repeat_run",
    """
    MATCH (run:Run {id: $run}) MATCH (step:Step {run: $run})
    WITH run, collect(step) AS steps
    UNWIND $ids AS id
    CREATE (r:Run) SET r = properties(run), r.id = id
    FOREACH (step IN steps | CREATE (s:Step) SET s = properties(step), s.run = id)
    """,
)
_COUNTS = Statement(
    "bench.count_runs",
    "MATCH (r:Run) WITH count(r) AS runs MATCH (s:Step) RETURN runs, count(s) AS steps",
)


def backup_and_restore(home: Path, scenario: Scenario, runs: int) -> Iterator[Figure]:
    """The runs are repeats of one headline run. A visitor resets all through the backup."""
    file, restored = home.with_suffix(".zip"), home.with_name(f"{home.name}-restored")
    with served(home, scenario, **SETTINGS) as site:
        sandbox = site.open(token := site.new_visitor())
        _, run = site.play(token, sandbox)
        journal = site.services.store.journal
        for done in range(1, runs, BATCH):
            ids = [new_id() for _ in range(min(BATCH, runs - done))]
            journal.write(_REPEAT, run=run["id"], ids=ids)
        site.settle()
        before = journal.read(_COUNTS).rows[0]
        yield Figure(
            f"FalkorDB with {before['runs']:,} runs", site.memory()["used_memory"] / MEGABYTE, "MB"
        )
        backup_ms, resets_ms = _back_up_beside_resets(site, home, file)
    yield Figure("Backup, with its trial restore", backup_ms / 1000, "s")
    yield Figure("The longest reset meanwhile", max(resets_ms), "ms")
    yield Figure("The backup's file", file.stat().st_size / MEGABYTE, "MB")
    with served(home, scenario, **SETTINGS) as site:
        yield Figure("Serve to ready on the same data", site.ready_ms / 1000, "s")
    yield Figure("Restore", timed(lambda: _command(restored, "restore", file))[0] / 1000, "s")
    with served(restored, scenario, **SETTINGS) as site:
        journal = site.services.store.journal
        if site.request(token, "GET", f"/runs/{run['id']}") != run:
            raise Refusal("The restored run is not the one that was backed up.")
        for kind, count in journal.read(_COUNTS).rows[0].items():
            yield Figure(f"Lost {kind}", before[kind] - count, "", under=1)


def _back_up_beside_resets(site: Site, home: Path, file: Path) -> tuple[float, list[float]]:
    sandbox, done = site.open(token := site.new_visitor()), threading.Event()

    def keep_resetting() -> list[float]:
        taken: list[float] = []
        while not (taken and done.is_set()):
            taken.append(timed(lambda: site.request(token, "POST", f"{sandbox}/reset"))[0])
            time.sleep(RESET_SECONDS)
        return taken

    with ThreadPoolExecutor(1) as threads:
        resetting = threads.submit(keep_resetting)
        try:
            backup_ms, _ = timed(lambda: _command(home, "backup", file))
        finally:
            done.set()
    return backup_ms, resetting.result()


def _command(home: Path, name: str, file: Path) -> None:
    env = environment(home=home)
    done = subprocess.run([*COMMAND, name, file], env=env, capture_output=True, check=False)
    if done.returncode:
        raise Refusal(f"{name} failed: {done.stderr.decode(errors='replace')[-500:]}")
