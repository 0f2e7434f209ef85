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


def processor_seconds(site: Site, repeats: int) -> float:
    """The median for a headline run, of all the site's processes, after some runs to warm up."""
    for _ in range(repeats):
        site.follow(token := site.new_visitor(), site.open(token))
    return float(median(_play(site)[0]["cpu"] for _ in range(repeats)))


def headline_runs(site: Site, repeats: int, baseline_seconds: float | None) -> Iterator[Figure]:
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
    yield Figure("Processor time, median", cpu := processor_seconds(site, repeats), "s")
    if baseline_seconds:
        yield Figure("The same for the baseline version", baseline_seconds, "s")
        yield Figure(
            "Over the baseline's", cpu / baseline_seconds, "", under=site.scenario.cpu_share
        )
    if site.scenario.oracle:
        oracle = site.scenario.oracle(site.scenario.datasets[0])
        case = Case("headline", run["procedure"], run["arguments"])
        yield Figure("The oracle, same run", timed(lambda: oracle.expected(case, run))[0], "ms")
    yield Figure("Engine memory a sandbox with its run, allocated", grown, "MB")


def _play(site: Site) -> tuple[dict[str, float], dict[str, Any]]:
    """Milliseconds from the click, the processor's seconds, and the finished run."""
    arrived = time.perf_counter()
    token = site.new_visitor()
    sandbox = site.open(token)
    opened_ms = (time.perf_counter() - arrived) * 1000
    site.settle()
    cpu_before, heard = site.cpu_seconds(), site.follow(token, sandbox)
    cpu = site.cpu_seconds() - cpu_before
    run = site.request(token, "GET", f"/runs/{heard[-1][0]['run']['id']}")

    first_step = next(at for message, at in heard if message["type"] == "step.started")
    reads = [
        at
        for message, at in heard
        if message["type"] == "step.ended" and message["step"]["kind"] == "read"
    ]
    times = {
        "first_step": first_step,
        "from_nothing": first_step + opened_ms,
        "cpu": cpu,
        "tools": reads[:FIRST_TOOLS][-1],
        "whole": heard[-1][1],
    }
    return times, run
