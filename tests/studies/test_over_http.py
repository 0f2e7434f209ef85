"""Alternatives in a class, bad names, and the example in the docs."""

import runpy

import pytest

from support.api import ok, refusal
from support.stack import ROOT


def total(box):
    return box.tool("levels")["data"]["total"]


def test_no_alternative_leads_back_past_a_class_order_that_stands(lesson):
    box, other = lesson.join(), lesson.join("Another")
    box.tool("pour", {"tank": "north", "litres": 1})
    for each in (box, other):
        ok(each.post("alternatives", {"name": "Mine"}))

    lesson.post("reset", {"seats": [box.seat["id"]]})
    assert refusal(box.post("alternatives/Mine/restore"), 409)["code"] == "saved_before_order"
    ok(other.post("alternatives/Mine/restore"))
    lesson.post("undo-reset")
    ok(box.post("alternatives/Mine/restore"))

    lesson.post("surprises", {"tool": "pour", "arguments": {"tank": "east", "litres": 10}})
    refusal(box.post("alternatives/Mine/restore"), 409)
    ok(box.post("alternatives", {"name": "Surprised"}))
    box.reset()
    ok(box.post("alternatives/Surprised/restore"))
    assert total(box) == 71
    compared = ok(box.visitor.get(f"{box.path}/comparison"))["alternatives"]
    assert [each["figures"]["total"] for each in compared] == [61, 71]

    ok(lesson.instructor.patch(lesson.path, {"paused": True}))
    assert refusal(box.post("alternatives/Surprised/restore"), 409)["code"] == "class_paused"


@pytest.mark.parametrize("name", ["", "  ", "x" * 81, "two\nlines", "\0", None, 7])
def test_a_bad_name_is_refused(box, name):
    assert "name" in refusal(box.post("alternatives", {"name": name}), 400)["detail"]


def test_a_name_stays_text(box):
    name = "=1+1 \"</b>', 東京/../x"
    saved = ok(box.post("alternatives", {"name": name}))
    response = box.visitor.get(f"{box.path}/geojson", params={"alternative": name})
    assert response.headers["Content-Type"] == "application/geo+json"
    assert response.json()["name"] == f"Tanks, {name}"
    assert box.listed("alternatives") == [saved]


def test_the_example_ends_with_a_data_frame(site):
    study = runpy.run_path(str(ROOT / "docs/examples/study.py"))["study"]
    frame = study(site.url, "airline", presets=1)
    assert list(frame.index) == ["Untouched", frame.index[1], f"{frame.index[1]}, best plan"]
    untouched, disrupted, repaired = frame["cost"]
    assert untouched == 0 < repaired < disrupted
