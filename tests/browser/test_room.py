"""The transit room, from the first click to the reset and its undo."""

import re

from playwright.sync_api import expect


def latest_run(box):
    return box.visitor.ended(box.listed("runs")[0]["id"])


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_one_click_closes_the_l_and_leads_to_approval_reset_and_undo(device):
    page = device.page
    page.goto("/")
    expect(page.get_by_role("img", name="445 stations and 26 lines")).to_be_visible()
    device.check_accessible()
    device.button("Close the L train").click()
    expect(device.button("Approve plan 1")).to_be_visible()
    box = device.box
    run = latest_run(box)
    result = run["result"]

    expect(page.locator(".step")).to_have_count(len(run["steps"]))
    expect(device.legend).to_contain_text("Planned shuttle")
    device.sees("modelled demand")
    device.sees("Metropolitan Transportation Authority")
    expect(page.get_by_role("row", name="With no path").locator("b")).to_have_text(
        [f"{plan['after']['stranded_riders']:,}" for plan in result["plans"]]
    )
    for figure, label, mark in [
        ("displaced_riders", "riders displaced", "Displaced riders board"),
        ("boarding_at_closed", "board at closed stations", "Displaced riders board"),
        ("stranded_riders", "have no path left", "Detours"),
        ("max_flow", "can still be carried", "min cut"),
    ]:
        device.button(re.compile(f"^{result[figure]:,} .*{label}")).click()
        step = page.locator(f"#step-{result['sources'][figure]}")
        expect(step).to_be_focused()
        expect(step).to_have_attribute("aria-expanded", "true")
        expect(device.legend).to_contain_text(mark)
    queries = run["steps"][result["sources"]["max_flow"] - 1]["answer"]["queries"]
    assert page.locator(".cypher").first.text_content() in [query["cypher"] for query in queries]
    device.check_accessible()

    page.get_by_role("radio", name="Plan 2").check()
    device.button("Approve plan 2").click()
    device.sees("You approved plan 2")
    approved = [each["id"] for each in box.listed("decisions") if each["state"] == "approved"]
    assert approved == [result["plans"][1]["decision_id"]]

    page.reload()
    before, after = (result["plans"][1][when]["stranded_riders"] for when in ("before", "after"))
    device.sees(f"With no path: {before:,} to {after:,}.")
    expect(device.button(re.compile("have no path left"))).to_contain_text(f"{after:,}")
    page.get_by_text("Receipt").click()
    device.sees(approved[0])
    expect(device.legend).to_contain_text("Shuttle running")
    expect(device.button(re.compile("^Approve"))).to_have_count(0)

    device.button("Reset").click()
    device.sees("You can undo this for 1 h")
    device.check_accessible("dialog")
    device.button("Keep my work").click()
    expect(device.button("Reset")).to_be_focused()
    assert box.tool("network")["data"]["shuttles"]
    device.button("Reset").click()
    device.button("Reset sandbox").click()
    device.sees("Every line is running")
    expect(device.legend).to_have_count(0)
    assert box.tool("network")["data"]["closures"] == []
    device.sees(re.compile(r"\(2 events\) is kept for .*, until \d"))
    expect(device.button("Undo")).to_be_in_viewport()

    page.get_by_label("Runs in this sandbox").select_option(run["id"])
    device.sees("This run is from before a reset")
    expect(page.locator(".step")).to_have_count(len(run["steps"]))
    expect(device.legend).to_have_count(0)

    device.button("Undo").click()
    device.sees("You approved plan 2")
    expect(device.legend).to_contain_text("Shuttle running")


def test_a_stretch_is_closed_by_picking_two_stations_on_the_map(device):
    page, box = device.page, device.open_room()
    # Typing the ends brings them into view, and shows where their dots are.
    device.type_stretch("Tottenville", "Arthur Kill")
    expect(page.locator(".mark-end")).to_have_count(2)
    device.button("Zoom out").click()
    page.get_by_role("application").scroll_into_view_if_needed()
    expect(page.locator(".name", has_text="Richmond Valley")).to_be_visible()
    device.press(*centre(page.locator(".mark-end").last))
    device.sees("Now pick the station at the other end.")
    expect(page.get_by_role("combobox", name="From")).to_have_value("Arthur Kill")
    device.press(*centre(page.locator(".name", has_text="Richmond Valley")))
    expect(device.legend).to_contain_text("To close")
    device.button("Close it and run").click()

    device.sees("Finished")
    names = {station["id"]: station["name"] for station in box.tool("network")["data"]["stations"]}
    closure = latest_run(box)["result"]["closure"]
    assert [names[closure["from"]], names[closure["to"]]] == ["Arthur Kill", "Richmond Valley"]


def test_a_stretch_is_typed_and_its_lines_chosen_by_keyboard_alone(desktop):
    page, box = desktop.page, desktop.open_room()
    page.get_by_role("combobox", name="From").focus()
    page.keyboard.type("grand cen")
    expect(page.get_by_role("option", name="Grand Central")).to_be_visible()
    desktop.check_accessible()
    for key in ("ArrowDown", "Enter", "Tab", *"union", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    for key in ("Tab", "Space", "Tab", "Tab", "Space", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)

    desktop.sees("5: Grand Central-42 St to 14 St-Union Sq")
    assert latest_run(box)["result"]["closure"]["routes"] == ["5"]


def test_the_map_pans_zooms_and_picks_by_keyboard(desktop):
    page = desktop.page
    desktop.open_room()
    page.get_by_role("application").focus()
    for key in ("+", "+", "+", "Enter", *["ArrowUp"] * 6, "Enter"):
        page.keyboard.press(key)
    ends = [page.get_by_role("combobox", name=name, exact=True) for name in ("From", "To")]
    expect(ends[1]).not_to_have_value("")
    assert ends[0].input_value() not in ("", ends[1].input_value())
    expect(page.locator(".map-tip")).to_be_visible()


def test_a_stretch_on_no_line_is_refused_and_an_unknown_name_gets_suggestions(desktop):
    box = desktop.open_room()
    desktop.type_stretch("Tottenville", "Bedford Av")
    desktop.button("Close it and run").click()
    desktop.sees("No line runs between these two stations")
    assert box.listed("runs") == []

    desktop.type_stretch("Tottenville", "Arthr Kil")
    desktop.button("Close it and run").click()
    desktop.sees("Run it again with one of these")
    desktop.check_accessible()
    assert box.get()["revision"] == 0
    desktop.button(re.compile("^Arthur Kill")).click()
    desktop.sees("Finished")


def test_markup_in_a_name_stays_text(desktop):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    desktop.open_room()
    desktop.type_stretch("Tottenville", markup)
    desktop.button("Close it and run").click()
    desktop.sees("Failed")
    desktop.page.locator("#step-1").click()
    expect(desktop.page.locator(".step-evidence").first).to_contain_text(markup)
    expect(desktop.page.locator("main img, main b")).to_have_count(0)


def test_a_plan_that_only_steers_says_why_its_figures_stay_the_same(desktop):
    desktop.open_room()
    desktop.button(re.compile("^The A and C")).click()
    desktop.sees("Steering adds no capacity")
    expect(desktop.page.get_by_role("row", name="Over capacity")).to_contain_text("same")


def test_the_picture_follows_at_a_readable_pace_and_can_be_skipped(new_device):
    device = new_device(reduced_motion="no-preference")
    page = device.page
    page.clock.install()
    device.open_finished_run()
    # A stopped clock would keep the picture from ever being drawn.
    expect(device.legend).to_be_visible()
    expect(page.get_by_text("Drawing your copy")).to_have_count(0)
    caption = page.locator(".caption .step-number")
    expect(caption).to_have_count(0)

    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    device.button("Show step by step").click()
    page.clock.run_for(100)
    expect(caption).to_have_text("1")
    page.clock.run_for(2000)
    expect(caption).to_have_text("2")
    expect(device.legend).to_contain_text("Displaced riders board")
    device.button("Skip").click()
    expect(caption).to_have_count(0)
