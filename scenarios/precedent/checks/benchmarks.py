"""Benchmarks of how fast and how well the desk recalls, and of whether that helps."""

import csv
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from forkyard.kit import Bench, Figure
from forkyard.kit.wording import clock
from scenarios.precedent.analysis.embedding import summary, vector
from scenarios.precedent.checks import memory_study, retrieval_study
from scenarios.precedent.datasets.example import RESOLVED, history
from scenarios.precedent.models.requests import Question
from scenarios.precedent.queries.recall import EXACT
from scenarios.precedent.tools.recalling import recall

DESKS = {"Sentence model": "example-desk", "Hashing": "example-desk-hashing"}
BUNDLED, LARGE = DESKS["Sentence model"], "ten-times"
TIMED = 200


def figures(bench: Bench) -> Iterator[Figure]:
    bench.say("Timing recall")
    yield from _speed(bench, BUNDLED, RESOLVED, under=50)
    with TemporaryDirectory() as folder:
        large = bench.scaled(10 * RESOLVED)
        cost = bench.import_(LARGE, ["--cases", _write_history(Path(folder), large)])
    yield Figure(f"Importing {large:,} cases", cost.seconds, "s")
    yield from _speed(bench, LARGE, large, under=100)

    bench.say("Searching with held-out queries")
    count = bench.scaled(retrieval_study.QUERIES_A_WORDING)
    desks = {name: bench.template(dataset) for name, dataset in DESKS.items()}
    for name, worded, *scores in retrieval_study.searches(desks, count):
        for measure, score in zip(("recall at 5", "MRR", "nDCG"), scores, strict=True):
            yield Figure(f"{name}, {worded}: {measure}", 100 * float(score), "%")
    for name, dataset in (DESKS | {"Ten times the cases": LARGE}).items():
        overlap = retrieval_study.overlap(bench.template(dataset), count)
        yield Figure(f"{name}: overlap with an exact scan", 100 * overlap, "%", at_least=98)

    bench.say("Handling new cases, with and without memory")
    count = max(2, bench.scaled(memory_study.CASES))
    ruled, *remembering = memory_study.savings(bench.template(BUNDLED), count)
    yield Figure(f"{ruled[0]}: passenger-hours a case", float(ruled[1]), "h")
    for name, _, percent, margin in remembering:
        yield Figure(f"{name}: hours saved (±{margin})", float(percent), "%", at_least=20)


def _speed(bench: Bench, dataset: str, cases: int, under: int) -> Iterator[Figure]:
    """Time the whole tool in this process, with the model loaded and no vector cached."""
    tool, scan = [], []
    for case in retrieval_study.queries("timing", "held_out", 1 + max(2, bench.scaled(TIMED))):
        desk = bench.template(dataset)
        vector.cache_clear()
        started = time.perf_counter()
        recall(desk, Question(disruption=case, or_none=True))
        tool.append(time.perf_counter() - started)
        vector.cache_clear()
        started = time.perf_counter()
        desk.read(EXACT, vector=list(vector("sentence", summary(case))), most=5)
        scan.append(time.perf_counter() - started)
    recalled, scanned = (1000 * quantiles(each[1:], n=20)[-1] for each in (tool, scan))
    yield Figure(f"Recall among {cases:,} cases, with embedding: p95", recalled, "ms", under)
    yield Figure("The same embedding and a bare exact scan: p95", scanned, "ms")


def _write_history(folder: Path, count: int) -> Path:
    path = folder / "cases.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["flight", "cause", "report", "due", "delay", "passengers", "outcome"])
        for it in history(count):
            # So that no two cases have one vector, as on a real desk.
            report = f"{it.report} {it.flight} had {it.passengers} on board."
            row = it.flight, it.cause, report, clock(it.due), it.delay, it.passengers
            rows.writerow([*row, it.outcome.score])
    return path
