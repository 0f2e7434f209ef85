"""Counts and latencies of a phase, in HDR histograms, which are true to three digits."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable

from hdrh.histogram import HdrHistogram

from forkyard.loadtests.records import Kind, Latency, Phase

MAX_MICROSECONDS = 3600 * 10**6


class Tally:
    def __init__(self) -> None:
        self.started = time.perf_counter()
        self.counts: Counter[Kind] = Counter()
        self.errors: Counter[str] = Counter()
        self._histograms: dict[Kind, HdrHistogram] = defaultdict(_histogram)

    def record(self, kind: Kind, seconds: float, error: str | None = None) -> None:
        """Record a request. A failed one's latency counts too, since someone waited for it."""
        self._histograms[kind].record_value(min(int(seconds * 10**6), MAX_MICROSECONDS))
        if error:
            self.errors[error] += 1
        else:
            self.counts[kind] += 1

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.errors += other.errors
        for kind, histogram in other._histograms.items():
            self._histograms[kind].add(histogram)

    def per_s(self, kind: Kind, seconds: float) -> float:
        return round(self.counts[kind] / seconds, 1)

    def latency(self) -> Latency | None:
        return _latency(self._histograms.values()) if self._histograms else None

    def as_phase(self, name: str, seconds: float, *, paced: bool) -> Phase:
        return Phase(
            name=name,
            paced=paced,
            seconds=round(seconds, 2),
            per_s={kind: self.per_s(kind, seconds) for kind in self._histograms},
            errors=self.errors.total(),
            latency=self.latency(),
            by_kind={kind: _latency([each]) for kind, each in self._histograms.items()},
        )


def _histogram() -> HdrHistogram:
    return HdrHistogram(1, MAX_MICROSECONDS, 3)


def _latency(parts: Iterable[HdrHistogram]) -> Latency:
    whole = _histogram()
    for part in parts:
        whole.add(part)
    found = whole.get_percentile_to_value_dict([50, 95, 99]) | {100: whole.get_max_value()}
    p50, p95, p99, most = (round(found[rank] / 1000, 2) for rank in (50, 95, 99, 100))
    return Latency(p50_ms=p50, p95_ms=p95, p99_ms=p99, max_ms=most)
