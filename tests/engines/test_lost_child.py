"""The race itself can't be brought about, so the server's belief is stood in for."""

import itertools
import signal
from subprocess import Popen

import pytest

from forkyard.engines import lost_child
from forkyard.engines.lost_child import MESSAGE, LostChild
from forkyard.engines.process_activity import children_of
from support.stack import wait_for


@pytest.mark.parametrize(
    ("script", "forks", "lost"),
    [
        ("exec sleep 60", itertools.repeat(7), True),
        ("exec sleep 60", itertools.repeat(None), False),
        ("exec sleep 60", itertools.count(), False),
        ("sleep 60; true", itertools.repeat(7), False),
    ],
    ids=["lost", "idle", "many quick copies", "one slow copy"],
)
def test_only_a_server_that_waits_for_no_child_is_ended(monkeypatch, script, forks, lost):
    monkeypatch.setattr(lost_child, "fork_under_way", lambda _: next(forks))
    said = []
    with Popen(["sh", "-c", script]) as server:
        children = [] if "exec" in script else wait_for(lambda: children_of(server.pid))
        watch = LostChild("", said.append).check
        watch(server.pid)
        assert said == []
        watch(server.pid)
        server.terminate()
        for child in children:
            child.kill()
    assert said == [MESSAGE] * lost
    assert server.returncode == -(signal.SIGKILL if lost else signal.SIGTERM)


def test_a_real_server_says_when_it_has_no_fork(engines):
    assert wait_for(lambda: lost_child.fork_under_way(engines.config.graph_url) is None)
