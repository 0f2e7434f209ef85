import json
from dataclasses import replace

import pytest

from forkyard.errors import SetupFailed
from forkyard.graph.statement import Statement
from forkyard.sandboxes.operations import delete_sandbox
from forkyard.upkeep import orphans, rounds, startup
from support.local import Local


def test_preparing_again_reuses_the_template(toy):
    before = toy.services.templates()
    startup.prepare(toy.services)
    assert toy.services.templates() == before
    assert set(toy.graphs("template")) == {before[0].graph, before[0].source(toy.store).graph}


def test_a_changed_dataset_serves_new_visitors_while_old_sandboxes_keep_theirs(toy, tmp_path):
    old = toy.open()
    rounds.refill(toy.services)
    (tmp_path / "tanks.json").write_text(json.dumps({"north": 1}))
    scenario = toy.services.catalog["toy"]
    changed = replace(
        scenario, datasets=[replace(scenario.datasets[0], path=tmp_path / "tanks.json")]
    )
    upgraded = Local(toy.store.config, [changed])

    def reap_thoroughly():
        rounds.reap(upgraded.services)
        orphans.delete_graphs(toy.store, set(), toy.store.server.now() + 10**9)

    old.hibernate()
    reap_thoroughly()
    old.reset()
    assert old.tool("levels")["data"]["total"] == 60
    assert upgraded.open().tool("levels")["data"]["total"] == 1
    delete_sandbox(old.caller, old.id)
    reap_thoroughly()
    (new,) = upgraded.services.templates()
    assert set(upgraded.graphs("template")) == {new.graph, new.source(toy.store).graph}
    assert len(toy.graphs("copy")) == 1


def test_data_from_a_newer_release_is_refused(toy):
    toy.store.registry.write(Statement("test.newer", "MATCH (f:Format) SET f.version = 99"))
    with pytest.raises(SetupFailed, match="format 99, from a newer Forkyard"):
        startup.prepare(toy.services)
