from dataclasses import replace

import pytest

from forkyard.errors import SandboxMoved
from forkyard.graph.statement import Statement
from forkyard.kit import Answer, NoArguments, Reader, tool
from support.local import Local, toy_scenario

toy_module = toy_scenario()
POUR = {"tank": "north", "litres": 5}


def test_the_evidence_can_be_run_again_as_it_stands(toy):
    box = toy.open()
    (query,) = box.tool("levels")["queries"]
    again = box.enter().graph.read(Statement("again", query["cypher"]), **query["parameters"])
    assert (query["statement"], query["graph"]) == ("toy.tanks", "sandbox")
    assert len(again.rows) == query["rows"] == 3
    assert 0 < query["total_ms"] >= query["engine_ms"]


def test_an_unknown_name_is_an_answer_with_suggestions_and_changes_nothing(toy):
    answer = toy.open().tool("pour", POUR | {"tank": "nort"})
    assert (answer["shape"], answer["revision"]) == ("unknown_name", 0)
    assert answer["data"]["suggestions"][0]["value"] == "north"
    assert answer["queries"]


def test_a_what_if_sees_the_sandbox_and_leaves_it_alone(toy):
    box = toy.open()
    box.tool("pour", POUR)
    answer = box.tool("try_pour", {"litres": 100})
    assert (answer["data"]["total"], answer["revision"]) == (165, 1)
    assert [query["graph"] for query in answer["queries"]] == ["sandbox", "fork", "fork"]
    assert box.tool("levels")["data"]["total"] == 65
    assert toy.graphs("fork") == []


def interrupted_reader(toy, interruptions, reads_again=True):
    @tool("Read while another writes")
    def torn(world: Reader, arguments: NoArguments) -> Answer[toy_module.Levels]:
        """A write lands just after the first read."""
        answer = toy_module.levels(world, arguments)
        if next(interruptions, None):
            box.tool("pour", POUR)
        if reads_again:
            world.read(toy_module.NAMES)
        return answer

    scenario = replace(toy_module.scenario, tools=[*toy_module.scenario.tools, torn])
    box = Local(toy.store.config, [scenario]).open()
    return box


def test_a_read_that_a_write_overtakes_is_made_again(toy):
    answer = interrupted_reader(toy, iter([True])).tool("torn")
    assert (answer["data"]["total"], answer["revision"], len(answer["queries"])) == (65, 1, 2)


def test_a_write_after_the_only_read_leaves_the_answer_at_the_revision_that_it_saw(toy):
    answer = interrupted_reader(toy, iter([True]), reads_again=False).tool("torn")
    assert (answer["data"]["total"], answer["revision"]) == (60, 0)


def test_a_read_that_is_always_overtaken_is_refused_rather_than_mixed(toy):
    with pytest.raises(SandboxMoved, match="kept changing"):
        interrupted_reader(toy, iter([True] * 10)).tool("torn")
