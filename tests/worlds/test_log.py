from concurrent.futures import ThreadPoolExecutor

import pytest

from forkyard.errors import Conflict
from forkyard.worlds import log

POUR = {"tank": "north", "litres": 5}


def test_a_write_leaves_one_event_that_says_all_about_it(toy):
    box = toy.open()
    before = toy.store.server.now()
    answer = box.tool("pour", POUR)
    (event,) = log.events(box.enter().graph)
    assert (event.seq, event.statement, event.version) == (1, "toy.pour", 1)
    assert event.parameters == POUR | {"note": ""}
    assert event.result == answer["data"] == {"litres": 15}
    assert event.actor == box.caller.grant.actor
    assert before <= event.at <= toy.store.server.now()
    assert answer["revision"] == box.get()["revision"] == 1


def test_a_write_that_changes_nothing_logs_nothing(toy):
    box = toy.open()
    box.tool("drain", {"tank": "north"})
    before = box.get()
    assert box.tool("drain", {"tank": "north"})["summary"] == "Already empty."
    assert (box.get()["revision"], box.get()["digest"]) == (before["revision"], before["digest"])


@pytest.mark.parametrize("key", ["simple", "x" * 255, "tab\there", "é{*}"])
def test_a_repeated_key_gives_the_first_result_even_after_other_writes(toy, key):
    box = toy.open()
    first = box.tool("pour", POUR, key=key)
    box.tool("pour", POUR)
    again = box.tool("pour", POUR, key=key)
    assert (again["data"], again["revision"]) == (first["data"], first["revision"])
    assert box.tool("levels")["data"]["litres"]["north"] == 20


def test_a_key_reused_for_another_request_is_refused(toy):
    box = toy.open()
    box.tool("pour", POUR, key="one")
    with pytest.raises(Conflict, match="different request"):
        box.tool("pour", POUR | {"litres": 6}, key="one")
    assert box.get()["revision"] == 1


def test_writes_at_once_get_gapless_numbers_and_each_key_counts_once(toy):
    box = toy.open()
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda turn: box.tool("pour", POUR, key=f"key {turn % 20}"), range(60)))
    assert [event.seq for event in log.events(box.enter().graph)] == list(range(1, 21))
    assert box.tool("levels")["data"]["litres"]["north"] == 110


def test_a_log_is_limited_in_size_too(toy):
    box = toy.configured(log_bytes=200).open()
    box.tool("pour", POUR | {"note": "x" * 100})
    with pytest.raises(Conflict, match="200 bytes"):
        box.tool("pour", POUR | {"note": "x" * 100})


def test_a_full_log_refuses_writes_until_a_reset(toy):
    box = toy.configured(events_per_sandbox=2).open()
    box.tool("pour", POUR)
    box.tool("pour", POUR)
    with pytest.raises(Conflict, match="limit of 2 writes"):
        box.tool("pour", POUR)
    box.reset()
    assert box.tool("pour", POUR)["data"] == {"litres": 15}
