from concurrent.futures import ThreadPoolExecutor

import pytest

from forkyard.sandboxes import swap
from forkyard.sandboxes.entering import SandboxLost
from forkyard.sandboxes.operations import list_sandboxes, open_sandbox
from forkyard.worlds import log

POUR = {"tank": "north", "litres": 5}


def test_a_reset_restores_the_world_under_the_same_id_at_a_higher_revision(toy):
    box = toy.open()
    fresh, old_graph = box.get(), box.enter().graph
    box.tool("pour", POUR)
    assert box.get()["digest"] != fresh["digest"]
    after = box.reset()
    assert (after["id"], after["digest"], after["revision"]) == (box.id, fresh["digest"], 2)
    assert box.tool("levels")["data"]["litres"]["north"] == 10
    assert box.enter().graph != old_graph


def test_a_repeated_reset_does_not_wipe_later_work(toy):
    box = toy.open()
    box.reset(key="once")
    box.tool("pour", POUR)
    assert box.reset(key="once")["revision"] == 2
    assert box.tool("levels")["data"]["litres"]["north"] == 15


def test_no_revision_is_given_out_twice_while_writes_race_with_resets(toy):
    box = toy.open()
    with ThreadPoolExecutor(4) as threads:
        writers = [
            threads.submit(lambda: [box.tool("pour", POUR)["revision"] for _ in range(40)])
            for _ in range(3)
        ]
        resets = [box.reset()["revision"] for _ in range(4)]
    for revisions in (resets, *(writer.result() for writer in writers)):
        assert revisions == sorted(set(revisions))
    assert len({revision for writer in writers for revision in writer.result()}) == 120
    assert box.get()["revision"] == 120 + 4


@pytest.mark.parametrize("sealed", [False, True])
def test_the_next_caller_finishes_a_reset_that_crashed(toy, monkeypatch, sealed):
    box = toy.open()
    box.tool("pour", POUR)

    def crash(_store, sandbox, _swap):
        if sealed:
            log.freeze(sandbox.graph)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(swap, "finish", crash)
        with pytest.raises(SystemExit):
            box.reset()
    answer = box.tool("pour", POUR)
    assert (answer["data"], answer["revision"]) == ({"litres": 15}, 3)


def test_a_reset_recovers_a_sandbox_whose_graph_was_lost(toy):
    box = toy.open()
    revision = box.tool("pour", POUR)["revision"]
    box.enter().graph.delete()
    assert box.reset()["revision"] > revision
    assert box.tool("levels")["data"]["total"] == 60


def test_a_lost_sandbox_is_listed_with_its_owners_others(toy):
    box = toy.open()
    other, _ = open_sandbox(box.caller, "toy")
    box.enter().graph.delete()
    with pytest.raises(SandboxLost):
        box.get()
    assert {each.id for each in list_sandboxes(box.caller, 0, 10)} == {box.id, other.id}
