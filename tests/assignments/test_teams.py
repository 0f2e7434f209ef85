"""Seats that share a sandbox."""

import pytest

from support.api import ok, refusal
from support.assignments import ANSWER, Assignment


@pytest.fixture
def team(lesson):
    members = [lesson.join(f"Learner {name}") for name in "AB"]
    made = lesson.post("teams", {"name": "Otters", "seats": [box.seat["id"] for box in members]})
    return made, members, Assignment(lesson, ANSWER, teams=True, attempts=2)


def test_members_share_a_sandbox_its_variants_and_its_scores(lesson, team):
    _, (first, second), assignment = team
    ours, theirs = assignment.open(first), assignment.open(second)
    assert ours.id == theirs.id != first.id
    assert (theirs.get()["team"], theirs.get()["seat_id"]) == ("Otters", second.seat["id"])
    refusal(lesson.join("Learner C").visitor.get(ours.path), 404)

    tank = assignment.seen_by(first)["tasks"][0]["parameters"]["tank"]
    litres = ours.tool("pour", {"tank": tank, "litres": 5})["data"]["litres"]
    assert assignment.attempt(second, answer=litres)["score"] == 10
    (task,) = assignment.seen_by(first)["tasks"]
    assert (task["score"], task["attempts_left"], task["attempts"][0]["by_teammate"]) == (
        10,
        1,
        True,
    )
    assert first.tool("levels")["data"]["total"] == 60


def test_each_change_names_the_member_who_made_it(team):
    _, (first, second), assignment = team
    ours, theirs = assignment.open(first), assignment.open(second)
    ours.tool("pour", {"tank": "north", "litres": 5})
    ours.approve(theirs.run()["result"]["decision_id"])
    members = ok(first.visitor.get(f"/seats/{first.seat['id']}/team"))
    names = {each["actor"]: each["name"] for each in members}
    authors = [names[event["actor"]] for event in ours.listed("events")]
    assert authors == ["Learner A", "Learner B", "Learner A"]


def test_whoever_leaves_loses_the_sandbox_and_keeps_the_scores(lesson, team):
    made, (first, second), assignment = team
    ours, path = assignment.open(second), f"{lesson.path}/teams/{made['id']}"
    tank = assignment.seen_by(first)["tasks"][0]["parameters"]["tank"]
    assignment.attempt(first, answer=ours.tool("levels")["data"]["litres"][tank])
    ok(lesson.instructor.put(path, {"name": "Otters", "seats": [first.seat["id"]]}))
    refusal(second.visitor.get(ours.path), 404)
    ok(first.visitor.get(ours.path))
    assert lesson.instructor.delete(path).status_code == 204
    refusal(first.visitor.get(ours.path), 404)
    assert [assignment.seen_by(box)["score"] for box in (first, second)] == [10, 10]
    assert len(lesson.grades()) == 2


def test_a_surprise_reaches_one_team_and_a_reset_reaches_all(lesson, team):
    made, (first, _), assignment = team
    ours = assignment.open(first)
    lesson.post(
        "surprises", {"tool": "drain", "arguments": {"tank": "east"}, "seats": [made["id"]]}
    )
    assert [box.tool("levels")["data"]["total"] for box in (ours, first)] == [30, 60]
    lesson.post("reset")
    assert ours.tool("levels")["data"]["total"] == 60


def test_a_draw_leaves_nobody_alone_and_teams_as_they_are(lesson, team):
    made, *_ = team
    for number in range(5):
        lesson.join(f"Learner {number}")
    first, again = (lesson.post("team-draws", {"size": 2}, key="draw") for _ in range(2))
    assert (first, first[0]) == (again, made)
    assert sorted(len(each["seats"]) for each in first) == [2, 2, 3]


def test_a_teams_sandbox_goes_with_its_class(lesson, team):
    _, (first, _), assignment = team
    ours = assignment.open(first)
    assert lesson.instructor.delete(lesson.path).status_code == 204
    refusal(first.visitor.get(ours.path), 404)


def test_a_new_member_brings_no_more_attempts(lesson, team):
    made, members, assignment = team
    for box in members:
        assignment.attempt(box, answer=-1)
    late = lesson.join("Learner C")
    seats = [box.seat["id"] for box in (*members, late)]
    ok(lesson.instructor.put(f"{lesson.path}/teams/{made['id']}", {"name": "A", "seats": seats}))
    assert assignment.seen_by(late)["tasks"][0]["attempts_left"] == 0
    assert refusal(assignment.send(late, {"answer": 1}), 409)["code"] == "too_many_attempts"
