"""One tenant's slow work must not hold up another's."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from forkyard.kit import lazy
from forkyard.storage.tenant_lock import TooMuchAtOnce, tenant_lock
from forkyard.worlds import log
from support.local import toy_scenario
from support.stack import wait_for

WRITES = {
    "a tool": lambda box, _: box.tool("pour", {"tank": "east", "litres": 1}),
    "an approval": lambda box, run: box.approve(run["result"]["decision_id"]),
    "a reset": lambda box, _: box.reset(),
}


def waiting(toy, box):
    prefix = f"{toy.store.config.namespace}:turns:{box.caller.grant.owner}:"
    return toy.store.fair_locks.waiting(prefix)


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_write_waits_outside_the_engine_for_a_read_of_its_graph(toy, monkeypatch, write):
    """Inside, it would hold the lock that every tenant's commands need."""
    box, neighbour = toy.open(), toy.open()
    run, graph = box.run(), box.enter().graph
    reading, finish, levels = threading.Event(), threading.Event(), toy_scenario().Levels

    def slow(**values):
        if not reading.is_set():
            reading.set()
            finish.wait(60)
        return levels(**values)

    monkeypatch.setattr(toy_scenario(), "Levels", slow)
    with ThreadPoolExecutor(2) as threads:
        try:
            read = threads.submit(box.tool, "levels")
            reading.wait(60)
            written = threads.submit(write, box, run)
            wait_for(lambda: waiting(toy, box) == 1, "the write to queue")
            assert neighbour.tool("drain", {"tank": "east"})["revision"] == 1
            assert log.length(graph) == 1
        finally:
            finish.set()
    assert read.result()["revision"] == 1
    assert written.result()["revision"] == 2


def test_waiting_too_long_is_refused(toy):
    box = (impatient := toy.configured(turn_wait_seconds=1)).open()
    with ThreadPoolExecutor(1) as threads, tenant_lock(impatient.store, box.caller.grant.owner):
        assert isinstance(threads.submit(box.tool, "levels").exception(), TooMuchAtOnce)
    assert box.tool("levels")["shape"] == "answered"


def test_lazy_attributes_of_two_objects_are_worked_out_side_by_side():
    both = threading.Barrier(2, timeout=30)

    class Reading:
        @lazy
        def place(self):
            return both.wait()

    readings = [Reading(), Reading()]
    with ThreadPoolExecutor(2) as threads:
        places = list(threads.map(lambda each: each.place, readings))
    assert sorted(places) == [0, 1]
    assert [each.place for each in readings] == places
