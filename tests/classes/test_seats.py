"""A typed name proves nothing: a personal code does, or staff's word."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.api import Visitor, heard, ok, refusal
from support.stack import wait_for

ROSTER = (
    b"Name,Email,Student ID\nAda Lovelace,ada@example.org,S1\nSamuel Lee,sam@example.org,S2\n"
    b"Robert Smith,rs@example.org,S3\nKim Park,kim1@example.org,S4\nKim Park,kim2@example.org,S5\n"
    b"No Address,,S6\n"
)
HALF, WHOLE = 4, 10


@pytest.fixture
def lesson(lesson):
    ok(lesson.upload(ROSTER))
    return lesson


def score(box, *tanks):
    for tank in tanks:
        box.tool("drain", {"tank": tank})
    return ok(box.post("exercises/empty_two/attempts"))["score"]


def totals(lesson, student_id):
    return [row["Total"] for row in lesson.grades() if row["Student ID"] == student_id]


def merge(lesson, box, into):
    return lesson.instructor.post(f"{lesson.path}/seats/{box.seat['id']}/merge", {"into": into})


def name_of(box):
    return ok(box.visitor.get(f"/seats/{box.seat['id']}/learner"))["name"]


@pytest.mark.parametrize("typed", ["lovelace, ADA", "Ada@example.org", "s1", "Kim Park", "Nobody"])
def test_a_typed_name_works_at_once_reveals_nothing_and_locks_nobody_out(lesson, typed):
    row = lesson.entry("Ada Lovelace")
    first, second = lesson.join(typed), lesson.join(typed)
    assert score(first, "north") == HALF
    for box in (first, second):
        assert box.seat["display_name"] == name_of(box) == typed
        assert row["id"] != box.seat["id"]
        assert row["code"] != box.seat["code"]
    owner = lesson.enter(row["code"])
    assert (name_of(owner), owner.seat["score"]) == ("Ada Lovelace", 0)
    refusal(first.visitor.get(owner.path), 404)


def test_a_closed_class_gives_every_name_the_same_answer_and_admits_by_code(lesson):
    lesson.change(roster_only=True)
    answers = [refusal(lesson.knock(n), 403) for n in ("Ada Lovelace", "S1", "Kim Park", "Nobody")]
    assert all(each == answers[0] for each in answers)
    box = lesson.enter(lesson.entry("Ada Lovelace")["code"])
    assert lesson.join("Anything", box.visitor).id == box.id


@pytest.mark.parametrize(
    ("typed", "by", "sure", "ids"),
    [
        ("lovelace, ada", "name", True, ["S1"]),
        ("ADA@example.org", "email", True, ["S1"]),
        ("s2", "student_id", True, ["S2"]),
        ("Sam Lee", "short_name", True, ["S2"]),
        ("a.lovelace@elsewhere.example", "short_name", True, ["S1"]),
        ("Ada", "short_name", False, ["S1"]),
        ("Bob Smith", "part_of_name", False, ["S3"]),
        ("Kim Park", "name", False, ["S4", "S5"]),
        ("Somebody Else", None, None, []),
    ],
)
def test_staff_are_told_which_rows_a_name_may_mean(lesson, typed, by, sure, ids):
    box = lesson.join(typed)
    listed = {each["id"]: each for each in lesson.get("seats")}
    entry = listed[box.seat["id"]]
    assert entry["unconfirmed"]
    assert sorted(listed[match["seat"]]["student_id"] for match in entry["matches"]) == ids
    assert all((match["by"], match["sure"]) == (by, sure) for match in entry["matches"])


def test_confirming_all_takes_the_sure_ones_and_disturbs_nobody(site, lesson):
    sam, *others = map(lesson.join, ("Sam Lee", "Ada Lovelace", "ada@example.org", "Bob Smith"))
    score(sam, "north")
    assistant = lesson.assistant(site)
    assert lesson.post("confirmations", {"seats": [others[0].seat["id"]]})["confirmed"] == 0
    for confirmed in (1, 0):
        done = ok(assistant.post(f"{lesson.path}/confirmations"))
        assert done == {"confirmed": confirmed, "unconfirmed": 3}
    assert (name_of(sam), sam.get()["seat_id"]) == ("Samuel Lee", sam.seat["id"])
    assert totals(lesson, "S2") == [str(HALF)]
    assert [name_of(box) for box in others[1:]] == ["ada@example.org", "Bob Smith"]
    assert lesson.enter(lesson.entry("Samuel Lee")["code"]).id == sam.id
    assert ok(lesson.upload(ROSTER))["unchanged"] == 6


@pytest.mark.parametrize("typed", ["new@example.org", "Grace Hopper", "G. Hopper"])
def test_someone_who_joined_before_the_import_is_pointed_out_and_never_exports_as_0(lesson, typed):
    box = lesson.join(typed)
    score(box, "north")
    (row,) = ok(lesson.upload(b"Name,Email,ID\nGrace Hopper,new@example.org,S7\n"))["rows"]
    assert f"joined as “{typed}”" in row["note"]
    assert name_of(box) == typed
    (waiting,) = (each for each in lesson.grades() if each["Student ID"] == "S7")
    assert waiting["Total"] == ""
    assert box.seat["id"] in waiting["Check"]
    lesson.post("confirmations")
    assert totals(lesson, "S7") == [str(HALF)]
    assert "Check" not in lesson.grades()[0]


def test_a_name_that_matches_nothing_warns_on_every_row_that_it_could_be(lesson):
    lesson.enter(lesson.entry("Ada Lovelace")["code"])
    guest = lesson.join("Nickname")
    assert [row["Name"] for row in lesson.grades() if not row["Check"]] == ["Ada Lovelace"]
    assert not lesson.post(f"seats/{guest.seat['id']}/keep-apart")["unconfirmed"]
    assert "Check" not in lesson.grades()[0]
    ok(lesson.upload(b"Name\nNickname Jones\n"))
    assert lesson.entry("Nickname")["unconfirmed"]


def test_two_devices_off_the_roster_are_pointed_out_until_staff_decide(lesson):
    first, second = lesson.join("Jo Guest"), lesson.join("jo guest")
    assert [each["seat"] for each in lesson.entry("jo guest")["matches"]] == [first.seat["id"]]
    lesson.post(f"seats/{second.seat['id']}/keep-apart")
    assert lesson.entry("Jo Guest")["matches"] == lesson.entry("jo guest")["matches"] == []


def test_merging_keeps_the_best_scores_and_every_sandbox_device_and_code(lesson):
    laptop, phone = lesson.enter(lesson.entry("Ada Lovelace")["code"]), lesson.join("Ada Lovelace")
    assert (score(laptop, "north"), score(phone, "north", "south")) == (HALF, WHOLE)
    assert lesson.post("confirmations")["confirmed"] == 0
    with phone.visitor.listen(f"/seats/{phone.seat['id']}") as socket:
        with ThreadPoolExecutor(3) as pool:
            merged = list(pool.map(lambda _: ok(merge(lesson, phone, laptop.seat["id"])), "abc"))
        heard(socket, until=lambda message: message.get("seat", {}).get("id") == laptop.seat["id"])
    assert [each["merged"] for each in merged] == [["Ada Lovelace"]] * 3
    assert totals(lesson, "S1") == [str(WHOLE)]
    assert lesson.row(laptop)["tasks"][0]["attempts"] == 2
    assert ok(lesson.instructor.get(lesson.path))["seats"] == len(lesson.grades()) == 6
    for device in (laptop.visitor, phone.visitor, lesson.enter(phone.seat["code"]).visitor):
        assert {each["id"] for each in ok(device.get("/sandboxes"))["results"]} == {
            laptop.id,
            phone.id,
        }
        assert [seat["score"] for seat in ok(device.get("/seats"))] == [WHOLE]
    assert ok(laptop.post("exercises/empty_two/attempts"))["best"] == WHOLE
    lesson.post("reset", {"seats": [laptop.seat["id"]]})
    assert phone.get()["events"] == laptop.get()["events"] == 0


def test_undoing_a_wrong_confirmation_gives_the_row_back_to_its_owner(lesson):
    code, impostor = lesson.entry("Ada Lovelace")["code"], lesson.join("ada@example.org")
    score(impostor, "north")
    lesson.post("confirmations")
    owner = lesson.enter(code)
    ok(lesson.instructor.delete(f"{lesson.path}/seats/{impostor.seat['id']}/merge"))
    assert (name_of(impostor), totals(lesson, "")) == ("ada@example.org", [str(HALF)])
    refusal(owner.visitor.get(impostor.path), 404)
    refusal(owner.visitor.post("/seats/recover", {"code": owner.seat["code"]}), 404)
    assert [(s["code"], s["score"]) for s in ok(owner.visitor.get("/seats"))] == [(code, 0)]
    assert lesson.entry("Ada Lovelace")["joined_at"]


def test_undoing_merges_gives_each_seat_back_what_it_brought(lesson):
    boxes = first, second, third = [lesson.join(name) for name in ("One", "Two", "Three")]
    score(first, "north")
    ok(merge(lesson, first, second.seat["id"]))
    ok(merge(lesson, second, third.seat["id"]))
    assert lesson.row(third)["score"] == HALF
    ok(lesson.instructor.delete(f"{lesson.path}/seats/{third.seat['id']}/merge"))
    assert [lesson.row(box)["score"] for box in boxes] == [HALF, 0, 0]
    for box in boxes:
        assert [each["id"] for each in ok(box.visitor.get("/sandboxes"))["results"]] == [box.id]


def test_a_reset_of_one_seat_neither_spreads_nor_is_lost_in_a_merge(lesson):
    spared, reset, kept = (lesson.join(name) for name in ("One", "Two", "Three"))
    for box in (spared, reset):
        score(box, "north")
    lesson.post("reset", {"seats": [kept.seat["id"]]})
    ok(merge(lesson, spared, kept.seat["id"]))
    lesson.post("reset", {"seats": [reset.seat["id"]]})
    ok(merge(lesson, reset, kept.seat["id"]))
    assert (spared.get()["events"], reset.get()["events"]) == (1, 0)


def test_a_nickname_that_was_confirmed_once_is_recognised_from_the_next_device(lesson):
    first = lesson.join("Countess")
    ok(merge(lesson, first, lesson.entry("Ada Lovelace")["id"]))
    lesson.join("Countess")
    (match,) = lesson.entry("Countess")["matches"]
    assert match == {"seat": first.seat["id"], "by": "name", "sure": False}


def test_a_merge_that_makes_no_sense_is_refused(lesson):
    ada, sam = (lesson.entry(name) for name in ("Ada Lovelace", "Samuel Lee"))
    first, second = lesson.join("One"), lesson.join("Two")
    refusal(merge(lesson, first, first.seat["id"]), 400)
    refusal(merge(lesson, first, type(lesson)(lesson.instructor).join().seat["id"]), 404)
    ok(merge(lesson, first, ada["id"]))
    assert refusal(merge(lesson, second, ada["id"]), 409)["code"] == "seat_changed"
    assert refusal(merge(lesson, first, sam["id"]), 409)["code"] == "different_people"
    refusal(lesson.instructor.delete(f"{lesson.path}/seats/{ada['id']}"), 404)


def test_renewing_or_removing_a_merged_seat_reaches_all_of_it(lesson, outsider):
    code, box = lesson.entry("Ada Lovelace")["code"], lesson.join("Ada Lovelace")
    score(box, "north")
    lesson.post("confirmations")
    lesson.post(f"seats/{box.seat['id']}/code")
    for old in (code, box.seat["code"]):
        refusal(outsider.post("/seats/recover", {"code": old}), 404)
    ok(lesson.instructor.delete(f"{lesson.path}/seats/{box.seat['id']}"))
    assert ok(lesson.upload(ROSTER))["added"] == 1
    assert totals(lesson, "S1") == ["0"]


def test_a_personal_code_brings_earlier_work_only_if_the_learner_says_that_it_is_theirs(lesson):
    code, box = lesson.entry("Ada Lovelace")["code"], lesson.join("Addie")
    elsewhere = lesson.enter(box.seat["code"])
    score(box, "north")
    asked = refusal(box.visitor.post("/seats/recover", {"code": code, "other_seat": "ask"}), 409)
    assert (asked["code"], asked["name"]) == ("other_seat", "Addie")
    for _ in range(2):
        assert lesson.enter(code, box.visitor, other_seat="merge").id == box.id
    assert (name_of(box), totals(lesson, "S1")) == ("Ada Lovelace", [str(HALF)])
    # Whoever else could get into the typed seat has shown no proof.
    refusal(elsewhere.visitor.get(box.path), 404)
    refusal(elsewhere.visitor.post("/seats/recover", {"code": box.seat["code"]}), 404)


@pytest.mark.parametrize("answer", ["ask", "merge", "leave"])
def test_a_personal_code_never_takes_in_the_seat_of_someone_else_on_the_roster(lesson, answer):
    sam = lesson.enter(lesson.entry("Samuel Lee")["code"])
    score(sam, "north")
    lesson.enter(lesson.entry("Ada Lovelace")["code"], sam.visitor, other_seat=answer)
    assert totals(lesson, "S1") + totals(lesson, "S2") == ["0", str(HALF)]
    refusal(sam.visitor.get(sam.path), 404)


def test_personal_links_are_mailed_once_each_and_again_for_a_new_code(site, lesson):
    def mailed():
        return re.findall(r"Mail to ada@example.org:.*?/seat#(\w+)\n", site.stderr(), re.DOTALL)

    lesson.join("ada@example.org")
    report = {"sent": 5, "remaining": 0, "no_address": 1, "refused": []}
    assert lesson.post("personal-links") == report
    ada = lesson.entry("Ada Lovelace")
    assert ada["mailed"]
    wait_for(lambda: ada["code"] in mailed(), "the mail")
    assert lesson.post("personal-links")["sent"] == 0
    renewed = lesson.post(f"seats/{ada['id']}/code")
    assert lesson.post("personal-links")["sent"] == 1
    wait_for(lambda: renewed["code"] in mailed(), "the mail")
    assert lesson.post("personal-links", {"seats": [ada["id"]]})["sent"] == 1
    assert name_of(lesson.enter(renewed["code"], Visitor(site.url))) == "Ada Lovelace"
