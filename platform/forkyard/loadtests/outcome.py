"""Works out a report's figures and targets from what was measured and checked."""

import platform
from collections.abc import Iterator

from forkyard.engines.process import cores
from forkyard.loadtests.profiles import Measured, Measurement
from forkyard.loadtests.records import USUAL_TENANTS, LoadPlan, Outcome, Phase, Target

MIN_SHARE = {"graph": 0.8, "http": 0.4}
MAX_SLOWDOWN = 3
# What the Detour article's 48 readers and 6 writers reached on 6 tenants and four cores.
ARTICLE = {"reads_per_s": 7195, "writes_per_s": 719}


def outcome_of(measurement: Measurement, measured: Measured) -> Outcome:
    verdict, errors, latency = (
        measurement.verdict,
        measurement.pacer.errors,
        measured.latency.latency,
    )
    reads, writes = measured.rates.per_s.get("read", 0), measured.rates.per_s.get("write", 0)
    baseline, quiet = measured.baseline_per_s, measured.quiet
    faults = errors.total() + verdict.leaks + verdict.lost_writes + verdict.doubled_writes
    shards = len(measurement.group.store.server.shards())
    outcome = Outcome(
        passed=not faults,
        reads_per_s=reads,
        writes_per_s=writes,
        baseline_per_s=baseline,
        share_of_baseline=round((reads + writes) / baseline, 3) if baseline else None,
        **(latency.model_dump(exclude={"max_ms"}) if latency else {}),
        quiet_p95_ms=quiet.latency.p95_ms if quiet and quiet.latency else None,
        slowdown=max(_slowdown(quiet, each) for each in measured.noisy) if quiet else None,
        heavy_calls=measured.heavy_calls,
        errors=errors.total(),
        leaks=verdict.leaks,
        lost_writes=verdict.lost_writes,
        doubled_writes=verdict.doubled_writes,
        writes_checked=verdict.writes_checked,
        findings=[
            *verdict.findings,
            *(f"{n:,} times: {what}" for what, n in errors.most_common(10)),
        ],
        phases=measurement.pacer.phases,
        machine=f"{cores()} cores, {platform.machine()}, {shards} shard{'s' * (shards > 1)}",
    )
    return outcome.model_copy(update={"targets": list(_targets(measurement.plan, outcome))})


def _slowdown(quiet: Phase, noisy: Phase) -> float:
    """The rise in p95 of all requests, or of reads if that is worse: slow writes could hide it."""
    pairs = [(quiet.latency, noisy.latency), (quiet.by_kind.get("read"), noisy.by_kind.get("read"))]
    return round(
        max(after.p95_ms / before.p95_ms for before, after in pairs if before and after), 2
    )


def _targets(plan: LoadPlan, outcome: Outcome) -> Iterator[Target]:
    def at_least(name: str, goal: float) -> Target:
        value = getattr(outcome, name) or 0
        return Target(name=name, value=value, goal=f"at least {goal:,}", met=value >= goal)

    if plan.profile in MIN_SHARE and not plan.rate:
        yield at_least("share_of_baseline", MIN_SHARE[plan.profile])
    as_in_article = (plan.tenants, plan.readers, plan.writers) == (USUAL_TENANTS, 48, 6)
    if plan.profile == "graph" and as_in_article and not plan.rate:
        yield from (at_least(name, goal) for name, goal in ARTICLE.items())
    if (slowdown := outcome.slowdown) is not None:
        met = slowdown <= MAX_SLOWDOWN
        yield Target(name="slowdown", value=slowdown, goal=f"at most {MAX_SLOWDOWN}", met=met)
