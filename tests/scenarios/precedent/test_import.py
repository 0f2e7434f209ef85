"""A desk's own history, as people keep it."""

import csv
import io
from datetime import datetime, time, timedelta

import huggingface_hub
import pytest
from openpyxl import Workbook

from forkyard.errors import BadInput, Unavailable
from scenarios.precedent.analysis import sentence_model
from scenarios.precedent.datasets import HASHING_DESK
from scenarios.precedent.importer import history, importer, phrases
from scenarios.precedent.importer.options import Options
from scenarios.precedent.schema.dataset import Desk
from support.api import ok
from support.people import signed_in
from support.uploads import ended, imported, upload

EXAMPLES = {
    name: HASHING_DESK.path.with_name(f"example-{name}.csv") for name in ("cases", "flights")
}
CASES, FLIGHTS = (path.read_text() for path in EXAMPLES.values())
LEAST = "flight,cause,delay,outcome\nZZ1,fog,90,worked\n"


@pytest.fixture
def build(tmp_path):
    """Gives the desk, and the report's text."""

    def build_(cases, flights=None, embedder="hashing", progress=lambda *_: None):
        files = {}
        for name, content in {"cases": cases, "flights": flights}.items():
            if content is not None:
                files[name] = tmp_path / name
                files[name].write_bytes(content.encode() if isinstance(content, str) else content)
        made = importer.IMPORTER.build(files, Options(embedder=embedder), progress)
        (path := tmp_path / "desk").write_bytes(made.content)
        return Desk.read(path), "\n".join(f"{note.kind}: {note.text}" for note in made.notes)

    return build_


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def workbook(**sheets):
    book = Workbook()
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_the_example_becomes_a_desk_and_its_report_says_what_was_assumed(build):
    desk, report = build(CASES, FLIGHTS)
    assert [case.outcome.score for case in desk.resolved] == [1, 5, 4, 5, 3]
    third = desk.resolved[2]
    assert (third.reference, third.due, third.delay, third.passengers) == (
        "EXAMPLE-3",
        980,
        120,
        120,
    )
    assert [tuple(dict(each).values()) for each in third.outcome.tried] == [
        ("rebook", 9, 7),
        ("hotel", 9, 7),
        ("priority", 2, 2),
    ]
    assert third.outcome.note == (
        "ZZ4103, due at 16:20 with 9 connecting, was announced 120 minutes late (technical), "
        "and the delay grew to 310. Actions: rebook; hotel; priority."
    )
    assert [tuple(dict(party).values()) for party in desk.open[0].parties] == [
        (2, "ZZ201", None),
        (1, "ZZ201", "reduced mobility"),
        (3, "ZZ202", None),
    ]
    assert [flight.departs for flight in desk.flights] == [600, 615, 810, 850, 1830]
    assert "composed from the case's facts: row 4 and row 6." in report
    assert "failed 1: row 2, row 3 and row 6." in report
    assert "skipped" not in report


def test_a_workbook_with_its_own_headers_and_typed_cells_gives_the_same_desk(build):
    header = "Case ID,Flight No.,Delay Reason,Description,STA,Delay (min),PAX,Connecting pax,"
    header += "Priority,Actions Taken,Result,Actual_Delay,Comments,Bookings"
    cases, flights = rows(CASES)[1:], rows(FLIGHTS)
    for row in cases:
        row[4] = datetime.fromisoformat(f"2026-03-14 {row[4]}")
        row[5], row[6] = timedelta(minutes=int(row[5])), int(row[6])
    flights[1][2], flights[5][2] = time(10), datetime.fromisoformat("2026-03-15 06:30")
    content = workbook(
        About=[["An example log"]],
        March=[["Disruptions"], [], header.split(","), *cases[:3], ["Total", *[None] * 5, 430]],
        April=[header.split(","), *cases[3:]],
        Onward=flights,
    )
    desk, report = build(content)
    assert desk == build(CASES, FLIGHTS)[0]
    assert "lack a needed column: “About”" in report
    assert "cases, sheet March has 1 row of totals, headings or units: row 7." in report


def test_four_columns_are_enough_and_a_note_says_nothing_that_was_assumed(build):
    desk, report = build(LEAST)
    assert desk.resolved[0].outcome.note == "ZZ1 was announced 90 minutes late (fog)."
    assert "With no scheduled arrival, it is 00:00: row 2." in report
    assert "No case is open" in report


def test_units_brackets_and_spellings_of_one_value_change_nothing(build):
    desk, _ = build(
        "Flight,Cause,Delay (final),Delay (announced),Score (1-5)\n,-,(min),(min),-\n"
        "ZZ1,fog,120,9.0E+01,4/5\nZZ2,\uff26og.,-5,90,Worked\n",
        "flight,to,departs,seats\nzz 9,\uff24EN.,10:00,2E+00\n",
    )
    read = [(c.cause, c.delay, c.outcome.final_delay, c.outcome.score) for c in desk.resolved]
    assert read == [("fog", 90, 120, 4), ("fog", 90, 0, 5)]
    assert tuple(dict(desk.flights[0]).values()) == ("ZZ9", "DEN", 600, 2, 100)


def test_what_is_left_out_is_reported(build):
    desk, report = build(
        "ref;flight;cause;delay (hours);score;outcome;status;actions;gate\n"
        f"1;ZZ1;Fog;1,5;4;{'x' * 1001};closed;taxi, no hotel;A1\n"
        "2;ZZ2;fog;2;;;closed;;A1\n"
        "3;ZZ3;FOG;2;2;;open;;A1\n"
        "3;ZZ3;FOG;2;2;;open;;A1\n"
    )
    (case,), (waiting,) = desk.resolved, desk.open
    assert (case.delay, case.outcome.note, case.outcome.tried) == (90, "x" * 1000, [])
    assert (waiting.reference, waiting.cause) == ("3", "Fog")
    for words in ("used: “gate”", "earlier one: row 5", "teach: row 3", "priority: “taxi”"):
        assert words in report
    assert "1,000 characters: row 2" in report
    assert "note of open cases: row 4" in report


@pytest.mark.parametrize(
    ("today", "tomorrow"),
    [("01/02/2026", "02/02/2026"), ("2/1/26", "2/2/26"), ("28-Feb-2026", "2026-03-01")],
)
def test_dates_put_cases_and_flights_on_one_clock(build, today, tomorrow):
    desk, _ = build(
        f"date,flight,cause,due,delay,score,parties\n{tomorrow},ZZ1,fog,00:30,60,,2 x zz 9 (UM)\n",
        f"flight,to,std,seats\nZZ 9,BOS,{tomorrow} 6:00 AM,4\nZZ9,BOS,{today} 06:00,4\n",
    )
    assert [(each.id, each.departs) for each in desk.flights] == [("ZZ9", 360), ("ZZ9-2", 1800)]
    assert (
        desk.open[0].due,
        desk.open[0].parties[0].booked,
    ) == (1470, "ZZ9-2")


def test_only_a_count_of_passengers_is_taken_as_one():
    said = "Held ZZ201 for 20 min, hold 15; re-accommodated 4 pax on ZZ7 and rebook x3; 2 meals"
    assert phrases.actions(said) == ({"hold": None, "rebook": 7, "meal": 2}, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",outcome,", ",verdict,", "cases has no column for outcome."),
        (",note,", ",delay,", "cases, row 1, column delay: two columns"),
        ("08:40,60", "08:40,1.5", "cases, row 2, column delay: “1.5” is not a duration"),
        ("08:40,60", "08:40,0130", "row 2, column delay: “0130” could be minutes"),
        ("08:40,60", "08:40,49:00", "row 2, column delay: “49:00” is over the limit of 48 hours"),
        ("08:40", "soon", "row 2, column scheduled arrival: “soon” is not a time"),
        ("142,14", "12,14", "row 2, column connecting: 14 connect, but 12 are on board"),
        ("142,14", "901,14", "row 2, column passengers: “901” is not a whole number from 0"),
        ("ZZ4102", "", "row 3, column flight: a blank"),
        (",worked,", ",7,", "row 3, column outcome: “7” is not a score"),
        (",worked,", ",#N/A,", "row 3, column outcome: a formula gives #N/A"),
        ("Fog has closed", "Fog, closed", "row 7, column 15: the row has more cells"),
        ("3 ZZ202", "3 ZZ999", "row 7, column parties: ZZ999 is not among the onward flights"),
        ("3 ZZ202", "12 ZZ202", "row 7, column parties: “12 ZZ202” is not a party of 1 to 9"),
        ("wheelchair", "gold", "row 7, column parties: “gold” is not one of the needs"),
        ("09:00,70", ",70", "row 7, column scheduled arrival: a blank is not a time"),
        ("DEN,10:15", "DEN,08:15", "row 7, column parties: ZZ202 leaves before"),
        ("ZZ203,BOS,13:30", "ZZ201,BOS,10:00", "flights, row 4, column flight: ZZ201 is listed"),
        ("13:30,5", "13:30,few", "flights, row 4, column seats: “few”"),
    ],
)
def test_a_fault_names_its_file_row_and_column(build, old, new, message):
    with pytest.raises(BadInput) as refusal:
        build(CASES.replace(old, new), FLIGHTS.replace(old, new))
    assert message in refusal.value.detail


def test_limits_are_refused_at_the_row_that_passes_them(build, monkeypatch):
    many = "".join(f"ZY{n},BOS,15:00,1,1\n" for n in range(196))
    with pytest.raises(BadInput, match="row 7, column parties: over 200 flights"):
        build(CASES, FLIGHTS + many)
    monkeypatch.setattr(history, "MAX_RESOLVED", 4)
    with pytest.raises(BadInput, match="row 6, column outcome: a desk takes 4 resolved"):
        build(CASES, FLIGHTS)


def test_embedding_shows_its_progress(build):
    told = []
    build(LEAST + "ZZ2,crew,30,3\n" * 59, progress=lambda *stage: told.append(stage))
    shares = [share for stage, share in told if stage == "Embedding 60 cases"]
    assert 0 < shares[0] < shares[1] < shares[2] < 1


def test_with_no_download_the_default_embedder_points_to_hashing(build, monkeypatch):
    def offline(*_):
        raise OSError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    monkeypatch.setattr(sentence_model, "_model", sentence_model._model.__wrapped__)
    with pytest.raises(Unavailable, match=r"could not be downloaded.*--embedder hashing"):
        build(LEAST, embedder=Options().embedder)


def test_an_imported_desk_recalls_handles_closes_and_remembers(open_import):
    box = open_import("precedent", EXAMPLES)
    recalled = box.tool("recall", {"words": "Thick mist, and poor visibility"})["data"]
    assert recalled["embedder"] == "sentence"
    assert {each["reference"] for each in recalled["precedents"][:2]} == {"EXAMPLE-1", "EXAMPLE-2"}

    handled = box.run()["result"]
    rebooked = [each for each in handled["proposals"] if each["action"]["kind"] == "rebook"]
    assert [each["action"]["flight"] for each in rebooked] == ["ZZ203", "ZZ203", "ZZ205"]
    assert {chip["id"] for chip in rebooked[0]["cites"]} >= {"D-1", "D-2"}
    box.approve(handled["decision_id"])
    assert box.run("close", {"case": "EXAMPLE-6", "outcome": {"score": 4}})["state"] == "finished"
    again = box.tool("recall", {"words": "Fog has closed the runway"})["data"]["precedents"]
    assert again[0]["reference"] == "EXAMPLE-6"


def test_with_no_open_case_the_preset_handles_a_made_up_one(open_import, tmp_path):
    (path := tmp_path / "cases").write_text(LEAST)
    box = open_import("precedent", {"cases": path}, embedder="hashing")
    handled = box.run()["result"]
    assert [each["flight"] for each in handled["precedents"]] == ["ZZ1"]
    assert handled["proposals"]
    assert box.tool("case")["data"]["case"]["reference"] == "Practice (made up)"


def test_an_upload_is_imported_by_a_worker_or_refused_with_its_cause(site):
    instructor = signed_in(site, "instructor")
    files = {"cases": workbook(Log=rows(CASES)), "flights": FLIGHTS.encode()}
    sent = {"scenario": "precedent", "options": {"embedder": "hashing", "title": "<b>Hub"}}
    dataset = imported(instructor, files=files, **sent)
    assert (dataset["title"], dataset["figures"]["resolved"]) == ("<b>Hub", 5)
    picture = ok(instructor.get(f"/scenarios/precedent/datasets/{dataset['name']}/picture"))
    assert [(c["reference"], c["unhandled"]) for c in picture["data"]["queue"]] == [
        ("EXAMPLE-6", 6)
    ]

    wrong = ended(instructor, upload(instructor, files={"cases": files["cases"]}, **sent))
    assert "cases, row 7, column parties: ZZ201 is not among" in wrong["failure"]["detail"]


def test_a_trackers_export_has_its_own_statuses_and_a_column_for_each_comment(build):
    desk, report = build(
        "Status,Flight,Cause,Delay,Outcome,Label,Label,Comment,Comment,Comment\n"
        "Solved,ZZ1,fog,60,4,a,b,Moved early.,,Nobody missed.\n"
        "Done,ZZ2,fog,60,2,,,,Too late.,\n"
        "Won't Do,ZZ3,fog,60,,,,,,\n"
        "To Do,ZZ4,fog,60,,,,,,\n"
        "Waiting for customer,ZZ5,fog,60,,,,,,\n"
    )
    notes = [case.outcome.note.split() for case in desk.resolved]
    assert notes == [["Moved", "early.", "Nobody", "missed."], ["Too", "late."]]
    assert [case.flight for case in desk.open] == ["ZZ4", "ZZ5"]
    assert "not used: “Label”." in report


def test_two_columns_of_one_figure_are_refused(build):
    with pytest.raises(BadInput, match="column Delay: two columns have this name"):
        build("Flight,Cause,Delay,Delay,Outcome\nZZ1,fog,60,90,4\n")
