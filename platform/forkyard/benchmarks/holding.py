"""A site that holds many sandboxes: what an open and the reaper cost, beside an empty one."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median

from forkyard.access import grants
from forkyard.benchmarks.figures import MEGABYTE, percentile, timed
from forkyard.benchmarks.opening import arrivals
from forkyard.benchmarks.site import Site, id_in
from forkyard.graph.copy_queue import Priority
from forkyard.graph.errors import StatementFailed
from forkyard.graph.statement import Statement
from forkyard.kit.bench import Figure
from forkyard.sandboxes import registry
from forkyard.sandboxes.opening import create_sandbox
from forkyard.storage.files import SUFFIX
from forkyard.storage.store import new_id
from forkyard.upkeep import rounds

HELD = 100_000
AWAKE = 2000
TIMED_OPENS = 50
# Each index's garbage collector wakes once in this time.
IDLE_SECONDS = 30
BATCH = 1000
# With less room to spare, idle sandboxes would hibernate after a minute.
SETTINGS = {"max_sandboxes": 2 * HELD, "max_awake": 2 * AWAKE, "hibernate_seconds": 7200}

_CLONE = Statement(
    "bench.clone",
    """
    MATCH (original:Sandbox {id: $id})
    MATCH (grant:Grant {owner: $owner})
    UNWIND $ids AS id
    CREATE (s:Sandbox), (g:Grant)
    SET s = properties(original), g = properties(grant)
    SET s += {id: id, owner: 'visitor-' + id, address: id, bundle: id + $suffix},
        g += {id: id, root: id, key: id, owner: 'visitor-' + id, address: id}
    """,
)


def holding(site: Site, scaled: Callable[[int], int]) -> Iterator[Figure]:
    store, awake, total = site.services.store, scaled(AWAKE), scaled(HELD)
    empty = arrivals(site, scaled(TIMED_OPENS))
    empty_idle, empty_copy = _idle_percent(site, scaled(IDLE_SECONDS)), _copy_ms(site)

    before = site.memory()["used_memory"]
    _add_hibernating(site, hibernating := total - awake)
    record_bytes = (site.memory()["used_memory"] - before) / hibernating
    yield Figure("Engine memory of a hibernating sandbox and its token", record_bytes / 1000, "kB")
    _add_awake(site, awake - registry.count_awake(store))
    # Filling the site has earned a rewrite, which would otherwise fall into the idle seconds.
    site.settle()
    rewrite_ms, _ = timed(lambda: _rewrite(site))
    yield Figure("A rewrite of the append-only file", rewrite_ms / 1000, "s")
    yield Figure("Sandboxes awake", registry.count_awake(store), "", at_least=awake)
    resident = site.memory()["used_memory_rss"] / MEGABYTE
    yield Figure(f"Engine memory with {total:,} sandboxes", resident, "MB")

    idle, cpu_before = _idle_percent(site, scaled(IDLE_SECONDS)), _upkeep_seconds(site)
    rounds.sweep(site.services, store.server.now())
    sweep_seconds = _upkeep_seconds(site) - cpu_before
    yield Figure("The reaper and the idle engine, empty site", empty_idle, "% of a core")
    percent = idle + 100 * sweep_seconds / rounds.SWEEP_SECONDS
    yield Figure("The same on the full site, with its sweep", percent, "% of a core", under=5)
    yield Figure("One sweep, processor time", sweep_seconds, "s")
    full = arrivals(site, scaled(TIMED_OPENS))
    for name, waits, copy_ms in ("empty", empty, empty_copy), ("full", full, _copy_ms(site)):
        yield Figure(f"Open on the {name} site, median", median(waits), "ms")
        yield Figure("The same, p95", percentile(waits, 95), "ms")
        yield Figure("A copy for its pool, median", copy_ms, "ms")
    yield Figure("Open, full over empty", median(full) / median(empty), "times", under=1.5)


def _add_hibernating(site: Site, count: int) -> None:
    """Clone one, each with a record, a token and a file of its own."""
    store, path = site.services.store, site.open(site.new_visitor())
    site.hibernate(path)
    stored = registry.find(store, id_in(path))
    assert stored
    owner, content = stored["sandbox"]["owner"], store.files.read(stored["sandbox"]["bundle"])
    folder = store.files.folder
    for made in range(1, count, BATCH):
        ids = [new_id() for _ in range(min(BATCH, count - made))]
        for each in ids:
            # `Files.save` would sync each one to disk.
            (folder / f"{each}{SUFFIX}").write_bytes(content or b"")
        store.registry.write(_CLONE, id=id_in(path), owner=owner, ids=ids, suffix=SUFFIX)


def _add_awake(site: Site, count: int) -> None:
    store, template = site.services.store, site.services.template(site.scenario, None)

    def add(_: int) -> None:
        create_sandbox(store, grants.new_visitor(store), template, address=new_id())

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(add, range(count)))


def _rewrite(site: Site) -> None:
    # It is refused if one has just begun.
    with suppress(StatementFailed):
        site.services.store.server.command("BGREWRITEAOF")
    site.settle()


def _copy_ms(site: Site) -> float:
    template, times = site.services.template(site.scenario, None), []
    for _ in range(9):
        ms, copy = timed(lambda: template.copy(site.services.store, Priority.REFILL))
        copy.delete()
        times.append(ms)
    return median(times)


def _idle_percent(site: Site, seconds: int) -> float:
    site.settle()
    before = _upkeep_seconds(site)
    time.sleep(seconds)
    return 100 * (_upkeep_seconds(site) - before) / seconds


def _upkeep_seconds(site: Site) -> float:
    """Of the upkeep worker and the engine; and of this process, which makes the timed sweep."""
    return site.cpu_seconds("upkeep") + site.cpu_seconds("graph") + sum(os.times()[:2])
