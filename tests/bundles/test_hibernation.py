import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import boto3
import pytest
from moto import mock_aws

from forkyard.bundles import hibernation, restore
from forkyard.bundles.operations import share_run
from forkyard.errors import Unavailable
from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.runs.operations import get_run, list_decisions, list_runs, reject_decision
from forkyard.sandboxes import registry, swap
from forkyard.sandboxes.operations import delete_sandbox, list_sandboxes
from forkyard.storage.files import StorageDown
from forkyard.upkeep import orphans, rounds
from forkyard.worlds import log
from support.stack import wait_for

POUR = {"tank": "north", "litres": 1}
JOURNALLED = Statement(
    "test.count", "MATCH (n) WHERE n:Run OR n:Step OR n:Decision RETURN count(n) AS n"
)


@pytest.fixture
def box(toy):
    box = toy.open()
    box.tool("pour", POUR, key="first")
    box.decisions = box.run()["result"]["decision_ids"]
    return box


def everything(box):
    runs = [get_run(box.caller, run.id) for run in list_runs(box.caller, box.id, 0, 50)]
    sandbox = box.get() | {"expires_at": None}
    return sandbox, box.events(), runs, list_decisions(box.caller, box.id, 0, 50)


@contextmanager
def before(monkeypatch, module, name, act):
    """Do something once, just ahead of a function."""
    original, pending = getattr(module, name), [act]

    def patched(*arguments, **options):
        while pending:
            pending.pop()()
        return original(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(module, name, patched)
        yield
    assert not pending


def crash():
    raise SystemExit


def test_an_idle_sandbox_frees_the_engine_and_wakes_just_as_it_was(toy, box):
    reject_decision(box.caller, box.id, box.decisions[0], "Too little")
    was = everything(box)
    assert box.hibernate()
    assert (toy.graphs("copy"), toy.store.journal.read(JOURNALLED).rows) == ([], [{"n": 0}])
    assert len(toy.store.files.names()) == 1
    assert everything(box) == was
    assert toy.store.files.names() == []
    assert box.tool("pour", POUR, key="first")["data"] == {"litres": 11}
    assert box.approve(box.decisions[1])["outcome"] == "approved"


def test_a_runs_own_address_wakes_its_sandbox(box):
    (run,) = list_runs(box.caller, box.id, 0, 1)
    box.hibernate()
    assert len(get_run(box.caller, run.id).steps) == 4


def test_listing_and_deleting_wake_nothing(toy, box):
    awake = box.get()
    box.hibernate()
    (listed,) = list_sandboxes(box.caller, 0, 10)
    assert (listed.hibernating, listed.digest, listed.revision) == (True, awake["digest"], 2)
    assert toy.graphs("copy") == []
    delete_sandbox(box.caller, box.id)
    assert (toy.graphs("copy"), toy.store.files.names()) == ([], [])


def test_a_reset_can_be_undone_after_hibernating(box):
    digest = box.get()["digest"]
    box.reset()
    box.hibernate()
    assert box.undo()["digest"] == digest


def test_the_upkeep_hibernates_only_what_is_idle_and_has_no_run_going(toy):
    sleepy = toy.configured(hibernate_seconds=1)
    idle, busy = sleepy.open(), sleepy.open()
    sleepy.dispatcher.working = False
    busy.run()

    def asleep(box):
        return list_sandboxes(box.caller, 0, 1)[0].hibernating

    rounds.hibernate_idle(toy.services)
    assert not asleep(idle)
    wait_for(lambda: rounds.hibernate_idle(sleepy.services) or asleep(idle), "hibernation")
    assert not busy.hibernate()


def test_hibernating_makes_room_in_a_full_house(toy):
    limited = toy.configured(max_awake=1)
    first = limited.open()
    with pytest.raises(Unavailable, match="in use"):
        limited.open()
    first.hibernate()
    second = limited.open()
    with pytest.raises(Unavailable, match="in use"):
        first.get()
    second.hibernate()
    assert first.get()["id"] == first.id


@pytest.mark.parametrize(
    ("module", "name"),
    [(swap, "begin"), (swap, "finish"), (swap, "_end"), (restore, "remove_runs")],
)
def test_a_write_at_any_point_of_hibernating_is_kept_once(box, monkeypatch, module, name):
    with before(monkeypatch, module, name, lambda: box.tool("pour", POUR)):
        box.hibernate()
    assert [event.statement for event in box.events()] == ["toy.pour", "toy.drain", "toy.pour"]
    assert len(everything(box)[2][0].steps) == 4


def test_a_write_by_a_caller_who_is_already_inside_calls_it_off(toy, box, monkeypatch):
    graph, (first, _) = box.enter().graph, box.events()
    late = log.Entry(first.statement, 1, first.parameters, None, first.idempotency.nth(1), "late")
    write = toy.services.catalog["toy"].write(first.statement, 1)
    with before(monkeypatch, log, "freeze", lambda: log.replay(graph, write, late, 3)):
        assert not box.hibernate()
    assert (len(box.events()), toy.store.files.names()) == (3, [])


def test_a_rejection_that_races_with_it_is_kept(box, monkeypatch):
    with before(
        monkeypatch, swap, "begin", lambda: reject_decision(box.caller, box.id, box.decisions[0])
    ):
        box.hibernate()
    assert "rejected" in [decision.state for decision in list_decisions(box.caller, box.id, 0, 10)]


def test_a_reader_never_finds_the_runs_missing(box, monkeypatch):
    with before(monkeypatch, journal, "of_sandbox", box.hibernate):
        assert len(list_runs(box.caller, box.id, 0, 10)) == 1


@pytest.mark.parametrize(
    ("module", "name"), [(swap, "begin"), (log, "freeze"), (swap, "_end"), (restore, "remove_runs")]
)
def test_a_crash_at_any_point_of_hibernating_loses_nothing(box, monkeypatch, module, name):
    was = everything(box)
    with before(monkeypatch, module, name, crash), pytest.raises(SystemExit):
        box.hibernate()
    assert everything(box) == was


@pytest.mark.parametrize(
    ("module", "name"),
    [(hibernation, "take_and_replay"), (restore, "add_runs"), (registry, "mark_awake")],
)
def test_a_crash_at_any_point_of_waking_loses_nothing(box, monkeypatch, module, name):
    was = everything(box)
    box.hibernate()
    with before(monkeypatch, module, name, crash), pytest.raises(SystemExit):
        box.get()
    assert everything(box) == was


def test_no_write_is_lost_or_doubled_while_it_hibernates_again_and_again(toy, box):
    hibernated, done = [], threading.Event()

    def keep_hibernating():
        while not done.is_set():
            hibernated.append(box.hibernate())

    def keep_writing(_):
        for _ in range(5):
            seen = sum(hibernated)
            box.tool("pour", POUR)
            wait_for(
                lambda seen=seen: (
                    sum(hibernated) > seen or list_sandboxes(box.caller, 0, 1)[0].hibernating
                )
            )

    with ThreadPoolExecutor(4) as threads:
        hibernating = threads.submit(keep_hibernating)
        try:
            list(threads.map(keep_writing, range(3)))
        finally:
            done.set()
        hibernating.result()
    assert sum(hibernated) >= 4
    assert box.tool("levels")["data"]["litres"]["north"] == 15
    assert len(everything(box)[2][0].steps) == 4


def test_requests_at_once_wake_it_once(toy, box):
    box.hibernate()
    with ThreadPoolExecutor(6) as threads:
        assert len({each["digest"] for each in threads.map(lambda _: box.get(), range(6))}) == 1
    assert len(toy.graphs("copy")) == 1


def test_it_stays_awake_when_its_bundle_cannot_be_saved(toy, tmp_path):
    (tmp_path / "data").write_text("a file where the folder should be")
    box = toy.configured(home=tmp_path).open()
    with pytest.raises(StorageDown):
        box.hibernate()
    assert not list_sandboxes(box.caller, 0, 1)[0].hibernating


def test_a_lost_bundle_is_said_so_and_never_replaced_by_an_empty_world(toy, box):
    box.hibernate()
    toy.store.files.delete(toy.store.files.names()[0])
    with pytest.raises(Unavailable, match="bundle is missing"):
        box.get()


def test_only_files_that_nothing_refers_to_are_swept(toy, box):
    share_run(box.caller, list_runs(box.caller, box.id, 0, 1)[0].id)
    box.hibernate()
    orphan, now = toy.store.files.save("orphan", b""), toy.store.server.now()
    assert orphans.delete_files(toy.store, now) == []
    assert orphans.delete_files(toy.store, now + 10**9) == [orphan]
    assert len(toy.store.files.names()) == 2


def test_it_hibernates_to_s3_by_a_setting(toy, monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.delenv("AWS_ENDPOINT_URL", raising=False)
    with mock_aws():
        bucket = boto3.resource("s3").create_bucket(Bucket="example")
        box = toy.configured(storage_url="s3://example/site").open()
        box.tool("pour", POUR)
        box.hibernate()
        (stored,) = bucket.objects.all()
        assert stored.key.startswith(f"site/{toy.store.config.namespace}/{box.id}")
        assert box.caller.store.files.names() == [stored.key.rpartition("/")[2]]
        assert box.tool("levels")["data"]["total"] == 61
        assert list(bucket.objects.all()) == []
        assert box.caller.store.files.read("absent.forkyard") is None
