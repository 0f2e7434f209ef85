"""A site with room for one short-lived sandbox, on engines that the tests stop."""

import re

import pytest
from playwright.sync_api import expect

from support.api import Visitor
from support.stack import Engines, Site


@pytest.fixture(scope="module")
def small(chromium):
    limits = {"pool_size": 0, "max_sandboxes": 1, "sandbox_idle_seconds": 10}
    with Engines() as engines, Site(engines, **limits) as site:
        yield engines, site


@pytest.fixture
def device(new_device, small):
    return new_device(url=small[1].url)


def test_a_full_house_says_when_to_come_back(device):
    device.allow("503")
    device.page.goto("/")
    expect(device.button("Close the L train")).to_be_visible()
    other = Visitor(device.url).open("transit")
    device.button("Close the L train").click()
    expect(device.page.get_by_role("alert")).to_contain_text(re.compile("full.*Try again"))
    other.visitor.delete(other.path)


def test_an_open_room_warns_and_then_lets_its_sandbox_expire(device):
    device.allow("404")
    box = device.open_room()
    with device.page.expect_response(f"**{box.path}") as renewal:
        device.button("Keep it").click()
    assert renewal.value.ok
    device.sees("This sandbox is gone")
    assert box.visitor.get(box.path).status_code == 404


def test_with_mongodb_down_only_the_account_pages_say_so(device, small, email):
    device.allow("503")
    engines, _ = small
    engines.kill("mongo")
    box = device.open_room()
    expect(device.page.get_by_role("alert")).to_have_count(0)
    box.visitor.delete(box.path)
    device.link("Sign in").click()
    device.page.get_by_label("Email").fill(email)
    device.page.get_by_label("Password").fill("an example passphrase")
    device.button("Sign in").click()
    device.sees("Accounts are unavailable")


def test_with_the_graph_down_there_is_no_map_until_it_is_back(device, small):
    device.allow("503")
    engines, _ = small
    engines.stop("graph")
    try:
        device.page.goto("/")
        device.sees("The graph is not answering")
        expect(device.page.locator(".plate")).to_have_count(0)
    finally:
        engines.start("graph")
    expect(device.page.get_by_role("img", name="445 stations")).to_be_visible()
