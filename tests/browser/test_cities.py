"""An instructor's own city, from the upload to the proof; and the memory page."""

import re

from playwright.sync_api import expect

from support.feeds import town, zipped
from support.people import signed_in
from support.uploads import imported


def upload(device, name, feed):
    device.button("Import a dataset").click()
    device.page.get_by_label("Scenario").select_option("transit")
    device.page.get_by_label("Name", exact=True).fill(name)
    file = {"name": "gtfs.zip", "mimeType": "application/zip", "buffer": zipped(feed)}
    device.page.get_by_label("Timetable").set_input_files(file)
    device.confirm("Import")


def test_an_uploaded_city_is_closed_bridged_handed_off_proved_and_reopened(site, desktop):
    page, name = desktop.page, f"town-{desktop.become(signed_in(site, 'instructor')).id}"
    page.goto("/datasets")
    upload(desktop, name, town() | {"routes.txt": ["route_id,route_type", "X,<b>fast</b>"]})
    desktop.sees("routes.txt, row 2, column route_type: “<b>fast</b>”")
    upload(desktop, name, town())
    card = page.get_by_role("region", name="Example Transit").filter(has_text=name)
    expect(card).to_contain_text(re.compile("Private.*modelled from the timetable.*Stations5"))
    desktop.check_accessible()

    card.get_by_role("button", name="Open").click()
    desktop.type_stretch("A Street", "B Street")
    page.get_by_label("Trains that still run").select_option("Half")
    desktop.button("Add another stretch first").click()
    desktop.type_stretch("B Street", "E Street")
    page.get_by_label("Trains that still run").select_option("None")
    desktop.button("Close it and run").click()
    expect(desktop.button("Approve plan 1")).to_be_visible()
    expect(desktop.legend).to_contain_text(re.compile("Closed.*Fewer trains"))

    desktop.button("Draw a shuttle").click()
    desktop.type_stretch("E Street", "C Street")
    desktop.fill("Buses an hour", "1")
    desktop.button("Test it on a fork").click()
    desktop.sees("(yours)")
    expect(page.get_by_role("list", name="Advisories")).to_have_count(0)
    desktop.button(re.compile("^Approve plan")).click()
    expect(page.get_by_role("list", name="Advisories")).to_contain_text("take the shuttle bus")
    desktop.check_accessible()

    displaced = desktop.box.tool("who_is_hit")["data"]["displaced_riders"]
    desktop.link("Prove it").click()
    desktop.sees(re.compile(r"agree on all \d+ figures"))
    expect(desktop.row("Graph and oracle", "Displaced riders")).to_contain_text(
        f"{displaced:,}" * 2
    )
    desktop.sees("flow.max_flow")
    desktop.check_accessible()

    desktop.link("Back to the room").click()
    desktop.button(re.compile("Reopen Y")).click()
    desktop.button(re.compile("Reopen X")).click()
    expect(page.get_by_role("region", name="Closures in force")).to_have_count(0)
    expect(desktop.legend).to_have_count(0)


def test_a_planner_ranks_closures_changes_an_assumption_and_adds_service(site, desktop):
    page, instructor = desktop.page, desktop.become(signed_in(site, "instructor"))
    name = imported(instructor, files={"gtfs": zipped(town())}, scenario="transit")["name"]
    page.goto("/datasets")
    page.get_by_role("region").filter(has_text=name).get_by_role("button", name="Open").click()

    desktop.button("Assumptions").click()
    desktop.fill("Minutes that a stranded rider loses", "90")
    desktop.check_accessible("dialog")
    desktop.confirm("Use these")
    desktop.button("Rank every closure").click()
    worst = desktop.row("Ranking of closures", "B Street to C Street")
    desktop.sees("A stranded rider counts as 90 minutes")
    expect(desktop.legend).to_contain_text("Closure costs riders less, or more")
    desktop.check_accessible()
    worst.get_by_role("button", name="B Street to C Street").click()
    expect(page.get_by_role("combobox", name="From")).to_have_value("B Street")

    desktop.button("Add service").click()
    desktop.type_stretch("E Street", "D Street")
    desktop.button("Test it on a fork").click()
    desktop.sees("New link E Street ↔ D Street (yours)")
    expect(page.get_by_role("row", name="Vehicles needed")).to_be_visible()
    desktop.check_accessible()
    desktop.button(re.compile("^Approve plan")).click()
    desktop.sees("Every line is running; New link E Street ↔ D Street")
    page.reload()
    expect(desktop.button(re.compile("rider-minutes saved"))).to_be_visible()
    expect(desktop.legend).to_contain_text("New link")


def test_the_memory_page_closes_an_outage_and_the_next_trip_follows(new_device):
    phone = new_device("phone")
    page = phone.page

    def trip():
        page.get_by_text("Plan a trip").click()
        for label, text in ("Start", "Myrtle-Wyckoff Avs"), ("Destination", "L02"):
            page.get_by_role("combobox", name=label).fill(text)
            page.keyboard.press("Escape")
        page.get_by_label("Step-free").check()
        phone.button("Find the route").click()

    phone.open_room()
    trip()
    phone.sees("is the M to")
    phone.link("Memory").click()
    outage = page.get_by_role("listitem").filter(has_text="out of service").first
    expect(outage).to_contain_text(re.compile("In force.*Example data"))

    phone.button("Report an elevator").click()
    phone.fill("Station", "Myrtle-Wyckoff Avs")
    phone.fill("Route", "L")
    page.get_by_label("Working").select_option("Yes")
    phone.confirm("Remember it")
    expect(outage).to_contain_text("Superseded")
    phone.check_accessible()

    phone.link("Back to the room").click()
    trip()
    phone.sees("is the L to")
