"""The vector search, its two embedders, and the bundled history."""

import numpy
import pytest

from forkyard.kit import Unavailable
from forkyard.kit.world import Reader
from forkyard.runs.tool_execution import call_for
from scenarios.precedent.analysis import sentence_model
from scenarios.precedent.analysis.embedding import summary, vector
from scenarios.precedent.datasets import EXAMPLE_DESK, HASHING_DESK, example
from scenarios.precedent.models.changes import Resolving
from scenarios.precedent.queries.writes import CLOSE
from scenarios.precedent.scenario import scenario
from scenarios.precedent.schema.dataset import Desk
from support.local import Local
from support.precedent import FOG, HASHING, enter, recalled


def test_among_1000_open_near_duplicates_it_finds_the_5_resolved(open_import, tmp_path):
    resolved = [f"ZZ{n},weather,Fog at the origin since {n} am.,9:00,60,90,4" for n in range(5)]
    waiting = [f'ZZ{n},weather,"{FOG}",9:00,60,90,' for n in range(10, 1010)]
    cases = tmp_path / "cases.csv"
    header = "flight,cause,report,due,delay,passengers,outcome"
    cases.write_text("\n".join([header, *waiting, *resolved]))
    box = open_import("precedent", {"cases": cases}, embedder="hashing")
    found = box.tool("recall", {"case": "D-6"})["data"]
    assert sorted(each["id"] for each in found["precedents"]) == [f"D-{n}" for n in range(1, 6)]
    assert (found["indexed"], found["cases"]) == (5, 1005)
    assert any("ProcedureCall" in line for line in found["plan"])
    assert not any("Scan" in line for line in found["plan"])


@pytest.mark.parametrize("dataset", ["example-desk", HASHING])
def test_with_nothing_similar_it_says_so(local, dataset):
    box = local.open("precedent", dataset)
    for words in ("a recipe for banana bread", "?!", "' RETURN 1 //"):
        assert box.tool("recall", {"words": words})["shape"] == "not_in_graph", words
    assert all("ird" in each["report"] for each in recalled(box, words="bird strike", most=3))


def test_the_sentence_model_is_the_default_and_needs_no_word_in_common(local):
    box = local.open("precedent")
    found = box.tool("recall", {"words": "thick mist, nobody can see"})["data"]
    assert found["embedder"] == "sentence"
    assert all("fog" in each["report"].lower() for each in found["precedents"])


def test_vectors_of_two_kinds_never_mix(local, box):
    case, sandbox = enter(box), box.enter()
    closing = {"case": case, "decisions": 0, "outcome": {"score": 3}, "gap_reason": ""}
    with Reader(call_for(local.services, sandbox), sandbox.graph, "sandbox").fork() as fork:
        for embedder, written in (("sentence", False), ("hashing", True)):
            sent = Resolving(**closing, embedder=embedder, vector=vector(embedder, FOG))
            assert bool(fork.write(CLOSE, sent)) == written


def test_other_weights_are_refused(monkeypatch):
    monkeypatch.setitem(sentence_model.FILES, "tokenizer.json", "0" * 64)
    with pytest.raises(Unavailable, match="is not the one that is expected"):
        sentence_model._model.__wrapped__()


def test_the_bundled_desks_are_what_their_seed_gives():
    hashed, embedded = (Desk.read(each.path) for each in (HASHING_DESK, EXAMPLE_DESK))
    assert hashed == example.desk("hashing")
    assert (embedded.resolved, embedded.open) == (hashed.resolved, hashed.open)
    for case, stored in list(zip(embedded.resolved, embedded.vectors, strict=True))[:16]:
        # Another processor may round a value the other way.
        assert abs(numpy.array(vector("sentence", summary(case))) - stored).max() <= 1

    notes = [case.outcome.note for case in hashed.resolved]
    assert len(set(notes)) >= 0.95 * len(notes) >= 0.95 * 300
    assert all(case.flight in case.outcome.note for case in hashed.resolved)


def test_a_site_that_cannot_download_the_model_offers_the_hashing_desk(
    engines, monkeypatch, tmp_path
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    offline = Local(engines.config, [scenario], namespace="offline", pool_size=0)
    box = offline.open("precedent")
    assert box.get()["dataset"] == HASHING
    assert box.run()["result"]["precedents"]
    with pytest.raises(Unavailable, match=r"could not be downloaded .* needs no download"):
        sentence_model.fetch()
