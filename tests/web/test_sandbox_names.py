"""What tells sandboxes apart in a list."""

from forkyard.history.timeline import list_events
from forkyard.sandboxes.operations import list_sandboxes
from forkyard.upkeep import rounds
from support.api import ok, refusal


def test_a_name_is_kept_through_a_reset_and_can_be_taken_away(visitor, box):
    assert ok(visitor.patch(box.path, {"name": " <b>Week 1</b> "}))["name"] == "<b>Week 1</b>"
    assert box.reset()["name"] == "<b>Week 1</b>"
    assert "80 characters" in refusal(visitor.patch(box.path, {"name": "x" * 81}), 400)["detail"]
    assert ok(visitor.patch(box.path, {"name": ""}))["name"] is None


def test_a_list_says_what_was_last_done_even_in_a_sleeper(toy):
    box = toy.open()
    for litres in (1, 2, 3, 4):
        box.tool("pour", {"tank": "north", "litres": litres})
    (awake,) = list_sandboxes(box.caller, 0, 10)
    events = list_events(box.caller, box.id, 0, 10)
    assert awake.recent == [each.summary for each in events[-3:]]
    rounds.hibernate_idle(toy.configured(hibernate_seconds=0).services)
    (asleep,) = list_sandboxes(box.caller, 0, 10)
    assert (asleep.hibernating, asleep.recent) == (True, awake.recent)
