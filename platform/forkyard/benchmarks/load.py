"""Each profile of load test, as its targets describe it."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from forkyard.benchmarks.site import Site
from forkyard.errors import Refusal
from forkyard.kit.bench import Figure
from forkyard.loadtests import operations, reports
from forkyard.loadtests.outcome import ARTICLE, MAX_SLOWDOWN, MIN_SHARE
from forkyard.loadtests.records import LoadPlan, LoadReport
from forkyard.runs.records import UNENDED

MIN_SHARE_AT_SCALE = 0.8
REPEAT_SECONDS = 6


def profiles(site: Site, scaled: Callable[[int], int]) -> Iterator[Figure]:
    done: list[LoadReport] = []

    def run(seconds: int = 20, **plan: Any) -> dict[str, float]:
        site.settle()
        report = operations.start(site.services, LoadPlan(**plan, seconds=scaled(seconds)))
        while report.state in UNENDED:
            time.sleep(1)
            report = reports.report(site.services.store, report.id)
        if report.state != "finished":
            raise Refusal(f"A load test ended as {report.state}. {report.reason}")
        done.append(report)
        return operations.figures_of(report)

    repeats = [run(REPEAT_SECONDS, profile="graph") for _ in range(scaled(5))]
    few = sorted(repeats, key=lambda found: found["share_of_baseline"])[len(repeats) // 2]
    yield from _rates("graph", few, MIN_SHARE["graph"], ARTICLE)
    many = run(profile="graph", tenants=(tenants := max(scaled(300), 2)))
    yield from _rates(f"graph, {tenants} tenants", many, None, {})
    share = _total(many) / _total(few)
    yield Figure(f"{tenants} tenants over 6", share, "times", at_least=MIN_SHARE_AT_SCALE)
    yield from _rates("http", run(profile="http", sockets=scaled(500)), MIN_SHARE["http"], {})

    burst = run(profile="burst", tenants=(tenants := max(scaled(100), 2)))
    yield Figure(f"burst: wait of {tenants} for a sandbox, p95", burst["p95_ms"], "ms")

    noisy = run(profile="noisy")
    for phase in done[-1].phases:
        if phase.paced and phase.latency:
            yield Figure(f"noisy: the others' p95, {phase.name}", phase.latency.p95_ms, "ms")
    yield Figure("noisy: slowdown", noisy["slowdown"], "times", under=MAX_SLOWDOWN)
    for name in ("writes_checked", "errors", "leaks", "lost_writes", "doubled_writes"):
        count = sum(getattr(report, name) for report in done)
        most = None if name == "writes_checked" else 1
        yield Figure(f"All profiles: {name.replace('_', ' ')}", count, "", under=most)


def _rates(
    name: str, found: dict[str, float], least_share: float | None, least: dict[str, int]
) -> Iterator[Figure]:
    for what in ("reads", "writes", "baseline"):
        key = f"{what}_per_s"
        yield Figure(f"{name}: {what}", found[key], "a second", at_least=least.get(key))
    yield Figure(f"{name}: share of baseline", found["share_of_baseline"], "", at_least=least_share)
    yield Figure(f"{name}: p95 at half the rate", found["p95_ms"], "ms")


def _total(found: dict[str, float]) -> float:
    return found["reads_per_s"] + found["writes_per_s"]
