"""No stream of resets makes a healthy sandbox look lost."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from forkyard.bundles.operations import record_run, share_run
from forkyard.core.caller import Caller
from forkyard.graph.statement import Statement
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.history.timeline import diff_sandbox, list_events
from forkyard.runs.operations import list_decisions, list_runs
from forkyard.sandboxes import entering
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.storage import tenant_lock

LATE_WRITE = Statement("test.late_write", "MATCH (log:_Log) SET log.seq = log.seq")
POUR = {"tank": "north", "litres": 1}


@pytest.fixture
def box(toy):
    box = toy.configured(bundles_per_minute=10_000, actions_per_minute=10_000).open()
    box.run_id = box.run()["id"]
    return box


OPERATIONS = {
    "export": lambda box: box.export(),
    "describe": lambda box: box.get(),
    "read": lambda box: box.tool("levels"),
    "write": lambda box: box.tool("pour", POUR),
    "events": lambda box: list_events(box.caller, box.id, 0, 10),
    "diff": lambda box: diff_sandbox(box.caller, box.id),
    "decisions": lambda box: list_decisions(box.caller, box.id, 0, 10),
    "share": lambda box: share_run(box.caller, box.run_id),
    "recording": lambda box: record_run(box.caller, box.run_id),
    "rebuild": lambda box: rebuild_sandbox(box.caller, box.id),
    "reset": lambda box: box.reset(),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_it_succeeds_though_a_reset_lands_whenever_one_can(box, monkeypatch, name):
    enter, resetting, resets = entering.enter, threading.Event(), []

    def enter_and_be_overtaken(*arguments):
        sandbox = enter(*arguments)
        if not resetting.is_set() and tenant_lock._held_for.get() is None:
            resetting.set()
            resets.append(box.reset())
            resetting.clear()
        return sandbox

    for module in list(sys.modules.values()):
        if module.__name__.startswith("forkyard.") and vars(module).get("enter") is enter:
            monkeypatch.setattr(module, "enter", enter_and_be_overtaken)
    assert OPERATIONS[name](box) is not None
    assert len(resets) >= 2


def test_exports_beside_real_resets_all_import(toy, box):
    done = threading.Event()

    def keep_resetting():
        while not done.is_set():
            box.tool("pour", POUR)
            box.reset()

    with ThreadPoolExecutor(3) as threads:
        resetting = [threads.submit(keep_resetting) for _ in range(3)]
        try:
            exports = [box.export() for _ in range(8)]
        finally:
            done.set()
        for each in resetting:
            each.result()
    for content in exports:
        copy = toy.import_(content)
        assert len(list_runs(copy.caller, copy.id, 0, 9)) == 1


def test_a_reader_of_a_replaced_graph_that_a_late_write_revived_starts_again(toy, box):
    stale = box.enter()
    box.reset()
    stale.graph.write(LATE_WRITE)
    tanks = Statement("test.tanks", "MATCH (t:Tank) RETURN t.id AS name ORDER BY name")

    def first_tank(sandbox):
        return sandbox.graph.read(tanks).rows[0]["name"]

    found = with_sandbox(
        Caller(toy.services, box.caller.grant), box.id, Right.READ, first_tank, entered=stale
    )
    assert found == "east"


def test_only_a_sandbox_whose_graph_is_really_gone_is_called_lost(box):
    box.enter().graph.delete()
    with pytest.raises(entering.SandboxLost):
        box.export()
    assert box.reset()["events"] == 0
