"""The headline run, as a browser sees it over the socket."""

import time
from collections.abc import Iterator
from statistics import median
from typing import Any

from forkyard.benchmarks.figures import MEGABYTE, timed
from forkyard.benchmarks.site import Site
from forkyard.kit.bench import Figure
from forkyard.kit.oracle import Case

FIRST_TOOLS = 3


def headline_runs(site: Site, repeats: int) -> Iterator[Figure]:
    site.settle()
    before = site.memory()["used_memory"]
    played = [_play(site) for _ in range(repeats)]
    grown = (site.memory()["used_memory"] - before) / repeats / MEGABYTE

    def middle(name: str) -> float:
        return float(median(times[name] for times, _ in played))

    run = played[0][1]
    yield Figure("Click to first step, median", middle("first_step"), "ms", under=250)
    yield Figure("The same for a new visitor, median", middle("from_nothing"), "ms", under=250)
    yield Figure(f"Tools 1 to {FIRST_TOOLS}, median", middle("tools"), "ms", under=1500)
    yield Figure("Whole run, median", middle("whole"), "ms", under=4000)
    yield Figure("Whole run, slowest", max(times["whole"] for times, _ in played), "ms")
    plans = sum(step["kind"] == "what_if" for step in run["steps"])
    yield Figure("Plans tested on forks", plans, "", at_least=5 if plans else None)
    if site.scenario.oracle:
        oracle = site.scenario.oracle(site.scenario.datasets[0])
        case = Case("headline", run["procedure"], run["arguments"])
        yield Figure("The oracle, same run", timed(lambda: oracle.expected(case, run))[0], "ms")
    yield Figure("Engine memory a sandbox with its run, allocated", grown, "MB")


def _play(site: Site) -> tuple[dict[str, float], dict[str, Any]]:
    """Times from the click, in milliseconds, and the finished run."""
    arrived = time.perf_counter()
    token = site.new_visitor()
    sandbox = site.open(token)
    clicked = time.perf_counter()
    heard, run = site.play(token, sandbox)
    site.settle()

    first_step = next(at for message, at in heard if message["type"] == "step.started")
    reads = [
        at
        for message, at in heard
        if message["type"] == "step.ended" and message["step"]["kind"] == "read"
    ]
    times = {
        "first_step": first_step,
        "from_nothing": first_step + (clicked - arrived) * 1000,
        "tools": reads[:FIRST_TOOLS][-1],
        "whole": heard[-1][1],
    }
    return times, run
