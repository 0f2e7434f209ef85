"""A full engine refuses new sandboxes, and keeps serving those that it has."""

import pytest

from forkyard.graph.errors import GraphFull
from forkyard.graph.statement import Statement
from forkyard.runs import upkeep
from forkyard.sandbox import pool

AGE = Statement("test.age", "MATCH (n) WHERE n.used_at > 0 SET n.used_at = n.used_at - 700000")


@pytest.fixture
def fill(toy):
    """Sets the engine's limit so that this share of it is in use."""
    node = toy.store.registry.shard.primary
    usual = node.memory().limit
    yield lambda share: node.command("CONFIG SET", "maxmemory", int(node.memory().used / share))
    node.command("CONFIG SET", "maxmemory", usual)


def test_near_its_limit_only_new_sandboxes_are_refused(toy, fill):
    box, sleeper = toy.open(), toy.open()
    bundle = box.export()
    assert sleeper.hibernate()
    fill(0.82)
    for new in (toy.open, lambda: toy.import_(bundle)):
        with pytest.raises(GraphFull, match="Those that are open still work"):
            new()
    upkeep.refill(toy.yard)
    assert pool.names(toy.store) == []

    assert box.desk.open("toy", reuse=True)[0].id == box.id
    run = box.run()
    assert box.approve(run["result"]["decision_id"])["revision"] == 2
    assert box.reset()["events"] == 0
    assert sleeper.tool("levels")["shape"] == "answered"
    fill(0.1)
    assert toy.open().get()["revision"] == 0


def test_past_its_limit_it_is_still_read_and_gives_up_the_pool(toy, fill):
    box = toy.open()
    box.tool("drain", {"tank": "north"})
    upkeep.refill(toy.yard)
    # Reading would now renew the sandbox, and store its new digest.
    toy.store.registry.write(AGE)
    fill(2)
    assert box.tool("levels")["data"]["litres"]["north"] == 0
    assert box.get()["revision"] == 1
    with pytest.raises(GraphFull):
        box.tool("drain", {"tank": "south"})
    upkeep.reap(toy.yard)
    assert toy.graphs("copy") == [box.enter().graph]

    fill(0.1)
    assert box.reset()["events"] == 0
    upkeep.reap(toy.yard)
    assert pool.names(toy.store) == []
