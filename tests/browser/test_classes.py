"""A lesson, as its instructor, an assistant and its learners see it."""

import csv
import io

import pytest
from playwright.sync_api import expect

from support.api import ok
from support.browser import QUIET_CLOSURE, QUIET_STRETCH, SCREENS
from support.people import Lesson, signed_in

THE_L = {"routes": ["L"], "from": "Bedford Av", "to": "8 Av"}
UNTOUCHED = "Every line is running"


@pytest.fixture
def lesson(site, desktop):
    """A class on transit, with its instructor at the desktop."""
    return Lesson(desktop.become(signed_in(site, "instructor")), ["transit"])


def join(device, link, name):
    device.page.goto(link)
    device.fill("Your name", name)
    device.button("Join the class").click()
    expect(device.button("My seat")).to_be_visible()
    return device.box


def on_board(staff, name):
    return staff.row("Board", name)


def test_two_learners_join_solve_and_are_reset_and_restored(site, desktop, new_device):
    staff, first, second = desktop, new_device(), new_device("phone")
    staff.become(signed_in(site, "instructor"))
    staff.page.goto("/classes")
    staff.button("New class").click()
    staff.fill("Name", "Example class")
    staff.page.get_by_role("checkbox", name="New York").check()
    varied = staff.page.get_by_label("their own variants")
    expect(varied).to_be_checked()
    varied.uncheck()
    staff.button("Make the class").click()
    staff.button("Show how to join").click()
    link = staff.page.get_by_role("dialog").locator("code").text_content()
    expect(staff.page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)

    join(first, link, "Learner A")
    other = join(second, link, "<b>Learner B</b>")
    staff.sees("2 learners have joined")
    staff.confirm("Close")
    expect(on_board(staff, "<b>Learner B</b>")).to_contain_text("Here")

    second.button("Check my work").click()
    second.sees("Nothing is closed on the L")
    expect(on_board(staff, "Learner B")).to_contain_text("0 of 10")
    second.check_accessible()
    first.page.get_by_role("button", name="The L from Bedford Av").first.click()
    first.sees("riders displaced")
    first.button("Check my work").click()
    first.sees("Solved: 10 of 10 points")
    expect(on_board(staff, "Learner A")).to_contain_text("10 of 10")
    expect(on_board(staff, "Learner A")).to_contain_text("Finished")
    other.tool("close_stretch", QUIET_STRETCH)
    digests = [learner.box.get()["digest"] for learner in (first, second)]

    staff.button("Reset all").click()
    staff.confirm("Reset everyone")
    for learner in (first, second):
        learner.sees("Your instructor reset your sandbox")
        learner.sees(UNTOUCHED)
    expect(on_board(staff, "Learner A")).to_contain_text("10 of 10")
    staff.check_accessible()

    staff.button("Undo").click()
    staff.sees("What they have done since then is replaced")
    staff.confirm("Undo it")
    expect(first.page.get_by_role("button", name="25,791 riders displaced")).to_be_visible()
    second.sees(QUIET_CLOSURE)
    assert [learner.box.get()["digest"] for learner in (first, second)] == digests


def test_staff_pause_look_in_surprise_and_remove(lesson, desktop, new_device):
    staff, learner = desktop, new_device()
    learner.allow("404")
    box = join(learner, lesson.made["join_url"], "Learner A")
    staff.page.goto(f"/classes/{lesson.id}")
    staff.button("Pause the class").click()
    learner.sees("The class is paused")
    expect(learner.button("Close it and run")).to_have_count(0)
    staff.button("Resume the class").click()
    expect(learner.button("Close it and run")).to_be_visible()

    staff.link("Look at the sandbox of Learner A").click()
    learner.sees("Staff are looking at your sandbox")
    staff.sees(UNTOUCHED)
    box.run(QUIET_STRETCH, "closure")
    staff.sees("riders displaced")
    for button in ("Close it and run", "Reset", "Approve plan 1", "Check my work"):
        expect(staff.button(button)).to_have_count(0)
    # A read that is still on its way when they stop looking is refused.
    staff.allow("404")
    staff.link("Back to the board").click()
    expect(learner.page.get_by_text("Staff are looking")).to_have_count(0)

    # The names to suggest arrive in the middle of typing.
    held = []
    staff.page.route("**/datasets/*/picture", lambda route: held.append(route))
    staff.button("Surprise").click()
    for label, text in {"Routes": "L", "From": "Bedford Av", "To": "Nowhere"}.items():
        staff.page.get_by_label(label, exact=True).fill(text)
    staff.first_held(held).continue_()
    staff.sees("Nothing matches")
    staff.page.keyboard.type(" at all")
    staff.fill("A message for the class", "The tunnel has flooded.")
    staff.allow("400", "422")
    staff.button("Send to everyone").click()
    expect(staff.page.get_by_role("alert")).to_contain_text("Nowhere at all")
    staff.page.get_by_label("To", exact=True).fill("8 Av")
    staff.confirm("Send to everyone")
    learner.sees("The tunnel has flooded.")
    assert len(box.tool("network")["data"]["closures"]) == 2

    staff.link("Seats").click()
    staff.button("Remove").click()
    staff.confirm("Remove seat")
    learner.sees("You are no longer in this seat")


def test_a_starting_point_reaches_a_seat_on_any_device_and_one_reset_returns_to_it(
    lesson, desktop, new_device
):
    lesson.instructor.open("transit").tool("close_stretch", THE_L)
    first, second = lesson.join("Learner A"), lesson.join("Learner B")
    desktop.page.goto(f"/classes/{lesson.id}")
    desktop.button("Starting point").click()
    desktop.confirm("Reset everyone to it")
    start = first.get()["digest"]
    for box in (first, second):
        box.tool("close_stretch", QUIET_STRETCH)
    on_board(desktop, "Learner A").get_by_role("checkbox").check()
    desktop.button("Reset 1 chosen").click()
    desktop.confirm("Reset 1 learner")
    assert first.get()["digest"] == start != second.get()["digest"]

    desktop.link("Seats").click()
    desktop.row("Seats", "Learner A").get_by_role("button", name="Seat code").click()
    desktop.page.set_viewport_size(SCREENS["phone"]["viewport"])
    desktop.check_accessible("dialog")
    phone = new_device("phone")
    phone.page.goto("/seat")
    phone.fill("Seat code", desktop.page.get_by_role("dialog").locator(".class-code").inner_text())
    phone.button("Go to my seat").click()
    phone.sees("L: Bedford Av to 14 St / 8 Av")
    assert phone.box.id == first.id


def test_a_roster_is_previewed_then_imported_and_its_grades_exported(site, device):
    lesson = Lesson(device.become(signed_in(site, "instructor")), ["transit"], "Réseaux")
    text = "Example roster\n\nName;E-mail\nLearner Zoë;e@example.org\n=1+1;\nLearner C;not-mail\n"
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    device.page.goto(f"/classes/{lesson.id}/seats")
    device.choose("Choose a roster", file)
    expect(device.row("People in the file", "Learner Zoë")).to_contain_text("New seat")
    device.sees("not-mail")
    assert lesson.get("seats") == []
    device.check_accessible()
    device.button("Import this roster").click()
    expect(device.row("Seats", "Learner Zoë")).to_contain_text("e@example.org")

    device.choose("Choose a roster", file)
    device.sees("Preview: 0 new seats")
    saved = device.download("Grades as CSV")
    assert saved["name"] == "Réseaux-grades.csv"
    names = [row[0] for row in csv.reader(io.StringIO(saved["buffer"].decode("utf-8-sig")))]
    assert {"'=1+1", "Learner Zoë"} <= set(names)


def test_a_class_is_set_up_and_an_assistant_invited(site, lesson, desktop, new_device):
    desktop.page.goto(f"/classes/{lesson.id}/set-up")
    desktop.fill("Learners expected", "2")
    desktop.button("Warm up").click()
    desktop.sees("Ready for 2 of 2 learners")
    desktop.button("End the code now").click()
    desktop.sees("The code has expired")
    assert lesson.knock("Learner A").status_code >= 400
    desktop.button("Invite an assistant").click()
    link = desktop.page.locator(".to-copy code").text_content()
    desktop.check_accessible()

    assistant = new_device()
    assistant.page.goto(link)
    assistant.sign_in(signed_in(site).email)
    assistant.button("Accept the invitation").click()
    expect(assistant.button("Reset all")).to_be_visible()
    expect(assistant.link("Set up")).to_have_count(0)

    for each in (desktop, assistant):
        each.allow("404", "WebSocket")
    desktop.button("Delete the class").click()
    desktop.button("Delete class").click()
    desktop.sees("No classes yet")
    assistant.sees("There is no such class")
    assert ok(lesson.instructor.get("/classes"))["results"] == []


def test_a_reused_step_says_so_and_is_computed_again_on_request(site, device):
    lesson = Lesson(signed_in(site, "instructor"), ["transit"])
    lesson.join("Learner A").run(QUIET_STRETCH)
    join(device, lesson.made["join_url"], "Learner B").run(QUIET_STRETCH)
    device.page.reload()
    step = device.page.locator(".step").filter(has_text="Reused").last
    step.get_by_role("button").first.click()
    device.sees("This step was reused")
    device.check_accessible()
    device.button("Compute it on my own fork").click()
    device.sees("Your own fork gives the same answer.")
    expect(step).to_contain_text("in the engine")
