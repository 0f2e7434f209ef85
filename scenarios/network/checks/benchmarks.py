"""The network's own targets: imports, runs and small writes, from Chicago up to the limit."""

import csv
import math
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from forkyard.kit import Bench, Case, Figure
from scenarios.network.importer.limits import MAX_EDGES, MAX_NODES

WRITES = 20
RUNS = 3
SMALL_WRITE = {"cypher": "MATCH (n {id: '500'}) SET n.visits = coalesce(n.visits, 0) + 1"}


def figures(bench: Bench) -> Iterator[Figure]:
    if bench.data:
        links, nodes = (bench.data / f"networks/chicago-{name}.csv" for name in ("links", "nodes"))
        yield from _import_and_run(bench, "Chicago", links, nodes, RUNS, under=(10, 3))
        times = bench.times("Chicago", [("cypher", SMALL_WRITE)] * bench.scaled(WRITES))
        yield Figure("Chicago: a small write in Cypher, median", median(times), "ms", under=250)
        yield Figure("The same, slowest", max(times), "ms")
    measured = []
    with TemporaryDirectory() as folder:
        for name, share in ("Tenth", 10), ("Limit", 1):
            counts = max(bench.scaled(MAX_NODES // share), 9), bench.scaled(MAX_EDGES // share)
            files = _made_up(Path(folder), *counts)
            measured.append(list(_import_and_run(bench, name, *files, 1)))
            yield from measured[-1]
    for what, at in ("import", 0), ("run", 2):
        growth = measured[1][at].value / measured[0][at].value
        yield Figure(f"Ten times the graph: time to {what}", growth, "times", under=15)
    (ms,) = bench.times("Limit", [("cypher", SMALL_WRITE)])
    yield Figure("Limit: a small write in Cypher", ms / 1000, "s")


def _import_and_run(
    bench: Bench,
    name: str,
    edges: Path,
    nodes: Path,
    runs: int,
    under: tuple[float | None, float | None] = (None, None),
) -> Iterator[Figure]:
    # Imported here because NetworkX is slow to load.
    import networkx as nx

    from scenarios.network.oracle import NetworkOracle

    bench.say(f"Importing and playing {name}")
    cost = bench.import_(name, ["--edges", edges, "--nodes", nodes, "--directed"])
    started = time.perf_counter()
    with edges.open() as file:
        rows = (list(row.items()) for row in csv.DictReader(file))
        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(
            (row[0][1], row[1][1], dict(row[2:])) for row in rows
        )
    read = time.perf_counter() - started
    size = f"{len(graph):,} nodes and {graph.number_of_edges():,} edges"
    yield Figure(f"{name}: import {size}", cost.seconds, "s", under=under[0])
    yield Figure("NetworkX reads the same edges", read, "s")
    played = [bench.play(name, "failure", {}) for _ in range(runs)]
    yield Figure(f"{name}: the headline run", median(ms for ms, _ in played) / 1000, "s", under[1])
    with bench.file_of(name) as path:
        oracle, started = NetworkOracle(path), time.perf_counter()
    run = played[0][1]
    expected, observed = oracle.expected(Case(name, "failure", {}), run), oracle.observed(run)
    yield Figure("NetworkX works out its figures", time.perf_counter() - started, "s")
    wrong = sum(expected[figure] != observed.get(figure) for figure in expected)
    yield Figure(f"Of those {len(expected)}, figures that differ", wrong, "", under=1)


def _made_up(folder: Path, nodes: int, edges: int) -> tuple[Path, Path]:
    """A grid of two-way streets with seeded costs, and second lanes to make up the count."""
    random, side = Random(1), math.isqrt(nodes)
    streets = [(n, n + 1) for n in range(nodes - 1) if (n + 1) % side]
    streets += [(n, n + side) for n in range(nodes - side)]
    arcs = streets + [(b, a) for a, b in streets]
    arcs += random.choices(arcs, k=max(edges - len(arcs), 0))
    rows = (
        f"{a},{b},{random.randint(10, 99) / 10},{random.randint(1, 40) * 50}\n" for a, b in arcs
    )
    (folder / "edges").write_text("source,target,cost,capacity\n" + "".join(rows))
    places = (f"{n},{n % side * 100},{n // side * 100}\n" for n in range(nodes))
    (folder / "nodes").write_text("id,x,y\n" + "".join(places))
    return folder / "edges", folder / "nodes"
