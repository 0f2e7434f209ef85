import pymongo
import pytest

from support.api import PASSWORD, Visitor, ok, refusal


def held(visitor):
    return {sandbox["id"] for sandbox in ok(visitor.get("/sandboxes"))["results"]}


def test_signing_up_keeps_the_sandboxes_and_retires_the_anonymous_token(site, visitor, box, email):
    before = Visitor(site.url, visitor.token)
    visitor.sign_up(email)
    assert held(visitor) == {box.id}
    assert ok(visitor.get("/account")) == {"email": email}
    assert ok(visitor.get("/me"))["signed_in"]
    refusal(before.get(box.path), 401)


def test_signing_in_elsewhere_joins_both_devices_sandboxes(visitor, outsider, box, email):
    visitor.sign_up(email)
    other = outsider.open()
    outsider.sign_in(f"  {email.upper()} ")
    assert held(outsider) == held(visitor) == {box.id, other.id}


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


def test_an_address_has_one_account(visitor, outsider, email):
    visitor.sign_up(email)
    again = outsider.post("/accounts", {"email": email.upper(), "password": PASSWORD})
    assert refusal(again, 409)["code"] == "email_taken"


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"password": "short"}, "password"),
        ({"password": "password123"}, "password"),
        ({"password": "x" * 1025}, "password"),
        ({"email": "no address"}, "email"),
        ({"email": {"$ne": ""}}, "email"),
    ],
)
def test_a_poor_sign_up_is_told_which_field_is_at_fault(visitor, email, given, field):
    response = visitor.post("/accounts", {"email": email, "password": PASSWORD} | given)
    assert [fault["field"] for fault in refusal(response, 400)["errors"]] == [field]


def test_mongodb_holds_a_hash_and_nothing_about_sandboxes(site, visitor, box, email):
    visitor.sign_up(email)
    with pymongo.MongoClient(site.config.mongo_url) as client:
        stored = client.get_default_database().accounts.find_one({"email": email})
    assert set(stored) == {"_id", "format", "email", "password_hash", "created_at"}
    assert stored["password_hash"].startswith("pbkdf2_sha256$")
