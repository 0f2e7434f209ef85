from concurrent.futures import ThreadPoolExecutor

import pytest

from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.graph.statement import Statement
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.history.timeline import call_tool_as_of, compare_runs, diff_sandbox, list_events
from forkyard.runs.operations import get_run
from forkyard.sandboxes import swap
from forkyard.upkeep import rounds
from forkyard.worlds.digest import digest
from support.stack import wait_for


@pytest.fixture
def box(toy):
    """At revisions 1, 2 and 3, the north tank holds 11, 13 and 16 litres."""
    box = toy.open()
    for litres in (1, 2, 3):
        pour(box, litres, key=f"pour {litres}")
    return box


def pour(box, litres, key=None):
    return box.tool("pour", {"tank": "north", "litres": litres}, key=key)


def north(box, revision=None):
    if revision is None:
        return box.tool("levels")["data"]["litres"]["north"]
    return call_tool_as_of(box.caller, box.id, revision, "levels", {}).data.litres["north"]


def told(box, *revisions):
    changes = diff_sandbox(box.caller, box.id, *revisions).changes
    return [(each.kind, each.subject, each.before, each.after) for each in changes]


def test_a_rebuild_makes_the_same_world_log_and_revision_in_a_new_graph(box):
    before, events, graph = box.get(), box.events(), box.enter().graph
    rebuilt = rebuild_sandbox(box.caller, box.id)
    assert rebuilt.digest_before == rebuilt.digest_after == before["digest"]
    assert (rebuilt.revision, rebuilt.events_replayed) == (3, 3)
    assert box.events() == events
    assert digest(box.enter().graph)[0] == before["digest"]
    assert not graph.exists()


def test_a_write_that_is_resent_after_a_rebuild_still_counts_once(box):
    rebuild_sandbox(box.caller, box.id)
    assert pour(box, 2, key="pour 2")["data"] == {"litres": 13}
    assert north(box) == 16


def test_a_plan_can_still_be_approved_after_a_rebuild(box):
    decision_id = box.run()["result"]["decision_id"]
    rebuild_sandbox(box.caller, box.id)
    assert box.approve(decision_id)["outcome"] == "approved"


def test_the_crash_test_fails_when_the_world_was_changed_outside_the_log(toy, box):
    box.get()
    box.enter().graph.write(
        Statement("test.tamper", "MATCH (t:Tank {id: 'east'}) SET t.litres = 0")
    )
    with pytest.raises(Conflict, match="different world") as refused:
        rebuild_sandbox(box.caller, box.id)
    assert refused.value.extra["digest_before"] != refused.value.extra["digest_after"]
    assert box.tool("levels")["data"]["litres"]["east"] == 0
    assert len(toy.graphs("copy")) == 1


def test_a_write_that_lands_during_a_rebuild_is_in_the_rebuilt_graph(toy, box, monkeypatch):
    begin, racing = swap.begin, [100]

    def write_first(*arguments):
        while racing:
            pour(box, racing.pop())
        return begin(*arguments)

    monkeypatch.setattr(swap, "begin", write_first)
    assert rebuild_sandbox(box.caller, box.id).events_replayed == 4
    assert (north(box), len(toy.graphs("copy"))) == (116, 1)


def test_a_run_goes_on_through_a_rebuild(toy, box, gate):
    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(box.run, None, {"trials": [{"wait_for": str(gate)}, {}]})
        wait_for(lambda: toy.graphs("fork"), "the fork")
        rebuild_sandbox(box.caller, box.id)
        gate.touch()
    assert running.result()["result"]["totals"] == [51, 51]


def test_a_read_tool_answers_as_of_any_revision_and_leaves_the_present_alone(toy, box):
    assert [north(box, revision) for revision in range(4)] == [10, 11, 13, 16]
    assert call_tool_as_of(box.caller, box.id, 1, "try_pour", {"litres": 50}).data.total == 111
    assert (box.get()["revision"], north(box), toy.graphs("fork")) == (3, 16, [])


def test_the_past_cannot_be_written_nor_the_future_read(box):
    with pytest.raises(BadInput, match="past can't be changed"):
        call_tool_as_of(box.caller, box.id, 1, "pour", {"tank": "north", "litres": 1})
    for act in (lambda: north(box, 4), lambda: box.rewind(4)):
        with pytest.raises(NotFound, match="Revision 4 is not in"):
            act()


def test_continuing_from_an_event_makes_it_the_present_and_can_be_undone(box):
    before = box.get()
    rewound = box.rewind(1)
    assert (north(box), rewound["events"], rewound["undo"]["replaced_by"]) == (11, 1, "rewind")
    undone = box.undo()
    assert (undone["digest"], undone["undo"], undone["kept"]) == (before["digest"], None, [])
    assert before["revision"] < rewound["revision"] < undone["revision"]


def test_a_revision_names_one_world_whatever_happens_later(box):
    box.rewind(1)
    branch = pour(box, 50)["revision"]
    box.reset()
    assert [north(box, revision) for revision in (1, 3, branch)] == [11, 16, 61]


def test_undo_brings_back_the_log_its_keys_and_its_runs(box):
    run, events = box.run(), box.events()
    box.reset()
    assert get_run(box.caller, run["id"]).before_reset
    box.undo()
    assert (box.events(), get_run(box.caller, run["id"]).event) == (events, 4)
    assert pour(box, 1, key="pour 1")["data"] == {"litres": 11}


def test_a_rewind_takes_only_later_runs_out_of_the_present(box):
    first = box.run()
    second = box.run(None, {"tank": "east"})
    box.rewind(first["revision"])
    assert [get_run(box.caller, run["id"]).before_reset for run in (first, second)] == [False, True]


def test_work_done_since_a_reset_survives_its_undo(box):
    box.reset()
    pour(box, 70)
    (kept,) = box.undo()["kept"]
    assert (north(box), kept["replaced_by"]) == (16, "undo")
    box.rewind(kept["revision"])
    assert north(box) == 80


def test_one_undo_is_enough_after_pressing_reset_twice(box):
    box.reset()
    box.reset()
    box.undo()
    assert north(box) == 16


def test_undo_goes_back_through_several_resets_then_refuses(box):
    box.reset()
    pour(box, 70)
    box.reset()
    assert [box.undo() and north(box) for _ in range(2)] == [80, 16]
    with pytest.raises(Conflict, match="no reset or rewind to undo"):
        box.undo()


def test_a_repeated_key_undoes_or_rewinds_once(box):
    box.rewind(2)
    assert box.rewind(1, key="k") == box.rewind(1, key="k")
    assert box.undo(key="k") == box.undo(key="k")
    assert north(box) == 13


def test_what_was_replaced_is_kept_only_for_the_stated_time(toy):
    box = toy.configured(undo_seconds=1).open()
    pour(box, 1)
    box.reset()
    wait_for(lambda: box.get()["undo"] is None, "the undo to lapse")
    with pytest.raises(Conflict, match="kept for 1 s"):
        box.undo()
    rounds.reap(toy.services)
    assert (
        toy.store.journal.read(Statement("test.shelf", "MATCH (k:Shelf) RETURN k.base")).rows == []
    )


def test_only_the_newest_replaced_logs_are_kept(toy):
    box = toy.configured(undo_depth=2).open()
    for litres in (1, 2, 3):
        pour(box, litres)
        box.reset()
    assert [north(box, kept["revision"]) for kept in box.get()["kept"]] == [13, 12]


def test_a_diff_speaks_in_the_scenarios_words(box):
    box.tool("drain", {"tank": "east"})
    assert sorted(told(box)) == [
        ("changed", "The north tank", "10 litres", "16 litres"),
        ("removed", "The east tank", "30 litres", None),
    ]
    assert told(box, 4, 3) == [("added", "The east tank", None, "30 litres")]
    assert told(box, 2, 2) == []


def test_a_diff_is_never_empty_when_the_worlds_differ(box):
    pour(box, 0)
    assert [change[:2] for change in told(box, 3)] == [
        ("added", "Delivery nodes"),
        ("added", "INTO edges"),
    ]


def test_two_runs_are_compared_figure_by_figure(box):
    first, second = box.run(), box.run(None, {"tank": "east"})
    (figure,) = compare_runs(box.caller, first["id"], second["id"]).figures
    assert (figure.title, figure.first, figure.second, figure.change) == ("Total", 50, 20, -30)


def test_the_timeline_gives_each_event_a_line_and_its_revision(box):
    base = box.rewind(2)["revision"] - 2
    assert [(each.revision, each.summary) for each in list_events(box.caller, box.id, 1, 10)] == [
        (base + 2, "Poured 2 litres, making 13.")
    ]
