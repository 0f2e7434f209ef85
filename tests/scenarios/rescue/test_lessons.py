"""Lessons come from the record, and belong to the visitor."""

from dataclasses import replace

from forkyard.access import grants
from forkyard.sandboxes import registry
from forkyard.worlds import lessons
from support.rescue import FIRST, SITE, Exercise


def test_they_are_derived_once_and_outlive_a_rewind_and_a_reset(kotka, local):
    kotka.tell_the_story()
    learnt = kotka.do("end_exercise")["lessons"]
    values = {each["kind"]: each["value"] for each in learnt}
    assert values == {"late_report": 220, "wait": 10, "silence": 220, "refusals": 1}
    assert kotka.do("end_exercise")["lessons"] == learnt
    assert kotka.do("claim", team=FIRST, worksite="A-1")["outcome"] == "ENDED"
    assert kotka.report({"team": FIRST, "worksite": SITE}, live=4)["escalated"]
    assert "has ended" in kotka.run("swarm")["reason"]

    kotka.rewind(1)
    assert kotka.do("recall_lessons")["lessons"] == learnt
    kotka.reset()
    assert kotka.do("recall_lessons")["lessons"] == learnt
    kotka.fall_silent(minutes=70)
    (later,) = kotka.do("end_exercise")["lessons"]
    assert kotka.do("recall_lessons")["lessons"] == [*learnt, later]
    assert local.open("rescue").tool("recall_lessons")["data"]["lessons"] == []


def test_they_follow_a_visitor_who_signs_in_and_go_when_nobody_can_ask(local):
    box, store = local.open("rescue"), local.store
    visitor = Exercise(box.caller, box.id)
    visitor.fall_silent()
    learnt = visitor.do("end_exercise")["lessons"]
    later = grants.new_visitor(store)
    registry.transfer_visitor(store, box.caller.grant, later)
    lessons.delete_unowned(store)
    assert (
        Exercise(replace(box.caller, grant=later), box.id).do("recall_lessons")["lessons"] == learnt
    )
    assert lessons.of_owner(store, box.caller.grant.owner) == []

    grants.revoke(store, later)
    lessons.delete_unowned(store)
    assert lessons.of_owner(store, later.owner) == []


def test_the_oldest_make_way(local):
    graph, many = lessons.graph_of(local.store, "example"), lessons.MAX_LESSONS + 2
    same = {"scenario": "rescue", "dataset": "Example", "kind": "wait", "text": "An example."}
    graph.write(lessons.KEEP, lessons=[same | {"value": value} for value in range(many)])
    assert [row["value"] for row in lessons.of_owner(local.store, "example")] == [*range(2, many)]
    lessons.erase(local.store, "example")
