"""The precedent room: its loop on a desktop, and an imported desk on a phone."""

import re

from playwright.sync_api import expect

from support.people import signed_in
from support.precedent import enter, flight
from support.uploads import imported

WRITES = re.compile("^(Approve|Reject|Edit|Add an action|Close the case|New disruption|Reset)")
REASON = "It is <b>always</b> oversold"
FOG = "Fog at the origin is slow to lift."
CASES = f"""reference,flight,cause,report,delay,outcome,note
{"OLD_" * 15},ZZ1,weather,{FOG},80,4,{"n" * 900}
{"NEW_" * 15},ZZ2,crew,The captain is unwell.,40,,
"""


def open_tab(device, name):
    device.page.get_by_role("tab", name=name).click()


def items(device, name):
    return device.page.get_by_role("list", name=name, exact=True).locator("> li")


def search(device, words):
    open_tab(device, "Precedents")
    device.page.get_by_role("searchbox").fill(words)
    device.button("Search").click()


def test_a_rejection_opens_a_gap_sinks_precedents_and_is_shared_and_rewound(desktop, new_device):
    page, dialog = desktop.page, desktop.page.get_by_role("dialog")
    page.goto("/")
    desktop.button("Take the first case").click()
    expect(desktop.button("Approve all")).to_be_visible()
    expect(page.locator("#picture").get_by_text("are synthetic")).to_be_in_viewport()
    box = desktop.box
    advice = box.tool("propose")["data"]["advice"]
    file = box.tool("case")["data"]
    party = next(each for each in file["coverage"]["parties"] if each["lacks"] == ["travel"])
    only = next(each for each in advice if each["action"]["party"] == party["number"])
    meals = (each for each in advice if each["action"]["kind"] == "meal")
    meal = next(each for each in meals if each["action"]["party"] != party["number"])
    chip = only["cites"][0]

    row = items(desktop, "Proposals").filter(has_text=only["title"])
    row.get_by_role("button", name=f"{chip['flight']} · {chip['score']}/5 · {chip['went']}").click()
    expect(dialog).to_contain_text(re.compile(f"case {chip['id']}.*simulated", re.DOTALL))
    desktop.confirm("Close")

    expect(page.get_by_role("alert")).to_have_count(0)
    desktop.button(f"Reject: {only['title']}").click()
    desktop.fill("Reason", REASON)
    desktop.confirm("Reject")
    expect(page.get_by_role("alert")).to_contain_text(f"Party {party['number']}: no flight")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    desktop.check_accessible()

    open_tab(desktop, "What moved")
    changed = box.tool("what_changed")["data"]
    assert changed["before"] != changed["after"]
    for name, side in ("Before event 1", "before"), ("Now", "after"):
        expect(items(desktop, name)).to_contain_text([each["id"] for each in changed[side]])
    open_tab(desktop, "Precedents")
    expect(items(desktop, "Precedents").filter(has_text=chip["id"])).to_contain_text(REASON)
    desktop.button("Compare the top two").click()
    expect(dialog.get_by_role("columnheader")).to_contain_text(
        [each["id"] for each in changed["after"][:2]]
    )
    desktop.confirm("Close")
    page.get_by_text("What this run found").click()
    desktop.button(re.compile("precedents recalled")).click()
    expect(items(desktop, "Precedents")).to_contain_text([each["id"] for each in changed["before"]])
    page.get_by_text("The query plan").click()
    expect(page.get_by_role("tabpanel").get_by_text("ProcedureCall")).to_be_visible()
    search(desktop, "lemon meringue recipe")
    desktop.sees("not_in_graph")

    desktop.button("Share").click()
    desktop.button("Make a link").click()
    friend = new_device()
    friend.page.goto(dialog.get_by_role("code").text_content())
    friend.sees(REASON)
    expect(friend.button(WRITES)).to_have_count(0)
    open_tab(friend, "Precedents")
    expect(items(friend, "Precedents")).to_have_count(len(changed["before"]))
    page.keyboard.press("Escape")

    open_tab(desktop, "Proposals")
    desktop.button(f"Edit: {meal['title']}").click()
    dialog.get_by_label("Action").select_option("Hotel")
    desktop.confirm("Save")
    desktop.sees(f"In place of: {meal['title']}")
    desktop.button("Approve the rest").click()
    desktop.sees("no proposal is open")
    desktop.sees(f"Gap: {party['size']} of {file['coverage']['connecting']} unhandled")

    desktop.button("Close the case").click()
    desktop.fill("Why the gap is left", " ")
    desktop.button("Close with a gap").click()
    desktop.sees("Say why the gap is left")
    desktop.fill("Why the gap is left", "They took the train")
    desktop.confirm("Close with a gap")
    expect(items(desktop, "Now").filter(has_text=file["case"]["id"])).to_contain_text("New")
    closed = box.tool("case", {"case": file["case"]["id"]})["data"]["resolved"]
    assert closed["gap_reason"] == "They took the train"
    desktop.sees(f"Closed: {closed['outcome']['score']}/5 · {closed['went']} (simulated)")

    page.get_by_role("slider", name="Timeline").press("Home")
    desktop.button("Next event").click()
    desktop.sees(f"Gap: {file['coverage']['unhandled']} of")
    expect(desktop.button("Close the case")).to_have_count(0)
    desktop.button("Continue from here").click()
    desktop.sees("Taken back")
    expect(row).to_contain_text("Rejected")


def test_on_a_phone_an_imported_desk_takes_a_disruption_and_remembers_it(site, new_device):
    phone = new_device("phone")
    page = phone.page
    owner = phone.become(signed_in(site, "instructor"))
    files, options = {"cases": CASES.encode()}, {"embedder": "hashing", "title": "Our desk"}
    imported(owner, files=files, scenario="precedent", options=options)
    page.goto("/")
    phone.button("Open Our desk").click()
    phone.sees("No party listed")
    search(phone, FOG)
    expect(items(phone, "Precedents")).to_contain_text(["OLD_" * 15])
    phone.check_accessible()

    phone.button("New disruption").click()
    phone.button("Add a flight").click()
    phone.button("Add a party").click()
    typed = {"Late flight": "ZZ3", "Cause": "weather", "What the station says": FOG}
    for label, text in (typed | {"Number": "ZZ9", "To": "BOS", "Departs": "13:45"}).items():
        page.get_by_label(label, exact=True).fill(text)
    phone.check_accessible("dialog")
    phone.confirm("Open the case")
    phone.sees("Gap: 2 of 2 unhandled")
    expect(items(phone, "Proposals")).to_contain_text([re.compile("Hold ZZ9.*ZZ1 · 4/5 · worked")])
    page.set_viewport_size({"width": 360, "height": 420})
    phone.button(re.compile("ZZ1 · 4")).first.click()
    expect(page.get_by_role("dialog")).to_contain_text("How this was found")
    expect(page.get_by_role("dialog").get_by_role("heading", level=2)).to_be_in_viewport()
    phone.confirm("Close")
    phone.button("Approve all").click()
    phone.sees("No gap: 2 passengers covered")

    phone.button("Close and remember it").click()
    page.get_by_label("State what really happened").check()
    page.get_by_label("How it went").select_option("2: failed")
    phone.confirm("Close it")
    search(phone, FOG)
    expect(items(phone, "Precedents").filter(has_text="Closed here")).to_contain_text("ZZ3 · 2/5")
    expect(page.locator("#picture").get_by_role("status")).to_have_text("Closed: 2/5 · failed")


def test_a_booking_stays_as_typed_a_rebooking_changes_and_a_hold_is_explained(desktop):
    page, dialog = desktop.page, desktop.page.get_by_role("dialog")
    page.goto("/")
    desktop.button("Take the first case").click()
    desktop.button(re.compile("^Approve: Rebook")).first.click()
    desktop.button(re.compile("^Change: Rebook")).click()
    desktop.confirm("Save")
    desktop.sees("In place of: Rebook")

    desktop.button("New disruption").click()
    booked = dialog.get_by_label("Booked on")
    first = booked.input_value()
    for label, text in {"Late flight": "ZZ3", "Cause": "weather", "Due at": "21:00"}.items():
        desktop.fill(label, text)
    page.reload()
    desktop.button("New disruption").click()
    expect(booked).to_have_value(first)
    desktop.button("Open the case").click()
    desktop.sees(re.compile(f"Party 1: {first} leaves at .* too soon"))
    desktop.confirm("Cancel")

    box = desktop.box
    case = enter(box, 2, flights=[flight("T1", 720, 0)])
    hold = {"case": case, "action": {"kind": "hold", "flight": "T1", "minutes": 40}}
    box.approve(box.run(hold, "amend")["result"]["decision_id"])
    page.reload()
    open_tab(desktop, "Passengers")
    expect(desktop.row("Passengers", "Covered")).to_contain_text(
        re.compile("makes it, as it is held.*Hold of 40 min")
    )
