"""Whatever happens to the workers, a run ends and its forks go."""

import os
import signal

import psutil
import pytest

from forkyard.sandbox import pool
from forkyard.sandbox.store import Store
from forkyard.sandbox.templates import current_templates
from support.api import heard, ok
from support.stack import TOY_ONLY, Site, wait_for


@pytest.fixture(scope="module")
def site():
    settings = {"lease_seconds": 3, "reap_seconds": 1, "run_seconds": 20, "pool_size": 1}
    settings["hibernate_seconds"] = 4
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
