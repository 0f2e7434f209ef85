"""On the bundled datasets, honest queries score, and typed-in or lucky ones don't."""

import json

import pytest

from forkyard.assignments import marking
from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.world import world_after
from support.api import ok
from support.assignments import QUERY, Assignment
from support.people import Lesson, signed_in

ON_THE_L = "MATCH (s:Station)-[:RUNS {route: 'L'}]-() RETURN DISTINCT s.name"
LATER = "MATCH (:Flight {id: 'ZZ718'})-[:NEXT_LEG*]->(later) RETURN later.id"
SAME_TAIL = (
    "MATCH (f:Flight {id: 'ZZ718'}), (g:Flight) WHERE g.tail = f.tail AND g.departs > f.departs"
)
LINES = "MATCH (:Station {id: 'L06'})-[r:RUNS]-() RETURN count(DISTINCT r.route)"
KINDS = "MATCH (f:Flight) RETURN count(DISTINCT f.departs % 2)"
NORTHMOST = "MATCH (s:Station) RETURN s.name ORDER BY s.lat DESC LIMIT 1"
COUNTED = "MATCH (s:Station) WITH s, size(s.routes) AS n"
BUSIEST = f"{COUNTED} RETURN s.name, n ORDER BY n DESC, s.name LIMIT 5"


@pytest.fixture(scope="module")
def seated(site):
    lesson = Lesson(signed_in(site, "instructor"), ["transit", "airline"])
    return lesson, lesson.join()


@pytest.mark.parametrize(
    ("solution", "cypher", "fault"),
    [
        (LATER, f"{SAME_TAIL} RETURN g.id", None),
        (LATER.replace("later.id", "count(later)"), f"{SAME_TAIL} RETURN count(g)", None),
        (LATER.replace("*", ""), f"{SAME_TAIL} RETURN g.id ORDER BY g.departs LIMIT 1", None),
        (LINES, "MATCH (s:Station {id: 'L06'}) RETURN size(s.routes)", None),
        (LINES, "MATCH (s:Station {id: 'L06'}) WHERE s.lat > 0 RETURN 1", marking.NOT_GENERAL),
        (LINES, "MATCH (r:Route) WHERE r.color > '' RETURN DISTINCT 1", marking.NOT_GENERAL),
        (KINDS, "MATCH (f:Flight) RETURN size(collect(DISTINCT f.departs % 2))", None),
        (KINDS, "MATCH (f:Flight) RETURN DISTINCT 2", marking.NOT_GENERAL),
    ],
)
def test_a_mark_does_not_depend_on_the_variations_that_a_seat_draws(local, solution, cypher, fault):
    scenario = local.services.catalog["transit" if "Station" in solution else "airline"]
    template, task = (
        local.services.template(scenario, None, ""),
        TaskSpec(**QUERY | {"solution": solution}),
    )
    for seed in range(25):
        with world_after(local.services, template, []) as world:
            assert marking._compare(world, task, {}, cypher, str(seed)) == fault, seed


def set_task(lesson, solution, **fields):
    scenario = "transit" if "Station" in solution else "airline"
    assignment = Assignment(lesson, QUERY | {"solution": solution} | fields, scenario=scenario)
    assert assignment.warnings == []
    return assignment


@pytest.mark.parametrize(
    ("solution", "cypher"),
    [
        (ON_THE_L, "MATCH (s:Station) WHERE 'L' IN s.routes RETURN DISTINCT s.name"),
        (LATER, f"{SAME_TAIL} RETURN g.id"),
        (
            "MATCH (f:Flight) RETURN f.origin, count(*)",
            "MATCH (a:Airport) MATCH (f:Flight {origin: a.code}) RETURN a.code, count(f)",
        ),
        (
            "MATCH ()-[t:NEXT_LEG]->() RETURN min(t.slack), max(t.slack)",
            "MATCH ()-[t:NEXT_LEG]->() RETURN min(t.ground - t.minimum), max(t.ground - t.minimum)",
        ),
        (f"{COUNTED} ORDER BY n DESC LIMIT 5 RETURN s.name, n", BUSIEST),
        (f"{COUNTED} ORDER BY n DESC LIMIT 5 RETURN s.name, n ORDER BY n DESC", BUSIEST),
        (f"{COUNTED} RETURN s.name, n ORDER BY n DESC LIMIT 5 // it's the top five", BUSIEST),
    ],
)
def test_a_query_that_reads_other_data_or_breaks_ties_otherwise_scores(seated, solution, cypher):
    lesson, box = seated
    assert set_task(lesson, solution).attempt(box, cypher=cypher)["reasons"] == []


@pytest.mark.parametrize(
    ("solution", "cypher"),
    [
        (NORTHMOST, "MATCH (s:Station) WHERE s.name STARTS WITH 'Wakefield' RETURN s.name"),
        (NORTHMOST, "MATCH (s:Station {id: '201'}) WHERE s.lon < 0 RETURN s.name"),
        (
            "MATCH (s:Station {id: 'L06'}) RETURN size(s.routes)",
            "MATCH (s:Station {id: 'L06'}) WHERE s.lat > 0 RETURN 1",
        ),
    ],
)
def test_a_query_that_is_right_by_luck_fails(seated, solution, cypher):
    lesson, box = seated
    (reason,) = set_task(lesson, solution).attempt(box, cypher=cypher)["reasons"]
    assert "hidden variation" in reason


@pytest.mark.parametrize(
    "solution",
    [
        "MATCH (f:Flight {origin: 'DEN'}) RETURN count(f)",
        "MATCH (f:Flight {origin: 'DEN'}) RETURN sum(f.passengers)",
        "MATCH (s:Station {name: 'Bedford Av'}) RETURN s.routes",
        "MATCH (a:Airline) RETURN a.duty_limit",
    ],
)
def test_typed_in_rows_fail_even_where_the_task_names_all_that_they_come_from(seated, solution):
    lesson, box = seated
    assignment = set_task(lesson, solution)
    ((value,),) = ok(assignment.open(box).post("query", {"cypher": solution}))["data"]["rows"]
    assert assignment.attempt(box, cypher=f"RETURN {json.dumps(value)}")["score"] == 0


@pytest.mark.parametrize(
    ("solution", "answer"),
    [('RETURN "Prince\'s Bay"', "prince\u2019s bay"), ("RETURN ['A', 'C']", "C,A")],
)
def test_an_answer_counts_as_people_type_it(seated, solution, answer):
    lesson, box = seated
    task = {"kind": "answer", "brief": "Which?", "solution": solution}
    assert Assignment(lesson, task).attempt(box, answer=answer)["score"] == 10


@pytest.mark.parametrize(
    ("solution", "warning"),
    [("MATCH (s:Station) RETURN s.id", "445 answers"), ("MATCH (s) RETURN s LIMIT 1", "a node")],
)
def test_publishing_warns_of_an_answer_that_anyone_or_nobody_can_give(seated, solution, warning):
    task = {"kind": "answer", "brief": "Which?", "solution": solution}
    assert warning in Assignment(seated[0], task).warnings[0]
