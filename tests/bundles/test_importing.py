import gzip
import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forkyard.bundles.operations import export_sandbox, import_sandbox, record_run
from forkyard.bundles.texts import UNKNOWN
from forkyard.errors import BadInput, Conflict, OverQuota, Refusal, SandboxMoved, TooLarge
from forkyard.graph.statement import Statement
from forkyard.history.timeline import list_events
from forkyard.kit import Layout
from forkyard.kit.models import dump
from forkyard.runs.operations import get_run, list_decisions, list_runs
from forkyard.sandboxes.operations import delete_sandbox
from support.local import Local

NODES = Statement("test.nodes", "MATCH (n) WHERE NOT n:Grant RETURN count(n) AS nodes")


@pytest.fixture
def box(toy):
    """An approved plan, and then a run whose plans are still open."""
    box = toy.open()
    box.approve(box.run()["result"]["decision_id"])
    box.run(None, {"tank": "east"})
    return box


@pytest.fixture
def document(box):
    return json.loads(gzip.decompress(box.export()))


@pytest.fixture
def elsewhere(toy):
    """Another installation with the same scenario."""
    namespace = f"{toy.store.config.namespace}_b"
    return toy.configured(namespace=namespace, secret_key="another", bundles_per_minute=1000)


def footprint(local):
    counts = [graph.read(NODES).rows for graph in (local.store.registry, local.store.journal)]
    return counts, local.graphs("copy"), local.graphs("fork")


def refused(local, content, kind=BadInput):
    """The refusal of a file, which must leave everything as it was."""
    was = footprint(local)
    with pytest.raises(kind) as refusal:
        local.import_(content if isinstance(content, bytes) else json.dumps(content).encode())
    assert footprint(local) == was
    return refusal.value


def test_another_installation_gets_the_same_world_and_the_same_evidence(box, elsewhere):
    copy = elsewhere.import_(box.export())
    assert (copy.get()["digest"], copy.get()["imported"]) == (box.get()["digest"], True)
    assert [event.at for event in copy.events()] == [event.at for event in box.events()]
    runs = [
        [get_run(each.caller, run.id) for run in list_runs(each.caller, each.id, 0, 9)]
        for each in (box, copy)
    ]
    assert len(runs[1]) == 2
    for original, imported in zip(*runs, strict=True):
        assert (imported.steps, imported.result) == (original.steps, original.result)
        assert (imported.imported, imported.event) == (True, original.event)


def test_approvals_show_as_imported_and_open_plans_must_be_verified_again(toy, box):
    copy = toy.import_(box.export())
    decisions = list_decisions(copy.caller, copy.id, 0, 10)
    (approved,) = (each for each in decisions if each.state == "approved")
    assert (approved.receipt.imported, approved.receipt.sandbox_id) == (True, copy.id)
    assert {each.imported for each in list_events(copy.caller, copy.id, 0, 10)} == {True}
    with pytest.raises(SandboxMoved, match="came in a bundle"):
        copy.approve(decisions[0].id)
    assert not copy.approve(copy.run()["result"]["decision_id"])["imported"]
    assert box.approve(decisions[0].id)["outcome"] == "approved"


def test_a_sandbox_stays_imported_whatever_is_done_to_it(toy, box):
    copy = toy.import_(box.export())
    copy.reset()
    copy.hibernate()
    assert copy.undo()["imported"]
    assert {run.imported for run in list_runs(copy.caller, copy.id, 0, 10)} == {True}


def test_a_bundle_holds_no_cypher_and_no_token(box):
    text = gzip.decompress(box.export()).decode()
    assert "toy.pour" in text
    for secret in ("MATCH", "cypher", box.caller.grant.id, box.caller.grant.owner):
        assert secret not in text


def test_evidence_of_a_statement_that_is_unknown_here_says_so(toy, document):
    document["runs"][0]["steps"][0]["answer"]["queries"][0]["text"] = "0" * 32
    copy = toy.import_(json.dumps(document).encode())
    run = get_run(copy.caller, list_runs(copy.caller, copy.id, 0, 10)[-1].id)
    assert run.steps[0].answer.queries[0].cypher == UNKNOWN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_was_unpacked_and_saved_again_reads_the_same(toy, document, encoding):
    text = json.dumps(document, indent=2, sort_keys=True).replace("\n", "\r\n") + "\r\n"
    assert toy.import_(text.encode(encoding)).get()["digest"] == document["digest"]


def test_a_repeated_key_imports_once(toy, box):
    caller, content = toy.caller(), box.export()
    first, again = (import_sandbox(caller, content, key="once") for _ in range(2))
    assert (first.id, len(list_runs(caller, again.id, 0, 10))) == (again.id, 2)


def test_an_import_counts_against_the_quota(toy, box):
    caller = replace(box.caller, services=toy.configured(sandboxes_per_visitor=1).services)
    with pytest.raises(OverQuota):
        import_sandbox(caller, box.export())
    assert len(toy.graphs("copy")) == 1


def test_another_version_of_the_dataset_is_the_wrong_template(toy, box, tmp_path):
    (tmp_path / "tanks.json").write_text('{"north": 1, "east": 1}')
    scenario = toy.services.catalog["toy"]
    dataset = replace(scenario.datasets[0], path=tmp_path / "tanks.json")
    namespace = f"{toy.store.config.namespace}_b"
    other = Local(toy.store.config, [replace(scenario, datasets=[dataset])], namespace=namespace)
    refusal = refused(other, box.export())
    assert (refusal.code, "another version" in refusal.detail) == ("wrong_template", True)


def test_a_newer_format_is_refused_before_its_content_is_judged(toy, document):
    refusal = refused(toy, document | {"version": 3, "events": "in a new shape"})
    assert (refusal.code, "format 3" in refusal.detail) == ("bundle_too_new", True)


@pytest.mark.parametrize(
    "content", [b"", b"a,b\n1,2", b"[]", b"PK\x03\x04", gzip.compress(b"{}", mtime=0)]
)
def test_another_kind_of_file_is_not_a_bundle(toy, content):
    assert refused(toy, content).code == "not_a_bundle"


def test_a_recording_is_told_apart(toy, box):
    recording = record_run(box.caller, list_runs(box.caller, box.id, 0, 1)[0].id)
    assert "can be played but not imported" in refused(toy, dump(recording)).detail


def test_a_cut_or_corrupted_file_is_damaged(toy, box):
    content = box.export()
    flipped = content[:200] + bytes([content[200] ^ 1]) + content[201:]
    for broken in (content[:-5], content[:100], flipped, gzip.decompress(content)[:-9]):
        assert refused(toy, broken).code == "bundle_damaged"


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("events.0.statement", "MATCH (n) DELETE n", "not among the queries"),
        ("events.0.statement", "toy.tanks", "not among the queries"),
        ("events.0.cypher", "MATCH (n) DELETE n", "Extra inputs"),
        ("events.0.version", 7, "version 7"),
        ("events.1.parameters.litres", "8", "event 2: litres"),
        ("events.1.parameters._at", 1, "event 2: _at"),
        ("events.1.parameters.note", "\x00", "NUL"),
        ("events.1.parameters.tank", "west", "Event 2, toy.pour, doesn't fit"),
        ("events.1.parameters.litres", 9, "digest"),
        ("events.1.at", 5, "digest"),
        ("events.1.at", -1, "events.1.at"),
        ("runs.0.procedure", "dance", "no procedure"),
        ("runs.0.result.total", "many", "run 1: total"),
        ("runs.0.revision", 99, "later than"),
        ("runs.0.steps.1.answer.data", {}, "litres"),
        ("runs.0.steps.1.number", 1, "out of order"),
    ],
)
def test_an_edited_file_is_refused_with_the_place_at_fault(toy, document, path, value, cause):
    *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
    target = document
    for part in parents:
        target = target[part]
    target[last] = value
    refusal = refused(toy, document)
    assert (refusal.code, cause in refusal.detail) == ("bundle_damaged", True), refusal.detail


def test_an_event_cannot_be_counted_twice(toy, document):
    document["events"].insert(2, document["events"][1])
    assert "Event 3" in refused(toy, document).detail


def test_oversized_files_are_refused_however_small_they_pack(toy, box):
    small = toy.configured(bundle_bytes=100_000)
    for content in (b" " * 400_001, b"[" + b"[]," * 40_000):
        assert refused(small, gzip.compress(content), TooLarge).code == "bundle_too_large"
    assert (
        "2 writes" in refused(toy.configured(events_per_sandbox=2), box.export(), TooLarge).detail
    )


def test_what_could_not_be_imported_is_not_exported(toy, box):
    caller = replace(box.caller, services=toy.configured(bundle_bytes=500).services)
    with pytest.raises(Conflict, match="too large to export"):
        export_sandbox(caller, box.id)


def places(value):
    """Every container in a document, with each of its keys."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


ODD_VALUES = [None, True, -1, 2**70, 1.5, 1e308, "", "\x00", "x" * 300, "9999-99", [], {}, [[None]]]


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.integers(0, 10_000), value=st.sampled_from(ODD_VALUES))
def test_whatever_is_edited_the_file_is_refused_or_opens_whole(elsewhere, document, place, value):
    edited = json.loads(json.dumps(document))
    found = list(places(edited))
    container, key = found[place % len(found)]
    container[key] = value
    with suppress(BadInput):
        copy = elsewhere.import_(json.dumps(edited).encode())
        try:
            assert copy.hibernate()
            assert copy.get()["digest"] == document["digest"]
            for run in list_runs(copy.caller, copy.id, 0, 10):
                json.dumps(dump(get_run(copy.caller, run.id)), allow_nan=False)
            list_decisions(copy.caller, copy.id, 0, 10)
            list_events(copy.caller, copy.id, 0, 10)
        except Refusal as refusal:
            pytest.fail(f"It opened, and then: {refusal}")
        delete_sandbox(copy.caller, copy.id)


def test_a_bundle_made_on_a_datasets_earlier_blueprint_opens_if_that_is_listed(toy, box):
    scenario, made_on = toy.services.catalog["toy"], box.get()["version"]

    def later_release(name, earlier):
        def blueprint(dataset):
            return replace(scenario.blueprint(dataset), shared={"more": Layout([], [])})

        datasets = [replace(scenario.datasets[0], earlier=earlier)]
        changed = replace(scenario, blueprint=blueprint, datasets=datasets)
        return Local(toy.store.config, [changed], namespace=f"{toy.store.config.namespace}_{name}")

    with pytest.raises(BadInput, match="This site has another version"):
        later_release("b", {}).import_(box.export())
    site = later_release("c", {made_on: scenario.blueprint})
    imported = site.import_(box.export()).get()
    assert (imported["version"], imported["digest"]) == (made_on, box.get()["digest"])
    assert site.open().get()["version"] != made_on
