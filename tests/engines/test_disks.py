"""A full disk, and what a power cut leaves in the append-only file."""

import errno
import os
import shlex
import shutil
from contextlib import suppress
from itertools import accumulate, product
from pathlib import Path

import pytest

from forkyard.engines import append_only
from forkyard.engines import service as service_module
from forkyard.engines.embedded import plan_engines
from forkyard.engines.service import Service
from forkyard.engines.supervisor import Supervisor
from forkyard.errors import SetupFailed
from forkyard.graph.node import packed
from forkyard.graph.server import GraphServer
from forkyard.graph.statement import Statement
from forkyard.settings.config import Config
from forkyard.storage.files import Files, StorageDown
from forkyard.upkeep import graph_snapshot
from support.api import Visitor
from support.stack import MANAGE, TOY_ONLY, Engines, Site, wait_for

ADD = Statement("test.add", "CREATE (:Kept)")
POUR = {"tank": "east", "litres": 1}


def log_of(home):
    return max(home.glob("data/graph/appendonlydir/*.incr.aof"))


def test_an_unfinished_write_is_dropped_with_or_without_zeros_and_later_ones_last(tmp_path):
    unfinished = b"*1\r\n$5\r\nMULTI\r\n*3\r\n$11\r\nGRAPH.QUERY\r\n$4\r\nkept\r\n$9\r\nCREATE ("
    tails = [bytes(1), bytes(3 * 2**20)] + [
        unfinished[:length] + bytes(zeros) for length in (1, 15, 20, 30, 99) for zeros in (0, 512)
    ]
    with Engines(tmp_path, only=("graph",)) as engines:
        graph = GraphServer(engines.config.graph_url, 20).graph("kept")
        for written, tail in enumerate(tails, start=1):
            graph.write(ADD)
            engines.kill("graph")
            with log_of(tmp_path).open("ab") as file:
                file.write(tail)
            engines.start("graph")
            assert graph_snapshot.size_of(graph) == (written, 0)


def test_a_file_that_is_cut_anywhere_keeps_exactly_its_whole_writes(tmp_path):
    query = packed("GRAPH.QUERY", "kept", "text with \0 and \r\n" + packed("MULTI").decode())
    writes = [query, packed("MULTI") + query + query + packed("EXEC"), query]
    content, ends = b"".join(writes), [0, *accumulate(map(len, writes))]
    (manifest := append_only.manifest_in(tmp_path)).parent.mkdir()
    manifest.write_text("file part seq 1 type i\n")
    for length, zeros in product(range(len(content) + 1), (0, 3)):
        (part := manifest.with_name("part")).write_bytes(content[:length] + bytes(zeros))
        append_only.drop_unfinished_write(tmp_path, bool)
        assert part.read_bytes() == content[: max(end for end in ends if end <= length)]


def test_damage_before_the_end_is_not_touched_and_gets_advice(tmp_path):
    with Engines(tmp_path, only=("graph",)) as engines:
        GraphServer(engines.config.graph_url, 20).graph("kept").write(ADD)
    log = log_of(tmp_path)
    log.write_bytes(damaged := log.read_bytes() + bytes(512) + log.read_bytes())
    _, (graph, *_) = plan_engines(Config(home=tmp_path, graph_url=""), bool, print)
    (supervisor := Supervisor(print)).start(graph)
    with pytest.raises(SetupFailed, match=r"Restore a backup.*redis-check-aof --fix"):
        supervisor.wait_until_ready()
    assert log.read_bytes() == damaged


def no_space(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_bundle_that_does_not_fit_is_refused_and_leaves_no_part(tmp_path, monkeypatch):
    def part_then_no_space(_content):
        yield b"part"
        no_space()

    monkeypatch.setattr("django.core.files.base.ContentFile.chunks", part_then_no_space)
    files = Files(Config(home=tmp_path))
    with pytest.raises(StorageDown, match="free some space") as refused:
        files.save("bundle", b"whole")
    assert (refused.value.code, files.names()) == ("disk_full", [])


def test_a_long_log_is_emptied_even_with_no_room_to_set_it_aside(tmp_path, monkeypatch):
    monkeypatch.setattr(service_module, "LOG_BYTES", 5)
    monkeypatch.setattr(shutil, "copyfile", no_space)
    (log := tmp_path / "log").write_text("a long line")
    Service("toy", "the toy", [], log, bool).trim_log()
    assert log.read_text() == ""


def test_a_site_says_that_its_disk_is_full_and_goes_on_once_there_is_room(tmp_path):
    (home := tmp_path / "home").mkdir()
    mount = f'mount -t tmpfs -o size=1g tmpfs {shlex.quote(str(home))} && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh", *MANAGE]

    class SiteOnItsOwnDisk(Site):
        def _state(self):
            self.home = Path(f"/proc/{self.process.pid}/root{home}")
            return super()._state()

    small = {"pool_size": 0, "run_workers": 1, "what_if_workers": 1}
    with SiteOnItsOwnDisk(home=home, command=command, **TOY_ONLY, **small) as site:
        box, statuses = Visitor(site.url).open(), []
        with suppress(OSError), (filler := site.home / "filler").open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**22))
        while 503 not in statuses:
            statuses.append(box.post("tools/pour", POUR, key=str(len(statuses))).status_code)
            assert len(statuses) < 100
        wait_for(lambda: "FalkorDB has stopped. The disk that holds" in site.stderr())
        # Another thread polls for this one, so it can come second.
        warning = f"Warning: The disk that holds {home} is full. Free some space"
        wait_for(lambda: warning in site.stderr(), "the warning")

        filler.unlink()
        wait_for(site.answers, "the site")
        assert box.get()["revision"] >= statuses.count(200)
        assert box.tool("pour", POUR, key=str(len(statuses) - 1))["revision"] == len(statuses)
        assert box.run()["state"] == "finished"
