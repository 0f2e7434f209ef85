"""Resets, undos, starting points, surprises and the pause."""

from random import Random

import pytest

from forkyard.bundles import hibernation
from support.api import Box, heard, ok, refusal
from support.people import Lesson, signed_in, store_of
from support.uploads import imported


def total(box):
    return box.tool("levels")["data"]["total"]


def pour(box, litres):
    box.tool("pour", {"tank": "north", "litres": litres})
    return box


def surprise(lesson, litres, **more):
    return lesson.post(
        "surprises", {"tool": "pour", "arguments": {"tank": "east", "litres": litres}, **more}
    )


@pytest.fixture
def pair(lesson):
    """Two learners, whose tanks hold 61 and 62 litres."""
    return [pour(lesson.join(f"Learner {litres}"), litres) for litres in (1, 2)]


def test_an_empty_body_resets_all_and_undo_gives_each_their_own_work_back(lesson, pair):
    before = [box.get() for box in pair]
    lesson.post("reset")
    assert list(map(total, pair)) == [60, 60]
    lesson.post("undo-reset")
    assert [box.get()["digest"] for box in pair] == [each["digest"] for each in before]
    assert pair[0].get()["revision"] > before[0]["revision"]
    assert (
        refusal(lesson.instructor.post(f"{lesson.path}/undo-reset"), 409)["code"]
        == "nothing_to_undo"
    )


def test_a_learner_who_missed_the_reset_and_its_undo_finds_their_work(lesson, pair):
    lesson.post("reset")
    lesson.post("undo-reset")
    assert list(map(total, pair)) == [61, 62]


def test_resetting_some_leaves_the_others(lesson, pair):
    lesson.post("reset", {"seats": [pair[1].seat["id"]]})
    assert list(map(total, pair)) == [61, 60]
    pour(pair[0], 10)
    lesson.post("undo-reset")
    assert list(map(total, pair)) == [71, 62]


@pytest.mark.parametrize("seats", [[], ["0" * 24]])
def test_a_bad_list_of_seats_resets_nobody(lesson, pair, seats):
    refusal(lesson.instructor.post(f"{lesson.path}/reset", {"seats": seats}), 400)
    assert total(pair[0]) == 61


def test_a_repeated_reset_counts_once(lesson, pair):
    first = lesson.post("reset", key="k")
    pour(pair[0], 5)
    assert lesson.post("reset", key="k") == first
    assert total(pair[0]) == 65


def test_no_route_shows_old_state_after_a_reset_even_of_a_sleeper(site, lesson, pair):
    asleep, awake = pair
    fresh = lesson.join("Fresh").get()["digest"]
    decision = awake.run()["result"]["decision_id"]
    assert hibernation.hibernate(store_of(site.config), asleep.id, unused_since=2**47)
    lesson.post("reset")
    assert ok(asleep.visitor.get("/sandboxes"))["results"][0]["digest"] == fresh
    refusal(awake.post(f"decisions/{decision}/approve"), 409)
    assert awake.listed("events") == asleep.listed("events") == []
    lesson.post("undo-reset")
    assert total(asleep) == 61


def test_a_reset_cancels_runs_in_flight_and_tells_open_pages(lesson, gate):
    box = lesson.join()
    run_id = box.start({"trials": [{"wait_for": str(gate)}]})
    with box.visitor.listen(f"/seats/{box.seat['id']}") as seat, box.visitor.socket(run_id) as run:
        heard(run, until=lambda message: message.get("step", {}).get("number") == 3)
        lesson.post("reset")
        ended = heard(run)[-1]["run"]
        told = heard(seat, until=lambda message: message.get("seat", {}).get("notice"))[-1]
    assert (ended["state"], ended["reason"]) == ("cancelled", "Your instructor reset the sandbox.")
    assert told["seat"]["notice"]["kind"] == "reset"
    gate.touch()
    assert total(box) == 60
    assert box.run()["state"] == "finished"


def test_a_starting_point_is_where_everyone_starts_and_resets_to(lesson, pair):
    prepared = pour(lesson.instructor.open(), 100)
    order = lesson.post("start", {"sandbox": prepared.id, "message": "Begin here."})
    digest = prepared.get()["digest"]
    pour(prepared, 1)
    assert order["summary"] == "Poured 100 litres, making 110."
    late = lesson.join("Late")
    assert {box.get()["digest"] for box in [*pair, late]} == {digest}
    assert pour(pair[0], 1).reset()["digest"] == digest
    pour(late, 1)
    lesson.post("reset")
    assert late.get()["digest"] == digest
    assert ok(late.post("rebuild"))["digest"] == digest


def test_undoing_a_starting_point_brings_back_the_work_and_the_old_start(lesson, pair):
    lesson.post("start", {"sandbox": pour(lesson.instructor.open(), 100).id})
    assert total(pair[0]) == 160
    assert lesson.post("undo-reset")["undoes"] == 1
    assert list(map(total, pair)) == [61, 62]
    pair[0].reset()
    assert total(pair[0]) == total(lesson.join("Late")) == 60


def test_a_starting_point_must_be_the_instructors_own_and_fit_the_class(lesson, box):
    path = f"{lesson.path}/start"
    refusal(lesson.instructor.post(path, {"sandbox": box.id}), 404)
    other = lesson.instructor.open("transit")
    assert (
        refusal(lesson.instructor.post(path, {"sandbox": other.id}), 400)["code"] == "not_in_class"
    )


def test_a_surprise_lands_once_on_top_of_everyones_work(lesson, pair):
    surprise(lesson, 1000, message="A delivery!")
    assert [total(box) for box in [*pair, *pair, lesson.join("Late")]] == [1061, 1062] * 2 + [1060]
    assert pair[0].listed("events")[-1]["actor"] == "instructor"
    assert ok(pair[0].visitor.get("/seats"))[0]["notice"]["message"] == "A delivery!"
    lesson.post("reset")
    assert total(pair[0]) == total(lesson.join("Later")) == 60


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"tool": "levels"}, "unknown_tool"),
        ({"tool": "drain", "arguments": {"tank": "nrth"}}, "unknown_name"),
        ({"tool": "drain"}, "bad_input"),
    ],
)
def test_a_faulty_surprise_is_refused_before_anyone_gets_it(lesson, body, code):
    assert refusal(lesson.instructor.post(f"{lesson.path}/surprises", body), 400)["code"] == code
    assert lesson.get("orders")["results"] == []


def test_a_pause_stops_changes_but_not_looking_or_the_instructor(lesson, pair):
    box = pair[0]
    lesson.change(paused=True)
    for route, body in [
        ("tools/drain", {"tank": "east"}),
        ("runs", None),
        ("reset", None),
        ("exercises/empty_two/attempts", None),
    ]:
        assert refusal(box.post(route, body), 409)["code"] == "class_paused"
    assert total(box) == 61
    surprise(lesson, 1000)
    lesson.change(paused=False)
    assert total(pour(box, 1)) == 1062


def test_undo_reaches_a_latecomer_and_keeps_a_later_surprise(lesson, pair):
    surprise(lesson, 100)
    lesson.post("reset")
    late = lesson.join("Late")
    surprise(lesson, 1000)
    assert list(map(total, [*pair, late])) == [1060] * 3
    lesson.post("undo-reset")
    assert list(map(total, [*pair, late, lesson.join("Later")])) == [1161, 1162, 1160, 1160]


def litres_after(orders):
    """What the orders that stand leave in a seat where nothing else was done."""
    start = held = 60
    for kind, litres in orders.values():
        start = 60 + litres if kind == "start" else start
        held = held + litres if kind == "surprise" else start
    return held


@pytest.mark.parametrize("seed", range(8))
def test_what_a_seat_holds_follows_from_the_orders_whenever_it_joined(lesson, seed):
    random, standing, seats, told = Random(seed), {}, [], []
    for step in range(10):
        seats.append(lesson.join(f"Learner {step}"))
        undoable = [number for number, (kind, _) in standing.items() if kind != "surprise"]
        kind = random.choice(["reset", "start", "surprise", "surprise", *["undo"] * len(undoable)])
        # Each order has a bit of its own, so no two histories add up to the same.
        litres = 2**step
        if kind == "undo":
            del standing[number := random.choice(undoable)]
            lesson.post("undo-reset", {"order": number})
        elif kind == "start":
            prepared = pour(lesson.instructor.open(), litres)
            standing[lesson.post("start", {"sandbox": prepared.id})["number"]] = kind, litres
            ok(lesson.instructor.delete(prepared.path))
        else:
            given = surprise(lesson, litres) if kind == "surprise" else lesson.post("reset")
            standing[given["number"]] = kind, litres
        told.append(f"undo {number}" if kind == "undo" else kind)
        # Some look after every order, and others catch up with several at once.
        looking = seats if step == 9 else [box for box in seats if random.random() < 0.4]
        assert list(map(total, looking)) == [litres_after(standing)] * len(looking), told


def test_a_surprise_says_what_was_asked_and_which_world_it_is_for(site):
    lesson = Lesson(signed_in(site, "instructor"), ["rescue", "toy"])
    box = lesson.join()
    surprise(lesson, 7, scenario="toy")
    notice = ok(box.visitor.get("/seats"))[0]["notice"]
    assert (notice["summary"], notice["world"]) == ("Pour: tank east; litres 7.", 1)


def test_a_class_whose_dataset_was_replaced_can_be_given_a_starting_point(site):
    teacher = signed_in(site, "instructor")
    name = imported(teacher)["name"]
    lesson = Lesson(teacher, [{"scenario": "toy", "dataset": name}])
    imported(teacher, name, {"tanks": b'{"north": 1, "east": 1}'}, replace=True)
    prepared = pour(Box(teacher, lesson.post("sandboxes")["id"]), 100)
    lesson.post("start", {"sandbox": prepared.id})
    assert total(lesson.join()) == 109
