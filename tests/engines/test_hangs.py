"""A process that hangs is killed. One that is slow, starved or just woken is not."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from forkyard.engines import hangs, process_activity, stuck_forks
from forkyard.engines.hangs import HangWatch
from forkyard.engines.liveness import MONGO_PING, REDIS_PING, Ping
from forkyard.engines.ports import LOOPBACK
from forkyard.engines.stuck_forks import StuckForks
from forkyard.graph import node
from forkyard.graph.server import GraphServer
from forkyard.graph.statement import Statement
from support.api import Visitor
from support.stack import TOY_ONLY, Engines, Site, is_gone, wait_for

LIMIT = 0.3
DEADLOCKED = "import threading; threading.Event().wait()"
SPINNING = "while True: pass"
STOPPED = "import os, signal; os.kill(os.getpid(), signal.SIGSTOP)"
WRITING = "file = open('/dev/null', 'wb')\nwhile True: file.write(bytes(2**16))"
LOADING = "import time\nkept = []\nwhile True: kept.append(b'x' * 2**20); time.sleep(0.02)"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(hangs, "HUNG_SECONDS", LIMIT)
    monkeypatch.setattr(stuck_forks, "IDLE_SECONDS", LIMIT)
    monkeypatch.setattr(stuck_forks, "SPIN_SECONDS", LIMIT)


@contextmanager
def running(program):
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        try:
            yield process
        finally:
            process.kill()


def never_answers(_pid):
    return False


def survives(process, watch, looks=20):
    for _ in range(looks):
        watch()
        time.sleep(LIMIT / 5)
    return process.poll() is None


@pytest.mark.parametrize(
    ("program", "said"),
    [(DEADLOCKED, "neither answers nor works"), (SPINNING, "without end"), (STOPPED, "stopped")],
    ids=["deadlocked", "spinning", "stopped"],
)
def test_a_silent_process_that_gets_nowhere_is_killed(impatient, program, said):
    reports = []
    watch = HangWatch("the toy", reports.append, never_answers)
    with running(program) as process:
        wait_for(lambda: watch(process.pid) or process.poll())
    assert said in reports[0]


@pytest.mark.parametrize(
    ("program", "answers"),
    [(WRITING, False), (LOADING, False), (SPINNING, True), (DEADLOCKED, None)],
    ids=["writing", "loading", "answering", "not yet listening"],
)
def test_a_process_that_works_or_answers_is_left_alone(impatient, program, answers):
    watch = HangWatch("the toy", print, lambda _: answers)
    with running(program) as process:
        assert survives(process, lambda: watch(process.pid))


def test_a_starved_process_is_left_alone(impatient):
    watch = HangWatch("the toy", print, never_answers)
    with running(SPINNING) as starved, running(SPINNING) as greedy:
        for each in (starved, greedy):
            psutil.Process(each.pid).cpu_affinity(psutil.Process().cpu_affinity()[:1])
        psutil.Process(starved.pid).nice(19)
        assert survives(starved, lambda: watch(starved.pid))


def test_a_machines_sleep_is_not_counted(monkeypatch):
    watch, clock = HangWatch("the toy", print, never_answers), time.monotonic
    with running(DEADLOCKED) as process:
        assert survives(process, lambda: watch(process.pid), looks=5)
        monkeypatch.setattr(process_activity.time, "monotonic", lambda: clock() + 3600)
        assert survives(process, lambda: watch(process.pid), looks=2)


@pytest.mark.parametrize(
    ("program", "stuck"),
    [(DEADLOCKED, True), (SPINNING, True), (STOPPED, True), (WRITING, False), (LOADING, False)],
    ids=["deadlocked", "spinning", "stopped", "writing", "loading"],
)
def test_a_forked_child_is_ended_only_if_it_is_stuck(impatient, program, stuck):
    tend = StuckForks(print)
    with running(f"import os\nif os.fork(): os.wait()\nelse: exec({program!r})") as server:
        (child,) = wait_for(psutil.Process(server.pid).children)
        if stuck:
            wait_for(lambda: tend(server.pid) or is_gone(child.pid))
        else:
            assert survives(server, lambda: tend(server.pid))
            child.kill()


def test_a_long_write_and_a_large_copy_are_left_alone(impatient, monkeypatch):
    monkeypatch.setattr(node, "COPY_CHECK_SECONDS", 0.01)
    fill = "UNWIND range(1, 300000) AS n CREATE (:Filler {n: n})"
    # It holds the server's lock from its first change, and then only computes.
    compute = "CREATE (:First) WITH 1 AS one MATCH (a:Few), (b:Few) RETURN sum(a.n * b.n) AS total"
    with Engines(only=("graph",)) as engines, ThreadPoolExecutor(1) as threads:
        graph = GraphServer(engines.config.graph_url, 60).graph("large")
        ping = Ping(LOOPBACK, graph.shard.primary.options["port"], REDIS_PING)
        answers, reports = [], []

        def answered(pid):
            answers.append(ping(pid))
            return answers[-1]

        watch = HangWatch("FalkorDB", reports.append, answered, statement_seconds=60)

        def work():
            graph.write(Statement("test.fill", fill))
            graph.write(Statement("test.few", "UNWIND range(1, 3000) AS n CREATE (:Few {n: n})"))
            graph.write(Statement("test.compute", compute))
            return graph.server.copy("large", "copy")

        working = threads.submit(work)
        while not working.done():
            watch(engines.pid("graph"))
            time.sleep(LIMIT / 10)
        assert (working.result(), reports) == (True, [])
        assert False in answers


def test_mongodb_answers_the_ping_without_a_password(engines):
    port = int(engines.config.mongo_url.rpartition(":")[2].partition("/")[0])
    ping = Ping(LOOPBACK, port, MONGO_PING)
    for _ in range(3):
        wait_for(lambda: ping(0))


def test_serve_restarts_whatever_hangs_and_nothing_else():
    with Site(**TOY_ONLY, pool_size=0, run_workers=1, what_if_workers=1, web_workers=2) as site:
        box = Visitor(site.url).open()
        box.tool("pour", {"tank": "east", "litres": 1})
        digest, before = box.get()["digest"], site.pids()

        def child_of(name, sign=""):
            children = psutil.Process(before[name]).children()
            return next(each for each in children if sign in " ".join(each.cmdline()))

        hung = [psutil.Process(before[name]) for name in ("graph", "mongo", "redis", "upkeep")]
        hung += [child_of("what-ifs"), child_of("web", "spawn_main")]
        for process in hung:
            process.suspend()
        wait_for(lambda: all(is_gone(each.pid) for each in hung), "each to be killed")
        wait_for(site.answers, "the site")
        assert box.get()["digest"] == digest
        assert box.run()["state"] == "finished"
        assert {name for name, pid in site.pids().items() if pid == before[name]} == {
            "forks",
            "runs",
            "what-ifs",
        }
