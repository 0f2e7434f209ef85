"""Cutting work short at a chosen point, and filling the engine."""

import itertools
import time
from contextlib import contextmanager

from forkyard.graph.server import Graph
from forkyard.graph.statement import Statement
from forkyard.storage.files import Files

_AGE = Statement(
    "test.age",
    """
    MATCH (n) WHERE n:Sandbox OR n:Grant OR n:Lessons
    SET n.created_at = n.created_at - $ms, n.used_at = n.used_at - $ms,
        n.expires_at = n.expires_at - $ms, n.ends_at = n.ends_at - $ms
    """,
)


class Killed(BaseException):
    pass


@contextmanager
def adjustable_memory(store):
    """The engine's node, with its limit put back afterwards.

    It holds 20 MB meanwhile, so that a client's buffer moves its use by only a small share.
    """
    node = store.registry.shard.primary
    usual = node.memory().limit
    node.command("SETRANGE", "test:weight", 20_000_000, "x")
    try:
        yield node
    finally:
        node.command("CONFIG SET", "maxmemory", usual)
        node.command("DEL", "test:weight")


def settled_use(node):
    """The engine's memory in use, once it has stopped falling.

    A statement's own memory is freed after its reply, and a deleted graph's in the background.
    """
    least, steady = node.memory().used, 0
    while steady < 20:
        time.sleep(0.01)
        used = node.memory().used
        steady = 0 if used < least - 100_000 else steady + 1
        least = min(least, used)
    return least


def let_pass(local, seconds):
    local.store.registry.write(_AGE, ms=seconds * 1000)


@contextmanager
def killed_at(monkeypatch, number):
    """As if the process died before its nth write: no later one lands, not even a clean-up."""
    count = itertools.count(1)

    def dying(original):
        def write(*arguments, **options):
            if next(count) >= number:
                raise Killed
            return original(*arguments, **options)

        return write

    with monkeypatch.context() as patch:
        for owner, name in (
            (Graph, "write"),
            (Graph, "delete"),
            (Files, "save"),
            (Files, "delete"),
        ):
            patch.setattr(owner, name, dying(getattr(owner, name)))
        yield


def at_every_write(monkeypatch, prepare):
    """Kill an operation before its first write, then its second, and so on. Gives how often.

    `prepare` gives the operation, and a check that is called after the kill.
    """
    kills = 0
    while True:
        operation, check = prepare()
        try:
            with killed_at(monkeypatch, kills + 1):
                operation()
        except Killed:
            check()
            kills += 1
        else:
            check()
            return kills
