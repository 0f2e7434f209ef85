"""An instructor writes an assignment, learners do it, and a team works in three browsers."""

import pytest
from playwright.sync_api import expect

from support.api import ok
from support.assignments import FULL_TANKS, QUERY, WRITTEN, Assignment
from support.people import Lesson


def join(device, lesson, name):
    device.page.goto(lesson.made["join_url"])
    device.fill("Your name", name)
    device.button("Join the class").click()
    expect(device.button("My seat")).to_be_visible()
    return device


def panel(device):
    return device.page.get_by_role("region", name="Assignments")


@pytest.fixture
def staff(lesson, desktop):
    desktop.become(lesson.instructor)
    return desktop


def test_an_instructor_writes_previews_and_publishes_an_assignment(lesson, staff):
    staff.page.goto(f"/classes/{lesson.id}/assignments")
    staff.link("New assignment").click()
    staff.fill("Title", "Week 1")
    staff.fill("Instructions", "Read **this**. <b>Plain</b>")
    staff.fill("Due", "2031-01-10T17:00")
    staff.button("State of the sandbox").click()
    staff.fill("Variants (optional)", "MATCH (t:Tank) RETURN t.id AS tank")
    staff.fill("Brief", "Empty {{tank}}.")
    staff.button("Add a check").click()
    staff.fill("Query", "MATCH (t:Tank {id: $tank}) RETURN t.litres")
    staff.fill("At most", "50")
    staff.fill("What a learner who misses it reads", "It has water.")
    staff.button("Add a step").click()
    staff.page.get_by_label("Step", exact=True).select_option(label="Drain")
    staff.page.get_by_label("Arguments, as JSON").fill('{"tank": "{{tank}}"}')
    staff.page.get_by_label("Published").check()
    staff.page.reload()
    staff.sees("Task 1: State of the sandbox")
    staff.check_accessible()
    staff.button("Save").click()
    staff.sees("Task 1: Doing nothing scores.")

    staff.link("Edit").click()
    staff.fill("At most", "0")
    staff.button("Save").click()
    expect(staff.button("Preview as a learner")).to_be_visible()
    (saved,) = lesson.get("assignments")
    assert (saved["warnings"], saved["due_at"], saved["points"]) == ([], "2031-01-10T17:00:00Z", 5)

    staff.button("Preview as a learner").click()
    expect(panel(staff).locator(".markup strong")).to_have_text("this")
    expect(panel(staff)).to_contain_text("<b>Plain</b>")
    staff.button("Submit").click()
    staff.sees("It has water.")
    staff.check_accessible()
    # A read that is still on its way finds the preview's sandbox gone.
    staff.allow("404")
    staff.button("End the preview").click()
    staff.sees("Nobody has a score yet.")
    assert ok(lesson.instructor.get("/sandboxes"))["results"] == []


def test_a_learner_works_beside_the_room_and_hears_from_staff(lesson, device, new_device):
    learner, staff = join(device, lesson, "Learner A"), new_device()
    assignment = Assignment(lesson, QUERY, WRITTEN, title="Week 1", attempts=3)
    learner.button("Open Week 1").click()
    learner.fill("Your query", "MATCH (t:Tank) RETURN t.id")
    learner.button("Submit").click()
    expect(panel(learner)).to_contain_text("too many rows")
    learner.fill("Your query", FULL_TANKS)
    learner.page.reload()
    learner.button("Submit").click()
    expect(panel(learner)).to_contain_text("10 of 20 points")
    expect(panel(learner)).to_contain_text("1 attempt left")
    learner.button("2. Task 2: 0 of 10").click()
    learner.fill("Your answer", "Water runs downhill.")
    learner.button("Submit").click()
    expect(panel(learner)).to_contain_text("Staff will mark it.")
    learner.check_accessible()

    staff.become(lesson.instructor)
    staff.page.goto(assignment.path)
    expect(staff.row("Scores", "Learner A")).to_contain_text("1 to mark")
    staff.check_accessible()
    staff.link("Open one").click()
    staff.sees("at revision 0")
    staff.button("Back").click()
    staff.link("Learner A").click()
    staff.button("Mark").click()
    staff.fill("Score, of 10", "8")
    staff.fill("Comment", "Say why.")
    staff.confirm("Save the score")
    expect(panel(learner)).to_contain_text("18 of 20 points")
    expect(panel(learner)).to_contain_text("Say why.")
    staff.button("Extension").click()
    staff.fill("More attempts", "4")
    staff.confirm("Save the extension")
    expect(panel(learner)).to_contain_text("6 attempts left")
    expect(staff.row("On the record", "4 more attempts")).to_be_visible()
    staff.check_accessible()


def test_exercises_that_are_turned_off_leave_an_open_room_and_the_board(lesson, staff, device):
    learner = join(device, lesson, "Learner A")
    exercises = learner.page.get_by_role("region", name="Exercises")
    expect(exercises).to_contain_text("0 of 10 points")
    staff.page.goto(f"/classes/{lesson.id}")
    staff.link("Set up").click()
    switch = staff.page.get_by_label("exercises are set")
    switch.click()
    expect(exercises).to_have_count(0)
    staff.link("Board").click()
    expect(staff.page.get_by_role("columnheader", name="Latest run")).to_be_visible()
    expect(staff.page.get_by_role("columnheader", name="Exercises")).to_have_count(0)
    staff.link("Set up").click()
    expect(switch).not_to_be_checked()
    switch.click()
    expect(exercises).to_contain_text("0 of 10 points")


def test_a_save_that_is_refused_can_be_insisted_on(lesson, staff):
    assignment = Assignment(lesson, QUERY, WRITTEN)
    assignment.attempt(lesson.join(), cypher=FULL_TANKS)
    staff.allow("409")
    staff.page.goto(assignment.path)
    staff.link("Edit").click()
    staff.button("Remove the task").first.click()
    assignment.change(title="Theirs")
    staff.button("Save").click()
    staff.button("Save mine in place of theirs").click()
    staff.sees("would no longer count")
    staff.button("Save, and drop those scores").click()
    expect(staff.button("Preview as a learner")).to_be_visible()
    (saved,) = lesson.get("assignments")
    assert (saved["title"], len(saved["tasks"])) == ("Example", 1)


def test_a_phone_has_room_to_move_among_a_classs_networks(lesson, new_device):
    lesson = Lesson(lesson.instructor, ["toy", "airline", "network", "rescue"])
    phone = join(new_device("phone"), lesson, "Learner A")
    assert phone.page.get_by_role("region", name="Your class").bounding_box()["height"] < 120
    phone.page.get_by_label("Network", exact=True).select_option(label="Example Air")
    expect(phone.page.get_by_role("heading", name="Example Air")).to_be_visible()
    assert phone.box.get()["scenario"] == "airline"


def test_three_browsers_share_a_rescue_and_staff_cut_a_radio(lesson, staff, new_device):
    lesson = Lesson(lesson.instructor, ["rescue"])
    devices = [join(new_device(), lesson, f"Learner {name}") for name in "ABC"]
    staff.page.goto(f"/classes/{lesson.id}/teams")
    staff.button("Draw teams for them").click()
    expect(staff.row("Teams", "Team 1")).to_contain_text("Learner C")
    staff.check_accessible()
    for each in devices:
        each.button("Go to the team's sandbox").click()
        each.sees("Team 1's sandbox")
    first, second, coordinator = devices
    lines = [each.page.get_by_role("group", name="Your team") for each in devices]
    teams = [team["id"] for team in coordinator.box.tool("board")["data"]["teams"]]

    for device, team in zip((first, second), teams, strict=False):
        device.page.get_by_role("tab", name="Tablet").click()
        device.page.get_by_label("You play").select_option(team)
    first.button("Claim").click()
    for line, author in zip(lines, ("You", "Learner A", "Learner A"), strict=True):
        expect(line.locator("summary")).to_contain_text(f"{author}: {teams[0]}")
    coordinator.check_accessible()

    staff.button("Surprise Team 1").click()
    staff.page.get_by_label("What happens").select_option(label="Fail or mend a radio")
    staff.page.get_by_role("textbox", name="Team", exact=True).fill(teams[1])
    staff.page.get_by_label("Working").select_option(label="No")
    staff.confirm("Send to Team 1")
    expect(second.button("Go online and sync")).to_be_visible()
    expect(lines[2].locator("summary")).to_contain_text(f"Staff: {teams[1]}")
    expect(first.button("Go offline")).to_be_visible()
