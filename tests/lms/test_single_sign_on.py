"""OpenID Connect, against the npm package oidc-provider."""

import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

import httpx
import pytest

from support.api import Visitor, ok, refusal
from support.people import Lesson, signed_in
from support.stack import PLUGINS, Site, wait_for

PROVIDER = Path(__file__).parents[1] / "support/provider.mjs"
WITH_TOY = {"PYTHONPATH": str(PLUGINS)}


@contextmanager
def site_with_provider(engines, **settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings |= {
        "sso_issuer": f"http://localhost:{port}",
        "sso_client_id": "forkyard",
        "sso_client_secret": "example",
    }
    with Site(
        engines,
        env=WITH_TOY,
        scenarios="toy",
        pool_size=0,
        namespace=f"sso{token_hex(4)}",
        **settings,
    ) as site:
        site.provider = subprocess.Popen(
            ["node", PROVIDER, str(port), site.url], stdout=subprocess.DEVNULL
        )
        try:
            wait_for(lambda: httpx.get(f"{site.url}/sso/login").status_code == 302, "the provider")
            yield site
        finally:
            site.provider.kill()
            site.provider.wait()


@pytest.fixture(scope="module")
def sso(engines):
    with site_with_provider(engines) as running:
        yield running


def callback_for(site, browser, subject, email, verified=True, **asked):
    about = {"sub": subject, "email": email, "verified": verified}
    httpx.get(f"{site.config.sso_issuer}/person", params=about)
    page = browser.get("/sso/login", params=asked)
    while not (page.next_request and page.next_request.url.path == "/sso/callback"):
        if page.next_request:
            page = browser.send(page.next_request)
        else:
            prompt = re.search('name="prompt" value="(.*?)"', page.text)[1]
            page = browser.post(
                page.url, data={"prompt": prompt, "login": subject, "password": "a"}
            )
    return page.next_request.url


def sign_on(site, *person, **options):
    """The visitor, or the page that refused them."""
    browser = httpx.Client(base_url=site.url)
    page = browser.get(callback_for(site, browser, *person, **options))
    return Visitor(site.url, browser.cookies["forkyard"]) if page.is_redirect else page.text


def account_of(visitor):
    return ok(visitor.get("/account"))


def test_a_verified_address_opens_its_account_and_an_unverified_one_never_does(sso):
    owner = signed_in(sso, "admin")
    claimant = account_of(sign_on(sso, "claimant", owner.email, verified=False))
    assert (claimant["role"], claimant["email"].endswith("@sso.invalid")) == ("member", True)
    assert account_of(sign_on(sso, "owner", owner.email))["id"] == owner.id
    assert account_of(sign_on(sso, "owner", "renamed@example.org"))["id"] == owner.id
    assert "someone else at the provider" in sign_on(sso, "successor", owner.email)


def test_a_callback_works_once_in_its_own_browser_and_leads_nowhere_else(sso):
    browser, other = httpx.Client(base_url=sso.url), httpx.Client(base_url=sso.url)
    url = callback_for(sso, browser, "ada", "ada@example.org", next="//example.org")
    assert "code_challenge_method=S256" in other.get("/sso/login").headers["Location"]
    assert "another browser" in other.get(url).text
    cookies = httpx.Cookies(browser.cookies)
    assert browser.get(url).headers["Location"] == "/sandboxes"
    assert "Signing on failed" in httpx.get(url, cookies=cookies).text


def test_a_class_that_requires_it_has_only_proven_seats(sso):
    lesson = Lesson(signed_in(sso, "instructor"))
    ok(lesson.upload(b"Name,Email\nOn the roster,row@example.org\n"))
    lesson.change(sso_only=True)
    row = lesson.entry("On the roster")
    for visitor in (Visitor(sso.url), signed_in(sso)):
        assert refusal(lesson.knock("A", visitor), 403)["code"] == "sign_on_required"
        refusal(visitor.post("/seats/recover", {"code": row["code"]}), 403)
    claimant = lesson.join("On the roster", sign_on(sso, "liar", "row@example.org", verified=False))
    assert (claimant.seat["id"] != row["id"], claimant.seat["display_name"]) == (
        True,
        "Example liar",
    )
    assert lesson.join("A", sign_on(sso, "row", "row@example.org")).seat["id"] == row["id"]
    assert [each["name"] for each in lesson.get("seats") if each["unconfirmed"]] == ["Example liar"]


def test_a_later_roster_adopts_a_seat_by_its_verified_address_and_never_by_its_name(sso):
    lesson = Lesson(signed_in(sso, "instructor"))
    lesson.change(sso_only=True)
    proven = lesson.join("A", sign_on(sso, "bo", "bo@example.org"))
    namesake = lesson.join("A", sign_on(sso, "cy", "cy@example.org", verified=False))
    assert not any(each["unconfirmed"] for each in lesson.get("seats"))
    roster = b"Name,Email,ID\nExample bo,bo@example.org,S1\nExample cy,cy@example.org,S2\n"
    assert ok(lesson.upload(roster))["added"] == 1
    listed = {each["id"]: (each["student_id"], each["unconfirmed"]) for each in lesson.get("seats")}
    assert [listed[box.seat["id"]] for box in (proven, namesake)] == [("S1", False), ("", True)]


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_signing_on_asks_before_it_takes_a_typed_seat_along(sso, answer):
    lesson = Lesson(signed_in(sso, "instructor"))
    box, browser = lesson.join("Typed"), httpx.Client(base_url=sso.url)
    browser.cookies.set("forkyard", box.visitor.token, "127.0.0.1")
    assert "as <strong>Typed</strong>" in browser.get("/sso/login").text
    browser.get(callback_for(sso, browser, answer, f"{answer}@example.org", bring_seats=answer))
    held = ok(Visitor(sso.url, browser.cookies["forkyard"]).get("/seats"))
    assert [each["id"] for each in held] == [box.seat["id"]] * (answer == "yes")


def test_allowed_domains_hold_and_work_goes_on_without_the_provider(engines):
    with site_with_provider(engines, sso_domains="example.org") as site:
        for email, verified in ("a@notexample.org", True), ("a@example.org", False):
            assert "only verified addresses at example.org" in sign_on(site, "a", email, verified)
        lesson, learner = Lesson(signed_in(site, "instructor")), sign_on(site, "b", "B@Example.org")
        lesson.change(sso_only=True)
        browser = httpx.Client(base_url=site.url)
        url = callback_for(site, browser, "c", "c@example.org")
        site.provider.kill()
        site.provider.wait()
        assert browser.get(url).status_code == 503
        assert lesson.join("B", learner).tool("levels")["data"]["total"] == 60


def test_a_site_without_a_provider_offers_none(site, lesson):
    assert httpx.get(f"{site.url}/sso/login").status_code == 404
    assert ok(lesson.instructor.get("/me"))["sign_on"] is None
    refusal(lesson.instructor.patch(lesson.path, {"sso_only": True}), 400)
