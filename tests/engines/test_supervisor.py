import os
import signal
import subprocess
import sys

import psutil
import pytest

from forkyard.engines import service as service_module
from forkyard.engines.service import Service
from forkyard.engines.supervisor import Supervisor
from forkyard.errors import SetupFailed
from support.stack import is_gone, wait_for

WITH_A_CHILD = "sleep 600 & echo $! > $0.new; mv $0.new $0; wait"


@pytest.fixture
def reports():
    return []


@pytest.fixture
def supervisor(reports):
    supervisor = Supervisor(reports.append)
    yield supervisor
    supervisor.stop()


@pytest.fixture
def shell(tmp_path):
    """A service that runs a script, and is ready once that has made the file named by $0."""

    def make(script, name="toy", **options):
        mark = tmp_path / name
        command = ["sh", "-c", script, str(mark)]
        options["before_start"] = lambda: mark.unlink(missing_ok=True)
        return Service(name, f"the {name}", command, tmp_path / "log", mark.exists, **options)

    return make


def test_a_killed_service_is_restarted_without_its_old_children(
    supervisor, shell, reports, tmp_path
):
    supervisor.start(shell(WITH_A_CHILD))
    supervisor.wait_until_ready()
    first, its_child = supervisor.pids()["toy"], int((tmp_path / "toy").read_text())

    os.kill(first, signal.SIGKILL)

    wait_for(lambda: supervisor.pids().get("toy", first) != first)
    wait_for(lambda: is_gone(its_child))
    assert reports == ["Restarting the toy, which ended with signal 9, Killed"]


def test_a_service_that_has_worked_is_restarted_more_often_than_a_new_one(supervisor, shell):
    supervisor.start(shell(WITH_A_CHILD))
    for _ in range(3):
        supervisor.wait_until_ready()
        pid = supervisor.pids()["toy"]
        os.kill(pid, signal.SIGKILL)
        wait_for(lambda old=pid: supervisor.pids().get("toy", old) != old)
    supervisor.wait_until_ready()
    assert not is_gone(supervisor.pids()["toy"])


def test_it_gives_up_on_a_service_that_never_starts_and_quotes_its_log(supervisor, shell, reports):
    supervisor.start(shell("echo 'no space left' >&2; exit 3"))
    with pytest.raises(SetupFailed, match=r"Gave up on the toy.*exit status 3.*no space left"):
        supervisor.wait_until_ready()
    assert len(reports) == 2


@pytest.mark.parametrize("essential", [True, False])
def test_a_service_that_breaks_later_stops_the_rest_only_if_it_is_essential(
    supervisor, shell, reports, tmp_path, monkeypatch, essential
):
    monkeypatch.setattr("forkyard.engines.supervisor.RESTART_ATTEMPTS", 1)
    supervisor.start(shell(f"[ -e $0.broken ] && exit 3; {WITH_A_CHILD}", essential=essential))
    supervisor.wait_until_ready()
    (tmp_path / "toy.broken").touch()
    os.kill(supervisor.pids()["toy"], signal.SIGKILL)
    if essential:
        with pytest.raises(SetupFailed, match="Gave up on the toy"):
            wait_for(supervisor.check)
    else:
        wait_for(lambda: any("The rest keeps running" in line for line in reports))
        supervisor.check()


def test_it_gives_up_on_a_service_that_never_gets_ready(supervisor, shell):
    supervisor.start(shell("sleep 600", start_seconds=0.1))
    with pytest.raises(SetupFailed, match=r"not ready after 0\.1 seconds"):
        supervisor.wait_until_ready()


def test_a_missing_program_is_named(supervisor, tmp_path):
    supervisor.start(Service("toy", "the toy", ["no-such-program"], tmp_path / "log", bool))
    with pytest.raises(SetupFailed, match=r"Could not start the toy.*no-such-program"):
        supervisor.wait_until_ready()


def test_a_service_that_ignores_sigterm_is_killed(supervisor, shell, tmp_path):
    supervisor.start(shell(f"trap '' TERM; {WITH_A_CHILD}", stop_seconds=0.1))
    supervisor.wait_until_ready()
    pids = [supervisor.pids()["toy"], int((tmp_path / "toy").read_text())]
    supervisor.stop()
    wait_for(lambda: all(map(is_gone, pids)))


def test_services_stop_before_those_that_they_stand_on(supervisor, shell, tmp_path):
    for name in ["engine", "worker"]:
        supervisor.start(shell(f"trap 'echo {name}; exit' TERM; {WITH_A_CHILD}", name))
    supervisor.wait_until_ready()
    supervisor.stop()
    assert (tmp_path / "log").read_text().split() == ["worker", "engine"]


def test_a_long_log_is_set_aside(supervisor, shell, tmp_path, monkeypatch):
    monkeypatch.setattr(service_module, "LOG_BYTES", 5)
    supervisor.start(shell(f"echo 'a long line'; {WITH_A_CHILD}"))
    wait_for(lambda: (tmp_path / "log.log.1").exists() and not (tmp_path / "log").read_text())
    assert (tmp_path / "log.log.1").read_text() == "a long line\n"


def test_kill_9_of_the_parent_ends_children_and_grandchildren(tmp_path):
    mark = tmp_path / "started"
    program = (
        "from forkyard.engines.process import run_to_end\n"
        f"run_to_end(['sh', '-c', {WITH_A_CHILD!r}, {str(mark)!r}])"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        wait_for(mark.exists)
        family = [child.pid for child in psutil.Process(parent.pid).children(recursive=True)]
        parent.kill()
    assert int(mark.read_text()) in family
    wait_for(lambda: all(map(is_gone, family)))
