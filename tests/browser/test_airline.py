"""The airline's room, from the front page to the proof."""

import re

from playwright.sync_api import expect


def test_the_fog_is_traced_planned_for_by_hand_and_contained(desktop):
    page = desktop.page
    page.goto("/")
    desktop.button("Bring in the fog").click()
    expect(desktop.button("Approve plan 1")).to_be_visible()
    box = desktop.box
    chart, chain = page.get_by_role("application"), page.get_by_role("list", name="Chain of delay")
    # The run has looked at one flight far down the chart, and come back.
    expect(chart).to_have_js_property("scrollTop", 0)

    bar = page.locator(".chart [data-state=very-late]").nth(4)
    flight = bar.get_attribute("data-flight")
    bar.locator(".bar").click()
    hops = box.tool("why_late", {"flight": flight})["data"]["hops"]
    desktop.sees(f"{flight} is {hops[-1]['delay']} minutes late")
    expect(chain.get_by_role("button")).to_have_text([hop["flight"] for hop in hops])
    desktop.button("By crew").click()
    expect(page.locator(".chart-names text").first).to_have_text(re.compile(r"C\d+"))
    desktop.check_accessible()

    desktop.button("Add to my plan").click()
    desktop.confirm("Add")
    desktop.button("Verify my plan").click()
    expect(page.get_by_role("list", name="Rows that refuse it")).to_contain_text(
        "its aircraft is at"
    )
    expect(desktop.button(re.compile("Approve plan"))).to_have_count(0)

    page.get_by_role("radio", name=re.compile("Plan 1 ")).check()
    expect(desktop.button("With plan 1")).to_have_attribute("aria-pressed", "true")
    late = box.tool("blast_radius")["data"]["day"]["late_flights"]
    expect(chart).not_to_have_accessible_name(re.compile(f" {late} late"))
    planned = chart.get_attribute("aria-label")
    desktop.button("Approve plan 1").click()
    desktop.sees("You approved plan 1")
    assert f" {len(box.tool('schedule')['data']['late'])} late" in planned

    desktop.link("Prove it").click()
    desktop.sees(re.compile(r"agree on all \d+ figures"))
    expect(desktop.row("Against reality: every carrier on 2015-01-02", "AA")).to_be_visible()
    desktop.sees("a placeholder, not a regulation")


def test_on_a_phone_a_flight_is_found_held_and_planned_for_under_other_weights(new_device):
    phone = new_device("phone")
    page = phone.page
    page.goto("/sandboxes")
    phone.button("New airline sandbox").click()
    phone.sees("Every flight is on time")
    page.get_by_text("The most fragile hand-offs").click()
    page.get_by_role("list", name="Fragile hand-offs").get_by_role("button").first.click()
    phone.sees(re.compile(r"ZZ\d+ is on time"))

    phone.fill("Find a flight", "zz 436")
    page.keyboard.press("Enter")
    page.get_by_role("application").press("ArrowRight")
    phone.sees("ZZ437 is on time")
    phone.button("Hold it").click()
    phone.confirm("Disrupt and run")
    phone.sees("ZZ437 is 90 minutes late")
    expect(phone.button("Approve plan 1")).to_be_visible()

    phone.button("Weights and limits").click()
    phone.fill("Duty limit, minutes", "900")
    phone.confirm("Save and plan again")
    phone.sees("A review of the day")
    phone.sees(re.compile("Best of .*Do nothing"))
    phone.check_accessible()
