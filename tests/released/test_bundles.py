"""A bundle of each released format still opens whole. Add files here; never replace one.

1-transit-closure.json.gz is format 1: the first release's export of a run that closes the 7 from
Flushing-Main St to Mets-Willets Point, with its best plan approved. Its network derives from the
MTA's GTFS timetable, and its demand is modelled.

2-airline-alternatives.json.gz is format 2: the example airline's headline run with its best plan
approved, and an alternative from before the approval and one from after.
"""

import gzip
import json
from pathlib import Path

import pytest

from forkyard.bundles import texts
from forkyard.bundles.format import VERSION
from forkyard.errors import BadInput
from forkyard.kit.models import dump
from forkyard.runs.operations import get_run, list_decisions, list_runs
from forkyard.sandboxes.operations import delete_sandbox

FOLDER = Path(__file__).with_name("bundles")
DIGESTS = {
    "1-transit-closure.json.gz": "6347d12415e3084d6d9a23e8a3363e9be69e550abe8324e0b067423251db4481",
    "2-airline-alternatives.json.gz": (
        "366d55e14b3ac218da181bf9ee7973e78a7040d2ce119991df7bc50409376ab4"
    ),
}


def document_of(name):
    return json.loads(gzip.decompress((FOLDER / name).read_bytes()))


def test_every_format_has_a_bundle_here():
    assert {path.name for path in FOLDER.glob("*.gz")} == set(DIGESTS)
    assert {document_of(name)["version"] for name in DIGESTS} == set(range(1, VERSION + 1)), (
        "Export a small sandbox in the new format to tests/released/bundles, and list its digest."
    )


@pytest.mark.parametrize("name", DIGESTS)
def test_a_released_bundle_replays_to_its_digest_with_its_runs(local, name):
    document = document_of(name)
    try:
        box = local.import_((FOLDER / name).read_bytes())
    except BadInput as refusal:
        pytest.fail(
            f"{refusal.detail}\nPeople hold files like this one. Keep its format, its template, "
            "its writes and the shapes of its answers readable, and leave the file as it is."
        )
    assert box.get()["digest"] == DIGESTS[name]
    assert [event.at for event in box.events()] == [event["at"] for event in document["events"]]

    (stored,), (listed,) = document["runs"], list_runs(box.caller, box.id, 0, 10)
    run = dump(get_run(box.caller, listed.id))
    assert [step["answer"]["summary"] for step in run["steps"]] == [
        step["answer"]["summary"] for step in stored["steps"]
    ]
    queries = [query for step in run["steps"] for query in step["answer"]["queries"]]
    assert [query["statement"] for query in queries if query["cypher"] == texts.UNKNOWN] == []
    decision, *others = decisions = list_decisions(box.caller, box.id, 0, 100)
    assert (decision.state, decision.receipt.imported) == ("approved", True)
    assert all(each.state == "stale" for each in others)
    assert [each.title for each in decisions] == [each["title"] for each in stored["decisions"]]
    saved = {each["name"]: each["digest"] for each in document.get("alternatives", [])}
    assert {each["name"]: box.restore(each["id"])["digest"] for each in box.alternatives()} == saved
    delete_sandbox(box.caller, box.id)
