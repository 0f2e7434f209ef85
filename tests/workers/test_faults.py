"""Whatever is killed, the site comes back, a run ends, and its forks go."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from forkyard.benchmarks import faults
from forkyard.benchmarks.drill import Drill
from forkyard.core.services import Services
from forkyard.graph.statement import Statement
from forkyard.sandboxes import pool
from forkyard.storage.store import Store
from forkyard.worlds.templates import current_templates
from support import loads
from support.api import heard, ok
from support.local import Inline
from support.stack import TOY_ONLY, Site, wait_for
from workers.wiring import HOOKS


@pytest.fixture(scope="module")
def site():
    settings = {"lease_seconds": 3, "reap_seconds": 1, "run_seconds": 20, "pool_size": 1}
    settings |= {"hibernate_seconds": 4, "load_test_workers": 1, "what_if_workers": 2}
    with Site(**TOY_ONLY, **settings) as running:
        yield running


@pytest.fixture
def store(site):
    return Store.connect(site.config)


@pytest.fixture
def held_run(box, gate, store):
    """A run whose one what-if is holding its fork."""
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    wait_for(lambda: forks(store), "the fork")
    yield run_id
    gate.touch()
    wait_for(lambda: not forks(store), "the reaper to collect every fork")


def forks(store):
    return [each for each in store.namer.existing() if each.kind == "fork"]


def kill(site, name):
    main = psutil.Process(site.pid(name))
    for process in (*main.children(recursive=True), main):
        os.kill(process.pid, signal.SIGKILL)


def test_the_pool_is_refilled_after_an_open(box, store):
    templates = current_templates(store)
    assert wait_for(lambda: all(pool.spares(store, each) == 1 for each in templates), "the refill")


def test_the_workers_hibernate_an_idle_sandbox_and_a_request_wakes_it(visitor, box):
    run = box.run()
    wait_for(lambda: ok(visitor.get("/sandboxes"))["results"][0]["hibernating"], "hibernation")
    assert visitor.run(run["id"]) == run
    assert box.approve(run["result"]["decision_id"])["revision"] == 2


def test_a_what_if_whose_worker_is_killed_is_tried_again(site, visitor, held_run, gate):
    kill(site, "what-ifs")
    gate.touch()
    assert visitor.ended(held_run)["result"]["totals"] == [51]


def test_a_what_if_that_kills_each_worker_fails_the_run(box, store):
    run = box.run({"trials": [{"trouble": "die"}]})
    assert (run["state"], run["reason"]) == ("failed", "Step 3 failed. Its worker was lost twice.")
    wait_for(lambda: not forks(store), "the reaper to collect both forks")


def test_a_run_whose_worker_is_killed_fails_with_the_reason(site, visitor, box, held_run):
    with visitor.socket(held_run) as socket:
        kill(site, "runs")
        run = heard(socket)[-1]["run"]
    assert (run["state"], run["reason"]) == (
        "failed",
        "The worker that held this run stopped answering.",
    )
    assert box.run()["state"] == "finished"


def test_a_run_fails_at_its_time_limit(visitor, held_run):
    run = visitor.ended(held_run)
    assert (run["state"], run["reason"]) == ("failed", "The run passed its time limit of 20 s.")


def test_a_run_and_its_socket_outlive_redis(site, visitor, box, held_run, gate):
    with visitor.socket(held_run) as socket:
        kill(site, "redis")
        gate.touch()
        assert heard(socket)[-1]["run"]["state"] == "finished"
    assert visitor.open().run()["state"] == "finished"


def test_an_idle_socket_hears_of_what_happens_while_redis_restarts_and_after(site, visitor, box):
    with visitor.listen(box.path) as socket:
        heard(socket, until=lambda message: message["type"] == "activity")
        kill(site, "redis")
        for tank in ("north", "south"):
            now = box.tool("drain", {"tank": tank})["revision"]
            heard(socket, lambda m, now=now: m.get("activity", {}).get("revision") == now)
            wait_for(site.answers, "Redis")


def test_workers_whose_tasks_end_as_redis_dies_go_on_taking_work(site, visitor, box, gate, store):
    run_id = box.start({"trials": [{"wait_for": str(gate)}] * 4})
    wait_for(lambda: len(forks(store)) == 2, "every worker to be busy")
    os.kill(site.pid("redis"), signal.SIGKILL)
    gate.touch()
    assert visitor.ended(run_id)["state"] == "finished"


def test_a_fork_of_a_killed_web_process_is_collected(site, box, gate, store):
    with ThreadPoolExecutor(1) as threads:
        asked = threads.submit(box.post, "tools/try_pour", {"wait_for": str(gate)})
        wait_for(lambda: forks(store), "the fork")
        kill(site, "web")
        assert asked.exception()
    wait_for(lambda: not forks(store), "the reaper", seconds=30)
    wait_for(site.answers, "the web process")


def test_the_tenants_of_a_killed_load_test_are_deleted(site, admin):
    test_id = loads.start(admin, seconds=600, rate=10, profile="http", sockets=1)
    wait_for(lambda: ok(admin.get(f"{loads.ROUTE}/{test_id}"))["ticks"], "the load")
    kill(site, "load-tests")
    report = loads.ended(admin, test_id)
    assert report["reason"] == "The worker that held this test stopped answering."
    assert loads.leftovers(site.config, test_id) == []


def test_each_part_is_killed_in_turn_under_load_and_nothing_is_lost(store, site, toy):
    services = Services(store, toy.services.catalog, Inline(), HOOKS)
    drill, kills = Drill(services, services.catalog["toy"]), faults.kills(services, site.pid)
    before = site.pids()
    drill.run(kills)
    restarted = {name for name, pid in site.pids().items() if pid != before[name]}
    assert restarted >= {"what-ifs", "runs", "web", "redis", "mongo", "graph"}
    assert drill.resent > 0
    assert drill.verdict.writes_checked > 20
    assert drill.verdict.findings == []
    assert (drill.runs_unended, drill.forks_left) == (0, 0)


def test_opening_and_deleting_leaves_nothing_behind(visitor, store):
    nodes = Statement("test.nodes", "MATCH (n) WHERE NOT n:Spare RETURN id(n) AS id")

    def holdings():
        named = {each.graph.name for each in store.namer.existing()} - set(pool.names(store))
        return named | {
            (graph.name, row["id"])
            for graph in (store.registry, store.journal)
            for row in graph.read(nodes).rows
        }

    before = holdings()
    for _ in range(60):
        box = visitor.open()
        box.tool("drain", {"tank": "north"})
        ok(visitor.delete(box.path))
    wait_for(lambda: holdings() <= before, "the last copy to be pooled", seconds=20)
