"""Saving alternatives, returning to them, and how long they last."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from secrets import token_hex

import pytest

from forkyard.access import grants
from forkyard.bundles.operations import copy_shared_run, share_run
from forkyard.errors import BadInput, Forbidden, NotFound, OverQuota, Refusal, TooLarge
from forkyard.runs.operations import get_run
from forkyard.sandboxes import undo_store, usage
from forkyard.sandboxes.operations import delete_sandbox
from forkyard.studies.comparing import call_tool_on_alternative, compare_alternatives
from forkyard.studies.saving import delete_alternative, list_alternatives, rename_alternative
from forkyard.upkeep import orphans
from support.local import LocalBox

TOTALS = {"One": {"total": 61}, "Five": {"total": 65}}


def pour(box, litres, note=""):
    box.tool("pour", {"tank": "north", "litres": litres, "note": note})


def total(box):
    return box.tool("levels")["data"]["total"]


def files(toy):
    return [name for name in toy.store.files.names() if name.startswith("alternative-")]


def code_of(action, *arguments):
    with pytest.raises(Refusal) as refused:
        action(*arguments)
    return refused.value.code


def agent_of(box):
    return box.held_by(grants.derive(box.caller.store, box.caller.grant, "agent", box.id))


@pytest.fixture
def box(toy):
    """Two alternatives that share no event. The sandbox is in the second."""
    box = toy.open()
    pour(box, 1)
    box.save("One")
    box.reset()
    pour(box, 5)
    box.save("Five")
    return box


def test_returning_gives_the_saved_world_and_can_be_undone(box):
    pour(box, 10)
    before = box.get()
    after = box.restore("one")
    assert (total(box), after["digest"]) == (61, box.alternatives()[0]["digest"])
    assert after["revision"] > before["revision"]
    assert box.undo()["digest"] == before["digest"]


def test_the_run_that_led_to_an_alternative_is_part_of_the_present_again(box):
    run = box.run()
    box.approve(run["result"]["decision_id"])
    box.save("Approved")
    box.restore("One")
    assert get_run(box.caller, run["id"]).before_reset
    box.restore("Approved")
    assert not get_run(box.caller, run["id"]).before_reset


def test_a_comparison_changes_nothing_and_each_figure_has_its_evidence(toy, box):
    pour(box, 10)
    before = box.get()
    compared = compare_alternatives(box.caller, box.id, ["start", "One", "now"])
    assert [each.figures["total"] for each in compared.alternatives] == [60, 61, 75]
    assert [len(each.changes) for each in compared.alternatives] == [0, 1, 2]
    (measure,), one = compared.measures, compared.alternatives[1]
    step = one.steps[measure.step - 1]
    answer = call_tool_on_alternative(box.caller, box.id, one.id, step.tool, {})
    assert (answer.data.total, answer.summary) == (61, step.summary)
    assert {query.statement for query in answer.queries} == set(step.statements) != set()
    assert (box.get()["revision"], toy.graphs("fork")) == (before["revision"], [])
    with pytest.raises(BadInput, match="can't be changed"):
        call_tool_on_alternative(box.caller, box.id, "now", "pour", {"tank": "north", "litres": 1})


def test_the_latest_eight_are_compared_unless_others_are_named(toy):
    box = toy.open()
    assert list(box.compare()) == ["Untouched", "Now"]
    names = [box.save(str(number))["name"] for number in range(9)]
    assert list(box.compare()) == names[1:]
    with pytest.raises(BadInput, match="at most 8"):
        box.compare(*names)
    with pytest.raises(BadInput, match="once"):
        box.compare("1", "1")
    with pytest.raises(NotFound, match="no alternative “10”"):
        box.compare("10")


def test_they_outlast_resets_undo_hibernation_and_the_reaper_but_not_their_sandbox(
    toy, box, monkeypatch
):
    box.rewind(box.get()["revision"] - 1)
    box.reset()
    undo_store.expire(toy.store, 2**47)
    assert box.hibernate()
    monkeypatch.setattr(orphans, "FILE_GRACE_SECONDS", -1)
    stray = toy.store.files.save("alternative-stray", b"")
    assert orphans.delete_files(toy.store, toy.store.server.now()) == [stray]
    assert box.compare() == TOTALS
    box.restore("Five")
    assert total(box) == 65
    delete_sandbox(box.caller, box.id)
    assert files(toy) == []


def test_a_repeated_request_counts_once(box):
    with ThreadPoolExecutor(4) as threads:
        saved = list(threads.map(lambda _: box.save("Again", key="k"), range(4)))
    assert saved == [box.alternatives()[2]] * 4
    assert code_of(box.save, "Another", "k") == "idempotency_key_reused"
    box.restore("One", key="k")
    pour(box, 2)
    box.restore("One", key="k")
    assert total(box) == 63


def test_names_are_unique_and_can_be_changed(toy, box):
    assert {code_of(box.save, name) for name in ("ONE", "now", "Start")} == {"name_taken"}
    assert {code_of(box.save, name) for name in ("Untouched", "O\u200bne")} == {"name_taken"}
    assert code_of(rename_alternative, box.caller, box.id, "One", "five") == "name_taken"
    rename_alternative(box.caller, box.id, "One", "ONE")
    delete_alternative(box.caller, box.id, "Five")
    assert box.compare() == {"ONE": {"total": 61}}
    assert (len(files(toy)), total(box)) == (1, 65)


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"alternatives_per_sandbox": 2}, "too_many_alternatives"),
        ({"alternatives_bytes": 20_000}, "too_many_alternatives"),
        ({"bytes_per_visitor": 15_000}, "storage_quota"),
    ],
)
def test_what_is_saved_is_bounded(toy, box, settings, code):
    pour(box, 1, token_hex(10_000))
    strict = LocalBox(replace(box.caller, services=toy.configured(**settings).services), box.id)
    assert code_of(strict.save, "Large") == code
    assert len(files(toy)) == len(box.alternatives()) == 2


def test_they_count_toward_the_quota_until_they_are_deleted(toy, box):
    def stored():
        return usage.stored_bytes(toy.store, usage.QuotaScope.of(box.enter())).owner

    pour(box, 1, token_hex(10_000))
    before = stored()
    box.save("Large")
    assert stored() > before + 10_000
    delete_alternative(box.caller, box.id, "Large")
    assert stored() == before


def test_an_agent_saves_and_compares_in_a_persons_sandbox_and_puts_nothing_in_place(box):
    agent = agent_of(box)
    box.approve(box.run()["result"]["decision_id"])
    agent.save("Approved")
    before = box.restore("One")
    assert list(agent.compare()) == ["One", "Five", "Approved"]
    with pytest.raises(Forbidden, match="only they can"):
        agent.restore("Approved")
    with pytest.raises(Forbidden):
        delete_alternative(agent.caller, box.id, "One")
    assert box.get()["revision"] == before["revision"]


def test_they_travel_in_a_bundle_and_never_in_a_link(toy, box):
    copy = toy.import_(box.export())
    assert copy.compare() == TOTALS
    assert [each["imported"] for each in copy.alternatives()] == [True, True]
    assert copy.restore("One")["digest"] == box.alternatives()[0]["digest"]
    assert toy.import_(copy.export()).compare() == TOTALS

    link, stranger = share_run(box.caller, box.run()["id"]), toy.caller()
    assert list_alternatives(stranger, copy_shared_run(stranger, link.token).id) == []


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda one: one["events"][0]["parameters"].update(litres=2), "alternative 1 don't make"),
        (lambda one: one["events"][0]["parameters"].update(tank="west"), "alternative 1: Event 1"),
        (lambda one: one["events"][0].update(statement="other"), "alternative 1, event 1"),
        (lambda one: one["line"].update(base=99), "later than the log's last"),
        (lambda one: one.update(name="five"), "one name"),
        (lambda one: one.update(name="now"), "every sandbox has"),
        (lambda one: one.update(name=" "), "alternatives.0.name"),
    ],
)
def test_an_edited_alternative_is_refused_and_leaves_nothing(toy, box, edit, message):
    document = json.loads(gzip.decompress(box.export()))
    edit(document["alternatives"][0])
    with pytest.raises(BadInput, match=message):
        toy.import_(json.dumps(document).encode())
    assert len(files(toy)) == 2


def test_a_bundle_brings_no_more_than_could_be_saved(toy, box):
    pour(box, 1, token_hex(10_000))
    box.save("Large")
    box.reset()
    content = box.export()
    for settings in ({"alternatives_per_sandbox": 2}, {"alternatives_bytes": 20_000}):
        with pytest.raises(TooLarge, match="alternatives"):
            toy.configured(**settings).import_(content)
    with pytest.raises(OverQuota):
        toy.configured(bytes_per_visitor=9000).import_(content)
