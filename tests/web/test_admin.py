"""The admin's console, on a site of its own: much of it would disturb other tests."""

import re
from datetime import timedelta

import pytest

from forkyard.classes import classes
from forkyard.sandboxes import pool
from forkyard.worlds import templates
from support.api import PASSWORD, Visitor, ok, refusal
from support.people import Lesson, signed_in, store_of
from support.stack import TOY_ONLY, Site, manage, wait_for
from tenants import connection

FIRST = {"email": "first@example.org", "password": PASSWORD}
TOY = {"scenario": "toy"}


@pytest.fixture(scope="module")
def site(engines):
    settings = {"namespace": "console", "pool_size": 0, "trusted_proxies": 1, "reap_seconds": 1}
    mongo_url = engines.config.mongo_url.replace("/forkyard?", "/console?")
    assert mongo_url != engines.config.mongo_url
    with Site(engines, **TOY_ONLY, mongo_url=mongo_url, **settings) as running:
        yield running


@pytest.fixture(scope="module")
def setup_code(site):
    return re.search(r"/setup#(\S+)", site.stderr())[1]


@pytest.fixture(scope="module")
def admin(site, setup_code):
    """The site's only one."""
    person = Visitor(site.url)
    refusal(person.post("/first-admin", FIRST | {"code": "a guess"}), 404)
    refusal(person.post("/first-admin", FIRST | {"code": setup_code, "password": "short"}), 400)
    person.token = ok(person.post("/first-admin", FIRST | {"code": setup_code}))["token"]
    person.id = ok(person.get("/account"))["id"]
    return person


@pytest.fixture
def quota(admin):
    """Sets quotas for one test."""
    changed = set()

    def change(**quotas):
        changed.update(quotas)
        return admin.patch("/admin/quotas", {"quotas": quotas})

    yield change
    known = {each["name"] for each in ok(admin.get("/admin/quotas"))}
    ok(change(**dict.fromkeys(changed & known)))


def found(admin, what, text):
    return ok(admin.get(f"/admin/{what}", params={"q": text}))["results"]


def test_the_printed_link_makes_one_admin_who_cannot_leave_the_site_without_one(
    admin, setup_code, visitor
):
    assert ok(admin.get("/account"))["role"] == "admin"
    refusal(
        visitor.post("/first-admin", FIRST | {"code": setup_code, "email": "b@example.org"}), 404
    )
    for response in (
        admin.patch(f"/admin/accounts/{admin.id}", {"role": "member"}),
        admin.post("/account/delete", {"password": PASSWORD}),
    ):
        assert refusal(response, 409)["code"] == "last_admin"
    assert refusal(admin.post("/admin/blocks", {"target": f"account-{admin.id}"}), 409)


def test_createadmin_needs_a_good_password_and_can_promote(site, admin, member, visitor):
    def create(**settings):
        return manage(
            "createadmin", "--email", member.email.upper(), home=site.home, **TOY_ONLY, **settings
        )

    assert "FORKYARD_ADMIN_PASSWORD" in create().stderr
    assert "too short" in create(admin_password="short").stderr
    assert create(admin_password="a new example passphrase").returncode == 0
    refusal(member.get("/account"), 401)
    visitor.sign_in(member.email, "a new example passphrase")
    assert found(visitor, "audit", "createadmin")[0]["details"] == {"account": member.id}
    ok(admin.delete(f"/admin/accounts/{member.id}"))


def test_an_invited_instructor_teaches_until_their_role_is_taken_away(admin, visitor, email):
    invited = ok(admin.post("/admin/accounts", {"email": email, "role": "instructor"}))
    refusal(visitor.post("/sessions", {"email": email, "password": "!"}), 401)
    chosen = {"code": invited["link"]["code"], "password": PASSWORD}
    visitor.token = ok(visitor.post("/passwords", chosen))["token"]
    refusal(admin.post("/admin/accounts", {"email": email, "role": "member"}), 409)
    lesson = Lesson(visitor)
    box = lesson.join()
    lesson.post(f"seats/{box.seat['id']}/watch")
    ok(admin.patch(f"/admin/accounts/{invited['account']['id']}", {"role": "member"}))
    for path in (lesson.path, box.path):
        refusal(visitor.get(path), 404)
    assert ok(admin.get(lesson.path))["role"] == "admin"


def test_an_admin_finds_resets_and_deletes_a_sandbox(admin, member):
    box = member.open()
    box.tool("drain", {"tank": "north"})
    for text in (member.email.upper(), box.id[:10]):
        assert [(each["id"], each["email"]) for each in found(admin, "sandboxes", text)] == [
            (box.id, member.email)
        ]
    assert box.id in [each["id"] for each in found(admin, "sandboxes", "127.0.0.1")]
    ok(admin.post(f"/admin{box.path}/reset"))
    assert box.tool("levels")["data"]["total"] == 60
    ok(admin.delete(f"/admin{box.path}"))
    refusal(member.get(box.path), 404)


def test_a_blocked_visitor_is_shut_out_and_loses_nothing(admin, visitor, box, outsider):
    owner = found(admin, "sandboxes", box.id)[0]["owner"]
    ok(admin.post("/admin/blocks", {"target": owner, "reason": "An example"}))
    assert refusal(visitor.get(box.path), 403)["code"] == "blocked"
    assert found(admin, "sandboxes", box.id)[0]["blocked"]
    outsider.open()
    ok(admin.delete(f"/admin/blocks/{owner}"))
    box.get()


def test_a_blocked_address_admits_only_an_admin_who_can_lift_the_block(admin, visitor):
    behind = {"headers": {"X-Forwarded-For": "2001:db8::99"}}
    key = ok(admin.post("/admin/blocks", {"target": "2001:db8::1"}))["key"]
    for response in (
        visitor.anonymous("POST", "/visitors", **behind),
        visitor.get("/sandboxes", **behind),
    ):
        assert refusal(response, 403)["code"] == "blocked"
    ok(visitor.get("/sandboxes"))
    ok(admin.request("DELETE", f"/admin/blocks/{key}", **behind))
    ok(visitor.get("/sandboxes", **behind))


def test_maintenance_lets_runs_finish_and_holds_back_what_is_new(admin, visitor, box, gate, lesson):
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    ok(admin.put("/admin/maintenance", {"message": "Back soon."}))
    try:
        assert ok(visitor.get("/me"))["maintenance"] == "Back soon."
        for response in (
            visitor.post("/sandboxes", TOY),
            box.post("runs"),
            box.post("tools/drain", {"tank": "east"}),
            lesson.knock("Late"),
        ):
            assert "Back soon." in refusal(response, 503)["detail"]
        gate.touch()
        assert visitor.ended(run_id)["state"] == "finished"
        box.tool("levels")
    finally:
        ok(admin.delete("/admin/maintenance"))
    visitor.open()


def test_a_quota_applies_at_once_but_not_to_a_class_behind_one_address(
    admin, quota, visitor, lesson
):
    ok(quota(sandboxes_per_address=1))
    crowded = {"headers": {"X-Forwarded-For": "192.0.2.1"}}
    ok(visitor.post("/sandboxes", TOY, **crowded))
    assert refusal(visitor.post("/sandboxes", TOY, **crowded), 429)["code"] == "address_quota"
    for name in "ABC":
        ok(
            Visitor(visitor.url).post(
                "/classes/join", {"code": lesson.code, "display_name": name}, **crowded
            )
        )
    assert "at least 1" in refusal(quota(max_awake=0), 400)["detail"]
    assert "pool_size" in refusal(quota(secret_key=1), 400)["detail"]


def test_warming_up_readies_copies_near_the_start_and_frees_them_after(site, lesson):
    store = store_of(site.config)

    def plan(**body):
        return lesson.instructor.put(f"{lesson.path}/warm-up", body)

    def spares():
        return sum(pool.spares(store, each) for each in templates.current_templates(store))

    refusal(plan(), 400)
    refusal(plan(expected=4, starts_at="2001-01-01T09:00:00Z"), 400)
    ok(plan(expected=4, starts_at=(connection.now() + timedelta(days=1)).isoformat()))
    assert classes.shortfalls(store) == []
    ok(plan(expected=4))
    wait_for(lambda: ok(lesson.instructor.get(lesson.path))["warm_up"]["ready"] == 4, "the copies")
    lesson.join()
    assert spares() == 3
    ok(lesson.instructor.delete(f"{lesson.path}/warm-up"))
    wait_for(lambda: spares() == 0, "the reaper")


def test_the_overview_shows_engines_workers_and_runs(admin, box, gate):
    box.start({"trials": [{"wait_for": str(gate)}]})

    def busy():
        seen = ok(admin.get("/admin/overview"))
        return seen["runs_running"] == 1 and len(seen["workers"]) == 3 and seen

    seen = wait_for(busy, "the run")
    assert [(each["name"], each["up"]) for each in seen["engines"]] == [
        ("FalkorDB", True),
        ("MongoDB", True),
        ("Redis", True),
    ]
    assert sorted(each["queues"] for each in seen["workers"]) == [
        ["runs"],
        ["upkeep"],
        ["what_ifs"],
    ]
    assert {each["dataset"] for each in seen["pools"]} == {"tanks"}


def test_the_audit_log_has_each_privileged_act_with_its_outcome_and_stores_no_names(admin, lesson):
    box = lesson.join("A private name")
    lesson.post("reset")
    lesson.instructor.patch(
        f"{lesson.path}/seats/{box.seat['id']}", {"name": "Another private name"}
    )
    lesson.instructor.post(f"{lesson.path}/surprises", {"tool": "none"})
    lesson.instructor.get(f"{lesson.path}/grades.csv")
    lesson.get("board")
    entries = found(admin, "audit", lesson.instructor.email)
    assert [(each["action"], each["status"]) for each in reversed(entries)] == [
        ("create_class", 201),
        ("reset_class", 200),
        ("rename_seat", 200),
        ("send_surprise", 400),
        ("export_grades_csv", 200),
    ]
    assert "private" not in repr([(each["target"], each["details"]) for each in entries])
    page = ok(admin.get("/admin/audit", params={"q": lesson.instructor.email, "limit": 3}))
    assert ok(admin.get(page["next"].removeprefix("/api/v1")))["results"] == entries[3:]


def test_searches_find_people_classes_and_acts_by_the_names_that_they_show(site, admin):
    teacher = signed_in(site, "instructor")
    lesson = Lesson(teacher, name="Networks (spring)")
    box = lesson.join("Learner Q")
    lesson.post(f"seats/{box.seat['id']}/watch")
    ok(lesson.upload(b"Name\nLearner R\n", preview="true"))
    blocked = ok(admin.post("/admin/blocks", {"target": "192.0.2.9", "reason": "Flooding"}))
    ok(admin.delete(f"/admin/blocks/{blocked['key']}"))

    def actions(text):
        return [each["action"] for each in found(admin, "audit", text)]

    assert actions("networks (spring") == ["preview_roster", "watch_seat", "create_class"]
    assert found(admin, "audit", "learner q")[0]["names"] == ["Networks (spring)", "Learner Q"]
    assert actions("Preview roster") == ["preview_roster"]
    assert found(admin, "audit", "flooding")[0]["details"]["reason"] == "Flooding"
    for text in ("networks (spring", "learner q"):
        (entry,) = found(admin, "sandboxes", text)
        assert (entry["id"], entry["learner"]) == (box.id, "Learner Q")

    ok(teacher.delete(f"{lesson.path}/seats/{box.seat['id']}"))
    assert actions("learner q") == []
