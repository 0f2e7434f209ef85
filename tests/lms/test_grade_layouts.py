"""A roster that an LMS exported comes back as grades that it imports. The people are examples."""

import pytest

from support.api import ok, refusal
from support.assignments import FULL_TANKS, Assignment

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n    Points Possible,,,,,5\n"
    '"Example, Ada",4711,S001,ada,Lab 2,3\n"Example, Bo",4712,,bo,Lab 1,\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
    "#0012,#ada,Example,Ada,ada@example.org,#\n#0013,#bo,Example,Bo,bo@example.org,#\n"
)
MOODLE = (
    "First name,Last name,ID number,Email address\n"
    "Ada,Example,S001,ada@example.org\nBo,Example,,bo@example.org\n"
)
BLACKBOARD = (
    "Last Name\tFirst Name\tUsername\tStudent ID\nExample\tAda\tada\tS001\nExample\tBo\tbo\tS002\n"
)


def exported(lesson, layout):
    return lesson.instructor.get(f"{lesson.path}/grades.csv", params={"layout": layout})


@pytest.mark.parametrize(
    ("layout", "roster", "lines"),
    [
        (
            "canvas",
            CANVAS,
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,Forkyard exercises,Week 1",
                "Points Possible,,,,,10,10",
                '"Example, Ada",4711,S001,ada,Lab 2,,10',
                '"Example, Bo",4712,,bo,Lab 1,,',
            ],
        ),
        (
            "brightspace",
            BRIGHTSPACE,
            [
                "OrgDefinedId,Username,Forkyard exercises Points Grade,"
                "Week 1 Points Grade,End-of-Line Indicator",
                "0012,ada,,10,#",
                "0013,bo,,,#",
            ],
        ),
        (
            "brightspace",
            "Username,Quiz Scheme Symbol,End-of-Line Indicator\n#ada,A,#\n#bo,B,#\n",
            [
                "OrgDefinedId,Username,Forkyard exercises Points Grade,"
                "Week 1 Points Grade,End-of-Line Indicator",
                ",ada,,10,#",
                ",bo,,,#",
            ],
        ),
        (
            "moodle",
            MOODLE,
            [
                "Email address,Forkyard exercises,Week 1",
                "ada@example.org,-,10",
                "bo@example.org,-,-",
            ],
        ),
        (
            "moodle",
            MOODLE.replace("ada@example.org", ""),
            ["ID number,Forkyard exercises,Week 1", "S001,-,10"],
        ),
        (
            "blackboard",
            BLACKBOARD,
            ['"Username","Forkyard exercises","Week 1"', '"ada","","10"', '"bo","",""'],
        ),
    ],
)
def test_each_layout_has_the_lmss_own_ids(lesson, layout, roster, lines):
    ok(lesson.upload(roster.encode()))
    ada = lesson.enter(lesson.get("seats")[0]["code"])
    lesson.join("A guest")
    Assignment(lesson, title="Week 1").attempt(ada, cypher=FULL_TANKS)
    assert exported(lesson, layout).content.decode("utf-8-sig").splitlines() == lines


def test_a_roster_from_elsewhere_gives_no_ids_that_it_lacks(lesson):
    ok(lesson.upload(b"Name,ID,Section\nAda Example,4711,A\n"))
    assert exported(lesson, "canvas").text.splitlines()[2] == "Ada Example,,4711,,A,"
    assert "Username" in refusal(exported(lesson, "blackboard"), 409)["detail"]
    assert "canvas" in refusal(exported(lesson, "other"), 400)["detail"]


def test_no_file_is_made_that_would_lack_a_learners_scores(lesson):
    ok(lesson.upload(MOODLE.replace("ada@example.org", "").encode()))
    assignment, typed = Assignment(lesson), lesson.join("Ada Example")
    assignment.attempt(typed, cypher=FULL_TANKS)
    assert refusal(exported(lesson, "moodle"), 409)["code"] == "unconfirmed_seats"
    lesson.post("confirmations")
    assert "S001,-,10" in exported(lesson, "moodle").text
    assignment.attempt(lesson.enter(lesson.entry("Bo Example")["code"]), cypher=FULL_TANKS)
    assert "can't find Bo Example" in refusal(exported(lesson, "moodle"), 409)["detail"]


def test_an_id_that_is_also_the_username_and_a_title_that_is_a_header_are_kept_apart(lesson):
    ok(lesson.upload(CANVAS.replace(",ada,", ",S001,").encode()))
    Assignment(lesson, title="Section")
    header, _, ada, _ = exported(lesson, "canvas").text.splitlines()
    assert (header.split(",")[-1], ",4711,S001,S001," in ada) == ("Section #1", True)
