from concurrent.futures import ThreadPoolExecutor

import pytest

from support.api import Box, Visitor, ok, refusal
from support.people import Lesson, store_of


def test_a_visitor_joins_with_a_code_and_can_use_the_sandboxes(lesson, visitor):
    joined = lesson.knock("Learner A", visitor)
    assert joined.status_code == 201
    box = Box(visitor, joined.json()["sandboxes"][0]["id"])
    box.approve(box.run()["result"]["decision_id"])
    assert [each["id"] for each in ok(visitor.get("/sandboxes"))["results"]] == [box.id]
    assert [seat["name"] for seat in lesson.get("seats")] == ["Learner A"]
    refusal(visitor.delete(box.path), 403)


def test_each_world_of_a_class_gives_a_sandbox(lesson):
    both = Lesson(lesson.instructor, ["toy", {"scenario": "transit", "dataset": "nyc"}, "toy"])
    assert [each["dataset"] for each in both.join().seat["sandboxes"]] == ["tanks", "nyc"]


@pytest.mark.parametrize("typed", [str.lower, " {} ".format, "http://x/join#{}".format, "-".join])
def test_a_code_works_as_people_type_it(lesson, typed):
    lesson.code = typed(lesson.code)
    lesson.join()


def test_joining_again_or_twice_at_once_gives_the_same_seat(lesson, visitor):
    with ThreadPoolExecutor(4) as pool:
        seats = list(pool.map(lambda _: lesson.join("Learner A", visitor), range(4)))
    seats.append(lesson.join("Another name", visitor))
    assert len({(box.id, box.seat["id"], box.seat["display_name"]) for box in seats}) == 1
    assert len(lesson.get("seats")) == 1


def test_namesakes_get_seats_of_their_own(lesson):
    first, second = lesson.join("Sam"), lesson.join("Sam")
    assert first.seat["id"] != second.seat["id"]
    refusal(first.visitor.get(second.path), 404)


def test_an_expired_or_replaced_code_admits_nobody_new(lesson):
    seated = lesson.join()
    assert not ok(lesson.instructor.delete(f"{lesson.path}/join-code"))["join_open"]
    assert refusal(lesson.knock("Late"), 404)["code"] == "code_expired"
    assert lesson.join(visitor=seated.visitor).id == seated.id
    renewed = lesson.post("join-code", {"seconds": 60})
    assert refusal(lesson.knock("Late"), 404)["code"] == "bad_code"
    lesson.code = renewed["join_code"]
    lesson.join("Late")


def test_a_seats_code_leads_back_from_another_device_until_it_is_replaced(lesson, outsider):
    box = lesson.join()
    back = ok(outsider.post("/seats/recover", {"code": box.seat["code"].lower()}))
    assert back["sandboxes"][0]["id"] == box.id
    assert ok(outsider.get(f"/seats/{back['id']}/learner")) == {"name": "Learner A"}
    new_code = lesson.post(f"seats/{back['id']}/code")["code"]
    for device in (outsider, box.visitor):
        refusal(device.get(box.path), 404)
    refusal(outsider.post("/seats/recover", {"code": box.seat["code"]}), 404)
    assert lesson.join("Learner A", box.visitor).id != box.id
    ok(outsider.post("/seats/recover", {"code": new_code}))
    ok(outsider.get(box.path))


def test_leaving_a_shared_computer_keeps_the_work_for_its_owner_alone(lesson, visitor):
    first = lesson.join("Learner A", visitor)
    first.tool("drain", {"tank": "north"})
    ok(visitor.delete(f"/seats/{first.seat['id']}"))
    assert lesson.join("Learner B", visitor).id != first.id
    refusal(visitor.get(first.path), 404)
    ok(visitor.post("/seats/recover", {"code": first.seat["code"]}))
    assert first.get()["revision"] == 1
    assert len(ok(visitor.get("/seats"))) == 1


def test_removing_a_seat_takes_its_sandbox_and_scores_and_nobody_elses(lesson):
    gone, kept = lesson.join("Gone"), lesson.join("Kept")
    ok(gone.post("exercises/empty_two/attempts"))
    ok(lesson.instructor.delete(f"{lesson.path}/seats/{gone.seat['id']}"))
    refusal(gone.visitor.get(gone.path), 404)
    assert [seat["name"] for seat in lesson.get("board")["seats"]] == ["Kept"]
    assert lesson.row(lesson.join("Gone", gone.visitor))["tasks"][0]["attempts"] == 0
    kept.get()


def test_deleting_a_class_leaves_nothing_of_it(site, lesson):
    box = lesson.join()
    ok(box.post("exercises/empty_two/attempts"))
    lesson.post("reset")
    ok(lesson.instructor.delete(lesson.path))
    refusal(box.visitor.get(box.path), 404)
    refusal(lesson.knock("Late"), 404)
    assert ok(box.visitor.get("/seats")) == []
    assert [name for name in store_of(site.config).server.names() if lesson.id in name] == []


def test_making_a_class_twice_with_one_key_makes_one(lesson):
    body, instructor = {"name": "Once", "scenarios": ["toy"]}, lesson.instructor
    first, again = (ok(instructor.post("/classes", body, key="k")) for _ in range(2))
    assert first == again
    refusal(instructor.post("/classes", body | {"name": "Twice"}, key="k"), 409)
    assert len(ok(instructor.get("/classes"))["results"]) == 2


@pytest.mark.parametrize("name", ["", " \t", "\u200b\u202e", "x" * 255])
def test_a_name_that_shows_nothing_or_never_ends_is_refused(lesson, name):
    assert refusal(lesson.knock(name), 400)["errors"][0]["field"] == "display_name"


def test_a_name_is_kept_on_one_line_and_the_right_way_round(lesson):
    assert lesson.join(" Zoe\u0308\n\u202eAb ").seat["display_name"] == "Zoë Ab"


def test_the_qr_code_is_a_picture_of_the_current_link(lesson):
    def picture():
        return lesson.instructor.get(f"{lesson.path}/join-code.svg")

    before = picture()
    assert before.headers["Content-Type"] == "image/svg+xml"
    assert lesson.made["join_url"] == f"{lesson.instructor.url}/join#{lesson.code}"
    lesson.post("join-code")
    assert b"<svg" in before.content != picture().content


def test_a_share_token_cannot_take_a_seat(site, lesson, visitor, box):
    token = ok(visitor.post(f"/runs/{box.run()['id']}/shares"))["token"]
    refusal(lesson.knock("Link", Visitor(site.url, token)), 403)
