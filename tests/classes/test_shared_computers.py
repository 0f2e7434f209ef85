"""Every way of becoming someone else, in a browser that holds a seat."""

import io
import json
import zipfile

import pytest

from support.api import PASSWORD, Visitor, mailed_code, ok, refusal
from support.people import Lesson, signed_in


class Newcomer:
    """Comes in by one of the ways, and has `email`."""

    def __init__(self, site, way, email):
        self.email, stranger = email, Visitor(site.url)
        if way != "sign up":
            member = signed_in(site)
            self.email = member.email
        if way == "sign in":
            self.route, self.body = "/sessions", {"email": self.email, "password": PASSWORD}
        elif way == "recovery link":
            self.route, self.body = (
                "/recoveries",
                {"code": ok(member.post("/recovery-links"))["code"]},
            )
        else:
            asked = "/accounts" if way == "sign up" else "/password-resets"
            code = mailed_code(
                site.url, self.email, lambda: stranger.post(asked, {"email": self.email})
            )
            self.route, self.body = "/passwords", {"code": code, "password": PASSWORD}

    def tries(self, browser, **answer):
        return browser.post(self.route, self.body | answer)

    def seats_after(self, browser, **answer):
        after = Visitor(browser.url, ok(self.tries(browser, **answer))["token"])
        return [seat["id"] for seat in ok(after.get("/seats"))]


@pytest.fixture(params=["sign in", "sign up", "password link", "recovery link"])
def newcomer(request, site, email):
    return Newcomer(site, request.param, email)


def on_roster(lesson, address):
    ok(lesson.upload(f"Name,Email,Student ID\nAda Lovelace,{address},S1\n".encode()))
    return lesson.enter(lesson.entry("Ada Lovelace")["code"])


@pytest.mark.parametrize("mine", [True, False])
def test_a_typed_seat_goes_along_only_if_the_person_says_so(lesson, newcomer, mine):
    box = lesson.join("Learner A")
    asked = refusal(newcomer.tries(box.visitor), 409)
    about = {"id": box.seat["id"], "class_name": "Example class", "name": "Learner A"}
    assert (asked["code"], asked["seats"]) == ("seats_held", [about | {"movable": True}])
    box.get()
    answer = [box.seat["id"]] if mine else []
    assert newcomer.seats_after(box.visitor, bring_seats=answer) == answer
    assert lesson.enter(box.seat["code"]).id == box.id


def test_a_seat_that_the_roster_gives_to_someone_else_never_goes_along(lesson, newcomer):
    box = on_roster(lesson, "ada@example.org")
    assert not refusal(newcomer.tries(box.visitor), 409)["seats"][0]["movable"]
    insisted = newcomer.tries(box.visitor, bring_seats=[box.seat["id"]])
    assert refusal(insisted, 403)["code"] == "not_your_seat"
    assert newcomer.seats_after(box.visitor, bring_seats=[]) == []


def test_a_seat_under_the_accounts_own_address_needs_no_question(lesson, newcomer):
    box = on_roster(lesson, newcomer.email)
    assert newcomer.seats_after(box.visitor) == [box.seat["id"]]


def test_a_seat_that_is_in_another_account_never_goes_along(site, lesson, member, email):
    box = lesson.enter(lesson.join("Learner A", member).seat["code"])
    refusal(Newcomer(site, "sign in", email).tries(box.visitor, bring_seats=[box.seat["id"]]), 403)


def test_a_wrong_password_learns_nothing_and_a_seat_that_is_not_held_cannot_be_asked_for(
    lesson, member
):
    box, other = lesson.join("Learner A"), lesson.join("Learner B")
    given = {"email": member.email, "password": PASSWORD}
    assert "seats" not in refusal(box.visitor.post("/sessions", given | {"password": "no"}), 401)
    ok(box.visitor.post("/sessions", given | {"bring_seats": [other.seat["id"]]}))
    assert ok(member.get("/seats")) == []


def test_a_recovery_link_that_is_made_here_reaches_only_the_makers_own_seats(site, lesson):
    others = on_roster(lesson, "ada@example.org")
    browser = others.visitor
    own = Lesson(lesson.instructor).join("Learner A", browser)
    assert len(refusal(browser.post("/recovery-links"), 409)["seats"]) == 2
    refusal(browser.post("/recovery-links", {"bring_seats": [others.seat["id"]]}), 403)
    code = ok(browser.post("/recovery-links", {"bring_seats": [own.seat["id"]]}))["code"]
    home = Visitor(site.url, ok(Visitor(site.url).post("/recoveries", {"code": code}))["token"])
    assert [seat["id"] for seat in ok(home.get("/seats"))] == [own.seat["id"]]
    refusal(home.get(others.path), 404)


def test_a_second_devices_seat_joins_the_one_that_the_account_has(lesson, member):
    first, second = lesson.join("Learner A", member), lesson.join("A")
    second.tool("drain", {"tank": "north"})
    earned = ok(second.post("exercises/empty_two/attempts"))["score"]
    given = {"email": member.email, "password": PASSWORD, "bring_seats": [second.seat["id"]]}
    ok(second.visitor.post("/sessions", given))
    assert [(s["id"], s["score"]) for s in ok(member.get("/seats"))] == [(first.seat["id"], earned)]
    assert [row["Name"] for row in lesson.grades()] == ["Learner A"]


@pytest.mark.parametrize("own", [True, False])
def test_an_export_has_a_rows_address_and_id_only_for_the_account_at_that_address(
    lesson, member, own
):
    box = on_roster(lesson, member.email if own else "ada@example.org")
    lesson.enter(box.seat["code"], member)
    with zipfile.ZipFile(io.BytesIO(member.get("/account/export").content)) as archive:
        (seat,) = json.loads(archive.read("account.json"))["seats"]
    assert (seat["email"], seat["student_id"]) == ((member.email, "S1") if own else ("", ""))
