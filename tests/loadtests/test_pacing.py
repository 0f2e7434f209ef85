import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forkyard.benchmarks.figures import percentile
from forkyard.loadtests.pacing import Pacer, RequestFailed
from forkyard.loadtests.tally import Tally


def stalling_once(seconds):
    calls = []

    async def client():
        calls.append(None)
        await asyncio.sleep(seconds if len(calls) == 1 else 0)

    return client


def test_a_stall_counts_against_every_request_that_was_due_meanwhile():
    """Timed from when it was sent, only one of these 200 would be slow."""
    pacer = Pacer(lambda tick: None)
    phase = asyncio.run(pacer.paced("steady", {"read": [stalling_once(1)]}, {"read": 200}, 1))
    assert round(phase.per_s["read"] * phase.seconds) in range(197, 204)
    assert phase.latency.p50_ms >= 490
    assert phase.latency.p95_ms >= 940


def test_failures_are_counted_by_kind_and_not_as_throughput():
    async def refuse():
        raise RequestFailed("503 graph_down")

    ticks = []
    pacer = Pacer(ticks.append)
    phase = asyncio.run(pacer.at_once("arrival", "open", [refuse] * 7, limit=1))
    assert (phase.per_s, phase.errors) == ({"open": 0}, 7)
    assert pacer.errors == {"503 graph_down": 7}
    assert sum(tick.errors for tick in ticks) == 7


@given(st.lists(st.floats(0.001, 600), min_size=20, max_size=20), st.integers(0, 20))
def test_percentiles_of_merged_tallies_match_the_exact_ones(samples, split):
    whole, part = Tally(), Tally()
    for place, seconds in enumerate(samples):
        (whole if place < split else part).record("read" if place % 2 else "write", seconds)
    whole.add(part)
    found = whole.latency()
    for rank, got in ((50, found.p50_ms), (95, found.p95_ms), (100, found.max_ms)):
        assert got == pytest.approx(percentile(samples, rank) * 1000, rel=0.002, abs=0.01)
