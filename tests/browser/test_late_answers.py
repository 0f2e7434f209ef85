"""What a person does while a room is still loading stands when the late answers come."""

import re

import pytest
from playwright.sync_api import expect


def reload_holding(device, address):
    """Reload, and keep back the answer to the first such request. Returns what hands it over."""
    page, held = device.page, []
    page.route(address, lambda route: held.append((route, route.fetch())), times=1)
    page.reload()
    route, response = device.first_held(held)
    return lambda: route.fulfill(response=response)


def test_an_approval_shows_though_the_decisions_were_read_before_it(desktop):
    desktop.page.goto("/")
    desktop.button("Take the first case").click()
    expect(desktop.button("Approve all")).to_be_visible()
    answer = reload_holding(desktop, "**/decisions?*")
    events = desktop.box.get()["events"]
    desktop.button(re.compile("^Approve: Rebook")).first.click()
    expect(desktop.page.get_by_role("slider", name="Timeline")).to_have_value(str(events + 1))
    answer()
    expect(desktop.button("Approve the rest")).to_be_visible()
    expect(desktop.button(re.compile("^Change: Rebook"))).to_be_visible()


@pytest.mark.parametrize(
    ("start", "outcome", "first", "other"),
    [
        ("Cut the radio", "Reassign C-5 to XCF10", "Story", "Tablet"),
        ("Take the first case", "Approve all", "Proposals", "Passengers"),
    ],
    ids=["rescue", "precedent"],
)
def test_a_tab_that_was_chosen_stays_when_the_run_has_loaded(desktop, start, outcome, first, other):
    page = desktop.page
    page.goto("/")
    desktop.button(start).click()
    expect(desktop.button(outcome)).to_be_visible()
    answer = reload_holding(desktop, "**/api/v1/runs/*")
    page.get_by_role("tab", name=other).click()
    desktop.sees("Reading the steps")
    answer()
    expect(page.get_by_text("Reading the steps")).to_have_count(0)
    expect(page.get_by_role("tab", selected=True)).to_contain_text(other)
    page.get_by_role("tab", name=first).click()
    expect(desktop.button(outcome)).to_be_visible()
