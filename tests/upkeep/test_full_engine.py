"""A full engine takes no more sandboxes, keeps serving those that it has, and frees itself."""

import random
import time

import pytest

from forkyard.bundles import hibernation, restore
from forkyard.graph.errors import GraphFull
from forkyard.graph.node import Node
from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.runs.operations import get_run, list_runs
from forkyard.sandboxes import pool, registry, undo_store
from forkyard.sandboxes.operations import delete_sandbox, list_sandboxes, open_sandbox
from forkyard.sandboxes.permissions import as_worker
from forkyard.settings.config import MEBIBYTE
from forkyard.storage import headroom
from forkyard.upkeep import memory, rounds, startup
from support.faults import adjustable_memory, let_pass, settled_use
from support.local import Local
from support.seating import opened_by
from support.stack import Engines, wait_for

PAD = Statement(
    "test.pad",
    """
    MATCH (r:Run {sandbox: $id}) SET r.bytes = r.bytes + $steps * 20000
    WITH r UNWIND range(100, 99 + $steps) AS number
    CREATE (:Step {run: r.id, number: number, tool: 'levels', kind: 'read', state: 'failed',
                   arguments: r.arguments, title: $words + number, reason: $words + number})
    """,
)
PAD_GRAPH = Statement("test.pad_graph", "CREATE (:Padding {words: $words})")
PAD_REPLACED_LOG = Statement(
    "test.pad_shelf", "MATCH (k:Shelf {sandbox: $id}) SET k.words = $words, k.bytes = size($words)"
)
REPLACED_LOGS = Statement("test.shelf", "MATCH (k:Shelf) RETURN k.sandbox AS id")


@pytest.fixture(scope="module")
def engines():
    """The shared site's reaper would raise the limit too, at any moment."""
    with Engines() as own:
        yield own


@pytest.fixture
def node(toy):
    with adjustable_memory(toy.store) as node:
        yield node


@pytest.fixture
def fill(node):
    """Sets the engine's limit so that this share of it is in use."""
    return lambda share: node.command("CONFIG SET", "maxmemory", int(settled_use(node) / share))


def padded(toy, megabytes, address="stranger"):
    """A sandbox such as format 1 let a stranger import."""
    box = opened_by(toy.caller(address))
    box.run()
    toy.store.journal.write(PAD, id=box.id, steps=megabytes * 50, words="x" * 9990)
    registry_count = Statement("test.count", "MATCH (s:Sandbox {id: $id}) SET s.world_bytes = $n")
    toy.store.registry.write(registry_count, id=box.id, n=megabytes * 10**6)
    return box


def asleep(box):
    return list_sandboxes(box.caller, 0, 1)[0].hibernating


def test_near_its_limit_nothing_more_is_opened_or_woken(toy, fill):
    box, sleeper = toy.open(), toy.open()
    bundle = box.export()
    assert sleeper.hibernate()
    fill(0.85)
    for new in (toy.open, lambda: toy.import_(bundle), sleeper.get):
        with pytest.raises(GraphFull, match="Those that are open still work"):
            new()
    rounds.refill(toy.services)
    rounds.hibernate_idle(toy.services)
    assert (pool.names(toy.store), asleep(box), asleep(sleeper)) == ([], False, True)

    assert open_sandbox(box.caller, "toy", reuse=True)[0].id == box.id
    run = box.run()
    assert box.approve(run["result"]["decision_id"])["revision"] == 2
    assert box.reset()["events"] == 0
    fill(0.1)
    assert sleeper.tool("levels")["shape"] == "answered"
    assert toy.open().get()["revision"] == 0


def test_past_its_limit_it_is_still_read_and_its_owners_can_delete(toy, fill, node):
    box, other = toy.open(), toy.open()
    box.tool("drain", {"tank": "north"})
    other.run()
    # Reading would now renew the sandbox, and store its new digest.
    let_pass(toy, 700)
    fill(2)
    limit = node.memory().limit
    assert box.tool("levels")["data"]["litres"]["north"] == 0
    assert box.get()["revision"] == 1
    with pytest.raises(GraphFull):
        box.tool("drain", {"tank": "south"})
    delete_sandbox(other.caller, other.id)
    assert (journal.sandboxes(toy.store), node.memory().limit) == ([], limit)


@pytest.mark.parametrize(
    "start", [rounds.reap, rounds.hibernate_idle, startup.prepare_even_if_full]
)
def test_from_past_its_limit_it_frees_itself_and_loses_nothing(toy, node, start):
    honest = toy.open()
    honest.run()
    limit = int(settled_use(node) / 0.6)
    # Together they pass the limit, and are in the journal, which only a write can shrink.
    hogs = [padded(toy, 15) for _ in range(limit // (25 * MEBIBYTE) + 2)]
    rounds.refill(toy.services)
    node.command("CONFIG SET", "maxmemory", limit)
    with pytest.raises(GraphFull):
        honest.tool("drain", {"tank": "south"})

    start(toy.services)
    wait_for(lambda: rounds.hibernate_idle(toy.services) or not node.memory().full, "free memory")
    assert (node.memory().limit, asleep(honest)) == (limit, False)
    assert honest.tool("drain", {"tank": "south"})["shape"] == "answered"
    assert open_sandbox(toy.caller("elsewhere"), "toy")[1]

    node.command("CONFIG SET", "maxmemory", 0)
    hog = next(filter(asleep, hogs))
    assert len(get_run(hog.caller, list_runs(hog.caller, hog.id, 0, 1)[0].id).steps) == 4 + 15 * 50


def free_late(monkeypatch, module, name):
    """After each call of this function, the engine reports its earlier use for 0.1 s more."""
    original, read, late = getattr(module, name), Node.memory, {"until": 0}

    def delete(store, *arguments):
        used = read(store.registry.shard.primary).used
        deleted = original(store, *arguments)
        late.update(used=used, until=time.monotonic() + 0.1)
        return deleted

    def report(node):
        now = read(node)
        return now._replace(used=late["used"]) if time.monotonic() < late["until"] else now

    monkeypatch.setattr(module, name, delete)
    monkeypatch.setattr(Node, "memory", report)


def test_memory_that_is_freed_late_puts_no_other_sandbox_to_sleep(toy, fill, monkeypatch):
    honest, hog = toy.open(), padded(toy, 19)
    fill(0.97)
    free_late(monkeypatch, hibernation, "hibernate")
    assert memory.free_memory(toy.store)
    assert (asleep(hog), asleep(honest)) == (True, False)


def test_memory_that_is_freed_late_costs_nobody_else_an_undo(toy, fill, monkeypatch):
    large, smaller = toy.open(), toy.open()
    for box, size in ((large, 15 * 10**6), (smaller, 10**6)):
        box.tool("drain", {"tank": "north"})
        box.reset()
        assert box.hibernate()
        toy.store.journal.write(PAD_REPLACED_LOG, id=box.id, words="x" * size)
    fill(0.97)
    free_late(monkeypatch, undo_store, "drop_largest")
    assert memory.free_memory(toy.store)
    assert toy.store.journal.read(REPLACED_LOGS).rows == [{"id": smaller.id}]


def test_a_sandbox_of_a_large_dataset_hibernates_before_one_with_a_longer_log(toy, fill):
    busy, large = toy.open(), toy.open()
    busy.run()
    as_worker(toy.store, large.id).graph.write(PAD_GRAPH, words="x" * 30 * 10**6)
    dump = Statement("test.dump", "MATCH (s:Sandbox {id: $id}) SET s.graph_bytes = 10000000")
    toy.store.registry.write(dump, id=large.id)
    fill(0.97)
    assert memory.free_memory(toy.store)
    assert (asleep(large), asleep(busy)) == (True, False)


def test_waking_large_sandboxes_in_a_loop_leaves_room_for_others(toy, node):
    # The share runs out with some 30 MB still free, more than the engine's other users can take.
    hogs = [padded(toy, 8) for _ in range(10)]
    for hog in hogs:
        assert hog.hibernate()
    node.command("CONFIG SET", "maxmemory", int((settled_use(node) + 96 * MEBIBYTE) / 0.8))
    refusals = []
    for hog in hogs * 2:
        try:
            hog.get()
        except GraphFull as refusal:
            refusals.append(refusal.detail)
    assert 0 < sum(map(asleep, hogs)) < len(hogs)
    assert all("Your network is using its share" in detail for detail in refusals)
    assert len(journal.sandboxes(toy.store)) == len(toy.graphs("copy"))
    assert open_sandbox(toy.caller("elsewhere"), "toy")[1]


@pytest.mark.parametrize(("module", "name"), [(restore, "add_runs"), (registry, "mark_awake")])
def test_a_wake_that_runs_out_of_memory_leaves_nothing_behind(toy, fill, monkeypatch, module, name):
    box = toy.open()
    runs = [box.run()["id"] for _ in range(2)]
    box.hibernate()
    original = getattr(module, name)

    def fill_up_midway(store, *arguments):
        if name == "add_runs":
            original(store, *arguments[:-1], arguments[-1][:1])
        fill(2)
        return original(store, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(module, name, fill_up_midway)
        with pytest.raises(GraphFull):
            box.get()
    assert (journal.sandboxes(toy.store), toy.graphs("copy")) == ([], [])
    fill(0.1)
    assert [run.id for run in list_runs(box.caller, box.id, 0, 9)] == runs[::-1]


def test_a_wake_that_was_called_off_cannot_finish_without_its_runs(toy, monkeypatch):
    box = toy.open()
    box.run()
    box.hibernate()
    mark_awake, pending = registry.mark_awake, [True]

    def overtaken(store, sandbox, *arguments):
        if pending and pending.pop():
            hibernation._cancel_waking(store, sandbox, hibernation._read(store, sandbox))
        return mark_awake(store, sandbox, *arguments)

    monkeypatch.setattr(registry, "mark_awake", overtaken)
    assert len(list_runs(box.caller, box.id, 0, 9)) == len(toy.graphs("copy")) == 1


def test_large_replaced_logs_go_last_of_all(toy, fill):
    large, small = toy.open(), toy.open()
    large.tool(
        "pour", {"tank": "north", "litres": 1, "note": random.Random(1).randbytes(10**6).hex()}
    )
    small.tool("drain", {"tank": "north"})
    for box in (large, small):
        box.reset()
    fill(2)
    for _ in range(2):
        rounds.hibernate_idle(toy.services)
    fill(0.1)
    assert toy.store.journal.read(REPLACED_LOGS).rows == [{"id": small.id}]
    assert small.undo()["events"] == 1


def test_the_reaper_puts_back_a_limit_that_a_killed_process_raised(toy, fill, node, monkeypatch):
    fill(2)
    limit = node.memory().limit
    headroom._raise_limits(toy.store, "killed")
    headroom.restore_limits(toy.store)
    assert node.memory().limit > limit
    assert headroom.is_exhausted(toy.store)
    later = time.time() + headroom.HOLD_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    rounds.reap(toy.services)
    assert node.memory().limit == limit


def test_a_site_that_is_full_of_half_woken_sandboxes_clears_them_as_it_starts(toy, node):
    hog = padded(toy, 15)
    hog.hibernate()
    sandbox = as_worker(toy.store, hog.id)
    (run,) = hibernation._read(toy.store, sandbox).runs
    restore.add_runs(
        toy.store, hog.id, sandbox.hibernation_count, [restore.rows_of(toy.store, hog.id, run)]
    )
    node.command("CONFIG SET", "maxmemory", settled_use(node) - 5 * MEBIBYTE)
    assert headroom.is_exhausted(toy.store)
    startup.prepare_even_if_full(toy.services)
    assert (journal.sandboxes(toy.store), headroom.is_exhausted(toy.store)) == ([], False)


def test_a_site_with_nothing_to_free_starts_only_if_it_has_been_in_use(toy, fill):
    fill(2)
    with pytest.raises(GraphFull):
        startup.prepare_even_if_full(toy.services)
    fill(0.1)
    toy.caller()
    fill(2)
    startup.prepare_even_if_full(toy.services)


def test_a_limit_that_is_raised_just_as_it_is_read_is_not_taken_for_room(toy, node, monkeypatch):
    node.command("CONFIG SET", "maxmemory", 1_000_000)

    def read_while_raised(self):
        monkeypatch.undo()
        with headroom.extra_memory(toy.store):
            read = self.memory()
        assert read.limit > 1_000_000
        return read

    for _ in range(2):
        monkeypatch.setattr(Node, "memory", read_while_raised)
        assert headroom.is_exhausted(toy.store)
        assert node.memory().limit == 1_000_000


def test_two_installations_on_one_engine_agree_on_its_true_limit(engines, toy, node):
    other = Local(engines.config, [], namespace="neighbour").store
    node.command("CONFIG SET", "maxmemory", 1_000_000)
    first = headroom.extra_memory(toy.store)
    first.__enter__()
    assert headroom.is_exhausted(other)
    with headroom.extra_memory(other):
        first.__exit__(None, None, None)
        assert node.memory().limit > 1_000_000
    assert node.memory().limit == 1_000_000


def test_a_spare_that_was_deleted_on_a_full_engine_is_given_to_nobody(toy, node, monkeypatch):
    limit = int(settled_use(node) / 0.6)
    for _ in range(limit // (25 * MEBIBYTE) + 2):
        padded(toy, 15)
    rounds.refill(toy.services)
    assert pool.names(toy.store)
    node.command("CONFIG SET", "maxmemory", limit)
    with monkeypatch.context() as patched:
        patched.setattr(headroom, "_set_limit", lambda *_: None)
        memory._empty_pool(toy.store)
    monkeypatch.setattr(memory, "_empty_pool", lambda _: None)
    wait_for(lambda: rounds.hibernate_idle(toy.services) or not node.memory().full, "free memory")
    assert open_sandbox(toy.caller("elsewhere"), "toy")[1]
