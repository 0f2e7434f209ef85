"""Every way to make a fork gives the same world, with its indexes, and spares the original."""

from dataclasses import replace
from random import Random

import pytest
import redis

from forkyard.core.catalog import Catalog
from forkyard.graph.indexes import Index, VectorIndex, indexes_of
from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.kit.world import Reader
from forkyard.runs.tool_execution import call_for, make_random_move
from forkyard.sandboxes import sandbox_forks
from forkyard.worlds import forks, log, unindexed
from forkyard.worlds.digest import digest
from forkyard.worlds.log import LogSize

SPOIL = Statement("test.spoil", "CREATE (:Spoilt)")
TOY_INDEXES = {Index("Tank", "id"), Index("_Event", "_key")}


def pour(box, times):
    for _ in range(times):
        box.tool("pour", {"tank": "north", "litres": 1})


def fork_of(installation, box, store=None):
    sandbox = box.enter()
    writes = installation.services.scenario_of(sandbox).write
    return sandbox_forks.fork(store or installation.store, sandbox, writes)


def check_fork(installation, box, command="RESTORE", store=None):
    graph = box.enter().graph
    world, indexes = digest(graph), set(indexes_of(graph))
    with fork_of(installation, box, store) as (fork, made_by):
        assert (digest(fork), set(indexes_of(fork)), made_by) == (world, indexes, command)
        fork.write(SPOIL)
    assert (digest(graph), set(indexes_of(graph))) == (world, indexes)
    assert installation.graphs("fork") == []


@pytest.fixture
def copies(monkeypatch, toy):
    """The source of each GRAPH.COPY."""
    sources, copy = [], toy.store.server.copy

    def watched(source, target):
        if made := copy(source, target):
            sources.append(source)
        return made

    monkeypatch.setattr(toy.store.server, "copy", watched)
    return sources


@pytest.mark.parametrize("name", [scenario.id for scenario in Catalog.installed()])
def test_a_fork_is_its_sandbox_however_it_was_made(local, name, monkeypatch):
    box, scenario, random = local.open(name), local.services.catalog[name], Random(1)
    declared = scenario.blueprint(scenario.datasets[0]).world.indexes
    assert set(indexes_of(box.enter().graph)) == {*declared, Index("_Event", "_key")}
    monkeypatch.setattr(sandbox_forks, "MAX_REPLAYED", LogSize(2, 2**30))
    for _ in range(7):
        check_fork(local, box)
        make_random_move(local.services, box.enter(), random)
    assert forks.cached_image(box.enter().graph)


def test_a_short_log_is_replayed_and_a_long_one_is_copied_now_and_then(toy, copies):
    box = toy.open()
    check_fork(toy, box)
    copies.clear()
    for events, copied in ((16, 0), (1, 1), (0, 1), (16, 1), (1, 2)):
        pour(box, events)
        check_fork(toy, box)
        assert copies == [box.enter().graph.name] * copied
    assert forks.cached_image(box.enter().graph).log.events == 34


@pytest.mark.parametrize("events", [1, 17])
def test_a_large_graph_is_copied_beside_the_server_and_not_restored(toy, monkeypatch, events):
    for module in (forks, sandbox_forks):
        monkeypatch.setattr(module, "MAX_IMAGE_BYTES", 10)
    pour(box := toy.open(), events)
    check_fork(toy, box, "GRAPH.COPY")


def test_without_redis_a_sandbox_keeps_its_indexes_and_its_whole_log_is_replayed(
    toy, copies, tmp_path
):
    pour(box := toy.open(), 17)
    absent = redis.Redis.from_url(f"unix://{tmp_path}/no.sock")
    check_fork(toy, box, store=replace(toy.store, redis=absent))
    assert box.enter().graph.name not in copies


def test_a_fork_of_a_fork_has_its_changes_and_each_goes_its_own_way(toy):
    sandbox = toy.open().enter()
    call = call_for(toy.services, sandbox)
    count = Statement("test.count", "MATCH (n:Spoilt) RETURN count(n) AS n")
    with Reader(call, sandbox.graph, "sandbox").fork() as parent:
        parent.change(SPOIL)
        with parent.fork() as first, parent.fork() as second:
            for fork in (first, second, second):
                fork.change(SPOIL)
            assert [each.read(count)[0]["n"] for each in (parent, first, second)] == [1, 2, 3]
            assert all(set(indexes_of(graph)) == TOY_INDEXES for graph in toy.graphs("fork"))
        assert parent.read(count) == [{"n": 1}]
    assert toy.graphs("fork") == []


def test_a_shared_graph_can_be_forked(local):
    template = local.services.template(local.services.catalog["rescue"], None)
    (shared,) = template.shared.values()
    indexes = set(indexes_of(shared))
    with forks.of_template(local.store, template, graph=shared) as (fork, _):
        assert digest(fork) == digest(shared)
        assert set(indexes_of(fork)) == set(indexes_of(shared)) == indexes != set()


def test_a_fork_is_deleted_even_when_its_user_throws(toy):
    def use_and_throw():
        with fork_of(toy, toy.open()) as (fork, _):
            assert toy.graphs("fork") == [fork]
            raise RuntimeError("thrown")

    with pytest.raises(RuntimeError, match="thrown"):
        use_and_throw()
    assert toy.graphs("fork") == []


@pytest.mark.parametrize("mender", ["the reaper", "the next fork"])
def test_indexes_come_back_after_a_process_dies_while_they_are_off(toy, monkeypatch, mender):
    pour(box := toy.open(), 17)
    graph, vector = box.enter().graph, VectorIndex("Tank", "smell", 3)
    graph.write(vector.statement)
    with monkeypatch.context() as killed:
        killed.setattr(unindexed, "_put_back", lambda *_: None)
        with unindexed.without_indexes(toy.store, graph, box.enter().owner):
            pass
    assert indexes_of(graph) == []
    if mender == "the reaper":
        unindexed.restore_abandoned(toy.store, toy.store.server.now() + 10_000)
    else:
        with fork_of(toy, box) as (fork, _):
            assert log.length(fork) == 17
    assert set(indexes_of(graph)) == {*TOY_INDEXES, vector}


def test_forks_stay_off_the_durable_server_and_its_file(toy):
    pour(box := toy.open(), 1)
    check_fork(toy, box)
    durable = toy.store.server
    with fork_of(toy, box) as (fork, _):
        fork.write(SPOIL)
        assert fork.name in toy.store.namer.forks.names()
        assert fork.name not in durable.names()
    assert toy.store.namer.forks.command("INFO", "persistence")["aof_enabled"] == 0


def test_a_fork_whose_server_restarts_gives_no_answer_and_its_work_is_done_again(
    toy, engines, monkeypatch
):
    box, restarts = toy.open(), []
    expected = box.tool("try_pour", {"tank": "east", "litres": 1})["data"]
    change = Graph.write

    def after_a_restart(graph, statement, /, **parameters):
        if graph.server is toy.store.namer.forks and not restarts:
            restarts.append(engines.kill("forks"))
            engines.start("forks")
        return change(graph, statement, **parameters)

    monkeypatch.setattr(Graph, "write", after_a_restart)
    assert box.tool("try_pour", {"tank": "east", "litres": 1})["data"] == expected
    assert len(restarts) == 1
    assert toy.graphs("fork") == []


def test_while_their_server_is_down_forks_go_to_the_other(toy, engines):
    pour(box := toy.open(), 1)
    engines.kill("forks")
    try:
        check_fork(toy, box)
    finally:
        engines.start("forks")


def test_a_large_event_is_replayed_once_for_many_forks(toy, monkeypatch):
    monkeypatch.setattr(sandbox_forks, "WORTH_AN_IMAGE_BYTES", 1)
    pour(box := toy.open(), 1)
    check_fork(toy, box)
    monkeypatch.setattr(log, "replay", None)
    check_fork(toy, box)
