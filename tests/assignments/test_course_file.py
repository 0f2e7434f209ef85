"""Exporting and importing assignments, and the course that comes with the site."""

from pathlib import Path

import pytest

from support.api import ok, refusal
from support.assignments import ANSWER, QUERY, Assignment
from support.people import Lesson

FORMAT_1 = Path(__file__).with_name("course-format-1.yaml").read_text()
SCENARIOS = ["transit", "airline", "network", "rescue", "precedent"]
FROM_THE_SERVER = {"id", "version", "points", "start_summary", "warnings"}


def bring(lesson, content, **options):
    return lesson.instructor.post(f"{lesson.path}/course", content=content, **options)


def test_an_export_imports_into_another_class_as_it_was(lesson):
    own = lesson.instructor.open()
    own.tool("pour", {"tank": "north", "litres": 7})
    fields = {"instructions": "Zeile 1\n\n- no: «ä»", "due_at": "2031-01-10T17:00", "start": own.id}
    made = Assignment(lesson, QUERY, ANSWER, published=False, **fields).made
    content, other = (
        lesson.instructor.get(f"{lesson.path}/course").content,
        Lesson(lesson.instructor),
    )
    for _ in range(2):
        (added,) = ok(bring(other, content, key="lost reply"))["added"]
    assert added == made | {"id": added["id"]}
    assert len(other.get("assignments")) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_format_1_reads_the_same_however_it_was_saved(lesson, encoding, newline):
    (added,) = ok(bring(lesson, FORMAT_1.replace("\n", newline).encode(encoding)))["added"]
    assert (added["title"], added["instructions"]) == ("Réservoirs", "First line.\nSecond line.\n")
    assert (added["due_at"], added["start_summary"]) == (
        "2031-01-10T17:00:00Z",
        "Poured 7 litres, making 17.",
    )
    assert [task["kind"] for task in added["tasks"]] == ["query", "written"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: [", "no YAML"),
        ("Name,Email", "lacks `format: 1`"),
        (FORMAT_1.replace("format: 1", "format: 2"), "format 2"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("format: !!python/object/apply:os.getpid []", "no YAML"),
        (FORMAT_1.replace("toy.pour", "toy.none"), "starting point"),
        (FORMAT_1 + "  - {title: B, tasks: [{kind: written, brief: '{{a}}'}]}", "In “B”"),
    ],
)
def test_a_faulty_file_adds_nothing(lesson, content, cause):
    assert cause in refusal(bring(lesson, content.encode()), 400)["detail"]
    assert lesson.get("assignments") == []


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_example_courses_solutions_work_and_nothing_else_scores(lesson, scenario):
    """Publishing runs each task's solution on several variants, and warns of any fault."""
    own = Lesson(lesson.instructor, [scenario])
    report = own.post("example-course")
    (added,) = report["added"]
    assert len(report["skipped"]) == len(SCENARIOS) - 1
    assert "written by a language model" in added["instructions"]
    body = {name: value for name, value in added.items() if name not in FROM_THE_SERVER}
    saved = ok(
        own.instructor.put(f"{own.path}/assignments/{added['id']}", body | {"published": True})
    )
    assert (saved["published"], saved["warnings"]) == (True, [])
