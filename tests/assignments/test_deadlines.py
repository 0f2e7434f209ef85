"""Times, limits, extensions, overrides, regrading and grades."""

import csv
import io
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from support.api import ok, refusal
from support.assignments import DRAWN, FULL_TANKS, LITRES, QUERY, Assignment, in_hours
from support.stack import wait_for

RIGHT, WRONG = {"cypher": FULL_TANKS}, {"cypher": "MATCH (t:Tank) RETURN t.id"}


def test_a_draft_is_unseen_and_one_that_has_not_opened_shows_no_task(lesson):
    assignment, box = Assignment(lesson, published=False, instructions="Read."), lesson.join()
    assert assignment.seen_by(box) is None
    refusal(assignment.send(box, RIGHT), 404)
    assignment.change(published=True, opens_at=in_hours(1))
    seen = assignment.seen_by(box)
    assert (seen["open"], seen["tasks"], seen["instructions_html"]) == (False, [], "")
    refusal(assignment.send(box, RIGHT), 404)


def test_times_are_in_the_classs_zone_and_a_copy_keeps_their_hour(lesson):
    lesson.change(time_zone="Europe/Berlin")
    assignment = Assignment(lesson, due_at="2031-01-10T17:00")
    assert assignment.made["due_at"] == "2031-01-10T17:00:00+01:00"
    copy = lesson.post("copy", {"name": "Next term", "days": 182})
    (copied,) = ok(lesson.instructor.get(f"/classes/{copy['id']}/assignments"))
    assert (copied["due_at"], copied["published"]) == ("2031-07-11T17:00:00+02:00", False)
    assert copied["tasks"] == assignment.made["tasks"]
    skipped = lesson.instructor.put(
        assignment.path, assignment.body | {"due_at": "2031-03-30T02:30"}
    )
    assert "skip 02:30" in refusal(skipped, 400)["detail"]


def test_lateness_costs_until_an_extension_and_closing_refuses(lesson):
    assignment = Assignment(lesson, due_at=in_hours(-25), late_penalty=15, per_day=True)
    box, other = lesson.join(), lesson.join("Learner B")
    late = assignment.attempt(box, **RIGHT)
    assert (late["score"], late["penalty"], late["late"]) == (7, 30, True)
    assignment.change(closes_at=in_hours(-1))
    assert refusal(assignment.send(box, RIGHT), 409)["code"] == "assignment_closed"
    assignment.put(f"seats/{box.seat['id']}/extension", {"due_at": in_hours(1)})
    assert assignment.seen_by(box)["score"] == 10
    assert assignment.attempt(box, **RIGHT)["late"] is False
    refusal(assignment.send(other, RIGHT), 409)


def test_an_attempt_counts_from_when_it_arrived(lesson):
    slow = "UNWIND range(1, 600) AS a UNWIND range(1, 3000) AS b WITH sum(a + b) AS n "
    assignment, box = Assignment(lesson, late_penalty=100), lesson.join()
    sent = time.time()
    attempt = assignment.attempt(box, cypher=slow + FULL_TANKS)
    arrived, answered = datetime.fromisoformat(attempt["arrived_at"]).timestamp(), time.time()
    assert sent - 0.01 <= arrived < answered
    # It was due at the very moment of its arrival, so marking ended after that.
    assignment.change(due_at=attempt["arrived_at"])
    assert assignment.seen_by(box)["score"] == 10
    assert assignment.attempt(box, **RIGHT)["score"] == 0


def test_the_limit_holds_against_a_rush_and_a_repeat_uses_none(lesson):
    assignment, box = Assignment(lesson, attempts=3), lesson.join()
    first, again = (ok(assignment.send(box, WRONG, key="lost reply")) for _ in range(2))
    assert first == again
    with ThreadPoolExecutor(6) as threads:
        statuses = threads.map(lambda _: assignment.send(box, WRONG).status_code, range(6))
    assert sorted(statuses) == [200] * 2 + [409] * 4
    assignment.put(f"seats/{box.seat['id']}/extension", {"more_attempts": 1})
    assert assignment.seen_by(box)["tasks"][0]["attempts_left"] == 1
    assert assignment.attempt(box, **RIGHT)["score"] == 10


def test_a_mended_task_is_regraded_on_the_sandboxes_as_they_were(lesson):
    assignment = Assignment(lesson, QUERY | {"solution": WRONG["cypher"]})
    right, lucky, idle = (lesson.join(f"Learner {name}") for name in "ABC")
    assert [
        assignment.attempt(right, **RIGHT)["score"],
        assignment.attempt(lucky, **WRONG)["score"],
    ] == [0, 10]
    assignment.attempt(idle, cypher="RETURN 1")
    lucky.tool("pour", {"tank": "north", "litres": 50})
    assignment.change(QUERY)
    assert assignment.get("insight")["outdated"] == 3
    ok(lesson.instructor.post(f"{assignment.path}/regrade"))
    wait_for(lambda: assignment.get("insight")["regraded"], "the regrade")
    insight = assignment.get("insight")
    changes = {
        each["seat"]: (each["before"], each["after"]) for each in insight["regraded"]["changes"]
    }
    assert changes == {right.seat["id"]: (0, 10), lucky.seat["id"]: (10, 0)}
    assert insight["outdated"] == 0
    assert insight["tasks"][0]["spread"] == [{"score": 0, "seats": 2}, {"score": 10, "seats": 1}]


def test_a_class_can_be_graded_on_its_assignments_alone(lesson):
    box, assignment = lesson.join("Learner A"), Assignment(lesson)
    assignment.attempt(box, cypher=FULL_TANKS)
    (exercise,) = ok(box.visitor.get(f"{box.path}/exercises"))
    attempts = f"{box.path}/exercises/{exercise['id']}/attempts"
    ok(box.visitor.post(attempts, {}))
    (both,) = lesson.grades()

    lesson.change(exercises=False)
    (alone,) = lesson.grades()
    assert (both["Out of"], alone["Out of"], alone["Total"]) == ("20", "10", "10")
    assert (ok(box.visitor.get(f"{box.path}/exercises")), lesson.get("board")["tasks"]) == ([], [])
    assert refusal(box.visitor.post(attempts, {}), 409)["code"] == "not_graded"
    copy = lesson.post("copy", {"name": "Next term"})
    ok(lesson.instructor.delete(f"/classes/{copy['id']}"))
    assert copy["exercises"] is False

    lesson.change(exercises=True)
    assert lesson.grades() == [both]


def test_an_override_stays_on_the_record_and_reaches_the_grades(lesson):
    assignment = Assignment(lesson, title="=Week 1")
    boxes = [lesson.join(f"Learner {name}") for name in "ABC"]
    for box, cypher in zip(boxes, ("RETURN 1", "RETURN  1", "RETURN 2"), strict=True):
        assignment.attempt(box, cypher=cypher)
    wrong = assignment.get("insight")["tasks"][0]["wrong"]
    assert [(each["given"], each["seats"]) for each in wrong] == [("RETURN 1", 2), ("RETURN 2", 1)]

    route = f"seats/{boxes[0].seat['id']}/tasks/{assignment.tasks[0]}/override"
    refusal(lesson.instructor.put(f"{assignment.path}/{route}", {"score": 11, "comment": "A"}), 400)
    assignment.put(route, {"score": 4, "comment": "Nearly."})
    sheet = lesson.instructor.get(f"{assignment.path}/grades.csv").content.decode("utf-8-sig")
    rows = {row["Name"]: row for row in csv.DictReader(io.StringIO(sheet))}
    assert [rows[f"Learner {name}"]["Total"] for name in "AB"] == ["4", "0"]
    assert str(datetime.now(UTC).year) in str(rows["Learner B"])
    assert [row["Total"] for row in lesson.grades() if row["Name"] == "Learner A"] == ["4"]
    work = assignment.put(route, {"score": None, "comment": "My mistake."})
    assert (work["score"], [each["score"] for each in work["rulings"]]) == (0, [4, None])
    assert work["rulings"][0]["by"] == lesson.instructor.email


def test_saving_over_someone_elses_change_is_refused(lesson):
    assignment = Assignment(lesson)
    assignment.change(title="Theirs")
    stale = assignment.body | {"title": "Mine", "version": assignment.made["version"]}
    assert (
        refusal(lesson.instructor.put(assignment.path, stale), 409)["code"] == "assignment_changed"
    )


def test_scores_follow_a_merge_and_go_with_a_deleted_assignment(lesson):
    assignment, box, other = Assignment(lesson), lesson.join(), lesson.join("Learner B")
    assignment.attempt(box, **RIGHT)
    lesson.post(f"seats/{box.seat['id']}/merge", {"into": other.seat["id"]})
    assert assignment.seen_by(other)["score"] == 10
    assert lesson.instructor.delete(assignment.path).status_code == 204
    assert assignment.seen_by(other) is None
    assert [row["Total"] for row in lesson.grades()] == ["0"]


def test_an_extension_never_leaves_a_learner_worse_off_than_the_class(lesson):
    assignment = Assignment(lesson, due_at=in_hours(-48), closes_at=in_hours(-47), late_penalty=50)
    box, given = lesson.join(), {"due_at": in_hours(-24), "closes_at": in_hours(-23)}
    assignment.put(f"seats/{box.seat['id']}/extension", given)
    assignment.change(due_at=in_hours(48), closes_at=in_hours(72))
    assert assignment.attempt(box, **RIGHT)["score"] == 10


def test_a_merge_keeps_the_best_of_both_seats_until_staff_rule_again(lesson):
    assignment = Assignment(lesson, due_at=in_hours(-1), late_penalty=50)
    box, other = lesson.join(), lesson.join("Learner B")
    override = f"seats/{other.seat['id']}/tasks/{assignment.tasks[0]}/override"
    assignment.put(f"seats/{box.seat['id']}/extension", {"due_at": in_hours(1)})
    assignment.attempt(box, **RIGHT)
    assignment.put(f"seats/{other.seat['id']}/extension", {"more_attempts": 1})
    assignment.put(override, {"score": 2, "comment": "Example."})
    lesson.post(f"seats/{box.seat['id']}/merge", {"into": other.seat["id"]})
    assert assignment.seen_by(other)["score"] == 10
    assert assignment.put(override, {"score": 3, "comment": "Example."})["score"] == 3


def test_an_attempt_at_a_faulty_task_is_counted_and_marked_once_its_column_is_renamed(lesson):
    task = QUERY | {"solution": LITRES, "variant": "RETURN 'north' AS id"}
    assignment, box = Assignment(lesson, task, attempts=1), lesson.join()
    right = {"cypher": LITRES.replace("$tank", "'north'")}
    assert assignment.attempt(box, **right)["state"] == "faulty"
    refusal(assignment.send(box, WRONG), 409)
    assignment.change(task | {"variant": DRAWN})
    ok(lesson.instructor.post(f"{assignment.path}/regrade"))
    wait_for(lambda: assignment.get("insight")["regraded"], "the regrade")
    assert assignment.seen_by(box)["score"] == 10


def test_a_task_with_attempts_is_dropped_only_on_purpose(lesson):
    assignment, box = Assignment(lesson), lesson.join()
    assignment.attempt(box, **RIGHT)
    without_ids = lesson.instructor.put(assignment.path, assignment.body)
    assert refusal(without_ids, 409)["code"] == "task_has_attempts"
    assert assignment.seen_by(box)["score"] == 10
    ok(lesson.instructor.put(assignment.path, assignment.body | {"discard_scores": True}))
    assert assignment.seen_by(box)["score"] == 0


def test_a_lost_reply_is_given_again_in_a_paused_class(lesson):
    assignment, box = Assignment(lesson), lesson.join()
    first = ok(assignment.send(box, RIGHT, key="lost reply"))
    lesson.change(paused=True)
    assert ok(assignment.send(box, RIGHT, key="lost reply")) == first


def test_the_board_shows_who_is_stuck_on_an_assignment(lesson):
    assignment, box = Assignment(lesson), lesson.join()
    for _ in range(3):
        assignment.attempt(box, **WRONG)
    assert "3 attempts at a task of an assignment" in lesson.row(box)["stuck"]
    assignment.attempt(box, **RIGHT)
    assert lesson.row(box)["stuck"] is None
