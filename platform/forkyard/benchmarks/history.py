"""Replaying logs, and holding many sandboxes that hibernate."""

from collections.abc import Callable, Iterator
from random import Random
from statistics import median

from forkyard.access.grants import WORKER
from forkyard.benchmarks.figures import MEGABYTE, timed
from forkyard.benchmarks.opening import arrivals
from forkyard.benchmarks.site import Site
from forkyard.bundles.hibernation import hibernate
from forkyard.core.caller import Caller
from forkyard.errors import Refusal
from forkyard.graph.statement import Statement
from forkyard.kit.bench import Figure
from forkyard.runs.tool_execution import make_random_move
from forkyard.sandboxes import registry
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.permissions import Right
from forkyard.storage.store import new_id
from forkyard.worlds import log

Scaled = Callable[[int], int]

REPEATS = 5
TIMED_OPENS = 50

_CLONE = Statement(
    "bench.clone",
    """
    MATCH (original:Sandbox {id: $id})
    UNWIND $clones AS clone
    CREATE (s:Sandbox) SET s = properties(original) SET s += clone
    """,
)


def replays(site: Site, scaled: Scaled) -> Iterator[Figure]:
    token, random = site.new_visitor(), Random(1)
    path = site.open(token)

    def grow_to(events: int) -> None:
        sandbox = enter(Caller(site.services, WORKER), _id(path), Right.WRITE)
        while log.length(sandbox.graph) < events:
            make_random_move(site.services, sandbox, random)

    def wake_ms() -> float:
        _hibernate(site, path)
        site.settle()
        return timed(lambda: site.request(token, "GET", path))[0]

    def rebuild() -> tuple[float, float]:
        site.settle()
        whole_ms, rebuilt = timed(lambda: site.request(token, "POST", f"{path}/rebuild"))
        return whole_ms, rebuilt["replay_ms"] / rebuilt["events_replayed"]

    yield Figure("Wake with no events, median", median(wake_ms() for _ in range(REPEATS)), "ms")
    grow_to(few := scaled(100))
    woken = median(wake_ms() for _ in range(REPEATS))
    yield Figure(f"Wake with {few} events, median", woken, "ms", under=500)
    per_event = []
    for events, limit in ((scaled(500), 2000), (scaled(5000), None)):
        grow_to(events)
        whole_ms, each_ms = map(median, zip(*(rebuild() for _ in range(3)), strict=True))
        per_event.append(each_ms)
        yield Figure(f"Rebuild {events:,} events, median", whole_ms, "ms", under=limit)
        yield Figure(f"Replay at {events:,} events, each", each_ms, "ms")
    growth = per_event[1] / per_event[0]
    yield Figure("An event's cost in the long log over the short", growth, "times", under=1.5)
    site.request(token, "DELETE", path)


def holding(site: Site, scaled: Scaled) -> Iterator[Figure]:
    """Fill the site with clones of one sandbox that played the headline run and hibernated."""
    store, timed_opens = site.services.store, scaled(TIMED_OPENS)
    empty_ms = median(arrivals(site, timed_opens))

    token = site.new_visitor()
    path = site.open(token)
    site.play(token, path)
    _hibernate(site, path)
    stored = registry.find(store, _id(path))
    content = stored and store.files.read(stored["sandbox"]["bundle"])
    assert content
    awake, total = scaled(300), scaled(10_000)
    hibernating = [new_id() for _ in range(total - awake - 1)]
    site.settle()
    before = site.memory()["used_memory"]
    for start in range(0, len(hibernating), 500):
        clones = [
            {"id": each, "owner": each, "address": each, "bundle": store.files.save(each, content)}
            for each in hibernating[start : start + 500]
        ]
        store.registry.write(_CLONE, id=_id(path), clones=clones)
    record_bytes = (site.memory()["used_memory"] - before) / len(hibernating)
    yield Figure("Engine memory of a hibernating sandbox", record_bytes / 1000, "kB")
    while registry.count_awake(store) < awake:
        site.open(site.new_visitor())
    site.settle()

    resident = site.memory()["used_memory_rss"] / MEGABYTE
    yield Figure(
        f"Engine memory with {total:,} sandboxes, {awake} awake", resident, "MB", under=1500
    )
    yield Figure("A bundle with the headline run", len(content) / 1000, "kB")
    full_ms = median(arrivals(site, timed_opens))
    yield Figure("Open on the empty site, median", empty_ms, "ms")
    yield Figure("Open on the full site, median", full_ms, "ms")
    yield Figure("Full over empty", full_ms / empty_ms, "times", under=1.5)


def _id(path: str) -> str:
    return path.rpartition("/")[2]


def _hibernate(site: Site, path: str) -> None:
    store = site.services.store
    if not hibernate(store, _id(path), unused_since=store.server.now()):
        raise Refusal("A sandbox that nobody was using would not hibernate.")
