"""Replaying logs, to wake a sandbox and to rebuild one."""

from collections.abc import Callable, Iterator
from random import Random
from statistics import median

from forkyard.benchmarks.figures import timed
from forkyard.benchmarks.site import Site
from forkyard.kit.bench import Figure

Scaled = Callable[[int], int]

REPEATS = 5


def replays(site: Site, scaled: Scaled) -> Iterator[Figure]:
    token, random = site.new_visitor(), Random(1)
    path = site.open(token)

    def wake_ms() -> float:
        site.hibernate(path)
        site.settle()
        return timed(lambda: site.request(token, "GET", path))[0]

    def rebuild() -> tuple[float, float]:
        site.settle()
        whole_ms, rebuilt = timed(lambda: site.request(token, "POST", f"{path}/rebuild"))
        return whole_ms, rebuilt["replay_ms"] / rebuilt["events_replayed"]

    yield Figure("Wake with no events, median", median(wake_ms() for _ in range(REPEATS)), "ms")
    site.grow_log(path, few := scaled(100), random)
    woken = median(wake_ms() for _ in range(REPEATS))
    yield Figure(f"Wake with {few} events, median", woken, "ms", under=500)
    per_event = []
    for events, limit in ((scaled(500), 2000), (scaled(5000), None)):
        site.grow_log(path, events, random)
        whole_ms, each_ms = map(median, zip(*(rebuild() for _ in range(3)), strict=True))
        per_event.append(each_ms)
        yield Figure(f"Rebuild {events:,} events, median", whole_ms, "ms", under=limit)
        yield Figure(f"Replay at {events:,} events, each", each_ms, "ms")
    growth = per_event[1] / per_event[0]
    yield Figure("An event's cost in the long log over the short", growth, "times", under=1.5)
    site.request(token, "DELETE", path)
