"""Each exercise fails on a fresh sandbox, and passes after its reference solution."""

import pytest

from forkyard.kit.calls import grade
from forkyard.kit.catalog import Catalog
from forkyard.kit.models import parse

EXERCISES = {
    f"{scenario.id}-{dataset.name}-{exercise.id}": (scenario, dataset, exercise)
    for scenario in Catalog.installed()
    for dataset in scenario.datasets
    for exercise in scenario.exercises_on(dataset.name)
}


@pytest.mark.parametrize("name", EXERCISES)
def test_it_fails_with_a_reason_until_it_is_solved(local, name):
    scenario, dataset, exercise = EXERCISES[name]
    fresh, solved = (local.open(scenario.id, dataset.name) for _ in range(2))
    response = parse(exercise.response, exercise.solution(solved) or {})

    before = grade(local.store, fresh.enter(), exercise, response)
    assert (before.passed, before.score) == (False, 0)
    assert all(before.reasons)

    after = grade(local.store, solved.enter(), exercise, response)
    assert (after.passed, after.score, after.reasons) == (True, exercise.points, [])
    assert "sandbox" in {query.graph for query in after.queries}


def test_every_scenario_has_at_least_four():
    assert [each.id for each in Catalog.installed() if len(each.exercises) < 4] == []
