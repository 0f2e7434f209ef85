"""Each kind of task, and what publishing warns of."""

import pytest

from support.api import ok, refusal
from support.assignments import ANSWER, DRAWN, FULL_TANKS, LITRES, QUERY, WRITTEN, Assignment
from support.people import Lesson, signed_in

EMPTY = {"cypher": LITRES, "at_most": 0, "points": 6, "reason": "{{tank}} has water."}
REST = {
    "figure": {"tool": "levels", "field": "total"},
    "at_least": 100,
    "points": 4,
    "reason": "There is too little in all.",
}
STATE = {
    "kind": "state",
    "variant": "MATCH (t:Tank) WHERE t.id <> 'east' RETURN t.id AS tank",
    "brief": "Empty {{tank}}, and hold 100 litres.",
    "checks": [EMPTY, REST],
    "steps": [
        {"tool": "drain", "arguments": {"tank": "{{tank}}"}},
        {"tool": "pour", "arguments": {"tank": "east", "litres": 90}},
    ],
}
NEXT_STOPS = "MATCH (:Station {id: 'L06'})-[:RUNS]->(n) RETURN DISTINCT n.name"
BUSIEST = "MATCH (s:Station) RETURN s.name, size(s.routes) AS n ORDER BY n DESC LIMIT 5"


@pytest.fixture(scope="module")
def subway(site):
    lesson = Lesson(signed_in(site, "instructor"), ["transit"])
    queries = NEXT_STOPS, "MATCH (s:Station) RETURN count(s)", BUSIEST
    tasks = [QUERY | {"solution": each, "ordered": each is BUSIEST} for each in queries]
    return Assignment(lesson, *tasks), lesson.join()


@pytest.mark.parametrize(
    ("task", "cypher"),
    [
        (
            0,
            "MATCH (n)<-[:RUNS]-(s) WHERE s.id = 'L06' RETURN DISTINCT n.name AS x ORDER BY x",
        ),
        (1, "MATCH (s:Station) WITH collect(s) AS all RETURN size(all) AS stations"),
        (2, "MATCH (s:Station) RETURN size(s.routes) AS n, s.name ORDER BY n DESC, s.name LIMIT 5"),
        (
            2,
            "MATCH (s:Station) RETURN s.name, size(s.routes) AS n ORDER BY n DESC, s.lat LIMIT 5",
        ),
    ],
)
def test_another_right_query_passes_whatever_its_aliases_and_ties(subway, task, cypher):
    assignment, box = subway
    assert assignment.warnings == []
    attempt = assignment.attempt(box, task, cypher=cypher)
    assert (attempt["score"], attempt["reasons"]) == (10, [])


@pytest.mark.parametrize("task", [0, 1, 2])
def test_typed_in_rows_fail_on_a_hidden_variation(subway, task):
    assignment, box = subway
    solution = assignment.body["tasks"][task]["solution"]
    rows = ok(box.post("query", {"cypher": solution}))["data"]["rows"]
    columns = ", ".join(f"row[{at}]" for at in range(len(rows[0])))
    attempt = assignment.attempt(box, task, cypher=f"UNWIND {rows} AS row RETURN {columns}")
    assert (attempt["score"], "hidden variation" in attempt["reasons"][0]) == (0, True)


@pytest.mark.parametrize(
    ("task", "cypher", "reason"),
    [
        (0, "MATCH (s:Station) RETURN s.name", "too many rows"),
        (1, "MATCH (s:Station) RETURN count(s) - 1", "not the right values"),
        (1, "MATCH (s:Station) RETURN count(s) + 1", "not the right values"),
        (1, "MATCH (s:Station RETURN 1", "Invalid input"),
        (
            2,
            f"CALL {{ {BUSIEST.replace('s.name', 's.name AS a')} }} RETURN a, n ORDER BY n",
            "order",
        ),
    ],
)
def test_a_wrong_query_is_told_why_but_not_the_answer(subway, task, cypher, reason):
    assignment, box = subway
    attempt = assignment.attempt(box, task, cypher=cypher)
    assert (attempt["score"], reason in attempt["reasons"][0]) == (0, True), attempt


def test_a_learners_write_changes_nothing_and_an_emptied_graph_earns_nothing(lesson):
    assignment, box = Assignment(lesson), lesson.join()
    assert assignment.attempt(box, cypher="MATCH (t:Tank) DELETE t RETURN 1")["score"] == 0
    assert box.tool("levels")["data"]["total"] == 60
    for tank in ("south", "east"):
        box.tool("drain", {"tank": tank})
    assert assignment.attempt(box, cypher="MATCH (t:Nothing) RETURN t.id")["score"] == 0
    assert assignment.attempt(box, cypher=FULL_TANKS)["score"] == 10


def test_an_answer_is_worked_out_from_the_seats_own_variant_and_graph(lesson):
    assignment = Assignment(lesson, ANSWER | {"tolerance": 0.5})
    boxes = [lesson.join(f"Learner {n}") for n in range(12)]
    tanks = [assignment.seen_by(box)["tasks"][0]["parameters"]["tank"] for box in boxes]
    assert len(set(tanks)) > 1
    box, tank = boxes[0], tanks[0]
    assignment.change(title="Renamed")
    assert assignment.seen_by(box)["tasks"][0]["brief"] == f"How full is {tank}?"
    assert assignment.get(f"seats/{box.seat['id']}")["variants"] == {
        assignment.tasks[0]: {"tank": tank}
    }
    litres = box.tool("pour", {"tank": tank, "litres": 1200})["data"]["litres"]
    low, high = (assignment.attempt(box, answer=litres + off) for off in (-1, 1))
    assert (low["score"], low["reasons"]) == (0, high["reasons"])
    assert assignment.attempt(box, answer=f" {litres + 0.5:,} ")["score"] == 10


def test_one_seats_query_fails_on_a_seat_with_another_variant(lesson):
    task = QUERY | {"variant": DRAWN, "brief": "How full is {{tank}}?", "solution": LITRES}
    assignment, boxes = Assignment(lesson, task), [lesson.join(f"Learner {n}") for n in range(12)]
    assert assignment.warnings == []
    tanks = [assignment.seen_by(box)["tasks"][0]["parameters"]["tank"] for box in boxes]
    copied = LITRES.replace("$tank", repr(tanks[0]))
    passed = [assignment.attempt(box, cypher=copied)["passed"] for box in boxes]
    assert passed == [tank == tanks[0] for tank in tanks]
    assert not all(passed)
    assert assignment.attempt(boxes[0], cypher=LITRES)["score"] == 0


def test_a_state_earns_the_points_of_the_checks_that_it_meets(lesson):
    assignment, box = Assignment(lesson, STATE), lesson.join()
    assert assignment.warnings == []
    tank = assignment.seen_by(box)["tasks"][0]["parameters"]["tank"]
    assert assignment.attempt(box)["reasons"] == [f"{tank} has water.", REST["reason"]]
    box.tool("drain", {"tank": tank})
    partly = assignment.attempt(box)
    box.tool("pour", {"tank": "east", "litres": 90})
    assert (partly["score"], assignment.attempt(box)["score"]) == (6, 10)

    box.reset()
    opened = assignment.get(f"attempts/{partly['id']}")
    assert (opened["events"], opened["picture"]["data"]["litres"][tank]) == (1, 0)


def test_a_written_answer_keeps_its_steps_and_waits_for_staff(lesson):
    assignment, box = Assignment(lesson, WRITTEN), lesson.join()
    run, others = box.run(), lesson.join("Learner B").run()
    cited = {"text": "See this.", "steps": [{"run": others["id"], "number": 1}]}
    refusal(assignment.send(box, cited), 400)
    attempt = assignment.attempt(box, text="See this.", steps=[{"run": run["id"], "number": 1}])
    assert (attempt["state"], attempt["score"]) == ("for_staff", None)
    assert attempt["response"]["steps"][0]["summary"] == run["steps"][0]["answer"]["summary"]
    assert sum(seat["to_mark"] for seat in assignment.get("insight")["seats"]) == 1
    assignment.put(f"attempts/{attempt['id']}", {"score": 7.5, "comment": "Say more."})
    (task,) = assignment.seen_by(box)["tasks"]
    assert (task["score"], task["attempts"][0]["reasons"]) == (7.5, ["Say more."])


@pytest.mark.parametrize(
    ("task", "warning"),
    [
        (QUERY | {"solution": "MATCH (t:Tank RETURN t"}, "Its solution fails"),
        (QUERY | {"solution": "RETURN 5"}, "A typed-in answer scores"),
        (STATE | {"steps": STATE["steps"][:1]}, "Its solution fails: There is too little"),
        (STATE | {"checks": [EMPTY, REST | {"at_least": 1}]}, "Doing nothing scores"),
        (ANSWER | {"choices": ["1", "2"]}, "none of its choices"),
    ],
)
def test_publishing_warns_of_a_faulty_task(lesson, task, warning):
    assert any(warning in each for each in Assignment(lesson, task).warnings)


def test_a_starting_point_is_tried_and_must_be_gone_to(lesson):
    own = lesson.instructor.open()
    own.tool("drain", {"tank": "north"})
    full = {"cypher": "MATCH (t:Tank {id: 'north'}) RETURN t.litres", "at_least": 10}
    impossible = STATE | {"checks": [EMPTY, full | {"points": 4, "reason": "North is low."}]}
    impossible["variant"] = "RETURN 'south' AS tank"
    free = {"kind": "exercise", "exercise": "empty_two"}
    assignment, box = Assignment(lesson, impossible, free, start=own.id), lesson.join()
    first, second = assignment.warnings
    assert first.startswith("Task 1: The starting point makes it impossible")
    assert second.startswith("Task 2: Doing nothing scores")
    assert refusal(assignment.send(box), 409)["code"] == "not_started"
    assert assignment.open(box, start=True).tool("levels")["data"]["litres"]["north"] == 0
    assert assignment.attempt(box)["score"] == 0


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (QUERY | {"brief": "{{tank}}"}, "{{tank}} is not a column"),
        (ANSWER | {"variant": "MATCH (t:Tank) RETURN t.id"}, "a name"),
        (ANSWER | {"variant": f"{DRAWN} LIMIT 0"}, "no rows"),
        (STATE | {"points": 11}, "its checks have 10 points"),
        (STATE | {"checks": [EMPTY, REST | {"figure": {"tool": "drain", "field": "a"}}]}, "reads"),
        ({"kind": "exercise", "exercise": "none"}, "none"),
    ],
)
def test_a_task_that_makes_no_sense_is_refused_with_its_cause(lesson, task, cause):
    response = lesson.instructor.post(f"{lesson.path}/assignments", {"title": "A", "tasks": [task]})
    assert cause in refusal(response, 400)["detail"]
    assert lesson.get("assignments") == []


def test_no_solution_or_markup_reaches_a_learner(lesson):
    secret = "MATCH (t:Tank) WHERE t.id <> 'kept secret' RETURN t.nothing / missing(1)"
    hostile = "<script>x</script> [a](javascript:alert(1)) ![b](https://example.org/b) **c**"
    drawn = "RETURN '<b>*x*</b>' AS shown, 'kept secret' AS hidden"
    task = QUERY | {"solution": secret, "variant": drawn, "brief": "{{shown}}"}
    assignment, box = Assignment(lesson, task, instructions=hostile), lesson.join()
    attempt, seen = assignment.attempt(box, cypher="RETURN 1"), assignment.seen_by(box)
    assert attempt["state"] == "faulty"
    assert not any(word in str([attempt, seen]) for word in ("kept secret", "missing"))
    html = seen["instructions_html"]
    assert "<strong>c</strong>" in html
    assert not any(part in html for part in ("<script", "<img", 'href="javascript'))
    assert seen["tasks"][0]["brief_html"] == "<p>&lt;b&gt;*x*&lt;/b&gt;</p>\n"
    assert box.listed("events") == []


def test_no_seat_draws_a_variant_that_has_no_answer(lesson):
    full = "MATCH (t:Tank {id: $tank}) WHERE t.litres > 15 RETURN t.litres"
    assignment = Assignment(lesson, QUERY | {"variant": DRAWN, "solution": full})
    boxes = [lesson.join(f"Learner {n}") for n in range(12)]
    nothing = "UNWIND [] AS row RETURN row"
    assert [assignment.attempt(box, cypher=nothing)["score"] for box in boxes] == [0] * 12


def test_a_new_last_column_redraws_nobody_and_another_change_says_so(lesson):
    assignment, boxes = Assignment(lesson, ANSWER), [lesson.join(f"Learner {n}") for n in range(12)]
    briefs = [assignment.seen_by(box)["tasks"][0]["brief"] for box in boxes]
    assert assignment.change(ANSWER | {"variant": f"{DRAWN}, 1 AS more"})["warnings"] == []
    assert [assignment.seen_by(box)["tasks"][0]["brief"] for box in boxes] == briefs
    (warning,) = assignment.change(ANSWER | {"variant": "RETURN 'east' AS tank"})["warnings"]
    assert f"gave {sum('east' not in each for each in briefs)} seat" in warning
