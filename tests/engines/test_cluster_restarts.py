"""A local cluster forms, and its nodes start again with all their graphs, whatever they were."""

import pytest

from forkyard.core.caller import Caller
from forkyard.engines import replica_file
from forkyard.engines.cluster import SLOTS
from forkyard.engines.embedded import plan_engines
from forkyard.engines.ports import LOOPBACK
from forkyard.engines.redis_server import connect
from forkyard.errors import SetupFailed
from forkyard.graph.errors import GraphDown
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.settings.config import Config
from support.local import Local, LocalBox, toy_scenario
from support.stack import Engines, wait_for, wait_for_replica

POUR = {"tank": "east", "litres": 1}
ONLY = ("graph", "redis")


def opened(engines):
    return Local(engines.config.model_copy(update={"shards": 0}), [toy_scenario().scenario])


def poured(local):
    """A sandbox on each shard, with a write in it, and all of that on the replicas."""
    boxes = [local.open() for _ in local.store.server.shards()]
    for box in boxes:
        box.tool("pour", POUR)
    for shard in local.store.server.shards():
        wait_for_replica(shard)
    return boxes, [box.get()["digest"] for box in boxes]


def digests(local, boxes):
    """Computed from the graphs, not remembered by the registry."""
    moved = (LocalBox(Caller(local.services, box.caller.grant), box.id) for box in boxes)
    return [rebuild_sandbox(box.caller, box.id).digest_before for box in moved]


def is_primary(node):
    try:
        return node.command("INFO", "replication")["role"] == "master"
    except GraphDown:
        return False


def test_primaries_that_meet_before_they_have_slots_get_them_all_the_same():
    with Engines(only=(), shards=3, replicas=0) as engines:
        engines.start("graph-2", "graph-3")
        first, second, third = map(connect, engines.config.graph_url.split(","))
        ports = third.config_get("port", "cluster-port")
        second.execute_command("CLUSTER", "MEET", LOOPBACK, ports["port"], ports["cluster-port"])
        engines.start("graph")
        assert f"cluster_slots_assigned:{SLOTS}" in first.execute_command("CLUSTER", "INFO")


def test_it_comes_back_on_new_ports_with_its_shape_even_after_a_promotion(tmp_path):
    with Engines(tmp_path, ONLY, shards=2) as first:
        local = opened(first)
        boxes, before = poured(local)
        (replica,) = local.store.server.shards()[0].replicas
        mark = tmp_path / "data/cluster/3/incomplete"
        wait_for(mark.exists, "the replica to be marked")
        replica.command("CLUSTER", "FAILOVER")
        wait_for(lambda: is_primary(replica) and not mark.exists(), "its file to be rewritten")
    with pytest.raises(SetupFailed, match="holds 2 shards"):
        plan_engines(Config(home=tmp_path, shards=3), bool, print)
    with Engines(tmp_path, ONLY) as second:
        local = opened(second)
        assert digests(local, boxes) == before
        for shard in local.store.server.shards():
            wait_for_replica(shard)
            listed = [
                sorted(node.command("GRAPH.LIST")) for node in (shard.primary, *shard.replicas)
            ]
            assert listed[0] == listed[1] != []


@pytest.mark.parametrize("slots_as_a_peer_knows", ["", " 0-8191"])
def test_a_primary_with_a_replicas_file_starts_only_once_it_is_replaced(
    tmp_path, monkeypatch, slots_as_a_peer_knows
):
    monkeypatch.setattr(replica_file, "FAILOVER_SECONDS", 0)
    _, services = plan_engines(Config(home=tmp_path, shards=2, replicas=1), bool, print)
    start = next(each for each in services if each.name == "graph").before_start
    own, peer = tmp_path / "data/cluster/1", tmp_path / "data/cluster/2"
    line = "a" * 40 + " 127.0.0.1:1@2 {} - 0 0 4 connected{}\n"
    (own / "nodes.conf").write_text(line.format("myself,master", " 0-8191"))
    (peer / "nodes.conf").write_text(line.format("master,fail", slots_as_a_peer_knows))
    (own / "appendonlydir").mkdir()
    (own / "incomplete").touch()
    if slots_as_a_peer_knows:
        with pytest.raises(SetupFailed, match="just after a failover"):
            start()
    else:
        start()
    assert (own / "appendonlydir").exists() == bool(slots_as_a_peer_knows)
