"""Each write of several steps is stopped before each of its steps in turn, and sent again.

From that step on, nothing reaches FalkorDB or MongoDB, as if the process had been killed.
"""

import itertools
import secrets

import pytest
from pymongo.collection import Collection

from forkyard.access import grants
from forkyard.classes import classes, results, seats
from forkyard.graph.server import Graph
from forkyard.sandboxes import registry
from support.api import PASSWORD, Visitor, ok, refusal
from support.people import Lesson, signed_in
from tenants import mail
from tenants.accounts import accounts, password_links
from tenants.accounts.accounts import Account
from tenants.admin import first_admin
from tenants.classes import learners

ROSTER = b"Name,Email\nAda Lovelace,ada@example.org\nSamuel Lee,sam@example.org\n"
NEW = "another example passphrase"
WRITES = {
    Graph: ["write", "delete"],
    Collection: [
        *("insert_one", "update_one", "update_many", "replace_one", "delete_one", "delete_many"),
        *("bulk_write", "find_one_and_update", "find_one_and_replace"),
    ],
}
CASES = []


class Killed(BaseException):
    pass


def case(function):
    """It sets the scene and yields the request. It is sent the answer, and checks the outcome."""
    CASES.append(function)
    return function


def killed_at(step, request):
    """The answer, or None if the request didn't get past that many writes."""
    made = itertools.count()

    def guarded(write):
        def call(*arguments, **options):
            if next(made) >= step:
                raise Killed
            return write(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, names in WRITES.items():
            for name in names:
                patch.setattr(owner, name, guarded(getattr(owner, name)))
        try:
            return request()
        except Killed:
            return None


def a_class(site, roster=True):
    lesson = Lesson(signed_in(site, "instructor"))
    if roster:
        ok(lesson.upload(ROSTER))
    return lesson


def scored(box):
    box.tool("drain", {"tank": "north"})
    ok(box.post("exercises/empty_two/attempts"))
    return box


def totals(lesson):
    return {row["Name"]: row["Total"] for row in lesson.grades()}


def sandboxes_of(person):
    return {each["id"] for each in ok(person.get("/sandboxes"))["results"]}


def an_address():
    return f"{secrets.token_hex(6)}@example.org"


@case
def make_a_class(site):
    teacher, body = signed_in(site, "instructor"), {"name": "Once", "scenarios": ["toy"]}
    made = ok((yield lambda: teacher.post("/classes", body, key="k")))
    assert [each["id"] for each in ok(teacher.get("/classes"))["results"]] == [made["id"]]
    joined = ok(teacher.post("/classes/join", {"code": made["join_code"], "display_name": "A"}))
    ok(teacher.post(f"/sandboxes/{joined['sandboxes'][0]['id']}/exercises/empty_two/attempts"))


@case
def rename_and_pause_a_class(site):
    lesson = a_class(site, roster=False)
    ok((yield lambda: lesson.instructor.patch(lesson.path, {"name": "New", "paused": True})))
    seat = lesson.join().seat
    assert (seat["class_name"], seat["paused"], lesson.change()["name"]) == ("New", True, "New")


@case
def delete_a_class(site):
    lesson, store = a_class(site), site.local.store
    box = scored(lesson.join())
    assert (yield lambda: lesson.instructor.delete(lesson.path)).status_code in (204, 404)
    assert not classes.among(store, [lesson.id])
    assert not registry.existing(store, [box.id])
    assert not seats.of_class(store, lesson.id)
    assert not learners.of_class(site.config, lesson.id)
    assert not [name for name in store.server.names() if lesson.id in name]
    assert ok(lesson.instructor.get("/classes"))["results"] == []


@case
def import_a_roster(site):
    lesson = a_class(site, roster=False)
    ok((yield lambda: lesson.upload(ROSTER)))
    assert [row["Email"] for row in lesson.grades()] == ["ada@example.org", "sam@example.org"]


@case
def mail_personal_links(site):
    lesson = a_class(site)
    ok((yield lambda: lesson.instructor.post(f"{lesson.path}/personal-links")))
    for seat in lesson.get("seats"):
        assert seat["mailed"]
        assert seat["code"] in mail.log_of(site.config).read_text()


@case
def join(site):
    lesson, learner = a_class(site, roster=False), Visitor(site.url)
    seat = ok((yield lambda: lesson.knock("Learner A", learner)))
    assert [(each["id"], each["name"]) for each in lesson.get("seats")] == [
        (seat["id"], "Learner A")
    ]
    assert sandboxes_of(learner) == {seat["sandboxes"][0]["id"]}


@case
def confirm_all(site):
    lesson = a_class(site)
    for name in ("Ada Lovelace", "Sam Lee"):
        scored(lesson.join(name))
    ok((yield lambda: lesson.instructor.post(f"{lesson.path}/confirmations")))
    assert totals(lesson) == {"Ada Lovelace": "4", "Samuel Lee": "4"}


@case
def merge_two_seats(site):
    lesson = a_class(site, roster=False)
    first, second = scored(lesson.join("A")), lesson.join("B")
    route, body = f"{lesson.path}/seats/{first.seat['id']}/merge", {"into": second.seat["id"]}
    ok((yield lambda: lesson.instructor.post(route, body)))
    assert totals(lesson) == {"B": "4"}
    assert sandboxes_of(first.visitor) == sandboxes_of(second.visitor) == {first.id, second.id}


@case
def bring_work_to_a_personal_code(site):
    lesson = a_class(site)
    box = scored(lesson.join("Addie"))
    body = {"code": lesson.entry("Ada Lovelace")["code"], "other_seat": "merge"}
    ok((yield lambda: box.visitor.post("/seats/recover", body)))
    assert totals(lesson) == {"Ada Lovelace": "4", "Samuel Lee": "0"}
    assert sandboxes_of(box.visitor) == {box.id}


@case
def remove_a_seat(site):
    lesson, store = a_class(site), site.local.store
    box = scored(lesson.enter(lesson.entry("Ada Lovelace")["code"]))
    seat = seats.find(store, box.seat["id"]).seat
    answer = yield lambda: lesson.instructor.delete(f"{lesson.path}/seats/{seat.id}")
    assert answer.status_code in (204, 404)
    assert not registry.existing(store, [box.id])
    assert not results.attempts(store, seat)
    assert totals(lesson) == {"Samuel Lee": "0"}
    assert ok(lesson.upload(ROSTER))["added"] == 1


@case
def reset_a_class(site):
    lesson = a_class(site, roster=False)
    box = scored(lesson.join())
    ok((yield lambda: lesson.instructor.post(f"{lesson.path}/reset", key="k")))
    assert (len(lesson.get("orders")["results"]), box.get()["events"]) == (1, 0)


@case
def accept_an_invitation(site):
    lesson, person = a_class(site, roster=False), signed_in(site)
    body = {"code": lesson.post("invitations")["code"]}
    assert ok((yield lambda: person.post("/classes/assist", body)))["role"] == "assistant"
    refusal(signed_in(site).post("/classes/assist", body), 404)


@case
def replace_an_invitation(site):
    lesson, person = a_class(site, roster=False), signed_in(site)
    old = lesson.post("invitations")
    new = ok((yield lambda: lesson.instructor.post(f"{lesson.path}/invitations")))
    refusal(person.post("/classes/assist", {"code": old["code"]}), 404)
    ok(person.post("/classes/assist", {"code": new["code"]}))


@case
def dismiss_an_assistant(site):
    lesson = a_class(site, roster=False)
    box, person = lesson.join(), lesson.assistant(site)
    ok(person.post(f"{lesson.path}/seats/{box.seat['id']}/watch"))
    answer = yield lambda: lesson.instructor.delete(f"{lesson.path}/assistants/{person.id}")
    assert answer.status_code in (204, 404)
    for path in (lesson.path, box.path):
        refusal(person.get(path), 404)


def coming_in(site, route, body):
    """With a sandbox and a seat, which must both come along."""
    browser = Visitor(site.url)
    own, seated = browser.open(), a_class(site, roster=False).join("A", browser)
    answer = yield lambda: browser.post(route, body | {"bring_seats": [seated.seat["id"]]})
    after = Visitor(site.url, ok(answer)["token"])
    assert sandboxes_of(after) == {own.id, seated.id}
    refusal(browser.get("/sandboxes"), 401)
    return after


@case
def sign_in(site):
    yield from coming_in(site, "/sessions", {"email": signed_in(site).email, "password": PASSWORD})


@case
def use_a_recovery_link(site):
    code = ok(Visitor(site.url).post("/recovery-links"))["code"]
    yield from coming_in(site, "/recoveries", {"code": code})


@case
def sign_up(site):
    link = password_links.link_for(site.config, site.url, an_address(), None, 600)
    body = {"code": link.code, "password": NEW}
    person = yield from coming_in(site, "/passwords", body)
    refusal(person.post("/passwords", body), 404)


@case
def reset_a_password(site):
    old = signed_in(site)
    account = accounts.find(site.config, old.id)
    link = password_links.link_for(site.config, site.url, old.email, account, 600)
    person = yield from coming_in(site, "/passwords", {"code": link.code, "password": NEW})
    refusal(old.get("/account"), 401)
    person.sign_in(old.email, NEW)


@case
def make_the_first_admin(site):
    accounts.has_admin(site.config)
    Account.objects(role="admin").delete()
    body = {"code": first_admin.new_setup_code(site.config), "email": an_address(), "password": NEW}
    person = yield from coming_in(site, "/first-admin", body)
    assert ok(person.get("/account"))["role"] == "admin"
    refusal(person.post("/first-admin", body), 404)


@case
def invite_an_instructor(site):
    admin, body = signed_in(site, "admin"), {"email": an_address(), "role": "instructor"}
    code = ok((yield lambda: admin.post("/admin/accounts", body)))["link"]["code"]
    person = Visitor(site.url)
    person.token = ok(person.post("/passwords", {"code": code, "password": NEW}))["token"]
    assert ok(person.get("/account"))["role"] == "instructor"


@case
def change_a_password(site):
    person, other = signed_in(site), Visitor(site.url)
    other.sign_in(person.email)
    ok(
        (
            yield lambda: person.post(
                "/account/password", {"password": PASSWORD, "new_password": NEW}
            )
        )
    )
    refusal(other.get("/account"), 401)
    other.sign_in(person.email, NEW)


def being_deleted(site, ask):
    person, store = signed_in(site), site.local.store
    box, token = person.open(), ok(person.post("/account/tokens", {"name": "Example"}))
    yield lambda: ask(person)
    assert accounts.find(site.config, person.id) is None
    assert not registry.existing(store, [box.id])
    assert not grants.of_account(store, person.id)
    refusal(Visitor(site.url, token["token"]).get("/sandboxes"), 401)


@case
def delete_ones_account(site):
    yield from being_deleted(site, lambda own: own.post("/account/delete", {"password": PASSWORD}))


@case
def delete_an_account(site):
    admin = signed_in(site, "admin")
    yield from being_deleted(site, lambda person: admin.delete(f"/admin/accounts/{person.id}"))


@pytest.mark.parametrize("scene", CASES, ids=lambda scene: scene.__name__)
def test_a_write_that_is_killed_at_any_step_and_sent_again_ends_whole(in_process, scene):
    for step in itertools.count():
        played = scene(in_process)
        request = next(played)
        first = killed_at(step, request)
        with pytest.raises(StopIteration):
            played.send(request() if first is None else first)
        if first is not None:
            break
    assert step > 1
