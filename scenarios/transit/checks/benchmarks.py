"""Transit's own targets: imports, closures on five cities, and how good the chosen plan is."""

import csv
import io
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from forkyard.kit import Bench, Figure
from scenarios.transit.checks import reference
from scenarios.transit.oracle import TransitOracle
from scenarios.transit.procedures.closure import PRESETS
from scenarios.transit.schema.dataset import Dataset

SEED = 1
CLOSURES_A_CITY = 12
CLOSURES_TO_RANK = 48
COPIES = 10


def figures(bench: Bench) -> Iterator[Figure]:
    cities = ["nyc"]
    if bench.data is None:
        bench.say("With no --data, only the bundled dataset is measured")
    else:
        yield from _imports(bench, bench.data)
        for name, options in _others(bench.data).items():
            bench.import_(name, options)
        cities += ["nyc-fitted", *_others(bench.data)]
    for city in cities:
        yield from _closures(bench, city)
    yield from _plan_quality(bench)
    yield from _shared_track(bench)
    if bench.data:
        yield Figure("Rank every closure of BART", _ranking(bench, "bart", None), "s", under=15)
    yield from _ranking_beside_a_run(bench)


def _others(data: Path) -> dict[str, list[str | Path]]:
    bart = data / "bart"
    demand: list[str | Path] = ["--demand", bart / "weekday-2023-05.csv", "--hour-share", "0.1"]
    demand += ["--codes", bart / "station-codes.csv"]
    return {
        "bart": ["--gtfs", bart / "gtfs.zip", "--date", "2023-05-10", *demand],
        "caltrain": ["--gtfs", data / "gtfs/caltrain.zip", "--date", "2018-05-09"],
        "delhi": ["--gtfs", data / "gtfs/delhi_metro.zip", "--date", "2023-09-13"],
        "mexico-city": ["--gtfs", data / "gtfs/mexico_city.zip", "--date", "2019-05-08"],
    }


def _imports(bench: Bench, data: Path) -> Iterator[Figure]:
    bench.say("Importing New York")
    feed = data / "nyc/gtfs.zip"
    lists: list[str | Path] = ["--stations", data / "nyc/stations.csv"]
    lists += ["--counts", data / "nyc/counts.csv"]
    once = bench.import_("nyc-fitted", ["--gtfs", feed, *lists])
    yield Figure("Import New York, with fitted demand", once.seconds, "s", under=20)
    yield Figure("Its peak memory", once.megabytes, "MB", under=1000)
    started = time.perf_counter()
    with zipfile.ZipFile(feed) as archive:
        rows = sum(1 for _ in _rows(archive, "stop_times.txt")) - 1
    yield Figure(
        f"Python's csv alone, on its {rows:,} stop times", time.perf_counter() - started, "s"
    )
    copies = bench.scaled(COPIES)
    with TemporaryDirectory() as folder:
        _repeat_trips(feed, larger := Path(folder, "gtfs.zip"), copies)
        many = bench.import_("nyc-repeated", ["--gtfs", larger, *lists])
    for what, ratio in (
        ("time", many.seconds / once.seconds),
        ("memory", many.megabytes / once.megabytes),
    ):
        yield Figure(f"With {copies} times the stop times: {what}", ratio, "times", under=12)


def _rows(archive: zipfile.ZipFile, name: str) -> Iterator[list[str]]:
    with archive.open(name) as file:
        yield from csv.reader(io.TextIOWrapper(file, "utf-8-sig", newline=""))


def _repeat_trips(feed: Path, to: Path, copies: int) -> None:
    with (
        zipfile.ZipFile(feed) as old,
        zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED, True, 1) as new,
    ):
        for name in old.namelist():
            if name not in ("trips.txt", "stop_times.txt"):
                new.writestr(name, old.read(name))
                continue
            header, *rows = _rows(old, name)
            at = header.index("trip_id")
            with io.TextIOWrapper(new.open(name, "w"), "utf-8", newline="") as file:
                csv.writer(file).writerow(header)
                for copy in range(copies):
                    renamed = ([*r[:at], f"{copy}-{r[at]}", *r[at + 1 :]] for r in rows)
                    csv.writer(file).writerows(renamed)


def _closures(bench: Bench, city: str) -> Iterator[Figure]:
    """Time the presets, seeded stretches, and closing the whole of the busiest route."""
    bench.say(f"Closing stretches of {city}")
    with bench.file_of(city) as path:
        oracle = TransitOracle(path)
    network = bench.ask(city, [("network", {})])
    stretches = [preset["arguments"] for preset in network["presets"]]
    stretches += [
        case.arguments for case in oracle.random_cases(bench.scaled(CLOSURES_A_CITY), SEED)
    ]
    times = [bench.play(city, "closure", stretch)[0] / 1000 for stretch in stretches]
    yield Figure(f"{city}: {len(times)} closures, median", median(times), "s")
    yield Figure(f"{city}: the slowest of them", max(times), "s", under=5)
    busiest = max(
        network["routes"],
        key=lambda route: sum(s["load"] for s in network["segments"] if s["route"] == route["id"]),
    )
    start, *_, end = dict.fromkeys(busiest["patterns"][0])
    whole = bench.play(city, "closure", {"routes": [busiest["id"]], "from": start, "to": end})[0]
    yield Figure(f"{city}: its busiest route, end to end", whole / 1000, "s", under=5)


def _plan_quality(bench: Bench) -> Iterator[Figure]:
    """Compare the plan that gains most per bus with every short shuttle, on seeded closures."""
    bench.say("Trying every bridge")
    with bench.file_of("nyc") as path:
        oracle = TransitOracle(path)
    wanted, gaps, forks, tried = bench.scaled(CLOSURES_TO_RANK), list[float](), [], []
    for case in oracle.random_cases(20 * wanted, SEED):
        stretch = case.arguments
        every = bench.ask("nyc", [("close_stretch", stretch), ("find_shuttles", {"every": True})])
        plans = [plan for plan in every["plans"] if plan["legs"]]
        gains = oracle.gains(stretch, plans, every["bridge_percent"]) if plans else []
        if not any(gains):
            continue
        thrifty = {**stretch, "rank_by": "gain_per_bus"}
        tested = bench.play("nyc", "closure", thrifty)[1]["result"]["plans"]
        rates = [gain / plan["legs"][0]["buses"] for gain, plan in zip(gains, plans, strict=True)]
        rates = [plan["gain_per_bus"] for plan in tested] + rates
        gaps.append(100 * (1 - rates[0] / round(max(rates), 1)))
        forks.append(len(tested))
        tried.append(len(plans))
        if len(gaps) == wanted:
            break
    label = f"Gain per bus below the best, over {len(gaps)} closures"
    yield Figure(f"{label}: mean", fmean(gaps), "%", under=1)
    yield Figure(f"{label}: worst", max(gaps), "%")
    yield Figure("Most forks in a run", max(forks), "", under=9)
    yield Figure("Bridges that trying every one takes, mean", fmean(tried), "")


def _shared_track(bench: Bench) -> Iterator[Figure]:
    """AequilibraE is run if it is installed. Otherwise its recorded loads stand in."""
    segments = bench.ask("nyc", [("network", {})])["segments"]
    loads, theirs, how = (
        {s["id"]: s["load"] for s in segments},
        reference.recorded().loads,
        "recorded",
    )
    if find_spec("aequilibrae"):
        with bench.file_of("nyc") as path:
            theirs, how = reference.optimal_strategies(Dataset.read(path)), "run now"
    apart = reference.percent_apart(loads, theirs)
    yield Figure(f"Usual loads apart from AequilibraE's, {how}", apart, "%", under=7)


def _ranking(bench: Bench, city: str, busiest: int | None) -> float:
    return bench.play(city, "rank_closures", {"busiest": busiest})[0] / 1000


def _ranking_beside_a_run(bench: Bench) -> Iterator[Figure]:
    bench.say("Ranking every closure of New York")
    sections = bench.scaled(bench.ask("nyc", [("count_sections", {})])["sections"])
    label = f"Rank {sections} closures of New York"
    yield Figure(label, _ranking(bench, "nyc", sections), "s", under=120)
    the_l = PRESETS[0].arguments
    yield Figure("The headline run, alone", bench.play("nyc", "closure", the_l)[0] / 1000, "s")
    with ThreadPoolExecutor(1) as another_visitor:
        ranking = another_visitor.submit(_ranking, bench, "nyc", sections)
        time.sleep(1)
        beside = bench.play("nyc", "closure", the_l)[0] / 1000
        ranking.result()
    yield Figure("The headline run, during another visitor's ranking", beside, "s", under=10)
