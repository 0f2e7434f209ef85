"""Scores, the board, watching and the grade sheet."""

import csv
import io

import openpyxl
import pytest
from websockets.exceptions import ConnectionClosed

from forkyard.bundles import hibernation
from forkyard.sandboxes import registry
from support.api import Box, heard, ok, refusal
from support.people import signed_in, store_of


def attempt(box):
    return ok(box.post("exercises/empty_two/attempts"))


def solve(box, *tanks):
    for tank in tanks or ("north", "south"):
        box.tool("drain", {"tank": tank})
    return attempt(box)


def until_row(socket, condition):
    def fits(message):
        return any(map(condition, message.get("board", {}).get("seats", [])))

    return heard(socket, until=fits)[-1]["board"]["seats"][0]


def grades(lesson):
    text = lesson.instructor.get(f"{lesson.path}/grades.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_an_attempt_earns_partial_credit_and_says_why(lesson):
    box = lesson.join()
    partly = solve(box, "north")
    assert (partly["score"], partly["reasons"]) == (4, ["The south tank holds 20 litres."])
    assert lesson.row(box)["tasks"] == [
        {"state": "partial", "score": 4, "attempts": 1, "reason": partly["reasons"][0]}
    ]
    assert solve(box, "south")["passed"]


def test_a_visitor_outside_any_class_is_graded_but_an_imported_sandbox_is_not(visitor, box):
    assert (solve(box)["score"], attempt(box)["best"]) == (10, None)
    copy = ok(visitor.post("/sandboxes/import", content=visitor.get(f"{box.path}/export").content))
    refused = Box(visitor, copy["id"]).post("exercises/empty_two/attempts")
    assert refusal(refused, 409)["code"] == "not_graded"


def test_the_best_score_outlives_a_reset_a_worse_attempt_and_the_sandbox(site, lesson):
    box = lesson.join()
    solve(box)
    lesson.post("reset")
    assert (attempt(box)["score"], attempt(box)["best"]) == (0, 10)
    registry.remove(store_of(site.config), box.id)
    assert grades(lesson)[0]["Total"] == "10"
    again = ok(box.visitor.post(f"/seats/{box.seat['id']}/sandboxes"))
    assert (again["score"], again["sandboxes"][0]["revision"]) == (10, 0)


def test_grades_have_a_row_for_every_seat_and_wake_nobody(site, lesson):
    box = lesson.join("Solver")
    solve(box)
    ok(lesson.upload(b"Name,Email\nAbsent,absent@example.org\n"))
    assert hibernation.hibernate(store_of(site.config), box.id, unused_since=2**47)
    assert [
        (row["Name"], row["Joined"], row["Empty two tanks (10)"], row["Total"])
        for row in grades(lesson)
    ] == [("Absent", "no", "", "0"), ("Solver", "yes", "10", "10")]
    lesson.get("board")
    assert ok(box.visitor.get("/sandboxes"))["results"][0]["hibernating"]


@pytest.mark.parametrize("name", ["=SUM(1,2)", "+1", "@x", '-2,"3"'])
def test_a_name_that_looks_like_a_formula_stays_text(lesson, name):
    lesson.join(name)
    lesson.change(name='Ünï "x";\\/')
    assert grades(lesson)[0]["Name"] == f"'{name}"
    response = lesson.instructor.get(f"{lesson.path}/grades.xlsx")
    cell = openpyxl.load_workbook(io.BytesIO(response.content)).active["A2"]
    assert (cell.value, cell.data_type) == (name, "s")
    assert response.headers["Content-Disposition"].endswith("''%C3%9Cn%C3%AF-x-grades.xlsx")


def test_the_board_follows_who_is_here_their_tasks_and_their_runs(lesson):
    with lesson.instructor.listen(lesson.path) as board:
        box = lesson.join()
        assert not until_row(board, lambda row: row["joined"])["here"]
        with box.visitor.listen(f"/seats/{box.seat['id']}"):
            until_row(board, lambda row: row["here"])
            box.run({"trials": [{"trouble": "throw"}]})
            failed = until_row(board, lambda row: row["run"] and row["run"]["state"] == "failed")
            assert "RuntimeError" in failed["run"]["reason"]
            solve(box)
            until_row(board, lambda row: row["tasks"][0]["state"] == "passed")
        until_row(board, lambda row: not row["here"])
        lesson.post("reset")
        assert until_row(board, lambda row: row["run"] is None)["score"] == 10


def test_attempts_that_gain_nothing_mark_a_learner_stuck_until_one_does(lesson):
    box = lesson.join()
    for _ in range(3):
        assert lesson.row(box)["stuck"] is None
        box.tool("pour", {"tank": "north", "litres": 1})
        attempt(box)
        attempt(box)
    assert "3 attempts at “Empty two tanks”" in lesson.row(box)["stuck"]
    solve(box, "north")
    assert lesson.row(box)["stuck"] is None


def test_staff_can_look_but_not_touch_and_the_learner_sees_it(lesson):
    box = lesson.join()
    seen, watch = Box(lesson.instructor, box.id), f"seats/{box.seat['id']}/watch"
    refusal(lesson.instructor.get(box.path), 404)
    with box.visitor.listen(f"/seats/{box.seat['id']}") as socket:
        assert lesson.post(watch)["sandboxes"] == [box.id]
        heard(socket, until=lambda message: message.get("seat", {}).get("watched"))
        assert seen.get()["watching"]
        assert seen.tool("levels")["data"]["total"] == 60
        assert refusal(seen.post("tools/drain", {"tank": "north"}), 403)["code"] == "read_only"
        ok(lesson.instructor.delete(f"{lesson.path}/{watch}"))
        after = heard(socket, until=lambda message: "seat" in message)[-1]["seat"]
    assert not after["watched"]
    assert after["watched_at"]
    refusal(lesson.instructor.get(box.path), 404)


def test_a_dismissed_assistant_loses_the_board_and_their_look_at_once(site, lesson):
    box, assistant = lesson.join(), lesson.assistant(site)
    ok(assistant.post(f"{lesson.path}/seats/{box.seat['id']}/watch"))
    with assistant.listen(lesson.path) as board:
        ok(lesson.instructor.delete(f"{lesson.path}/assistants/{assistant.id}"))
        with pytest.raises(ConnectionClosed) as closed:
            heard(board)
    assert closed.value.rcvd.code == 4404
    refusal(assistant.get(box.path), 404)


def test_an_assistants_invitation_works_once_and_they_can_only_pause(site, lesson, member):
    code = lesson.post("invitations")["code"]
    assert ok(lesson.instructor.post("/classes/assist", {"code": code}))["role"] == "instructor"
    assert ok(member.post("/classes/assist", {"code": code}))["role"] == "assistant"
    refusal(signed_in(site).post("/classes/assist", {"code": code}), 404)
    refusal(member.patch(lesson.path, {"paused": True, "name": "Mine"}), 403)
    assert ok(member.patch(lesson.path, {"paused": True}))["name"] == "Example class"
