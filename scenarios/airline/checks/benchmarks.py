"""The airline's own targets: the headline run, propagation at scale, and the search's gap."""

import csv
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

from forkyard.kit import Bench, Figure
from forkyard.kit.wording import clock
from scenarios.airline.datasets.synthetic import generate
from scenarios.airline.oracle import AirlineOracle
from scenarios.airline.oracle.optimum import optimum
from scenarios.airline.procedures.containment import PRESETS
from scenarios.airline.queries import cascade

BUNDLED = "example-air"
SEED = 1
DISRUPTIONS = 30
REPEATS = 5
# Example Air's fleet, multiplied to about 3,500 flights and 35,000.
COPIES = 5, 50
FOG = PRESETS[0].arguments
PROPAGATION = {each.name for each in (cascade.RESET, cascade.HOLD, cascade.RELAX, cascade.CAUSES)}


def figures(bench: Bench) -> Iterator[Figure]:
    bench.say("Timing headline runs")
    played = [bench.play(BUNDLED, "contain", FOG) for _ in range(bench.scaled(REPEATS))]
    yield Figure("The fog's run, median", median(ms for ms, _ in played), "ms", under=4000)
    verified = sum(plan["verified"] for plan in played[0][1]["result"]["plans"])
    yield Figure("Its verified plans", verified, "", at_least=12)
    yield from _scaling(bench)
    if bench.data:
        bench.say("Importing a real day")
        flights = next((bench.data / "flights").glob("bts-*"))
        cost = bench.import_(
            "wn", ["--flights", flights, "--carrier", "WN", "--date", "2015-01-02"]
        )
        yield Figure("Import WN on 2015-01-02", cost.seconds, "s")
        fog = {**FOG, "target": "MDW"}
        yield from _propagation(bench, "wn", fog, under=200)
        yield Figure("Its fog at MDW, whole run", bench.play("wn", "contain", fog)[0], "ms")
    yield from _gap(bench)


def _scaling(bench: Bench) -> Iterator[Figure]:
    took: list[float] = []
    for copies, under in zip(map(bench.scaled, COPIES), (200, None), strict=True):
        bench.say(f"Importing {copies} times Example Air")
        with TemporaryDirectory() as folder:
            _write_schedule(path := Path(folder, "flights.csv"), copies)
            bench.import_(name := f"larger-{len(took)}", ["--flights", path, "--times", "utc"])
        graph, oracle = _propagation(bench, name, FOG, under)
        took.append(graph.value)
        yield from (graph, oracle)
    yield Figure("Ten times the flights: time to propagate", took[1] / took[0], "times", under=15)


def _write_schedule(path: Path, copies: int) -> None:
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["flight", "tail", "crew", "origin", "destination", "departure", "arrival"])
        rows.writerows(
            (f.id, f.tail, f.crew, f.origin, f.destination, clock(f.departs), clock(f.arrives))
            for f in generate(copies=copies).flights
        )


def _propagation(
    bench: Bench, dataset: str, disruption: Mapping[str, Any], under: int | None
) -> list[Figure]:
    """Time every statement from the reset to the causes, with its round trip."""
    times = []
    for _ in range(bench.scaled(REPEATS)):
        (answer,) = bench.answers(dataset, [("disrupt", disruption)])
        times.append(sum(q["total_ms"] for q in answer["queries"] if q["statement"] in PROPAGATION))
    with bench.file_of(dataset) as path:
        world = AirlineOracle(path).disrupted(disruption)
    started = time.perf_counter()
    late = len(world.lateness)
    oracle_ms = (time.perf_counter() - started) * 1000
    name = f"Propagate over {len(world.legs):,} flights, {late:,} of them late, median"
    return [Figure(name, median(times), "ms", under), Figure("The oracle's pass", oracle_ms, "ms")]


def _gap(bench: Bench) -> Iterator[Figure]:
    bench.say("Proving the best plans with HiGHS")
    with bench.file_of(BUNDLED) as path:
        oracle = AirlineOracle(path)
    seeded = [case.arguments for case in oracle.random_cases(bench.scaled(DISRUPTIONS), SEED)]
    gaps, seconds = [], []
    for disruption in (*seeded, FOG):
        found = bench.play(BUNDLED, "contain", disruption)[1]["result"]["plans"][0]
        started = time.perf_counter()
        best = optimum(oracle.disrupted(disruption))
        seconds.append(time.perf_counter() - started)
        assert best is not None
        gaps.append(100 * (found["after"]["cost"] - best.cost) / max(1, best.cost))
    *gaps, fog = gaps
    label = f"Cost above the best, over {len(gaps)} disruptions"
    yield Figure(f"{label}: mean", fmean(gaps), "%", under=2)
    yield Figure(f"{label}: worst", max(gaps), "%")
    yield Figure("Of those, the search found the best", gaps.count(0), "")
    yield Figure("Cost above the best, in the fog", fog, "%")
    yield Figure("HiGHS, on the fog", seconds[-1], "s")
