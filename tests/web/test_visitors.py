import secrets
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from support.api import Visitor, ok, refusal

TOY = {"scenario": "toy"}


@pytest.fixture
def browser(site):
    """A client that behaves as our page does: cookies, an Origin, and the CSRF header."""
    with httpx.Client(base_url=f"{site.url}/api/v1", headers={"Origin": site.url}) as client:
        client.post("/visitors")
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        yield client


def test_a_route_without_a_token_says_how_to_get_one(visitor):
    response = visitor.anonymous("GET", "/sandboxes")
    assert "POST /api/v1/visitors" in refusal(response, 401)["detail"]
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_the_cookie_is_hidden_from_scripts_and_other_sites(visitor):
    cookies = visitor.anonymous("POST", "/visitors").headers.get_list("Set-Cookie")
    (cookie,) = (each for each in cookies if each.startswith("forkyard="))
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie


def test_two_first_loads_at_once_make_one_visitor_and_one_sandbox(site, visitor):
    key = {"Idempotency-Key": secrets.token_hex(16)}

    def load(_):
        token = ok(visitor.anonymous("POST", "/visitors", headers=key))["token"]
        return token, ok(Visitor(site.url, token).post("/sandboxes", TOY | {"reuse": True}))["id"]

    with ThreadPoolExecutor(6) as threads:
        assert len(set(threads.map(load, range(6)))) == 1


def test_a_guessable_key_cannot_make_a_visitor(visitor):
    response = visitor.anonymous("POST", "/visitors", headers={"Idempotency-Key": "1"})
    assert "16 random characters" in refusal(response, 400)["detail"]


def test_a_browser_that_is_a_visitor_stays_that_visitor(browser):
    sandbox = ok(browser.post("/sandboxes", json=TOY))
    assert browser.post("/visitors").status_code == 200
    assert ok(browser.get(f"/sandboxes/{sandbox['id']}"))["id"] == sandbox["id"]


def test_a_cookie_alone_cannot_write(browser):
    del browser.headers["X-CSRFToken"]
    assert refusal(browser.post("/sandboxes", json=TOY), 403)["code"] == "csrf_failed"
    assert ok(browser.get("/sandboxes"))["results"] == []


@pytest.mark.parametrize("route", ["/sandboxes", "/visitors", "/sessions", "/recoveries"])
@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://["])
def test_another_sites_page_cannot_write(browser, route, origin):
    response = browser.post(route, json=TOY, headers={"Origin": origin})
    assert refusal(response, 403)["code"] == "foreign_origin"


def test_a_recovery_link_gives_another_device_the_same_sandboxes(site, visitor, box):
    link = ok(visitor.post("/recovery-links"))
    assert link["url"] == f"{site.url}/recover#{link['code']}"
    phone = Visitor(site.url)
    own = phone.open()
    phone.token = ok(phone.post("/recoveries", {"code": link["code"]}))["token"]
    for device in (visitor, phone):
        assert [each["id"] for each in ok(device.get("/sandboxes"))["results"]] == [own.id, box.id]


def test_a_damaged_recovery_link_is_refused_and_costs_nothing(visitor, outsider):
    code, own = ok(visitor.post("/recovery-links"))["code"], outsider.open()
    assert refusal(outsider.post("/recoveries", {"code": code[:-3]}), 404)["code"] == "bad_link"
    assert own.get()["id"] == own.id
