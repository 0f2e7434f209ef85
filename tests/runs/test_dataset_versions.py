"""A replaced dataset stays, so that exports made on it import, until its owner deletes it."""

import json

import pytest

from forkyard.bundles.operations import export_sandbox, import_sandbox
from forkyard.datasets import library, versions
from forkyard.errors import BadInput, OverQuota
from forkyard.graph.statement import Statement
from forkyard.runs import upkeep
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes.operations import delete_sandbox, open_sandbox
from forkyard.worlds import templates


@pytest.fixture
def desk(toy):
    return toy.desk()


@pytest.fixture
def bring(toy, desk, tmp_path):
    def import_(litres, services=toy.services):
        (path := tmp_path / "tanks").write_text(json.dumps({"north": litres}))
        how = {"owner": desk.grant.owner, "replacing": True, "progress": lambda *_: None}
        return library.import_dataset(
            services, services.catalog["toy"], "mine", {"tanks": path}, {}, **how
        )

    return import_


def exported(desk):
    box = open_sandbox(desk, "toy", "mine")[0]
    content = export_sandbox(desk, box.id)
    delete_sandbox(desk, box.id)
    return content


def litres_in(desk, content):
    box = import_sandbox(desk, content)
    total = call_tool(desk, box.id, "levels", {}).data["total"]
    delete_sandbox(desk, box.id)
    return total


def earlier(toy, desk):
    upkeep.reap(toy.services)
    return [each.id for each in library.earlier_versions(toy.services, desk.grant.owner)]


def test_an_export_imports_until_its_version_is_deleted_and_again_once_it_is_back(toy, desk, bring):
    first, content = bring(1), exported(desk)
    second, _ = bring(2), bring(3)
    assert earlier(toy, desk) == [second.id, first.id]
    assert litres_in(desk, content) == 1

    versions.delete(toy.services, first)
    assert earlier(toy, desk) == [second.id]
    with pytest.raises(BadInput, match=f"version {first.id[:8]} .* has another version"):
        import_sandbox(desk, content)
    with pytest.raises(BadInput, match="no such dataset that you can open"):
        toy.import_(content)
    assert bring(1).id == first.id
    assert litres_in(desk, content) == 1


def test_a_version_that_is_imported_again_is_the_present_one(toy, desk, bring):
    first, second = bring(1), bring(2)
    assert bring(1).id == first.id
    assert earlier(toy, desk) == [second.id]


def test_removing_a_dataset_takes_its_versions_but_not_from_a_sandbox(toy, desk, bring):
    first, box = bring(1), open_sandbox(desk, "toy", "mine")[0]
    second = bring(2)
    assert versions.describe(toy.services, first).sandboxes == 1
    library.remove(toy.services, second)
    third = bring(3)
    assert earlier(toy, desk) == []
    assert {each.id for each in templates.imported(toy.store)} == {first.id, third.id}
    assert call_tool(desk, box.id, "levels", {}).data["total"] == 1


def test_at_the_limit_a_replacement_is_refused_and_nothing_is_dropped(toy, desk, bring):
    strict = toy.configured(versions_per_instructor=1).services
    first, _ = bring(1, strict), bring(2, strict)
    with pytest.raises(OverQuota, match="limit of 1 earlier"):
        bring(3, strict)
    assert earlier(toy, desk) == [first.id]


def test_an_owners_versions_go_with_their_account(toy, desk, bring):
    bring(1), bring(2)
    library.disown(toy.services, desk.grant.owner)
    upkeep.reap(toy.services)
    assert templates.imported(toy.store) == []


def test_a_version_that_format_1_still_had_is_kept_from_then_on(toy, desk, bring):
    first, _ = bring(1), bring(2)
    toy.store.registry.write(Statement("test.unmark", "MATCH (t:Template) SET t.replaced = null"))
    templates.keep_replaced(toy.store)
    assert earlier(toy, desk) == [first.id]
