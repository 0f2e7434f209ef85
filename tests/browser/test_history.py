"""The timeline, and what replaces the present: a rewind, an undo and a rebuild."""

import re

from playwright.sync_api import expect

from support.api import ok
from support.browser import QUIET_STRETCH

NEXT_STRETCH = {**QUIET_STRETCH, "from": "Arthur Kill", "to": "Richmond Valley"}


def drag(slider, start, end):
    """Positions are shares of the track."""
    slider.scroll_into_view_if_needed()
    area, mouse = slider.bounding_box(), slider.page.mouse
    y = area["y"] + area["height"] / 2
    mouse.move(area["x"] + area["width"] * start, y)
    mouse.down()
    mouse.move(area["x"] + area["width"] * end, y, steps=4)
    mouse.up()


def test_the_past_is_seen_asked_continued_from_and_undone(new_device):
    device = new_device("phone")
    page = device.page
    box, run = device.open_finished_run()
    closed = box.get()["digest"]
    box.approve(run["result"]["decision_id"])
    box.tool("close_stretch", NEXT_STRETCH)
    present = box.get()
    page.reload()
    slider = page.get_by_role("slider", name="Timeline")
    changes = page.get_by_role("list", name="Changes")
    expect(slider).to_have_value("3")
    device.button("What changed").click()
    expect(changes).to_contain_text("Richmond Valley")
    expect(changes).to_be_in_viewport()

    drag(slider, 0.99, 0.01)
    device.sees("Nothing differs")
    expect(device.legend).to_have_count(0)
    for key in ("ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(slider).to_have_attribute("aria-valuetext", re.compile("^Event 2 of 3: Approved"))
    expect(device.legend).to_contain_text("Shuttle running")
    device.button("Compare from here").click()
    device.button("Previous event").click()
    device.sees("From event 2 to event 1")
    expect(changes).to_contain_text(re.compile("Removed.*shuttle"))
    device.button("Who is hit").click()
    then = run["steps"][1]["answer"]["summary"]
    assert then != box.tool("who_is_hit")["summary"]
    device.sees(then)
    expect(device.legend).to_contain_text("Displaced riders board")
    expect(device.legend).not_to_contain_text("Shuttle running")
    expect(device.button(re.compile("^(Approve|Close a stretch)"))).to_have_count(0)
    device.check_accessible()
    assert box.get()["revision"] == present["revision"]

    device.button("Continue from here").click()
    device.sees("A rewind took back the approval of plan 1")
    expect(device.button("Undo")).to_be_in_viewport()
    assert box.get()["digest"] == closed

    # Another event 2 is not the approval, and an undo sets it aside in its turn.
    box.tool("close_stretch", NEXT_STRETCH)
    other = box.get()["digest"]
    page.reload()
    device.sees("A rewind took back the approval of plan 1")
    device.button("Undo").click()
    device.sees("The sandbox has changed since plan 1 was approved")
    assert box.get()["digest"] == present["digest"]
    device.button(re.compile("^Set aside")).click()
    kept = page.get_by_role("dialog").get_by_role("listitem").filter(has_text="by an undo")
    kept.get_by_role("button", name="Bring back").click()
    expect(slider).to_have_value("2")
    assert box.get()["digest"] == other


def test_two_runs_stand_side_by_side_and_their_plans_outlive_a_crash_test(desktop):
    page = desktop.page
    desktop.allow("409")
    box, first = desktop.open_finished_run()
    box.tool("close_stretch", NEXT_STRETCH)
    desktop.button("Approve plan 1").click()
    desktop.sees("The sandbox has changed since these plans were tested")
    desktop.button("Test them again").click()
    desktop.button("Compare runs").click()
    second = box.visitor.run(box.listed("runs")[0]["id"])
    before, after = (run["result"]["displaced_riders"] for run in (first, second))
    expect(page.get_by_role("row", name="Displaced riders").get_by_role("cell")).to_have_text(
        [f"{before:,}", f"{after:,}", f"{after - before:+,}"]
    )
    desktop.check_accessible("dialog")
    page.keyboard.press("Escape")

    page.get_by_role("slider", name="Timeline").press("ArrowLeft")
    expect(page.get_by_role("list", name="Changes").get_by_role("listitem")).to_have_count(1)
    desktop.check_accessible()
    desktop.button("Back to now").click()

    digest = box.get()["digest"]
    desktop.button("Crash test").click()
    desktop.sees("Replayed 2 events")
    expect(page.get_by_role("definition")).to_have_text([digest, digest])
    desktop.check_accessible("dialog")
    desktop.button("Close").click()
    desktop.button("Approve plan 1").click()
    desktop.sees("You approved plan 1")

    # One run to a page: the history must read on to find the first.
    page.route(
        f"**{box.path}/runs?*", lambda route: route.continue_(url=f"{route.request.url}&limit=1")
    )
    assert ok(box.visitor.get(f"{box.path}/runs?limit=1"))["next"]
    page.reload()
    page.get_by_label("Runs in this sandbox").select_option(first["id"])
    desktop.sees("This is an earlier run")
    desktop.sees(first["result"]["summary"])
