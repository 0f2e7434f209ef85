import io

import openpyxl
import pymongo
import pytest

from support.api import ok, refusal

ROSTER = (
    "Example roster\n\nLast name;First name;E-Mail;Student ID\n"
    "Müller;Zoë;zoe@example.org;007\nLee;Sam;sam1@example.org;8\nLee;Sam;sam2@example.org;9\n"
    "Müller;Zoë;zoe@example.org;007\n"
)


def counts(response):
    report = ok(response)
    return report["added"], report["updated"], report["unchanged"]


def as_workbook(text):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for line in text.splitlines():
        book.active.append(line.split(";"))
    book.save(content)
    return content.getvalue()


def test_a_preview_reports_each_row_and_changes_nothing(lesson):
    report = ok(lesson.upload(ROSTER.encode(), preview="true"))
    assert [(row["row"], row["action"]) for row in report["rows"]] == [
        (n, "add") for n in (4, 5, 6)
    ]
    assert [problem["row"] for problem in report["problems"]] == [7]
    assert lesson.get("seats") == []
    refusal(lesson.upload(ROSTER.encode(), preview="yes"), 400)


def test_importing_again_changes_nothing_however_the_file_was_saved(lesson):
    assert counts(lesson.upload(ROSTER.encode())) == (3, 0, 0)
    seats = lesson.get("seats")
    for content in (*map(ROSTER.encode, ("utf-8", "utf-16", "cp1252")), as_workbook(ROSTER)):
        assert counts(lesson.upload(content)) == (0, 0, 3)
    assert lesson.get("seats") == seats
    assert (seats[-1]["name"], seats[-1]["student_id"]) == ("Zoë Müller", "007")


def test_a_later_roster_corrects_and_adds_but_never_removes_or_blanks(lesson):
    ok(lesson.upload(ROSTER.encode()))
    assert counts(lesson.upload(b"Name,Student ID\nZoe Miller,007\nSam Lee,10\n")) == (1, 1, 0)
    assert counts(lesson.upload(b"Email\nZOE@example.org\n")) == (0, 0, 1)
    assert len(lesson.get("seats")) == 4
    assert [lesson.get("seats")[-1][key] for key in ("name", "email")] == [
        "Zoe Miller",
        "zoe@example.org",
    ]


@pytest.mark.parametrize(
    "roster", [b"Name\nAda Byron\n", b"Name,Student ID\nAda Byron,1\n", b"Email\nada@example.org\n"]
)
def test_importing_again_after_a_rename_adds_nothing_and_keeps_the_new_name(lesson, roster):
    ok(lesson.upload(roster))
    (seat,) = lesson.get("seats")
    for name in ("ADA BYRON", "Ada King", "Ada Lovelace"):
        ok(lesson.instructor.patch(f"{lesson.path}/seats/{seat['id']}", {"name": name}))
        assert counts(lesson.upload(roster)) == (0, 0, 1)
        assert [each["name"] for each in lesson.get("seats")] == [name]


def test_a_row_that_was_renamed_in_format_1_is_known_by_its_seats_id(site, lesson):
    ok(lesson.upload(b"Name\nAda Byron\n"))
    with pymongo.MongoClient(site.config.mongo_url) as client:
        change = {"$set": {"name": "Ada Lovelace"}, "$unset": {"former_names": ""}}
        client.get_default_database().learners.update_one({"classroom": lesson.id}, change)
    assert counts(lesson.upload(b"Name\nAda Byron\n")) == (0, 0, 1)
    assert [each["name"] for each in lesson.get("seats")] == ["Ada Lovelace"]


def test_a_roster_can_still_correct_a_name_that_staff_changed(lesson):
    ok(lesson.upload(b"Name,Student ID\nAda Byron,1\n"))
    seat = lesson.entry("Ada Byron")
    ok(lesson.instructor.patch(f"{lesson.path}/seats/{seat['id']}", {"name": "Ada King"}))
    assert counts(lesson.upload(b"Name,Student ID\nAda Lovelace,1\n")) == (0, 1, 0)
    assert lesson.entry("Ada Lovelace")["id"] == seat["id"]


def test_a_roster_may_be_larger_than_other_bodies_but_not_endless(lesson):
    rows = "".join(f"Learner {n},{'x' * 400}\n" for n in range(1000))
    assert counts(lesson.upload(f"Name,Notes\n{rows}".encode())) == (1000, 0, 0)
    assert refusal(lesson.upload(b"Name\nOne more\n"), 409)["code"] == "class_full"
    # A full roster leaves room for its own people to join by name.
    lesson.join("Learner 7")
    assert lesson.post("confirmations") == {"confirmed": 1, "unconfirmed": 0}
    refusal(lesson.upload(b"x" * 5_000_000), 413)


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7\n\x00\x01", b"Name,Email\n"])
def test_a_file_that_is_no_roster_is_refused(lesson, content):
    assert refusal(lesson.upload(content), 400)["code"] == "bad_roster"


def test_ids_that_were_stored_with_a_hash_are_still_recognised(lesson):
    # Only one # is dropped, so this stores the id as 0.1.0 did.
    assert counts(lesson.upload(b"Name,Student ID\nAda Byron,##41\n")) == (1, 0, 0)
    assert counts(lesson.upload(b"Name,Student ID\nAda Byron,#41\nSam Lee,#42\n")) == (1, 0, 1)
    assert [seat["student_id"] for seat in lesson.get("seats")] == ["#41", "42"]
