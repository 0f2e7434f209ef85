"""The parts of `bench`. Each starts the sites that it needs, in a temporary folder."""

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import httpx

from forkyard.benchmarks import (
    agents,
    churn,
    classes,
    faults,
    history,
    holding,
    hosts,
    load,
    marking,
    opening,
    running,
)
from forkyard.benchmarks.own_runs import visitors_runs_a_minute
from forkyard.benchmarks.restoring import backup_and_restore
from forkyard.benchmarks.scenario_site import ScenarioSite
from forkyard.benchmarks.site import Site, served
from forkyard.errors import Refusal
from forkyard.kit.bench import Figure
from forkyard.kit.scenario import Scenario

WHOLE_SITE = "site"
"""Stands for the scenario in the results of a part that uses all of them together."""


@dataclass(frozen=True)
class Plan:
    scenarios: Sequence[Scenario]
    """One, except for a part that uses the whole site."""
    scale: float
    data: Path | None
    home: Path
    baseline: Path | None = None
    """A checkout of an earlier version."""

    @property
    def scenario(self) -> Scenario:
        return self.scenarios[0]

    def scaled(self, count: int) -> int:
        return math.ceil(count * self.scale)

    def site(self, **settings: int | str) -> AbstractContextManager[Site]:
        return served(self.home, self.scenario, **{"pool_size": self.scaled(20), **settings})

    def on_baseline(self, measure: Callable[[Site], float]) -> float | None:
        if self.baseline is None:
            return None
        home, command = self.home.with_name("baseline"), [str(self.baseline / "run"), "serve"]
        with served(home, self.scenario, command, pool_size=self.scaled(20)) as site:
            return measure(site)


Part = Callable[[Plan], Iterable[Figure]]


def _on_one_site(
    measure: Callable[[Site, Plan], Iterable[Figure]], needs: str = "id", **settings: int
) -> Part:
    """A part that is skipped for a scenario without the member that it `needs`."""

    def part(plan: Plan) -> Iterator[Figure]:
        if getattr(plan.scenario, needs):
            with plan.site(**settings) as site:
                yield from measure(site, plan)

    return part


def _open(plan: Plan) -> Iterator[Figure]:
    with plan.site() as site:
        yield Figure("First serve to ready", site.ready_ms, "ms")
        site.settle()
    with plan.site() as site:
        yield Figure("Second serve to ready", site.ready_ms, "ms", under=10_000)
        yield from opening.steady_arrivals(site, plan.scaled(60))
    with plan.site(pool_size=0) as site:
        yield Figure("Serve to ready, with those sandboxes to reload", site.ready_ms, "ms")
        yield from opening.all_at_once(site, plan.scaled(50))


def _run(plan: Plan) -> Iterator[Figure]:
    repeats, baseline = plan.scaled(7), None
    if plan.scenario.cpu_share:
        baseline = plan.on_baseline(lambda site: running.processor_seconds(site, repeats))
    with plan.site() as site:
        yield from running.headline_runs(site, repeats, baseline)


def _class(plan: Plan) -> Iterator[Figure]:
    size = plan.scaled(200)
    baseline = plan.on_baseline(lambda site: visitors_runs_a_minute(site, size))
    with plan.site() as site:
        yield from classes.Lesson(site, size, baseline).figures()


def _scenarios_own(site: Site, plan: Plan) -> Iterable[Figure]:
    assert plan.scenario.benchmarks is not None
    return plan.scenario.benchmarks(ScenarioSite(site, plan.data, plan.scaled))


def _churn(plan: Plan) -> Iterator[Figure]:
    offered = ",".join(each.id for each in plan.scenarios)
    with served(plan.home, plan.scenario, scenarios=offered, **churn.SETTINGS) as site:
        yield from churn.churn(site, graphs=plan.scaled(50_000), awake=plan.scaled(1000))


PARTS: dict[str, Part] = {
    "run": _run,
    "open": _open,
    "log": _on_one_site(lambda site, plan: history.replays(site, plan.scaled), "random_move"),
    "mcp": _on_one_site(lambda site, plan: agents.calls(site, plan.scaled(100))),
    "hold": _on_one_site(
        lambda site, plan: holding.holding(site, plan.scaled), "id", **holding.SETTINGS
    ),
    "class": _class,
    "marking": _on_one_site(lambda site, plan: marking.deadline(site, plan.scaled(200))),
    "load": _on_one_site(lambda site, plan: load.profiles(site, plan.scaled), "workload"),
    "faults": _on_one_site(lambda site, _: faults.killing(site), "workload"),
    "hangs": _on_one_site(lambda site, _: faults.hanging(site), "workload"),
    "failover": _on_one_site(lambda site, _: faults.failing_over(site), "workload", shards=3),
    "hosts": lambda plan: hosts.partitions(plan.home, plan.scenario),
    "soak": _on_one_site(lambda site, plan: faults.soak(site, plan.scaled(5000)), "workload"),
    "restore": lambda plan: backup_and_restore(plan.home, plan.scenario, plan.scaled(10_000)),
    "scenario": _on_one_site(_scenarios_own, "benchmarks", pool_size=1),
    "churn": _churn,
}


def measure(
    part: str, scenarios: Sequence[Scenario], scale: float, data: Path | None, baseline: Path | None
) -> list[Figure]:
    with tempfile.TemporaryDirectory(prefix="forkyard-bench-") as folder:
        try:
            return list(PARTS[part](Plan(scenarios, scale, data, Path(folder) / "home", baseline)))
        except httpx.HTTPStatusError as error:
            raise Refusal(f"The site refused a request: {error.response.text}") from error
