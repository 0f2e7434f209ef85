from dataclasses import replace

import pytest

from forkyard.kit import Answer, NoArguments, Reader, procedure, tool
from support.local import Local, toy_scenario

toy_module = toy_scenario()
POUR = {"tank": "north", "litres": 5}


def as_loaded(template):
    return toy_module.levels(template, NoArguments())


@tool("Read the gauges as they were loaded")
def at_first(world: Reader, _: NoArguments) -> Answer[toy_module.Levels]:
    """From the template."""
    return world.once_per_template(as_loaded)


@tool("Read the gauges once in a run")
def once(world: Reader, arguments: NoArguments) -> Answer[toy_module.Levels]:
    """The key is the same everywhere, so only the run keeps answers apart."""
    return world.once_per_run("levels", lambda: toy_module.levels(world, arguments))


@procedure("Read twice")
def twice(run, _: NoArguments) -> toy_module.Levels:
    """Two steps."""
    run.call(once)
    return run.call(once).data


@pytest.fixture
def installation(toy):
    usual = toy_module.scenario
    tools, procedures = [*usual.tools, at_first, once], [*usual.procedures, twice]
    return Local(toy.store.config, [replace(usual, tools=tools, procedures=procedures)])


def evidence(answer):
    return [(query["statement"], query["graph"], query["earlier"]) for query in answer["queries"]]


def test_a_templates_read_is_shared_labelled_and_untouched_by_any_sandbox(installation):
    first, second = installation.open(), installation.open()
    first.tool("pour", POUR)
    assert first.tool("at_first")["data"]["total"] == 60
    again = second.tool("at_first")
    assert (again["data"]["total"], evidence(again)) == (60, [("toy.tanks", "template", True)])


def test_a_run_shares_work_among_its_steps_and_with_nothing_else(installation):
    box = installation.open()
    for total in (65, 70):
        box.tool("pour", POUR)
        first, second = (step["answer"] for step in box.run("twice")["steps"])
        assert first["data"]["total"] == second["data"]["total"] == total
        assert [earlier for *_, earlier in evidence(first) + evidence(second)] == [False, True]
        assert evidence(box.tool("once")) == [("toy.tanks", "sandbox", False)]
