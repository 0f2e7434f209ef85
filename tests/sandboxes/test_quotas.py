"""What one owner, one address and one class can store and hold."""

import gzip
import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from forkyard.access import grants
from forkyard.agents.operations import connect_agent
from forkyard.bundles import texts
from forkyard.bundles.operations import import_sandbox, revoke_share, share_run
from forkyard.errors import Refusal, TooLarge, Unavailable
from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.runs.operations import get_run, list_runs, start_run
from forkyard.runs.records import MAX_TEXT_LENGTH
from forkyard.sandboxes import capacity, usage
from forkyard.sandboxes.operations import delete_sandbox, list_sandboxes, open_sandbox
from forkyard.sandboxes.usage import QuotaScope, StorageFull
from forkyard.storage.store import hashed
from forkyard.upkeep import rounds
from forkyard.worlds import lessons
from support.faults import let_pass
from support.local import LocalBox
from support.seating import join, member, new_class, opened_by

DAY = 86_400
NOTE = random.Random(1).randbytes(25_000).hex()
HEAVY = {"tank": "north", "litres": 1, "note": NOTE}


def held(box):
    return usage.stored_bytes(box.caller.store, QuotaScope.of(box.enter())).owner


def under(box, local):
    return LocalBox(replace(box.caller, services=local.services), box.id)


def until_refused(act, kind=StorageFull):
    """How often it worked, and the refusal."""
    for count in range(60):
        try:
            act()
        except kind as refusal:
            return count, refusal
    pytest.fail("It was never refused")


@pytest.fixture
def heavy(toy):
    """A bundle that takes a little over 200 kB once it is imported."""
    box = opened_by(toy.caller("source"))
    box.run()
    for _ in range(2):
        box.tool("pour", HEAVY)
    return box.export()


def test_a_small_bundle_that_is_padded_to_be_large_is_refused(toy, heavy):
    document = json.loads(gzip.decompress(heavy))
    run, words = document["runs"][0], "x" * 10_000
    step = run["steps"][0] | {"state": "failed", "answer": None, "title": words, "reason": words}
    run["steps"] = [step | {"number": number} for number in range(1, 116)]
    with pytest.raises(TooLarge, match="titles, summaries and reasons"):
        toy.import_(gzip.compress(json.dumps(document).encode()))
    run["steps"] = run["steps"][:25]
    copy = toy.import_(json.dumps(document).encode())
    (imported,) = list_runs(copy.caller, copy.id, 0, 1)
    assert {each.reason for each in get_run(copy.caller, imported.id).steps} == {words}
    assert held(copy) > 25 * 20_000


def test_evidence_cannot_name_a_statement_without_end(toy, heavy):
    document = json.loads(gzip.decompress(heavy))
    answer = document["runs"][0]["steps"][0]["answer"]
    texts.remember(toy.store, [long := "RETURN 1 " * 10_000])
    answer["queries"] = [answer["queries"][0] | {"text": hashed(long)}] * 1000
    with pytest.raises(TooLarge, match="statements that a bundle's evidence names"):
        toy.import_(gzip.compress(json.dumps(document).encode()))


def test_a_reason_of_any_length_is_stored_short(toy):
    toy.dispatcher.working = False
    box = toy.open()
    run_id = box.run()["id"]
    journal.end(toy.store, [run_id], "failed", "x" * 50_000)
    assert len(get_run(box.caller, run_id).reason) == MAX_TEXT_LENGTH
    assert box.hibernate()


def test_runs_links_and_replaced_logs_count_for_as_long_as_they_are_kept(toy):
    box = toy.open()
    empty = held(box)
    box.tool("pour", HEAVY)
    run_id = box.run()["id"]
    played = held(box)
    assert played > empty + 2 * len(NOTE)
    link = share_run(box.caller, run_id)
    assert held(box) == played + len(toy.store.files.read(toy.store.files.names()[0]))
    revoke_share(box.caller, box.id, link.id)
    assert held(box) == played

    scope = QuotaScope.of(box.enter())
    box.hibernate()
    assert usage.stored_bytes(toy.store, scope).owner == played
    box.reset()
    shelved = held(box)
    toy.store.journal.write(Statement("test.lapse", "MATCH (k:Shelf) SET k.until = 0"))
    rounds.reap(toy.services)
    assert empty < held(box) < shelved - len(NOTE) / 2


def test_imports_stop_at_the_owners_quota_and_deleting_makes_room(toy, heavy):
    small = toy.configured(bytes_per_visitor=500_000, bytes_per_account=700_000)
    caller = small.caller()
    first = import_sandbox(caller, heavy, key="first")
    count, refusal = until_refused(lambda: import_sandbox(caller, heavy))
    assert (count, refusal.code, "Delete a sandbox" in refusal.detail) == (1, "storage_quota", True)
    assert import_sandbox(caller, heavy, key="first").id == first.id
    delete_sandbox(caller, first.id)
    import_sandbox(caller, heavy)
    account = member(small)
    assert until_refused(lambda: import_sandbox(account, heavy))[0] == 3


def test_new_visitors_share_their_addresss_quota_until_their_sandboxes_are_old(toy, heavy):
    small = toy.configured(bytes_per_address=500_000)
    count, refusal = until_refused(lambda: import_sandbox(member(small, address="hall"), heavy))
    assert (count, "your network" in refusal.detail) == (2, True)
    import_sandbox(small.caller("elsewhere"), heavy)
    let_pass(small, 31 * DAY)
    import_sandbox(small.caller("hall"), heavy)


def test_imports_at_once_cannot_all_pass_one_check(toy, heavy, monkeypatch):
    monkeypatch.setattr(capacity, "LARGE_BYTES", 100_000)
    caller = toy.configured(bytes_per_visitor=500_000).caller()

    def attempt(_):
        with suppress(StorageFull):
            import_sandbox(caller, heavy)

    with ThreadPoolExecutor(5) as threads:
        list(threads.map(attempt, range(5)))
    assert len(list_sandboxes(caller, 0, 10)) == 2


def test_at_the_quota_nothing_grows_but_all_can_be_read_reset_and_woken(toy):
    box = toy.open()
    box.tool("pour", HEAVY, key="first")
    run = start_run(box.caller, box.id, key="first")
    box = under(box, toy.configured(bytes_per_visitor=held(box) + 250_000))
    assert until_refused(lambda: box.tool("pour", HEAVY))[0] == 2

    box = under(box, toy.configured(bytes_per_visitor=100_000))
    for grow in (box.run, lambda: share_run(box.caller, run.id), lambda: box.rewind(1)):
        with pytest.raises(StorageFull):
            grow()
    assert box.tool("pour", HEAVY, key="first")["revision"] == 1
    assert start_run(box.caller, box.id, key="first").id == run.id
    assert box.hibernate()
    assert box.export()
    assert (box.reset()["events"], box.undo()["events"]) == (0, 4)


def test_an_agents_calls_stop_being_kept_at_the_quota(toy):
    box = toy.configured(bytes_per_visitor=20_000).open()
    token = connect_agent(box.caller, box.id).token
    agent = box.held_by(grants.authenticate(toy.store, token))
    for _ in range(30):
        assert agent.tool("levels")["shape"] == "answered"
    assert 15_000 < held(box) < 22_000


def test_lessons_count_toward_the_address_after_their_sandbox_has_gone(toy):
    box, lesson = (
        toy.open(),
        {"scenario": "toy", "dataset": "d", "kind": "k", "text": "t", "value": 1},
    )
    lessons.graph_of(toy.store, box.caller.grant.owner).write(lessons.KEEP, lessons=[lesson])
    delete_sandbox(box.caller, box.id)
    small = toy.configured(bytes_per_address=lessons.GRAPH_BYTES)
    with pytest.raises(StorageFull):
        small.open()
    grants.revoke(toy.store, box.caller.grant)
    lessons.delete_unowned(toy.store)
    small.open()


def test_a_learner_at_the_quota_can_still_run_because_old_runs_make_way(toy):
    box = join(toy, new_class(toy))
    runs = [box.run()["id"] for _ in range(3)]
    box = under(box, toy.configured(bytes_per_visitor=held(box) - 1))
    runs.append(box.run()["id"])
    assert [run.id for run in list_runs(box.caller, box.id, 0, 9)] == runs[:0:-1]
    with pytest.raises(StorageFull):
        under(box, toy.configured(bytes_per_visitor=1)).run()
    assert len(list_runs(box.caller, box.id, 0, 9)) == 3


def test_greedy_seats_fill_the_classs_quota_and_the_others_go_on(toy):
    small = toy.configured(bytes_per_class=400_000, seats_per_class=10, bytes_per_visitor=10**6)
    class_id = new_class(small)
    greedy = join(small, class_id)
    assert "your class" in until_refused(lambda: greedy.tool("pour", HEAVY))[1].detail
    assert join(small, class_id).run()["state"] == "finished"


@pytest.mark.parametrize("limit", ["max_sandboxes", "max_awake"])
def test_a_join_code_and_an_address_together_leave_room_for_others(toy, limit):
    small = toy.configured(**{limit: 20}, sandboxes_per_visitor=1, sandboxes_per_address=15)
    class_id = new_class(small)
    count, refusal = until_refused(lambda: join(small, class_id, "stranger"), Refusal)
    assert (count, refusal.code, "Your class" in refusal.detail) == (15, "full_house", True)
    count, refusal = until_refused(lambda: open_sandbox(small.caller("stranger"), "toy"), Refusal)
    assert (count, "Your network" in refusal.detail) == (4, True)
    assert open_sandbox(small.caller("elsewhere"), "toy")[1]


def test_a_class_cannot_wake_past_its_share_and_its_idle_sandboxes_make_way(toy):
    small = toy.configured(max_awake=4)
    class_id = new_class(small)
    sleeper = join(small, class_id)
    sleeper.hibernate()
    for _ in range(3):
        join(small, class_id)
    with pytest.raises(Unavailable, match="Your class is using its share"):
        sleeper.get()
    let_pass(small, 61)
    rounds.hibernate_idle(small.services)
    assert not sleeper.get()["hibernating"]


def test_a_hall_of_300_behind_one_address_is_seated(toy):
    hall = toy.configured(sandboxes_per_address=5)
    class_id = new_class(hall)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: join(hall, class_id, "hall").id, range(300)))) == 300
