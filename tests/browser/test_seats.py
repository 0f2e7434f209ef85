"""Who sits where: confirming typed names, personal links, and a computer that people share."""

import pytest
from playwright.sync_api import expect

from support.api import ok
from support.people import Lesson, signed_in

ROSTER = (
    b"Name,Email,Student ID\nAda Lovelace,ada@example.org,S1\nSamuel Lee,sam@example.org,S2\n"
    b"Robert Smith,rs@example.org,S3\nGrace Hopper,grace@example.org,S4\n"
)


@pytest.fixture
def lesson(lesson):
    ok(lesson.upload(ROSTER))
    return lesson


def join(device, lesson, name):
    device.page.goto(lesson.made["join_url"])
    device.fill("Your name", name)
    device.button("Join the class").click()
    expect(device.button("My seat")).to_be_visible()
    box = device.box
    box.tool("drain", {"tank": "north"})
    ok(box.post("exercises/empty_two/attempts"))
    return box


def seat_bar(device):
    return device.page.get_by_role("region", name="Your class")


def total_of(lesson, name):
    (total,) = (row["Total"] for row in lesson.grades() if row["Name"] == name)
    return total


def typed_name(staff, name):
    entries = staff.page.get_by_role("list", name="Typed names").get_by_role("listitem")
    return entries.filter(has=staff.page.locator("strong", has_text=name))


def test_staff_confirm_merge_and_undo_while_a_learner_works(lesson, device, new_device):
    staff, learner = device, new_device()
    learner.allow("404", "WebSocket")
    box = join(learner, lesson, "Sam Lee")
    grace = lesson.enter(lesson.entry("Grace Hopper")["code"])
    for name in ("ada@example.org", "Bob Smith", "A guest", "grace hopper"):
        lesson.join(name)
    staff.become(lesson.instructor)
    staff.page.goto(f"/classes/{lesson.id}")
    staff.sees("5 typed names need a look")
    staff.link("Confirm who is who").click()
    expect(typed_name(staff, "grace hopper")).to_contain_text("That seat is in use")
    staff.check_accessible()

    staff.button("Confirm 2 clear matches").click()
    expect(staff.row("Clear matches", "Sam Lee")).to_contain_text("Samuel Lee")
    staff.check_accessible("dialog")
    staff.confirm("Confirm all")
    expect(seat_bar(learner)).to_contain_text("Samuel Lee")
    typed_name(staff, "Bob Smith").get_by_role("button", name="Confirm").click()
    expect(typed_name(staff, "Bob Smith")).to_have_count(0)
    typed_name(staff, "A guest").get_by_role("button", name="Keep apart").click()
    expect(typed_name(staff, "A guest")).to_have_count(0)
    typed_name(staff, "grace hopper").get_by_role("button", name="Merge").click()
    staff.check_accessible("dialog")
    staff.confirm("Merge seats")
    expect(staff.page.get_by_text("Who is who")).to_have_count(0)
    assert total_of(lesson, "Samuel Lee") == "4"
    assert "Check" not in lesson.grades()[0]

    def undo(name):
        staff.row("Seats", name).get_by_role("button", name="Undo merge").click()
        staff.confirm("Split seat")

    undo("Samuel Lee")
    expect(seat_bar(learner)).to_contain_text("Sam Lee")
    # Into a seat that is in use, the learner's page has to follow its sandbox there and back.
    lesson.post(f"seats/{box.get()['seat_id']}/merge", {"into": grace.seat["id"]})
    expect(seat_bar(learner)).to_contain_text("Grace Hopper")
    expect(typed_name(staff, "Sam Lee")).to_have_count(0)
    undo("Also joined as grace hopper")
    expect(seat_bar(learner)).to_contain_text("Sam Lee")
    assert learner.box.id == box.id


def test_codes_are_mailed_and_printed_and_a_closed_class_asks_for_one(lesson, desktop, new_device):
    lesson.change(roster_only=True)
    desktop.become(lesson.instructor)
    desktop.page.goto(f"/classes/{lesson.id}/seats")
    desktop.button("Mail 4 personal links").click()
    desktop.sees("4 messages went to its operator's console")
    desktop.link("Codes to print").click()
    slips = desktop.page.get_by_role("list", name="Personal codes").get_by_role("listitem")
    expect(slips).to_have_count(4)
    desktop.check_accessible()
    desktop.page.emulate_media(media="print", color_scheme="dark")
    expect(desktop.button("Print")).to_be_hidden()
    code = slips.filter(has_text="Ada Lovelace").locator(".class-code").inner_text()

    phone = new_device("phone")
    phone.allow("403")
    phone.page.goto(lesson.made["join_url"])
    phone.fill("Your name", "Ada Lovelace")
    phone.button("Join the class").click()
    phone.sees("This class needs your personal code")
    phone.fill("Class code", code)
    phone.button("Join the class").click()
    phone.button("Go to my seat").click()
    expect(seat_bar(phone)).to_contain_text("Ada Lovelace")


def test_a_shared_computer_asks_before_a_seat_changes_hands(site, lesson, new_device):
    shared, member = new_device("phone"), signed_in(site)
    shared.allow("409", "401")
    box = join(shared, lesson, "Addie")
    shared.page.goto(f"/seat#{lesson.entry('Ada Lovelace')['code']}")
    shared.button("Go to my seat").click()
    shared.sees("This browser has joined the class as Addie")
    shared.check_accessible()
    shared.button("That was me").click()
    expect(seat_bar(shared)).to_contain_text("Ada Lovelace")
    assert (shared.box.id, total_of(lesson, "Ada Lovelace")) == (box.id, "4")

    typed = join(shared, Lesson(lesson.instructor, name="Second class"), "Member")
    own = shared.visitor.open()
    shared.page.goto("/sandboxes")
    shared.button("Make a recovery link").click()
    shared.sees("This browser holds a seat")
    shared.confirm("Cancel")
    shared.page.goto("/sign-in")
    shared.sign_in(member.email)
    shared.sees("can't come along")
    shared.check_accessible("dialog")
    expect(shared.button("Go on without the seats")).to_be_visible()
    shared.page.get_by_role("checkbox", name="I am Member").check()
    shared.button("Go on with my seat").click()
    shared.sees("Seated as Member")
    assert {each["id"] for each in ok(member.get("/sandboxes"))["results"]} == {typed.id, own.id}

    shared.page.goto(f"/seat#{lesson.entry('Samuel Lee')['code']}")
    shared.sees(f"This browser is signed in as {member.email}")
    shared.button("That is not me: sign out").click()
    expect(shared.page.get_by_text("This browser is signed in")).to_have_count(0)
    shared.button("Go to my seat").click()
    expect(seat_bar(shared)).to_contain_text("Samuel Lee")
    assert len(ok(member.get("/seats"))) == 1
