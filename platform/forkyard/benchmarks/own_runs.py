"""Many people press Run at once, each on a case of their own, so that no step can be reused."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from forkyard.benchmarks.site import Site
from forkyard.kit.scenario import Scenario
from forkyard.terminal import report

T = TypeVar("T")
SEED = 1


def different_requests(scenario: Scenario, count: int) -> list[dict[str, Any]]:
    """The oracle's seeded cases, with no two alike."""
    if scenario.oracle is None:
        return []
    cases = scenario.oracle(scenario.datasets[0]).random_cases(2 * count, SEED)
    requests = ({"procedure": each.procedure, "arguments": each.arguments} for each in cases)
    return list({json.dumps(each, sort_keys=True): each for each in requests}.values())[:count]


def runs_a_minute(
    site: Site, people: Sequence[tuple[str, str]], requests: Sequence[Any]
) -> tuple[float, int]:
    """Each person is a token and a sandbox. Returns the rate, and how many runs failed."""
    site.settle()
    started = time.perf_counter()
    with ThreadPoolExecutor(len(requests)) as threads:
        each = zip(people, requests, strict=False)
        runs = [threads.submit(site.follow, *person, request) for person, request in each]
    finished = len(successes(runs))
    return finished / (time.perf_counter() - started) * 60, len(runs) - finished


def visitors_runs_a_minute(site: Site, count: int) -> float:
    """The same for visitors, whom any version of the site can serve."""
    if not (requests := different_requests(site.scenario, count)):
        return 0
    tokens = [site.new_visitor() for _ in requests]
    return runs_a_minute(site, [(token, site.open(token)) for token in tokens], requests)[0]


def successes(futures: Sequence[Future[T]]) -> list[T]:
    for future in futures:
        if error := future.exception():
            report(f"A learner failed: {error!r}")
    return [each.result() for each in futures if not each.exception()]
