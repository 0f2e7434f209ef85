"""Small things that a newcomer meets: names, pickers, dismissing, and a proof on a full quota."""

import re

from playwright.sync_api import expect

from support.api import ok
from support.browser import QUIET_STRETCH
from support.people import signed_in
from support.uploads import ended, imported, upload


def test_a_sandbox_is_named_and_a_proof_takes_none_of_the_five(new_device):
    phone = new_device("phone")
    page, box = phone.page, phone.open_room()
    box.tool("close_stretch", QUIET_STRETCH)
    page.goto("/sandboxes")
    phone.sees("Closed the SIR between Tottenville and Arthur Kill")
    phone.button("Rename New York City subway").click()
    page.get_by_role("textbox", name="Name").fill("<b>Week 1</b>")
    phone.confirm("Save")
    phone.sees("<b>Week 1</b>")
    phone.check_accessible()

    held = {box.id, *(box.visitor.open().id for _ in range(4))}
    page.goto("/proof")
    page.get_by_label("Case").first.select_option(index=2)
    phone.button("Compute both now").first.click()
    phone.sees(re.compile(r"agree on all \d+ figures"))
    phone.check_accessible()
    assert {each["id"] for each in ok(box.visitor.get("/sandboxes"))["results"]} == held


def test_a_past_day_is_picked_a_station_suggested_and_the_outage_marked_fixed(desktop):
    page = desktop.page
    desktop.open_room()
    desktop.link("Memory").click()
    outage = page.get_by_role("listitem").filter(has_text="Example data")
    outage = outage.filter(has_text="out of service").first
    desktop.button("Report an elevator").click()
    desktop.fill("Station", "nowhere at all")
    desktop.sees("Nothing matches")
    desktop.fill("Station", "Myrtle-Wyck")
    page.get_by_role("option", name="Myrtle-Wyckoff Avs").click()
    desktop.fill("Route", "L")
    page.get_by_label("Working").select_option("No")
    desktop.fill(re.compile("^From"), "2026-03-10T08:00")
    desktop.fill("Until", "2026-03-11T08:00")
    desktop.sees("Remember it")
    desktop.confirm("Remember it")
    expect(outage).to_contain_text(re.compile("In force.*Not from"))
    desktop.sees("Mark fixed")
    desktop.button("Mark fixed").click()
    expect(outage).to_contain_text("Superseded")


def test_a_failed_import_is_dismissed_and_an_earlier_version_deleted(site, device):
    teacher = device.become(signed_in(site, "instructor"))
    name = imported(teacher)["name"]
    imported(teacher, name, {"tanks": b'{"north": 1, "east": 1}'}, replace=True)
    failed = ended(teacher, upload(teacher, files={"tanks": b"not JSON"}))
    device.page.goto("/datasets")
    device.sees("Earlier versions")
    device.check_accessible()
    dismiss = device.button(f"Dismiss the import of {failed['name']}")
    dismiss.click()
    expect(dismiss).to_have_count(0)

    earlier = device.page.get_by_role("region", name="Earlier versions")
    earlier.get_by_role("button", name="Delete").click()
    device.confirm("Delete it")
    expect(earlier).to_have_count(0)
    assert ok(teacher.get("/dataset-versions"))["results"] == []
