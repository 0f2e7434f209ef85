"""The oracle beside busy desks, and the recorded studies measured again."""

from random import Random

import pytest

from forkyard.kit.world import Call, Reader
from forkyard.runs.operations import list_decisions
from scenarios.precedent.checks import memory_study, retrieval_study
from scenarios.precedent.checks.benchmarks import DESKS
from scenarios.precedent.checks.proof import studies
from support.precedent import enter, mismatches


def test_the_oracle_agrees_through_a_day_of_decisions(box, oracle):
    random, queue = Random(9), [f"D-{n}" for n in range(305, 313)]
    for _ in range(30):
        case = random.choice(queue)
        run = box.run("handle", {"case": case})
        assert mismatches(oracle, box, run) == []
        proposals = run["result"]["proposals"]
        for each in random.sample(proposals, min(3, len(proposals))):
            # A meal or a hotel lapses once its rebooking is rejected.
            states = {d.id: d.state for d in list_decisions(box.caller, box.id, 0, 200)}
            if states[each["decision_id"]] == "stale":
                assert each["action"]["kind"] in ("meal", "hotel")
            elif random.random() < 0.6:
                box.approve(each["decision_id"])
            else:
                box.reject(each["decision_id"], "An example.")
        if not proposals or random.random() < 0.15:
            closing = box.run("close", {"case": case, "gap_reason": "An example."})
            assert mismatches(oracle, box, closing) == []
            queue[queue.index(case)] = enter(box, 1, 2, delay=random.randrange(20, 200))
    assert {each.statement.split(".")[1] for each in box.events()} == {
        *("open", "approve", "reject", "close")
    }


def test_the_oracle_notices_a_wrong_rank_seat_or_gap(box, oracle):
    run = box.run()
    read, found, advised = (step["answer"]["data"] for step in run["steps"])
    read["flights"][0]["seats"] += 1
    found["precedents"][0]["similarity"] += 2
    advised["advice"].append(advised["advice"][0])
    wrong = [each.figure for each in mismatches(oracle, box, run)]
    assert wrong == ["step_1_seats", "step_2_precedents", "step_3_actions_that_fit"]


def test_the_recorded_studies_are_what_is_measured(local):
    def desk(dataset):
        template = local.services.template(local.services.catalog["precedent"], dataset)
        return Reader(Call(template, local.store), template.graph, "template")

    searched, saved = (study.rows for study in studies(None))
    # The index is approximate, and another processor may round an embedding the other way.
    measured = retrieval_study.searches({name: desk(dataset) for name, dataset in DESKS.items()})
    assert measured == [pytest.approx(row, abs=0.02) for row in searched]
    assert memory_study.savings(desk("example-desk")) == [
        pytest.approx(row, abs=2) for row in saved
    ]
    assert all(retrieval_study.overlap(desk(dataset), 32) >= 0.98 for dataset in DESKS.values())


def test_the_scores_of_a_search_worked_by_hand():
    history = retrieval_study.queries("worked", "usual", 32)
    asked = history[0]
    history[16] = history[16].model_copy(update={"delay": asked.delay + 31})
    # Relevant are 0, twice, and 16. Only 16 is found, in second place.
    scores = retrieval_study.score(lambda _: [1, 16, 2], history, [asked])
    assert scores == pytest.approx((1 / 2, 1 / 2, 0.6309 / 2.6309), abs=1e-4)
