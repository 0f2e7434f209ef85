"""The rescue's own targets: the report statement, the storm, and three policies over many days."""

from collections.abc import Iterator, Sequence
from statistics import median, quantiles
from typing import Any

from forkyard.kit import Bench, Figure
from scenarios.rescue.models.requests import MAX_QUEUED
from scenarios.rescue.models.wording import POLICY_NAMES
from scenarios.rescue.oracle import RescueOracle
from scenarios.rescue.oracle.judge import MEASURES, benchmark
from scenarios.rescue.queries.reports import REPORT

BUNDLED = "kotka"
DAYS = 2000
REPEATS = 5
# A seeded day has about 200 reports.
TIMED, STORED = 200, (400, 4000)


def figures(bench: Bench) -> Iterator[Figure]:
    with bench.file_of(BUNDLED) as path:
        oracle = RescueOracle(path)
    bench.say("Timing the report statement")
    leads = list(zip(oracle.bases, oracle.triage, strict=False))
    p95 = []
    for stored in map(bench.scaled, STORED):
        times = _report_times(bench, leads, stored)
        p95.append(quantiles(times, n=20)[-1])
        name = f"The report statement in FalkorDB, after {stored:,} observations"
        yield Figure(f"{name}: median", median(times), "ms")
        yield Figure(f"{name}: p95", p95[-1], "ms", under=2)
    yield Figure("Ten times the observations: p95", p95[1] / p95[0], "times", under=2)
    bench.say("Timing storms and the story")
    played = [bench.play(BUNDLED, "drill", {"kind": "storm"}) for _ in range(bench.scaled(REPEATS))]
    storms = [run["result"]["storm"] for _, run in played]
    yield Figure("The storm, median", median(each["total_ms"] for each in storms), "ms", under=1000)
    yield Figure("Its whole drill, median", median(ms for ms, _ in played), "ms")
    yield Figure("Its writes that got through", sum(s["got_through"] for s in storms), "", under=1)
    bench.say(f"Judging {bench.scaled(DAYS):,} days")
    reports, faults = benchmark(oracle.triage, oracle.bases, map(str, range(bench.scaled(DAYS))))
    yield Figure(f"Reports sent in {bench.scaled(DAYS):,} days", reports, "")
    for policy, counts in faults.items():
        under = 1 if policy == "fence_and_keep" else None
        for each in MEASURES:
            yield Figure(f"{POLICY_NAMES[policy]}: {each.lower()}", counts[each], "", under)


def _report_times(bench: Bench, leads: Sequence[tuple[str, str]], stored: int) -> list[float]:
    """Time reports from one team on one worksite, which is the worst case. Half are stale."""
    calls: list[tuple[str, Any]] = [("claim", {"team": t, "worksite": site}) for t, site in leads]
    team, worksite = leads[0]
    reports = [
        {"message": f"m{n}", "worksite": worksite, "lease": 1, "epoch": n % 2, "live": n % 3}
        | {"status": ("SEARCH", "RESCUE", "CLOSED")[n % 3]}
        for n in range(stored + TIMED)
    ]
    for start in range(0, len(reports), MAX_QUEUED):
        calls.append(("sync", {"team": team, "reports": reports[start : start + MAX_QUEUED]}))
    queries = [query for answer in bench.answers(BUNDLED, calls) for query in answer["queries"]]
    return [each["engine_ms"] for each in queries if each["statement"] == REPORT.name][-TIMED:]
