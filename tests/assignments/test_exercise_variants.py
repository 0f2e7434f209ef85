"""The scenarios' own exercises, as each seat gets them."""

import pytest

from forkyard.classes.exercise_variants import drawn
from forkyard.core.catalog import Catalog
from forkyard.kit.exercises import VARIANTS
from forkyard.kit.models import parse
from forkyard.kit.world import template_reader
from forkyard.runs.tool_execution import grade
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.weak_points import hops_of, worst_hop
from support.api import ok
from support.local import Local
from support.people import Lesson

SCENARIOS = ["transit", "airline", "network", "rescue", "precedent"]


@pytest.fixture(scope="module", params=SCENARIOS)
def served(request, engines):
    scenario = Catalog.installed()[request.param]
    return scenario, Local(engines.config, [scenario], pool_size=0, sandboxes_per_visitor=100)


@pytest.mark.parametrize("place", range(5))
def test_every_variant_is_solved_and_its_solution_fails_on_most_others(served, place):
    scenario, local = served
    box, usual = local.open(scenario.id), scenario.exercises[place]
    template = box.enter().template
    variants = [drawn(local.services.store, template, usual, number) for number in range(VARIANTS)]

    def graded(exercise, response):
        return grade(local.services, box.enter(), exercise, parse(exercise.response, response))

    copied = []
    for number, own in enumerate(variants):
        response = own.solution(box) or {}
        assert graded(own, response).reasons == [], own.brief
        copied += [graded(variants[(number + step) % VARIANTS], response).passed for step in (1, 5)]
        box.reset()
        assert graded(own, response).score == 0, own.brief
    assert sum(copied) <= len(copied) // 4


def test_a_varied_class_gives_each_seat_a_variant_that_stays(lesson):
    own = Lesson(lesson.instructor, ["network"])
    boxes = [own.join(f"Learner {number}") for number in range(6)]

    def briefs():
        return [ok(box.visitor.get(f"{box.path}/exercises"))[0]["brief"] for box in boxes]

    assert len(set(briefs())) == 1
    own.change(varied=True)
    varied = briefs()
    boxes[0].reset()
    assert (len(set(varied)) > 1, briefs()) == (True, varied)


def test_the_weakest_link_may_be_closed_with_all_its_routes(engines):
    scenario = Catalog.installed()["transit"]
    local = Local(engines.config, [scenario], pool_size=0)
    box, usual = local.open("transit"), scenario.exercise("weakest_link", "nyc")
    state = State(template_reader(local.services.store, box.enter().template))
    _, hop = worst_hop(state, hops_of(state, None))
    routes = sorted({link.route for link in hop})
    assert len(routes) > 1
    box.tool("close_stretch", {"routes": routes, "from": hop[0].start, "to": hop[0].end})
    assert grade(local.services, box.enter(), usual, parse(usual.response, {})).score == 10
