"""Whatever is done to a sandbox, its world is that of the surviving writes, made straight through.

The model here is a plain list of writes. It shares no code with replay, swaps or bundles.
"""

from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from forkyard.bundles.operations import import_sandbox
from forkyard.core.catalog import Catalog
from forkyard.errors import Conflict
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.runs.tool_execution import make_random_move
from forkyard.sandboxes.operations import delete_sandbox, list_sandboxes
from forkyard.worlds import forks
from forkyard.worlds.digest import digest
from support.local import Local, toy_scenario

SCENARIOS = {each.id: each for each in (*Catalog.installed(), toy_scenario().scenario)}
ACTS = ["move", "move", "reset", "undo", "rewind", "rebuild", "hibernate", "export and import"]
EVERY_ACT = ["move", "hibernate", "reset", "move", "undo", "rebuild", "rewind", "move", "undo"]


@pytest.fixture(scope="module")
def services(engines):
    limits = {"pool_size": 0, "undo_depth": 100, "bundles_per_minute": 1000}
    return Local(engines.config, SCENARIOS.values(), namespace="property", **limits)


class Model:
    def __init__(self, box):
        self.box = box
        self.writes = []
        self.undoable = []
        self.revision = 0

    def act(self, name, seed):
        moved = getattr(self, name.replace(" ", "_"))(seed)
        revision = self.box.enter().revision() if name != "hibernate" else self.revision
        assert revision > self.revision if moved else revision == self.revision
        self.revision = revision

    def move(self, seed):
        caller, random, known = self.box.caller, Random(seed), len(self.writes)
        for _ in range(3):
            sandbox = self.box.enter()
            make_random_move(caller.services, sandbox, random)
        self.writes = self.writes + self.box.events()[known:]
        return len(self.writes) > known

    def reset(self, _):
        if self.writes or not self.undoable:
            self.undoable.append(self.writes)
        self.writes = []
        return self.box.reset()

    def undo(self, _):
        if not self.undoable:
            with pytest.raises(Conflict):
                self.box.undo()
            return False
        self.writes = self.undoable.pop()
        return self.box.undo()

    def rewind(self, seed):
        dropped = seed % (len(self.writes) + 1)
        self.undoable.append(self.writes)
        self.writes = self.writes[: len(self.writes) - dropped]
        return self.box.rewind(self.revision - dropped)

    def rebuild(self, _):
        rebuild_sandbox(self.box.caller, self.box.id)

    def hibernate(self, _):
        self.box.hibernate()
        assert list_sandboxes(self.box.caller, 0, 1)[0].hibernating

    def export_and_import(self, _):
        old = self.box
        self.box = type(old)(old.caller, import_sandbox(old.caller, old.export()).id)
        self.undoable = []
        delete_sandbox(old.caller, old.id)
        return True


def straight_through(services, scenario, template, writes):
    with forks.of_template(services.store, template) as (graph, _):
        for write in writes:
            envelope = {"_at": write.at, "_event": {"_key": write.idempotency.key}, "_bytes": 0}
            sent = write.parameters | envelope
            statement = scenario.write(write.statement, write.version).statement_for(sent)
            assert graph.write(statement, **sent, _room=None, _after=None).rows
        return digest(graph)[0]


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_digest_is_that_of_the_same_writes_on_the_same_clock(services, name):
    assert SCENARIOS[name].random_move, f"Give {name} a random_move."
    acts = st.tuples(st.sampled_from(ACTS), st.integers(0, 999))

    # A real world takes far longer than the toy to copy and to digest.
    @settings(max_examples=15 if name == "toy" else 3)
    @example([(act, 2) for act in (*EVERY_ACT, "export and import", "move")])
    @given(st.lists(acts, min_size=4, max_size=12))
    def holds(sequence):
        check_against_model(services, name, sequence)

    holds()


def check_against_model(services, name, acts):
    model = Model(services.open(name))
    for act in [("move", 0), *acts]:
        model.act(*act)
    sandbox = model.box.enter()
    expected = straight_through(services, SCENARIOS[name], sandbox.template, model.writes)
    assert digest(sandbox.graph)[0] == model.box.get()["digest"] == expected
    assert [each.idempotency for each in model.box.events()] == [
        each.idempotency for each in model.writes
    ]
    delete_sandbox(model.box.caller, model.box.id)
