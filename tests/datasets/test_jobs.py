"""Imports and proofs as jobs: their queue, their failures, and what they leave."""

import pytest

from forkyard.datasets import library, uploads
from forkyard.datasets.uploads import Upload
from forkyard.errors import Conflict, OverQuota
from forkyard.jobs import job_queue
from forkyard.proofs.operations import get_proof, prove_run
from forkyard.runs.operations import list_runs
from forkyard.sandboxes.operations import delete_sandbox
from forkyard.upkeep import orphans, rounds
from forkyard.worlds import templates
from support.uploads import TANKS

OWNER = "account:example"
HOUR_MS = 3600_000


def submit(toy, name):
    return uploads.submit(
        toy.services, OWNER, Upload(scenario="toy", name=name), {"tanks": TANKS}, None
    )


def sweep_files(toy):
    now = toy.store.server.now()
    orphans.delete_files(toy.store, now)
    orphans.delete_files(toy.store, now + 2 * HOUR_MS)
    return sorted(name.split("-")[0] for name in toy.store.files.names())


def test_a_lost_message_is_sent_again_and_a_waiting_upload_keeps_its_files(toy):
    toy.dispatcher.working = False
    queued = [submit(toy, name) for name in "abc"]
    with pytest.raises(OverQuota):
        submit(toy, "d")
    assert sweep_files(toy) == ["upload"] * 3

    toy.dispatcher.working = True
    rounds.reap(toy.services)
    assert [uploads.status(toy.services, OWNER, each.id).state for each in queued] == [
        "finished"
    ] * 3
    assert sweep_files(toy) == ["dataset"] * 3


def test_a_job_whose_worker_died_fails_and_makes_way_for_the_next(toy):
    toy.dispatcher.working = False
    first, second = submit(toy, "a"), submit(toy, "b")
    taken = job_queue.claim(toy.store)
    assert job_queue.claim(toy.store) is None
    assert not job_queue.fail_overdue(toy.store, toy.store.server.now())

    assert job_queue.fail_overdue(toy.store, toy.store.server.now() + 60_000)
    assert "worker stopped" in uploads.status(toy.services, OWNER, taken.id).failure.detail
    assert not job_queue.renew(toy.store, taken.id, "Late", 50)
    assert {taken.id, job_queue.claim(toy.store).id} == {first.id, second.id}


def test_a_removed_dataset_goes_with_its_last_sandbox(toy):
    submit(toy, "a")
    template = library.set_public(
        toy.services, library.find(toy.services, "toy", "a", OWNER, all_owners=False), True
    )
    box = toy.open("toy", "a")
    library.remove(toy.services, template)
    rounds.reap(toy.services)
    assert prove_run(box.caller, box.run()["id"]).proof.agrees

    delete_sandbox(box.caller, box.id)
    rounds.reap(toy.services)
    assert templates.find(toy.store, template.id) is None
    assert sweep_files(toy) == []


def test_an_instructor_has_a_limit_of_datasets(toy):
    limited = toy.configured(datasets_per_instructor=1)
    submit(limited, "a")
    with pytest.raises(OverQuota, match="limit of 1"):
        submit(limited, "b")


def test_a_proof_is_made_on_request_and_shows_a_disagreement(toy, monkeypatch):
    box = toy.open()
    run = box.run()
    assert get_proof(box.caller, run["id"]).job is None

    monkeypatch.setenv("TOY_ORACLE_ERROR", "1")
    proof, total = prove_run(box.caller, run["id"]).proof, run["result"]["total"]
    assert not proof.agrees
    assert [(each.graph, each.oracle) for each in proof.figures] == [(total, total + 1)]
    used = {query["statement"] for step in run["steps"] for query in step["answer"]["queries"]}
    assert {each.name for each in proof.statements} == used

    copy = toy.import_(box.export())
    with pytest.raises(Conflict, match="came in a bundle"):
        prove_run(copy.caller, list_runs(copy.caller, copy.id, 0, 1)[0].id)
