"""Launches, roles, rosters and scores, against a platform that others wrote."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from types import SimpleNamespace

import httpx
import jwt
import pytest

from support.api import Visitor, ok, refusal
from support.assignments import FULL_TANKS, QUERY, Assignment
from support.lms import LTI, Browser, Lms
from support.people import Lesson, signed_in
from support.stack import PLUGINS, Engines, Site, wait_for

CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


@pytest.fixture
def lms(site, admin):
    with Lms(site.url) as running:
        yield running.register(admin)
        admin.delete(f"/admin/lms/platforms/{running.id}")


def link(lms, lesson):
    teacher = Browser(lms)
    assert "Set up Example course" in teacher.launch("teacher").text
    page = teacher.submit("/lti/set-up", code=lesson.post("lms/link-codes")["text"])
    assert page.url.path == f"/classes/{lesson.id}/assignments"
    return teacher


def seated(lms, user, number="course"):
    browser = Browser(lms)
    page = browser.launch(user, number)
    assert page.url.path.startswith("/sandboxes/"), page.text
    (seat,) = ok(browser.visitor.get("/seats"))
    return SimpleNamespace(visitor=browser.visitor, seat=seat, url=page.url)


def checked(lesson, condition):
    lesson.post("lms")
    wait_for(lambda: condition(lesson.get("lms")["course"]), "the LMS's round")
    return lesson.get("lms")["course"]


def test_a_first_launch_makes_a_class_that_its_instructor_alone_teaches(lms, lesson):
    teacher = Browser(lms)
    assert "has to set this up first" in Browser(lms).launch("ada").text
    teacher.launch("teacher")
    assert "Choose from one to 8" in teacher.submit("/lti/set-up").text
    teacher.submit("/lti/set-up", world=teacher.value("world"))
    (made,) = ok(teacher.visitor.get("/classes"))["results"]
    assert (made["name"], made["role"]) == ("Example course", "instructor")
    assert ok(teacher.visitor.get("/account"))["role"] == "member"
    refusal(teacher.visitor.get(lesson.path), 404)
    refusal(teacher.visitor.post("/classes", {"name": "A", "scenarios": ["toy"]}), 403)
    refusal(teacher.visitor.post(f"/classes/{made['id']}/copy", {"name": "A"}), 403)

    lms.people |= {"tam": "assistant", "dean": "dean"}
    assistant = Browser(lms)
    assistant.launch("tam")
    assert ok(assistant.visitor.get(f"/classes/{made['id']}"))["role"] == "assistant"
    assert [Browser(lms).launch(*each).status_code for each in (["dean"], ["ada", "pick"])] == [
        403
    ] * 2
    refusal(seated(lms, "ada").visitor.get(f"/classes/{made['id']}"), 404)


def test_a_learner_lands_in_the_assignment_in_their_own_row_from_any_device(lms, lesson):
    ok(lesson.upload(b"Name,Email\nOn the roster,ada@example.org\n"))
    row, assignment = lesson.entry("On the roster")["id"], Assignment(lesson, title="Week 1")
    number = link(lms, lesson).pick("Week 1")
    assert lms.columns[0] | {"id": 0} == {
        "id": 0,
        "label": "Week 1",
        "scoreMaximum": 10,
        "resourceId": assignment.id,
    }
    laptop, phone = seated(lms, "ada", number), seated(lms, "ada", number)
    assert (laptop.url, laptop.seat["id"], phone.seat["id"]) == (phone.url, row, row)
    assert laptop.url.params["assignment"] == assignment.id
    assert [(each["name"], each["unconfirmed"]) for each in lesson.get("seats")] == [
        ("Example ada", False)
    ]


def test_the_same_subject_on_two_platforms_is_two_people_and_neither_is_an_account(
    site, admin, lms, lesson
):
    owner = signed_in(site)
    with Lms(site.url) as other:
        other.register(admin)
        link(lms, lesson), link(other, Lesson(lesson.instructor))
        lms.claims = {"email": owner.email}
        accounts = [ok(seated(each, "ada").visitor.get("/account"))["id"] for each in (lms, other)]
        admin.delete(f"/admin/lms/platforms/{other.id}")
    assert len({*accounts, owner.id}) == 3


def test_the_next_person_at_a_computer_gets_nothing_of_the_last_ones(lms, lesson):
    browser, lms.people["bob"] = link(lms, lesson), "learner"
    for user in ("ada", "bob"):
        before = browser.visitor
        browser.launch(user)
        refusal(before.get("/seats"), 401)
    (seat,) = ok(browser.visitor.get("/seats"))
    assert lesson.entry("Example bob")["id"] == seat["id"]


@pytest.mark.parametrize(
    ("claims", "advice"),
    [
        ({"exp": int(time.time()) - 600}, "has expired"),
        ({"aud": "another tool"}, "meant for another tool"),
        ({"azp": "another tool"}, "meant for another tool"),
        ({"iss": "https://other.example.org"}, "meant for another tool"),
        ({f"{LTI}/claim/deployment_id": "2"}, "“2” is not registered"),
        ({f"{LTI}/claim/version": "1.1"}, "expected 1.3.0"),
        ({f"{LTI}/claim/context": None}, "names no course"),
    ],
)
def test_a_launch_that_is_not_for_here_and_now_is_refused(lms, claims, advice):
    lms.claims = claims
    page = Browser(lms).launch("teacher")
    assert (page.status_code, advice in page.text) == (403, True), page.text


def test_a_launch_that_is_unsigned_forged_or_replayed_is_refused(site, lms, lesson):
    link(lms, lesson)
    browser = Browser(lms)
    form = browser.signed_form("ada")
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    key_id = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    with Lms(site.url) as other:
        foreign = jwt.encode(claims, other.registration.get_platform_private_key(), "RS256", key_id)
    for token in (jwt.encode(claims, None, "none", key_id), foreign, "", "a.b.c"):
        assert "no launch that the LMS has signed" in browser.send(form | {"id_token": token}).text
    assert (
        "another request"
        in browser.send(form | {"state": browser.signed_form("ada")["state"]}).text
    )
    assert "start here" in browser.send(form | {"state": "none"}).text
    assert "forkyard" not in browser.client.cookies

    entered = browser.send(form).history[-1].url
    assert "used already" in Browser(lms).send(form).text
    assert "used already" in browser.client.get(entered).text


def test_someone_elses_launch_signs_nobody_in_until_they_agree(lms, lesson):
    link(lms, lesson)
    form, stranger = Browser(lms).signed_form("ada"), Browser(lms)
    page = stranger.send(form)
    assert ("Open Forkyard as Example ada" in page.text, "forkyard" in stranger.client.cookies) == (
        True,
        False,
    )
    assert page.headers["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    ticket = {"ticket": stranger.value("ticket")}
    assert (
        stranger.client.post("/lti/enter", data=ticket, headers={"Origin": lms.url}).status_code
        == 403
    )
    assert stranger.submit("/lti/enter").url.path.startswith("/sandboxes/")
    assert "frame-ancestors 'none'" in stranger.page.headers["Content-Security-Policy"]


def test_the_roster_is_followed_across_pages_and_leaving_keeps_the_work(lms, lesson):
    lms.people |= {"tam": "assistant", "bob": "learner", "cy": "learner"}
    assignment, _ = Assignment(lesson), link(lms, lesson)
    checked(lesson, lambda course: course["roster_at"])
    assert [each["name"] for each in lesson.get("seats")] == [
        "Example ada",
        "Example bob",
        "Example cy",
    ]
    ada, cy, assistant = seated(lms, "ada"), seated(lms, "cy"), Browser(lms)
    assistant.launch("tam")
    assignment.attempt(ada, cypher=FULL_TANKS)

    everyone, lms.people = lms.people, {}
    assert "listed nobody" in checked(lesson, lambda course: course["roster_error"])["roster_error"]
    lms.people = {user: role for user, role in everyone.items() if user not in ("ada", "tam")}
    assert checked(lesson, lambda course: not course["roster_error"])["left"] == ["Example ada"]
    refusal(ada.visitor.get(ada.url.path), 404)
    refusal(ada.visitor.post("/seats/recover", {"code": ada.seat["code"]}), 404)
    refusal(assistant.visitor.get(lesson.path), 404)
    ok(cy.visitor.get(cy.url.path))
    lms.people = everyone
    assert assignment.seen_by(seated(lms, "ada"))["score"] == 10


def test_scores_go_as_they_change_and_catch_up_after_an_outage(lms, lesson):
    lms.people["bob"], lms.refused_users = "learner", {"bob"}
    assignment = Assignment(lesson, QUERY, QUERY | {"points": 5}, title="Week 1")
    number = link(lms, lesson).pick("Week 1")
    ada, bob = seated(lms, "ada", number), seated(lms, "bob", number)
    for learner in (bob, ada):
        assignment.attempt(learner, cypher=FULL_TANKS)
    wait_for(lambda: lms.latest("ada") == 10, "the first score")
    assert (lms.scores[0]["scoreMaximum"], lms.scores[0]["gradingProgress"]) == (15, "FullyGraded")
    # One round may send both scores, in either order.
    wait_for(
        lambda: (
            {each["state"] for each in lesson.get("lms")["course"]["scores"]} == {"sent", "refused"}
        ),
        "the refusal",
    )

    lms.down = True
    last = assignment.attempt(ada, 1, cypher=FULL_TANKS)
    wait_for(lambda: lesson.get("lms")["course"]["retry_at"], "a failure")
    refused, waiting = lesson.get("lms")["course"]["scores"]
    assert (refused["name"], refused["state"], "403" in refused["reason"]) == (
        "Example bob",
        "refused",
        True,
    )
    assert (waiting["score"], waiting["state"], "503" in waiting["reason"]) == (15, "waiting", True)
    route = f"seats/{ada.seat['id']}/tasks/{assignment.tasks[0]}/override"
    assignment.put(route, {"score": 2.5, "comment": "Example."})
    lms.down, lms.refused_users = False, set()
    checked(
        lesson,
        lambda course: (
            {each["state"] for each in course["scores"]} == {"sent"} and lms.latest("ada") == 7.5
        ),
    )
    sent = [each for each in lms.scores if each["userId"] == "ada"]
    assert [each["scoreGiven"] for each in sent] == [10, 7.5]
    assert [each[CANVAS_SUBMISSION]["new_submission"] for each in sent] == [True, False]
    handed_in = sent[-1]["submission"]["submittedAt"]
    assert datetime.fromisoformat(handed_in) == datetime.fromisoformat(last["arrived_at"])
    assert (lms.latest("bob"), len(lms.columns)) == (10, 1)


def test_a_link_with_no_column_gets_one_and_a_rotated_key_signs(admin, lms, lesson):
    assignment, _ = Assignment(lesson), link(lms, lesson)
    before = ok(admin.get("/admin/lms"))["keys"][0]["id"]
    for _ in range(2):
        keys = ok(admin.post("/admin/lms/keys", {"after": before}))["keys"]
    assert [key["id"] for key in keys] == [before + 1, before]
    published = httpx.get(f"{lms.site}/lti/jwks").json()["keys"]
    assert [set(key) for key in published] == [{"kty", "kid", "n", "e", "alg", "use"}] * 2
    lms.links.append({"custom": {"assignment": assignment.id}})
    assignment.attempt(seated(lms, "ada", 0), cypher=FULL_TANKS)
    wait_for(lambda: lms.latest("ada") == 10, "the score")
    assert [each["resourceId"] for each in lms.columns] == [assignment.id]


def test_every_link_to_an_assignment_or_the_exercises_gets_its_score(lms, lesson):
    assignment, teacher = Assignment(lesson, title="Week 1"), link(lms, lesson)
    first, second = teacher.pick("Week 1"), teacher.pick("Week 1")
    exercises = teacher.pick("exercises")
    ada = seated(lms, "ada", first)
    assignment.attempt(ada, cypher=FULL_TANKS)
    ok(ada.visitor.post(f"{ada.url.path}/exercises/empty_two/attempts"))
    checked(
        lesson, lambda _: [lms.latest("ada", n) for n in (first, second, exercises)] == [10, 10, 0]
    )


def test_a_copied_courses_link_finds_the_copy_and_a_dead_one_says_so(lms, lesson):
    Assignment(lesson, title="Week 1")
    number, lms.course = link(lms, lesson).pick("Week 1"), "next term"
    lesson.change(roster_only=True)
    assert lesson.post("copy", {"name": "Next term"})["roster_only"] is True
    following = Lesson(lesson.instructor)
    link(lms, following)
    assert "is not published" in Browser(lms).launch("ada", number).text
    copy = Assignment(following, title="Week 1")
    browser = Browser(lms)
    assert browser.launch("ada", number).url.params["assignment"] == copy.id
    copy.attempt(seated(lms, "ada", number), cypher=FULL_TANKS)
    wait_for(lambda: lms.latest("ada") == 10, "the score")


def test_linking_a_course_to_another_class_leaves_the_first_whole(lms, lesson):
    assignment, other = Assignment(lesson), Lesson(lesson.instructor)
    link(lms, lesson)
    assignment.attempt(seated(lms, "ada"), cypher=FULL_TANKS)
    assert lesson.instructor.delete(f"{lesson.path}/lms").status_code == 204
    link(lms, other)
    checked(other, lambda course: course["roster_at"])
    assert other.instructor.delete(other.path).status_code == 204
    assert [(row["Name"], row["Total"]) for row in lesson.grades()] == [("Example ada", "10")]


def test_whoever_left_while_a_class_was_unlinked_is_out_once_it_is_linked_again(lms, lesson):
    lms.people["other"] = "instructor"
    teacher, other = link(lms, lesson), Browser(lms)
    other.launch("other")
    ada = seated(lms, "ada")
    assert teacher.visitor.delete(f"{lesson.path}/lms").status_code == 204
    refusal(other.visitor.get(lesson.path), 404)
    lms.people = {"teacher": "instructor"}
    link(lms, lesson)
    assert checked(lesson, lambda course: course["left"])["left"] == ["Example ada"]
    refusal(ada.visitor.get(ada.url.path), 404)


def test_no_code_mail_team_or_old_page_brings_back_someone_who_has_left(lms, lesson):
    link(lms, lesson)
    seated(lms, "ada")
    old_page = Browser(lms)
    old_page.send(Browser(lms).signed_form("ada"))
    del lms.people["ada"]
    checked(lesson, lambda course: course["left"])
    assert "has changed" in old_page.submit("/lti/enter").text
    entry = lesson.entry("Example ada")
    refusal(Visitor(lms.site).post("/seats/recover", {"code": entry["code"]}), 404)
    assert (entry["left"], lesson.post("team-draws", {"size": 2})) == (True, [])
    assert lesson.post("personal-links", {})["sent"] == 0


def test_a_first_launch_from_several_devices_at_once_gives_one_seat(lms, lesson):
    link(lms, lesson)
    lms.people["bob"] = "learner"
    with ThreadPoolExecutor(6) as threads:
        seats = set(threads.map(lambda _: seated(lms, "bob").seat["id"], range(6)))
    assert seats == {lesson.entry("Example bob")["id"]}


def test_two_of_a_courses_learners_cannot_be_merged(lms, lesson):
    lms.people["bob"] = "learner"
    link(lms, lesson)
    ada, bob = (seated(lms, user).seat["id"] for user in ("ada", "bob"))
    merging = lesson.instructor.post(f"{lesson.path}/seats/{ada}/merge", {"into": bob})
    assert refusal(merging, 409)["code"] == "different_people"


def test_the_server_calls_no_host_that_is_not_registered(site, lms, lesson):
    with Lms(site.url) as other:
        lms.claims = {
            f"{LTI}-nrps/claim/namesroleservice": {
                "context_memberships_url": f"{other.url}/members"
            }
        }
        link(lms, lesson)
        error = checked(lesson, lambda course: course["roster_error"])["roster_error"]
    assert (f"{other.url} is not registered" in error, other.requests) == (True, [])


def test_dynamic_registration_works_once_and_for_the_lms_that_was_named(site, admin):
    with Lms(site.url) as lms, Lms(site.url) as other:
        url = httpx.URL(
            ok(admin.post("/admin/lms/registration-links", {"address": lms.url}))["text"]
        )

        def register(by, address=url):
            sent = {"openid_configuration": f"{by.url}/configuration", "registration_token": "a"}
            return httpx.get(address.copy_merge_params(sent)).text

        assert "An admin makes one" in register(lms, url.copy_remove_param("code"))
        assert ("Paste it into that LMS" in register(other), other.requests) == (True, [])
        assert "Forkyard is registered" in register(lms)
        assert "has been used" in register(lms)
        assert lms.tool["redirect_uris"] == [f"{site.url}/lti/launch"]
        assert "Set up Example course" in Browser(lms).launch("teacher").text


def test_scores_made_while_mongodb_was_down_arrive_after_a_restart(tmp_path):
    with Engines() as engines:
        settings = {"home": tmp_path, "pool_size": 0, "scenarios": "toy", "reap_seconds": 1}
        settings["env"] = {"PYTHONPATH": str(PLUGINS)}
        with Site(engines, **settings) as first:
            lms, port = Lms(first.url).__enter__(), first.url.rpartition(":")[2]
            lesson = Lesson(signed_in(first, "admin"))
            assignment = Assignment(lesson, title="Week 1")
            ada = seated(lms, "ada", link(lms.register(lesson.instructor), lesson).pick("Week 1"))
            engines.kill("mongo")
            assert assignment.attempt(ada, cypher=FULL_TANKS)["score"] == 10
            assert Browser(lms).client.get(lms.start_url("ada")).status_code == 503
        assert lms.scores == []
        engines.start("mongo")
        with Site(engines, args=("--port", port), **settings):
            wait_for(lambda: lms.latest("ada") == 10, "the score")
        lms.__exit__()
