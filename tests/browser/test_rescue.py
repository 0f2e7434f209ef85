"""The rescue room: its story on a desktop, and its tablet on a phone."""

import re

from playwright.sync_api import expect

from scenarios.rescue.models.wording import NOTICE


def open_tab(device, name):
    device.page.get_by_role("tab", name=name).click()


def test_the_late_message_is_decided_explained_rewound_and_learnt_from(desktop):
    page = desktop.page
    page.goto("/")
    desktop.sees(NOTICE)
    desktop.button("Cut the radio").click()
    desktop.button("Reassign C-5 to XCF10").click()
    desktop.sees("220 minutes unknown")
    expect(desktop.row("Write policies", "The report").get_by_role("cell")).to_have_text(
        ["Kept", "Lost", "Kept"]
    )
    box = desktop.box
    hops = [hop["text"] for hop in box.tool("why")["data"]["path"]]
    expect(page.get_by_role("list", name="Why path").locator("span")).to_have_text(hops)
    for text in (NOTICE, "© OpenStreetMap contributors"):
        expect(page.locator("#picture").get_by_text(text)).to_be_in_viewport()
    desktop.check_accessible()

    desktop.button("Rewind to 12:40").click()
    expect(desktop.row("Not yet arrived", "2 people alive")).to_contain_text("10:3014:10")
    desktop.sees("C-5: 2 alive, not yet known")
    page.get_by_role("slider", name="Minute to rewind to").press("Home")
    desktop.sees("Known at 08:00")
    expect(page.get_by_role("table", name="Not yet arrived")).to_have_count(0)

    desktop.button("Back to 14:10").click()
    desktop.button("1 decision waits").click()
    desktop.button("Re-triage C-5 for rescue").click()
    desktop.sees("Nothing waits for a person")
    page.get_by_role("tab", name="Decisions").press("End")
    desktop.button("End the exercise").click()
    desktop.confirm("End it")
    expect(page.get_by_role("list", name="Lessons")).to_contain_text("220 minutes")

    desktop.button("Crash test").click()
    desktop.sees("2 devices resent. Reports stored: 3 before, 3 after.")


def test_on_a_phone_a_report_is_queued_offline_outlives_a_reload_and_is_fenced(new_device):
    phone = new_device("phone")
    page = phone.page
    page.goto("/sandboxes")
    phone.button("New rescue sandbox").click()
    open_tab(phone, "Tablet")
    page.get_by_label("You play").select_option("XSA11")
    phone.button("Claim").click()
    phone.sees("Leads A-1 at epoch 1")
    phone.button("Go offline").click()
    phone.sees("Offline since 08:00")
    phone.fill("People alive", "3")
    phone.button("Queue report").click()
    phone.sees("Outbox: 1 queued")
    box = phone.box
    assert box.tool("board")["data"]["reports"] == []

    # The last minutes before red are played, so it is the room's own tick that finds them.
    box.tool("advance", {"minutes": 117})
    page.reload()
    phone.button("Play").click()
    expect(page.get_by_role("tab", name="Decisions 1 waiting")).to_be_visible()
    phone.button("Pause").click()
    open_tab(phone, "Decisions")
    phone.button("Review A-1").click()
    phone.button(re.compile("Reassign A-1 to")).click()
    phone.sees("You approved: Reassign A-1")

    open_tab(phone, "Tablet")
    phone.sees(re.compile("Leads A-1 at epoch 1.*as far as it knows"))
    phone.button("Go online and sync").click()
    expect(page.get_by_role("list", name="Verdicts")).to_contain_text("Lease no longer current")
    phone.sees("Outbox: empty")
    (report,) = box.tool("board")["data"]["reports"]
    assert (report["seen"], report["live"], report["fence"]) == (8 * 60, 3, "STALE_EPOCH")
    phone.check_accessible()

    open_tab(phone, "Drills")
    phone.button(re.compile("^Intruder")).click()
    page.get_by_role("list", name="Verdicts").get_by_role("button", name="Why").click()
    expect(page.get_by_role("dialog")).to_contain_text("UNKNOWN_LEASE")


def test_the_storys_report_is_on_its_tablet_and_both_counts_are_shown(desktop):
    page = desktop.page
    page.goto("/")
    desktop.button("Cut the radio").click()
    expect(desktop.button("Reassign C-5 to XCF10")).to_be_visible()
    box, queued = desktop.box, page.get_by_role("list", name="Queued reports")
    open_tab(desktop, "Tablet")
    expect(queued).to_contain_text("10:30 C-5: Rescue, 2 people alive")
    expect(desktop.button("Go online and sync")).to_be_disabled()

    box.tool("advance", {"minutes": 120})
    box.approve(box.run(procedure="review")["result"]["decision_id"])
    page.reload()
    open_tab(desktop, "Tablet")
    desktop.button("Go online and sync").click()
    desktop.sees("14:40 Reassigned")
    open_tab(desktop, "Tablet")
    expect(page.get_by_label("You play")).to_have_value("XSA11")
    desktop.sees("Outbox: empty")

    box.tool("end_exercise")
    page.reload()
    desktop.button("1 decision waits").click()
    queue = page.get_by_role("list", name="Approval queue")
    expect(queue).to_contain_text("2 people alive at C-5, as XSA11 saw at 10:30")
    expect(queue).to_contain_text(re.compile(r"The count on record is 0, as \w+ saw at 15:40"))
    desktop.button("Re-triage C-5 for rescue").click()
    desktop.sees("Nothing waits for a person")
