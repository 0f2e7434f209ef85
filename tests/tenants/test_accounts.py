import io
import json
import zipfile

import pymongo
import pytest

from forkyard.access import grants
from forkyard.sandboxes import registry
from support.api import PASSWORD, Visitor, mailed_code, ok, refusal
from support.people import store_of
from tenants.accounts import accounts, password_links

NEW = "another example passphrase"


def held(visitor):
    return {sandbox["id"] for sandbox in ok(visitor.get("/sandboxes"))["results"]}


def test_signing_up_keeps_the_sandboxes_and_retires_the_anonymous_token(site, visitor, box, email):
    before = Visitor(site.url, visitor.token)
    visitor.sign_up(email)
    assert held(visitor) == {box.id}
    assert [ok(visitor.get("/account"))[key] for key in ("email", "role")] == [email, "member"]
    assert ok(visitor.get("/me"))["signed_in"]
    refusal(before.get(box.path), 401)


def test_signing_in_elsewhere_joins_both_devices_sandboxes(member, visitor, box):
    other = member.open()
    visitor.sign_in(f"  {member.email.upper()} ")
    assert held(visitor) == held(member) == {box.id, other.id}


def test_signing_out_revokes_the_token_and_its_links_and_loses_nothing(site, visitor, box, email):
    visitor.sign_up(email)
    code = ok(visitor.post("/recovery-links"))["code"]
    phone = Visitor(site.url)
    phone.token = ok(phone.post("/recoveries", {"code": code}))["token"]
    refusal(phone.get("/account"), 403)
    assert visitor.delete("/sessions/current").status_code == 204
    for device in (visitor, phone):
        refusal(device.get(box.path), 401)
    refusal(phone.post("/recoveries", {"code": code}), 404)
    visitor.sign_in(email)
    assert held(visitor) == {box.id}


def test_one_accounts_sandboxes_never_pass_to_the_next_to_sign_in(visitor, box, email):
    visitor.sign_up(email)
    visitor.sign_up(f"other-{email}")
    assert held(visitor) == set()


def test_a_wrong_password_and_an_unknown_address_get_the_same_refusal(visitor, outsider, email):
    visitor.sign_up(email)
    own = outsider.open()
    wrong, unknown = (
        refusal(outsider.post("/sessions", {"email": address, "password": "not the one"}), 401)
        for address in (email, f"nobody-{email}")
    )
    assert wrong == unknown
    assert held(outsider) == {own.id}


@pytest.mark.parametrize("route", ["/accounts", "/password-resets"])
def test_only_the_mailbox_learns_whether_an_address_has_an_account(member, visitor, email, route):
    def answers(address):
        responses = [visitor.post(route, {"email": address}) for _ in range(3)]
        return [(each.status_code, each.json()) for each in responses]

    known = answers(member.email)
    assert known == answers(email)
    assert [status for status, _ in known] == [202, 202, 429]
    ok(member.get("/account"))


def reset_code(visitor, email):
    return mailed_code(
        visitor.url, email, lambda: visitor.post("/password-resets", {"email": email})
    )


def test_a_reset_link_works_once_and_shuts_everyone_else_out(site, member, visitor):
    box = member.open()
    script = Visitor(site.url, ok(member.post("/account/tokens", {"name": "Example"}))["token"])
    first, second = (reset_code(visitor, member.email) for _ in range(2))
    visitor.token = ok(visitor.post("/passwords", {"code": first, "password": NEW}))["token"]
    assert held(visitor) == {box.id}
    for shut_out in (member, script):
        refusal(shut_out.get("/sandboxes"), 401)
    for code in (first, second, first[:-1], "é"):
        refusal(visitor.post("/passwords", {"code": code, "password": PASSWORD}), 404)
    visitor.sign_in(member.email, NEW)


def test_a_link_expires(site, member, email):
    config = site.config.model_copy(update={"invitation_seconds": -1})
    invited = password_links.invite(config, site.url, accounts.create(config, email))
    refused = member.post("/passwords", {"code": invited.link.code, "password": NEW})
    assert refusal(refused, 404)["code"] == "bad_link"


def test_a_sign_up_link_stays_used_once_its_account_is_deleted(site, visitor, email):
    used, spare = (reset_code(visitor, email) for _ in range(2))
    visitor.token = ok(visitor.post("/passwords", {"code": used, "password": PASSWORD}))["token"]
    refusal(visitor.post("/passwords", {"code": used, "password": PASSWORD}), 404)
    ok(visitor.post("/account/delete", {"password": PASSWORD}))
    for code in (used, spare):
        refusal(visitor.post("/passwords", {"code": code, "password": PASSWORD}), 404)
    later = password_links.link_for(site.config, site.url, email, None, 60)
    ok(visitor.post("/passwords", {"code": later.code, "password": PASSWORD}))


def test_an_admins_invitation_dies_with_its_replacement(admin, visitor, email):
    old, new = (
        ok(admin.post("/admin/accounts", {"email": email, "role": role}))["link"]["code"]
        for role in ("member", "instructor")
    )
    refusal(visitor.post("/passwords", {"code": old, "password": PASSWORD}), 404)
    ok(visitor.post("/passwords", {"code": new, "password": PASSWORD}))


def test_a_classs_invitation_dies_with_its_replacement_or_its_assistant(lesson, member):
    old, new = ({"code": lesson.post("invitations")["code"]} for _ in range(2))
    refusal(member.post("/classes/assist", old), 404)
    for _ in range(2):
        ok(member.post("/classes/assist", new))
    ok(lesson.instructor.delete(f"{lesson.path}/assistants/{member.id}"))
    refusal(member.post("/classes/assist", new), 404)


def test_a_poor_password_is_refused_by_field_and_does_not_use_the_link_up(visitor, email):
    code = reset_code(visitor, email)
    for password in ("short", "password123", "20260101123", email, "x" * 1025):
        response = visitor.post("/passwords", {"code": code, "password": password})
        assert [fault["field"] for fault in refusal(response, 400)["errors"]] == ["password"]
    ok(visitor.post("/passwords", {"code": code, "password": NEW}))


@pytest.mark.parametrize(
    "address", ["no address", {"$ne": ""}, "a@example.org\nBcc: b@example.org"]
)
def test_a_poor_address_is_refused_by_field(visitor, address):
    response = visitor.post("/accounts", {"email": address})
    assert [fault["field"] for fault in refusal(response, 400)["errors"]] == ["email"]


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(site, member, visitor):
    visitor.sign_in(member.email)
    script = Visitor(site.url, ok(member.post("/account/tokens", {"name": "Example"}))["token"])
    wrong = member.post("/account/password", {"password": NEW, "new_password": NEW})
    assert refusal(wrong, 400)["code"] == "wrong_password"
    ok(member.post("/account/password", {"password": PASSWORD, "new_password": NEW}))
    refusal(visitor.get("/account"), 401)
    assert ok(member.get("/account")) == ok(script.get("/account"))
    visitor.sign_in(member.email, NEW)


def test_a_session_is_listed_by_its_browser_and_can_be_revoked(member, visitor):
    phone = {"User-Agent": "Mozilla/5.0 (Linux; Android 14) Chrome/126.0 Mobile Safari/537.36"}
    given = {"email": member.email, "password": PASSWORD}
    visitor.token = ok(visitor.post("/sessions", given, headers=phone))["token"]
    newest, own = ok(member.get("/account/sessions"))
    assert (newest["name"], newest["current"], own["current"]) == ("Chrome on Android", False, True)
    ok(member.delete(f"/account/sessions/{newest['id']}"))
    refusal(visitor.get("/sandboxes"), 401)


def test_an_api_token_is_shown_once_stored_hashed_and_revocable(site, member):
    made, box = ok(member.post("/account/tokens", {"name": "Example"})), member.open()
    script, secret = Visitor(site.url, made["token"]), made["token"].rpartition("_")[2]
    assert held(script) == {box.id}
    stored = grants.of_account(store_of(site.config), member.id)
    assert secret not in repr(stored) + member.get("/account/tokens").text
    refusal(Visitor(site.url, made["token"].replace(secret, stored[0].secret)).get("/account"), 401)
    ok(member.delete(f"/account/tokens/{made['id']}"))
    refusal(script.get("/sandboxes"), 401)


def test_the_export_holds_the_account_its_seats_and_sandboxes_that_import(member, lesson, outsider):
    box, seat = member.open(), lesson.join("Exported", member)
    box.tool("drain", {"tank": "north"})
    ok(seat.post("exercises/empty_two/attempts"))
    with zipfile.ZipFile(io.BytesIO(member.get("/account/export").content)) as archive:
        about = json.loads(archive.read("account.json"))
        (bundle,) = (archive.read(name) for name in archive.namelist() if box.id in name)
    assert about["account"]["email"] == member.email
    assert [(each["name"], len(each["attempts"])) for each in about["seats"]] == [("Exported", 1)]
    assert "pbkdf2" not in json.dumps(about)
    assert ok(outsider.post("/sandboxes/import", content=bundle))["digest"] == box.get()["digest"]


def test_deleting_an_account_takes_its_sandboxes_links_and_sessions(site, member, visitor):
    box = member.open()
    link = ok(member.post(f"/runs/{box.run()['id']}/shares"))["token"]
    refusal(member.post("/account/delete", {"password": NEW}), 400)
    ok(member.post("/account/delete", {"password": PASSWORD}))
    refusal(member.get("/sandboxes"), 401)
    refusal(visitor.get(f"/shares/{link}"), 404)
    assert (
        registry.find(store_of(site.config), box.id)
        is accounts.find(site.config, member.id)
        is None
    )


def test_an_instructor_deletes_their_classes_before_their_account(lesson):
    def leave():
        return lesson.instructor.post("/account/delete", {"password": PASSWORD})

    assert refusal(leave(), 409)["code"] == "owns_classes"
    ok(lesson.instructor.delete(lesson.path))
    ok(leave())


def test_mongodb_holds_a_hash_and_nothing_about_sandboxes(site, visitor, box, email):
    visitor.sign_up(email)
    with pymongo.MongoClient(site.config.mongo_url) as client:
        stored = client.get_default_database().accounts.find_one({"email": email})
    assert set(stored) == {"_id", "format", "email", "password_hash", "role", "created_at"}
    assert stored["password_hash"].startswith("pbkdf2_sha256$")


def test_a_repeated_key_makes_one_token_and_one_agent(member):
    box = member.open()
    for path, body in (("/account/tokens", {"name": "Example"}), (f"{box.path}/agents", None)):
        first, again, other = (ok(member.post(path, body, key=key)) for key in "aab")
        assert first["token"] == again["token"] != other["token"]
        ok(Visitor(member.url, again["token"]).get(box.path))
    assert len(ok(member.get("/account/tokens"))) == len(box.listed("agents")) == 2
