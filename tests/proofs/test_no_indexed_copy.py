"""The server that holds tenants' data never copies a graph that has an index."""

from random import Random

import pytest

from forkyard.backups import archive
from forkyard.bundles.operations import record_run
from forkyard.console.operations import query_sandbox
from forkyard.core.catalog import Catalog
from forkyard.graph.copier import try_copy
from forkyard.graph.copy_queue import Priority
from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.history.timeline import call_tool_as_of, diff_sandbox
from forkyard.runs.tool_execution import make_random_move
from forkyard.sandboxes.sandbox_forks import MAX_REPLAYED
from forkyard.upkeep import rounds, startup
from forkyard.worlds import log
from support.monitor import watching_copies
from support.stack import wait_for


@pytest.mark.parametrize("name", [scenario.id for scenario in Catalog.installed()])
def test_through_a_run_the_console_and_every_way_back(local, name):
    scenario, random = local.services.catalog[name], Random(0)
    with watching_copies(local.store) as copied:
        box = local.open(name)
        caller, run = box.caller, box.run()
        assert run["state"] == "finished"
        if decision := run["result"]["decision_id"]:
            box.approve(decision)
        query_sandbox(caller, box.id, {"cypher": "MATCH (n) RETURN count(n)"})
        record_run(caller, run["id"])
        imaged = log.length(box.enter().graph)
        while log.length(box.enter().graph) <= imaged + MAX_REPLAYED.events:
            make_random_move(local.services, box.enter(), random)
        long_logged = box.enter().graph.name
        query_sandbox(caller, box.id, {"cypher": "MATCH (n) RETURN count(n)"})
        call_tool_as_of(caller, box.id, 1, scenario.picture.name, {})
        diff_sandbox(caller, box.id, 1)
        box.rewind(1)
        assert box.hibernate()
        rebuild_sandbox(caller, box.id)
        box.reset()
        local.import_(box.export())
        template = box.enter().template
        template.copy(local.store, Priority.REFILL).delete()
    assert long_logged in copied
    assert copied.count(template.source(local.store).graph.name) >= 2


def test_through_a_start_the_pool_and_a_backup(toy, tmp_path):
    with watching_copies(toy.store) as copied:
        startup.prepare(toy.services)
        rounds.refill(toy.services)
        toy.open().run()
        archive.write(toy.store, tmp_path / "site.zip")
    assert copied


def test_the_watch_can_fail(toy):
    def copy_with_an_index():
        scratch = toy.store.copier.scratch(beside=toy.store.registry, same_server=True)
        with watching_copies(toy.store), scratch as graph:
            ensure_indexes(graph, [Index("Tank", "id")])
            # The name is taken, so the server refuses it before it starts any timer.
            with pytest.raises(Exception, match="already exists"):
                wait_for(lambda: try_copy(graph, toy.store.registry))

    with pytest.raises(AssertionError, match="had an index"):
        copy_with_an_index()
