"""Refusals that need a site with low limits."""

import pytest

from support.api import PASSWORD, Visitor, ok, refusal
from support.stack import TOY_ONLY, Site

TOY = {"scenario": "toy"}


@pytest.fixture(scope="module")
def site(engines):
    limits = {
        "sandboxes_per_visitor": 1,
        "sandboxes_per_address": 2,
        "max_sandboxes": 3,
        "actions_per_minute": 5,
        "sign_ins_per_minute": 2,
    }
    settings = {"namespace": "limits", "pool_size": 0, "trusted_proxies": 1, **limits}
    with Site(engines, **TOY_ONLY, **settings) as running:
        yield running


def must_wait(response, status):
    assert int(response.headers["Retry-After"]) > 0
    return refusal(response, status)["code"]


def test_each_quota_has_its_own_refusal_and_says_when_to_come_back(site):
    first, second, third, fourth = (Visitor(site.url) for _ in range(4))

    def open_from(visitor, forwarded):
        return visitor.post("/sandboxes", TOY, headers={"X-Forwarded-For": forwarded})

    opened = [(first, ok(open_from(first, "2001:db8::1")))]
    assert must_wait(open_from(first, "2001:db8::1"), 429) == "visitor_quota"
    opened.append((second, ok(open_from(second, "2001:db8::2"))))
    assert must_wait(open_from(third, "192.0.2.9, 2001:db8::3"), 429) == "address_quota"
    opened.append((third, ok(open_from(third, "192.0.2.1"))))
    assert must_wait(open_from(fourth, "192.0.2.2"), 503) == "full_house"
    for visitor, sandbox in opened:
        ok(visitor.delete(f"/sandboxes/{sandbox['id']}"))


def test_a_visitor_who_acts_too_fast_is_slowed_and_can_still_leave(visitor, box):
    for _ in range(4):
        box.tool("levels")
    assert must_wait(box.post("tools/levels"), 429) == "rate_limited"
    ok(visitor.delete(box.path))


def test_guessing_a_password_is_slowed(visitor, email):
    guess = {"email": email, "password": PASSWORD}
    assert [visitor.post("/sessions", guess).status_code for _ in range(2)] == [401, 401]
    assert must_wait(visitor.post("/sessions", guess | {"email": email.upper()}), 429)
