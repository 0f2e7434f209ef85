"""Refusals that need a site with low limits."""

import httpx
import pytest

from support.api import PASSWORD, Visitor, ok, refusal
from support.faults import adjustable_memory, settled_use
from support.people import signed_in, store_of
from support.stack import TOY_ONLY, Site, wait_for

TOY = {"scenario": "toy"}


@pytest.fixture(scope="module")
def site():
    """It has engines of its own, since a test changes their memory limit."""
    limits = {
        "sandboxes_per_visitor": 1,
        "sandboxes_per_address": 2,
        "max_sandboxes": 3,
        "actions_per_minute": 5,
        "sign_ins_per_minute": 2,
    }
    settings = {"pool_size": 0, "trusted_proxies": 1, **limits}
    with Site(**TOY_ONLY, **settings) as running:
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


def test_with_the_engine_out_of_memory_readyz_says_so_and_an_admin_gets_in(site):
    admin, member = signed_in(site, "admin"), signed_in(site)
    assert httpx.get(f"{site.url}/readyz").json() == {"status": "ok", "has_room": True}
    with adjustable_memory(store_of(site.config)) as node:
        node.command("CONFIG SET", "maxmemory", int(settled_use(node) / 0.85))
        assert httpx.get(f"{site.url}/readyz").json()["has_room"] is False
        # Less than the templates take, so that nothing the site frees can end it.
        node.command("CONFIG SET", "maxmemory", 1_000_000)
        assert must_wait(httpx.get(f"{site.url}/readyz"), 503) == "graph_full"
        credentials = {"email": admin.email, "password": PASSWORD}
        again = Visitor(
            site.url, ok(member.anonymous("POST", "/sessions", json=credentials))["token"]
        )
        ok(again.patch("/admin/quotas", {"quotas": {"pool_size": 1}}))
        ok(again.patch("/admin/quotas", {"quotas": {"pool_size": None}}))
        wait_for(lambda: node.memory().limit == 1_000_000, "the true limit")
    assert httpx.get(f"{site.url}/readyz").status_code == 200
