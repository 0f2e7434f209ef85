"""A backup of a site that is serving, restored into an empty home."""

import io
import json
import os
import stat
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import httpx
import pytest

from forkyard.backups import archive
from forkyard.backups.atomic_file import draft_of
from forkyard.backups.manifest import read_manifest
from forkyard.bundles import hibernation
from forkyard.core.caller import Caller
from forkyard.errors import BadInput, Conflict, Refusal, SetupFailed
from forkyard.graph import transfer, write_pause
from forkyard.graph.statement import Statement
from forkyard.graph.transfer import SnapshotStream
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.sandboxes import pool
from forkyard.sandboxes.operations import delete_sandbox
from forkyard.storage.store import Store
from forkyard.upkeep import graph_snapshot, rounds
from support.api import PASSWORD, Box, Visitor, ok, refusal
from support.local import Local, LocalBox
from support.people import Lesson, signed_in, store_of
from support.stack import (
    TOY_ONLY,
    Engines,
    Site,
    as_variables,
    clean_environment,
    is_gone,
    manage,
    wait_for,
)
from workers import startup

POUR = {"tank": "east", "litres": 1}


def test_a_serving_site_is_restored_whole_into_a_cluster(tmp_path):
    file, home = tmp_path / "site.backup", tmp_path / "restored"
    with Site(**TOY_ONLY, pool_size=1) as site:
        teacher = signed_in(site, "instructor")
        lesson = Lesson(teacher)
        seated = lesson.join()
        seated.tool("drain", {"tank": "north"})
        ok(seated.post("exercises/empty_two/attempts"))
        visitor = Visitor(site.url)
        awake, asleep, busy = visitor.open(), visitor.open(), Visitor(site.url).open()
        runs = [awake.run(), asleep.run()]
        saved = ok(asleep.post("alternatives", {"name": "Drained"}))
        link = ok(visitor.post(f"/runs/{runs[0]['id']}/shares"))["token"]
        digests = [awake.get()["digest"], asleep.get()["digest"]]
        assert hibernation.hibernate(store_of(site.config), asleep.id, unused_since=2**47)
        grades = teacher.get(f"{lesson.path}/grades.csv").content
        assert (keys := ok(httpx.get(f"{site.url}/lti/jwks"))["keys"])
        with ThreadPoolExecutor(1) as threads:
            backing_up = threads.submit(manage, "backup", file, "--json", home=site.home)
            while wait([backing_up], timeout=0.2).not_done:
                busy.tool("pour", POUR)
                busy.reset()
        assert backing_up.result().returncode == 0, backing_up.result().stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    done = manage("restore", file, "--shards", "2", "--replicas", "0", "--json", home=home)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["sandboxes"] == 4

    with Site(**TOY_ONLY, home=home, pool_size=1) as site:
        assert len(store_of(site.config).server.shards()) == 2
        visitor = Visitor(site.url, visitor.token)
        assert [visitor.run(run["id"]) for run in runs] == runs
        assert [Box(visitor, box.id).get()["digest"] for box in (awake, asleep)] == digests
        assert Box(visitor, awake.id).approve(runs[0]["result"]["decision_id"])["revision"] == 2
        assert Box(visitor, awake.id).run()["state"] == "finished"
        ok(visitor.get(f"/shares/{link}"))
        (returned := Box(visitor, asleep.id)).reset()
        assert ok(returned.post("alternatives/Drained/restore"))["digest"] == saved["digest"]
        busy = Box(Visitor(site.url, busy.visitor.token), busy.id)
        busy.tool("pour", POUR)
        ok(busy.post("rebuild"))
        (returning := Visitor(site.url)).sign_in(teacher.email, PASSWORD)
        assert returning.get(f"{lesson.path}/grades.csv").content == grades
        assert ok(visitor.post("/seats/recover", {"code": seated.seat["code"]}))["score"] == 4
        assert ok(httpx.get(f"{site.url}/lti/jwks"))["keys"] == keys
        admin = signed_in(site, "admin")
        ok(admin.get("/admin/overview"))
        refusal(admin.get("/admin/load-tests/" + "0" * 24), 404)
        again = manage("restore", file, home=home)
        assert (again.returncode, "already serving" in again.stderr) == (1, True)


@pytest.fixture(scope="module")
def empty():
    with Engines() as running:
        yield running


@pytest.fixture
def target(toy, empty):
    """Other servers, with nothing of the toy installation's."""
    store = Store.connect(empty.config.model_copy(update={"namespace": toy.store.config.namespace}))
    archive.Collections(store.config).erase()
    return store


@pytest.fixture
def saved(toy, tmp_path):
    toy.open()
    archive.write(toy.store, path := tmp_path / "backup")
    return path


def rewritten(path, **changes):
    with (
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile(changed := path.with_name("new"), "w") as new,
    ):
        manifest = json.loads(old.read(archive.MANIFEST)) | changes.pop("manifest", {})
        contents = {name: old.read(name) for name in old.namelist()}
        for name, content in (
            contents | {archive.MANIFEST: json.dumps(manifest)} | changes
        ).items():
            new.writestr(name, content)
    return changed


def test_a_reset_a_wake_and_a_deletion_during_a_backup_lose_nothing(
    toy, target, tmp_path, monkeypatch
):
    boxes = reset, woken, deleted = toy.open(), toy.open(), toy.open()
    for box in boxes:
        box.tool("pour", POUR)
    expected = [box.get()["digest"] for box in boxes]
    assert woken.hibernate()
    take = graph_snapshot.take

    def take_then_meddle(*arguments):
        taken = take(*arguments)
        reset.reset(), woken.get(), delete_sandbox(deleted.caller, deleted.id)
        rounds.reap(toy.services)
        assert len(toy.graphs("copy")) == 2, "A backup keeps no replaced graph in memory"
        return taken

    monkeypatch.setattr(graph_snapshot, "take", take_then_meddle)
    path = tmp_path / "backup"
    manifest = archive.write(toy.store, path)
    assert archive.load(target, path, manifest) == 3
    services = replace(toy.services, store=target)
    restored = [LocalBox(Caller(services, box.caller.grant), box.id) for box in boxes]
    assert [box.get()["digest"] for box in restored] == expected
    assert [box.tool("pour", POUR)["revision"] for box in restored] == [2, 2, 2]
    with pytest.raises(Conflict, match="has data already"):
        archive.load(target, path, manifest)
    assert restored[0].get()["revision"] == 2


def test_a_backup_ends_beside_resets_that_never_pause(toy, target, tmp_path):
    box, resets = toy.open(), 0
    with ThreadPoolExecutor(1) as threads:
        writing = threads.submit(archive.write, toy.store, path := tmp_path / "backup")
        while not writing.done():
            box.tool("pour", POUR), box.reset()
            resets += 1
    manifest = writing.result()
    assert resets > 1
    # Its own graph, and the next one if a reset was under way.
    assert sum(":copy:" in name for name in manifest.graphs) <= 2
    archive.load(target, path, manifest)
    restored = LocalBox(Caller(replace(toy.services, store=target), box.caller.grant), box.id)
    restored.tool("pour", POUR)
    rebuilt = rebuild_sandbox(restored.caller, box.id)
    assert rebuilt.digest_before == rebuilt.digest_after


def test_writes_to_three_shards_are_saved_as_of_one_moment(tmp_path, monkeypatch):
    count = Statement("test.count", "CREATE (:Count)")
    start, turns = SnapshotStream.start, iter([0, 0.2, 0.4] * graph_snapshot.ATTEMPTS)
    monkeypatch.setattr(SnapshotStream, "start", lambda s: (time.sleep(next(turns)), start(s)))
    with Engines(shards=3, replicas=0) as engines, ThreadPoolExecutor(1) as threads:
        store = Store.connect(engines.config)
        graphs = [store.namer.fresh("copy", tag=shard.tag) for shard in store.server.shards()]
        for graph in graphs:
            graph.write(count)
        writing = threads.submit(archive.write, store, tmp_path / "backup")
        while not writing.done():
            for graph in graphs:
                graph.write(count)
        first, second, third = (writing.result().sizes[graph.name][0] for graph in graphs)
    assert third + 1 >= first >= second >= third > 1


def test_no_write_lands_between_the_accounts_and_the_graphs(toy, tmp_path, monkeypatch):
    graph, dump, writes = toy.store.namer.fixed("late"), archive.Collections.dump_accounts, []
    with ThreadPoolExecutor(1) as threads:

        def dump_then_write(*arguments):
            documents = dump(*arguments)
            writes.append(threads.submit(graph.write, Statement("test.late", "CREATE ()")))
            wait(writes, timeout=0.3)
            return documents

        monkeypatch.setattr(archive.Collections, "dump_accounts", dump_then_write)
        manifest = archive.write(toy.store, tmp_path / "backup")
    assert manifest.sizes.get(graph.name, (0, 0))[0] == len(writes) - 1
    assert graph_snapshot.size_of(graph) == (len(writes), 0)


def test_a_pause_that_is_never_lifted_holds_writers_only_for_a_while(toy, monkeypatch):
    monkeypatch.setattr(write_pause, "MAX_PAUSE_SECONDS", 0.3)
    box, store = toy.open(), toy.store
    with write_pause.writes_paused([store.registry.shard.primary], store.config.namespace) as left:
        assert box.tool("pour", POUR)["revision"] == 1
        assert left() < 0


def test_the_serving_engine_copies_and_dumps_nothing(toy, tmp_path):
    def calls():
        stats = toy.store.server.command("INFO", "commandstats")
        return [stats.get(f"cmdstat_{name}") for name in ("graph.COPY", "dump")]

    with Engines() as engines:
        toy = Local(engines.config, toy.services.catalog, pool_size=1)
        toy.open()
        rounds.refill(toy.services)
        Local(engines.config, toy.services.catalog, namespace="neighbour")
        with toy.store.copier.scratch() as fork:
            fork.write(Statement("test.fork", "CREATE ()"))
            before, manifest = calls(), archive.write(toy.store, tmp_path / "backup")
        assert calls() == before != [None, None]
        left_out = set(toy.store.server.names()) - set(manifest.graphs)
        assert {name for name in left_out if "neighbour" not in name} == {*pool.names(toy.store)}
        assert all(":fork:" not in name and "neighbour" not in name for name in manifest.graphs)


def test_a_graph_beyond_the_servers_limit_on_one_value_is_restored(toy, target, tmp_path):
    """The limit is 512 MB unless it is lowered. A snapshot splits a graph of this many nodes."""
    fill = "UNWIND range(1, 110000) AS n CREATE (:Filler {text: randomUUID()})"
    toy.store.journal.write(Statement("test.fill", fill))
    manifest = archive.write(toy.store, path := tmp_path / "backup")
    client = target.registry.shard.primary.client
    usual = client.config_get("proto-max-bulk-len", "client-query-buffer-limit")
    try:
        for key in usual:
            client.config_set(key, 2**21)
        archive.load(target, path, manifest)
        assert client.config_get(*usual) == dict.fromkeys(usual, str(2**21))
    finally:
        for key, value in usual.items():
            client.config_set(key, value)
    assert graph_snapshot.size_of(target.journal) == graph_snapshot.size_of(toy.store.journal)


def test_a_dump_is_marked_with_its_servers_version_not_the_readers(toy, target):
    graph, dumped = toy.store.journal, io.BytesIO()
    transfer.dump(graph.shard.primary, graph.name, dumped, version=10)
    assert dumped.getvalue()[-10:-8] == b"\x0a\x00"
    target.journal.shard.primary.binary.restore(graph.name, 0, dumped.getvalue())
    assert target.journal.exists()


def test_a_backup_that_cannot_be_read_back_replaces_nothing(toy, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(transfer, "dump", lambda _node, _name, file, _version: file.write(b"junk"))
    with pytest.raises(Refusal, match="FalkorDB refused"):
        archive.write(toy.store, saved)
    assert (saved.read_bytes(), list(saved.parent.glob("*backup*"))) == (before, [saved])


KILLED_WHILE_DUMPING = """
import os, psutil
from forkyard.cli.main import main
from forkyard.graph import transfer

def die(*_):
    print(*(child.pid for child in psutil.Process().children()), flush=True)
    os.kill(os.getpid(), 9)

transfer.dump = die
main()
"""


def test_a_killed_backup_leaves_no_file_and_no_process(toy, engines, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    settings = as_variables(namespace=toy.store.config.namespace, home=tmp_path / "home")
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_DUMPING, "backup", folder / "site.zip"],
        env=clean_environment() | engines.env | settings,
        capture_output=True,
        check=False,
    )
    children = list(map(int, killed.stdout.split()))
    assert (killed.returncode, bool(children)) == (-9, True), killed.stderr
    wait_for(lambda: all(map(is_gone, children)))
    assert list(folder.iterdir()) == []


def test_a_draft_is_copied_where_it_cannot_be_linked(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY)
    with draft_of(path := tmp_path / "backup") as draft:
        draft.write(b"whole")
        assert list(tmp_path.iterdir()) == []
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"whole")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_killed_restore_is_not_served_and_starts_afresh(saved, target, monkeypatch):
    manifest = read_manifest(saved)
    with monkeypatch.context() as killed:
        killed.setattr(archive, "_erase", lambda *_: None)
        killed.setattr(graph_snapshot, "bring_into_service", sys.exit)
        with pytest.raises(SystemExit):
            archive.load(target, saved, manifest)
    with pytest.raises(SetupFailed, match="run `restore` again"):
        startup.prepare(target.config, print)
    assert archive.load(target, saved, manifest) == 1
    graph_snapshot.refuse_half_restored(target)


def test_a_restore_that_fails_leaves_nothing(saved, target):
    manifest = read_manifest(saved)
    broken = rewritten(saved, **{f"graphs/{len(manifest.graphs) - 1}": b"not a graph"})
    with pytest.raises(Refusal, match="FalkorDB refused"):
        archive.load(target, broken, manifest)
    assert archive.load(target, saved, manifest) == 1


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        ({"format": 3}, "newer Forkyard"),
        ({"secret_key": None}, "manifest is wrong"),
        ({"bundles": ["a.forkyard"]}, "bundles/0"),
        ({"graphs": ["another:registry"]}, "another:registry"),
    ],
)
def test_a_wrong_manifest_is_refused(saved, manifest, said):
    with pytest.raises(BadInput, match=said):
        read_manifest(rewritten(saved, manifest=manifest))


def test_a_damaged_file_is_refused(saved):
    content = saved.read_bytes()
    middle = content.index(b"graphs/0") + 30
    flipped = content[:middle] + bytes([content[middle] ^ 0xFF]) + content[middle + 1 :]
    for damaged in (content[:-100], flipped, b"", b"Name\nA roster\n"):
        saved.write_bytes(damaged)
        with pytest.raises(BadInput, match="damaged, or is no backup"):
            read_manifest(saved)


def test_a_backup_replaces_no_file_unasked(saved):
    before, done = saved.read_bytes(), manage("backup", saved)
    assert (done.returncode, "--force" in done.stderr) == (1, True)
    assert saved.read_bytes() == before
