"""A replaced dataset stays, so that exports made on it import, until its owner deletes it."""

import json

import pytest

from forkyard.bundles.operations import export_sandbox, import_sandbox
from forkyard.datasets import library, versions
from forkyard.errors import BadInput, OverQuota
from forkyard.graph.statement import Statement
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes.operations import delete_sandbox, open_sandbox
from forkyard.upkeep import rounds
from forkyard.worlds import templates


@pytest.fixture
def caller(toy):
    return toy.caller()


@pytest.fixture
def bring(toy, caller, tmp_path):
    def import_(litres, services=toy.services):
        (path := tmp_path / "tanks").write_text(json.dumps({"north": litres}))
        how = {"owner": caller.grant.owner, "replacing": True, "progress": lambda *_: None}
        return library.import_dataset(
            services, services.catalog["toy"], "mine", {"tanks": path}, {}, **how
        )

    return import_


def exported(caller):
    box = open_sandbox(caller, "toy", "mine")[0]
    content = export_sandbox(caller, box.id)
    delete_sandbox(caller, box.id)
    return content


def litres_in(caller, content):
    box = import_sandbox(caller, content)
    total = call_tool(caller, box.id, "levels", {}).data.total
    delete_sandbox(caller, box.id)
    return total


def earlier(toy, caller):
    rounds.reap(toy.services)
    return [each.id for each in library.earlier_versions(toy.services, caller.grant.owner)]


def test_an_export_imports_until_its_version_is_deleted_and_again_once_it_is_back(
    toy, caller, bring
):
    first, content = bring(1), exported(caller)
    second, _ = bring(2), bring(3)
    assert earlier(toy, caller) == [second.id, first.id]
    assert litres_in(caller, content) == 1

    versions.delete(toy.services, first)
    assert earlier(toy, caller) == [second.id]
    with pytest.raises(BadInput, match=f"version {first.id[:8]} .* has another version"):
        import_sandbox(caller, content)
    with pytest.raises(BadInput, match="no such dataset that you can open"):
        toy.import_(content)
    assert bring(1).id == first.id
    assert litres_in(caller, content) == 1


def test_a_version_that_is_imported_again_is_the_present_one(toy, caller, bring):
    first, second = bring(1), bring(2)
    assert bring(1).id == first.id
    assert earlier(toy, caller) == [second.id]


def test_removing_a_dataset_takes_its_versions_but_not_from_a_sandbox(toy, caller, bring):
    first, box = bring(1), open_sandbox(caller, "toy", "mine")[0]
    second = bring(2)
    assert versions.describe(toy.services, first).sandboxes == 1
    library.remove(toy.services, second)
    third = bring(3)
    assert earlier(toy, caller) == []
    assert {each.id for each in templates.imported(toy.store)} == {first.id, third.id}
    assert call_tool(caller, box.id, "levels", {}).data.total == 1


def test_at_the_limit_a_replacement_is_refused_and_nothing_is_dropped(toy, caller, bring):
    strict = toy.configured(versions_per_instructor=1).services
    first, _ = bring(1, strict), bring(2, strict)
    with pytest.raises(OverQuota, match="limit of 1 earlier"):
        bring(3, strict)
    assert earlier(toy, caller) == [first.id]


def test_an_owners_versions_go_with_their_account(toy, caller, bring):
    bring(1), bring(2)
    library.disown(toy.services, caller.grant.owner)
    rounds.reap(toy.services)
    assert templates.imported(toy.store) == []


def test_a_version_that_format_1_still_had_is_kept_from_then_on(toy, caller, bring):
    first, _ = bring(1), bring(2)
    toy.store.registry.write(Statement("test.unmark", "MATCH (t:Template) SET t.replaced = null"))
    templates.keep_replaced(toy.store)
    assert earlier(toy, caller) == [first.id]
