"""Three shards with replicas, under two sites: two web processes, and two of each worker."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from forkyard.sandboxes import pool, registry
from forkyard.worlds import log, templates
from support.api import Box, Visitor, ok
from support.people import store_of
from support.routes import figures
from support.stack import PLUGINS, Engines, Site, wait_for

SETTINGS = {"pool_size": 1, "run_workers": 1, "what_if_workers": 1, "sandboxes_per_visitor": 50}
POUR = {"tank": "east", "litres": 1}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    with Engines(home, shards=3) as running:
        yield running
    shutil.rmtree(home)


@pytest.fixture(scope="module")
def sites(cluster):
    with ExitStack() as stack:
        env = {"PYTHONPATH": str(PLUGINS)}
        yield [stack.enter_context(Site(cluster, env=env, **SETTINGS)) for _ in range(2)]


@pytest.fixture
def store(sites):
    return store_of(sites[0].config)


def graph_of(store, box):
    return store.server.graph(registry.find(store, box.id)["sandbox"]["graph"])


def tag_of(graph):
    return graph.name.partition("{")[2].partition("}")[0]


def test_each_shard_has_its_own_template_pool_and_replica(store):
    shards = store.server.shards()
    assert [len(shard.replicas) for shard in shards] == [1, 1, 1]
    for template in templates.current_templates(store):
        builds = template.by_shard()
        assert len(template.builds) == 3
        assert [tag_of(build.graph) for build in builds.values()] == [s.tag for s in shards]
        wait_for(
            lambda b=builds: all(pool.spares_on_shard(store, each) == 1 for each in b.values())
        )


def test_sandboxes_spread_evenly_whichever_site_opens_them(sites, store):
    visitors = [Visitor(site.url) for site in sites]
    with ThreadPoolExecutor(6) as threads:
        boxes = list(threads.map(lambda turn: visitors[turn % 2].open(), range(18)))
    assert list(Counter(graph_of(store, box).shard.tag for box in boxes).values()) == [6, 6, 6]


def test_a_sandbox_and_its_forks_stay_under_one_tag(sites, store, gate):
    visitor = Visitor(sites[0].url)
    tag = tag_of(graph_of(store, box := visitor.open()))
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    forks = wait_for(lambda: [each for each in store.namer.existing() if each.holder == run_id])
    assert [tag_of(each.graph) for each in forks] == [tag]
    gate.touch()
    assert Visitor(sites[1].url, visitor.token).ended(run_id)["state"] == "finished"
    box.reset()
    assert tag_of(graph_of(store, box)) == tag


def test_every_shard_gives_the_numbers_of_a_lone_server(sites, store, local):
    lone = local.open("transit")
    expected = lone.run()
    visitor = Visitor(sites[0].url)
    boxes = [visitor.open("transit") for _ in range(3)]
    assert len({graph_of(store, box).shard for box in boxes}) == 3
    run = Box(Visitor(sites[1].url, visitor.token), boxes[0].id).run()
    assert figures([run["result"], run["steps"]]) == figures(
        [expected["result"], expected["steps"]]
    )
    for box in boxes:
        box.tool("close_stretch", run["arguments"])
        assert box.get()["digest"] == lone.get()["digest"]
        assert box.tool("who_is_hit")["data"] == expected["steps"][1]["answer"]["data"]


def test_a_failover_of_the_registrys_shard_is_survived(cluster, sites, store):
    visitor = Visitor(sites[0].url)
    boxes = [visitor.open() for _ in range(3)]
    for box in boxes:
        box.tool("pour", POUR, key="before")
    logs = [log.events(graph_of(store, box)) for box in boxes]
    old = store.registry.shard.primary
    (replica,) = store.registry.shard.replicas
    pid = old.command("INFO", "server")["process_id"]
    name = next(name for name in cluster.names if cluster.pid(name) == pid)
    cluster.kill(name)

    for site in sites:
        for box in boxes:
            there = Box(Visitor(site.url, visitor.token), box.id)
            wait_for(lambda b=there: b.post("tools/pour", POUR, key="after").is_success, "failover")
    assert wait_for(lambda: store.registry.shard.primary is replica)
    for box, before in zip(boxes, logs, strict=True):
        *kept, _ = log.events(graph_of(store, box))
        assert kept == before
    assert {visitor.open().run()["state"] for _ in range(3)} == {"finished"}

    cluster.start(name)
    wait_for(lambda: store.registry.shard.replicas == (old,), "the old primary to be a replica")
    assert ok(visitor.get("/sandboxes"))["results"][-1]["revision"] == 2
