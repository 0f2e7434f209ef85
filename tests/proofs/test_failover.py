"""No failover takes back a write that was acknowledged."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest

from forkyard.errors import Unavailable
from forkyard.graph import replication
from forkyard.graph.errors import GraphDown, ReplicaDown
from forkyard.graph.statement import Statement
from forkyard.sandboxes import registry
from support.local import Local, toy_scenario
from support.stack import Engines, wait_for, wait_for_replica

POUR = {"tank": "east", "litres": 1}
ADD = Statement("test.add", "CREATE (:Added {number: $number})")
ADDED = Statement("test.added", "MATCH (n:Added) RETURN n.number AS number")


@pytest.fixture(scope="module")
def cluster():
    with Engines(only=("graph", "redis"), shards=3) as running:
        yield running


@pytest.fixture(scope="module")
def local(cluster):
    config = cluster.config.model_copy(update={"shards": 0, "pool_size": 0})
    return Local(config, [toy_scenario().scenario])


def name_of(cluster, node):
    pid = node.command("INFO", "server")["process_id"]
    return next(name for name in cluster.names if cluster.pid(name) == pid)


def graph_of(local, box):
    return local.store.server.graph(registry.find(local.store, box.id)["sandbox"]["graph"])


def away_from_the_registry(local):
    fixed = {local.store.registry.shard.tag, local.store.journal.shard.tag}
    boxes = (local.open() for _ in range(3))
    return next(box for box in boxes if graph_of(local, box).shard.tag not in fixed)


def succeeds(work):
    with suppress(Unavailable):
        return work()


@contextmanager
def stopped(pid):
    (process := psutil.Process(pid)).suspend()
    try:
        yield
    finally:
        process.resume()


def test_nothing_is_acknowledged_while_a_replica_is_silent(cluster, local, monkeypatch):
    box = away_from_the_registry(local)
    graph = graph_of(local, box)
    shard = graph.shard
    with stopped(cluster.pid(name_of(cluster, shard.replicas[0]))), monkeypatch.context() as patch:
        patch.setattr(replication, "REPLICA_SECONDS", 0)
        with pytest.raises(ReplicaDown):
            graph.write(ADD, number=1)
        # A repeat finds the first try by a write that changes nothing, or by a read.
        for repeat in (graph.write, graph.read):
            with pytest.raises(ReplicaDown):
                repeat(ADDED)
        with pytest.raises(ReplicaDown):
            box.tool("pour", POUR, key="once")
        fork = local.store.namer.beside(graph, "fork")
        fork.write(ADD, number=1)
        fork.delete()
        # It could still wake, and be promoted without these writes.
        wait_for(lambda: "slave,fail " in str(shard.primary.ask("CLUSTER", "NODES")))
        with pytest.raises(ReplicaDown):
            graph.write(ADD, number=2)
    assert wait_for(lambda: succeeds(lambda: box.tool("pour", POUR, key="once")))["revision"] == 1
    assert len(box.events()) == 1


def test_a_shard_goes_on_alone_once_its_replica_has_ended(cluster, local):
    box = away_from_the_registry(local)
    graph = graph_of(local, box)
    wait_for(lambda: graph.shard.replicas)
    shard = graph.shard
    cluster.kill(name := name_of(cluster, shard.replicas[0]))
    wait_for(lambda: succeeds(lambda: box.tool("pour", POUR, key="alone")))
    cluster.start(name)
    wait_for_replica(shard)
    assert wait_for(lambda: succeeds(box.events))[0].idempotency.key


def test_a_primary_that_is_cut_off_under_load_loses_no_acknowledged_write(cluster, local):
    box = away_from_the_registry(local)
    graph = graph_of(local, box)
    wait_for(lambda: graph.shard.replicas)
    old, (replica,) = graph.shard.primary, graph.shard.replicas
    name, numbers, done = name_of(cluster, old), itertools.count(), threading.Event()
    added, poured, refused = [], [], []

    def keep_writing(write, acknowledged):
        while not done.wait(0.02):
            try:
                write(number := next(numbers))
                acknowledged.append(number)
            except GraphDown:
                refused.append(number)

    def pour(number):
        box.tool("pour", POUR, key=f"pour-{number}")

    with ThreadPoolExecutor(4) as threads:
        writers = [threads.submit(keep_writing, pour, poured)] + [
            threads.submit(keep_writing, lambda number: graph.write(ADD, number=number), added)
            for _ in range(3)
        ]
        try:
            wait_for(lambda: len(poured) > 3)
            # The primary goes on taking writes, but its replica can no longer reach it.
            replica.command("CONFIG", "SET", "masterauth", "cut off")
            old.command("CLIENT", "KILL", "TYPE", "replica")
            wait_for(lambda: refused or len(poured) > 50, "writes to the cut-off primary")
            cluster.kill(name)
            wait_for(lambda: graph.shard.primary is replica, "the failover")
            so_far = len(poured)
            wait_for(lambda: len(poured) > so_far, "writes to the new primary")
        finally:
            done.set()
    for writer in writers:
        writer.result()
    assert set(added) <= {row["number"] for row in graph.read(ADDED).rows}
    for number in poured:
        events = len(box.events())
        pour(number)
        assert len(box.events()) == events, f"Pour {number} was acknowledged, and then lost"
    assert refused
