"""Flights files, as BTS and people have them."""

import gzip
import io
import time
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook

from forkyard.errors import BadInput
from scenarios.airline.importer.timing import instants
from support.airlines import HEADER, SHUTTLE, delays, hold

BTS_HEADER = (
    "FL_DATE,OP_CARRIER,OP_CARRIER_FL_NUM,TAIL_NUM,ORIGIN,DEST,CRS_DEP_TIME,CRS_ARR_TIME,"
    "CANCELLED,DIVERTED,CRS_ELAPSED_TIME,ARR_DELAY,LATE_AIRCRAFT_DELAY"
)
EXAMPLE_ROWS = """2015-01-02,ZZ,1,N1,MDW,LAX,0605,0830,0,0,265,20,
2015-01-02,ZZ,1,N1,LAX,MDW,0905,1505,0,0,240,16,15
2015-01-02,ZZ,3,N1,STL,MDW,1700,1800,0,1,60,,
2015-01-02,ZZ,4,,MDW,STL,0700,0800,1,0,60,,
2015-01-02,ZZ,5,,MDW,STL,2400,0100,0,0,60,0,
2015-01-02,ZZ,6,N2,MDW,BWI,2330,0230,0,0,120,0,
2015-01-02,YY,7,N3,MDW,STL,0700,0800,0,0,60,0,
2015-01-03,ZZ,8,N1,MDW,STL,0700,0800,0,0,60,0,"""
EXAMPLE = f"{BTS_HEADER}\n{EXAMPLE_ROWS}\n"
THE_DAY = {"carrier": "zz", "date": date(2015, 1, 2)}


def times(built):
    return {id_: (each.departs, each.arrives) for id_, each in built.flights.items()}


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text)
    return content.getvalue()


def workbook(text):
    book = Workbook()
    for line in text.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(content := io.BytesIO())
    return content.getvalue()


def rewritten(header, change):
    return "\n".join([header, *(",".join(change(r.split(","))) for r in EXAMPLE_ROWS.split("\n"))])


def test_a_day_is_put_on_the_hubs_clock_and_each_oddity_is_reported(build):
    built = build(EXAMPLE, **THE_DAY)
    assert times(built) == {
        "ZZ1-MDW": (365, 630),
        "ZZ4": (420, 480),
        "ZZ1-LAX": (665, 905),
        "ZZ3": (1020, 1080),
        "ZZ5": (1440, 1500),
        "ZZ6": (1410, 1530),
    }
    assert {key: built.figures[key] for key in ("flights", "cancelled", "diverted", "tails")} == {
        "flights": 6,
        "cancelled": 1,
        "diverted": 1,
        "tails": 2,
    }
    for words in (
        "ends the day: 1 flight (ZZ5)",
        "that it left: 2 flights (ZZ6 and ZZ5)",
        "unless cancelled: 2 flights (ZZ4 and ZZ5)",
        "blocks no plan: 1 flight (ZZ3)",
        "Crews, passengers, connections and standby are generated",
    ):
        assert words in built.notes
    assert built.flights["ZZ4"].status == "not_flown"
    assert built.dataset.turns == [("ZZ", 30, 35, 20, 15)]


SAME_FILE = {
    "gzip": gzip.compress(EXAMPLE.encode()),
    "zip": zipped(ontime_csv=EXAMPLE, readme_html="<html>", airlines_csv="ZZ,Example"),
    "workbook": workbook(EXAMPLE),
    "windows": EXAMPLE.replace("\n", ",\r\n").encode("utf-8-sig"),
    "semicolons": EXAMPLE.replace(",", ";").encode("utf-16"),
    "transtats": rewritten(
        '"FlightDate","Reporting_Airline","Flight_Number_Reporting_Airline","Tail_Number","Origin",'
        '"Dest","CRSDepTime","CRSArrTime","Cancelled","Diverted","CRSElapsedTime","ArrDelay",'
        '"LateAircraftDelay"',
        lambda row: [*(f'"{cell}"' for cell in row[:8]), *(c and f"{c}.00" for c in row[8:])],
    ),
    "us dates": rewritten(BTS_HEADER, lambda row: [f"1/{row[0][-1]}/2015 12:00:00 AM", *row[1:]]),
    "named months": rewritten(BTS_HEADER, lambda row: [f"{row[0][-1]} Jan 2015", *row[1:]]),
    "pipes": EXAMPLE.replace(",", "|"),
    "day first": rewritten(BTS_HEADER, lambda row: [f"0{row[0][-1]}.01.2015", *row[1:]]),
    "kaggle": rewritten(
        "YEAR,MONTH,DAY,AIRLINE,FLIGHT_NUMBER,TAIL_NUMBER,ORIGIN_AIRPORT,DESTINATION_AIRPORT,"
        "SCHEDULED_DEPARTURE,SCHEDULED_ARRIVAL,CANCELLED,DIVERTED,SCHEDULED_TIME,ARRIVAL_DELAY,"
        "LATE_AIRCRAFT_DELAY",
        lambda row: ["2015", "1", row[0][-1], *row[1:]],
    ),
    "data expo": rewritten(
        "Year,Month,DayofMonth,UniqueCarrier,FlightNum,TailNum,Origin,Dest,CRSDepTime,CRSArrTime,"
        "Cancelled,Diverted,CRSElapsedTime,ArrDelay,LateAircraftDelay",
        lambda row: ["2015", "1", row[0][-1], *(c.lstrip("0") or c or "NA" for c in row[1:])],
    ),
    "reversed, twice": "\n".join([BTS_HEADER, *EXAMPLE_ROWS.split("\n")[::-1], EXAMPLE]),
}


@pytest.mark.parametrize("name", SAME_FILE)
def test_each_spelling_and_packing_gives_the_same_day(build, name):
    assert build(SAME_FILE[name], **THE_DAY).dataset == build(EXAMPLE, **THE_DAY).dataset


def test_the_machines_time_zone_plays_no_part(build, monkeypatch):
    contents = set()
    for zone in ("Pacific/Auckland", "America/Los_Angeles"):
        with monkeypatch.context() as patched:
            patched.setenv("TZ", zone)
            time.tzset()
            instants.cache_clear()
            contents.add(build(EXAMPLE, **THE_DAY).imported.content)
    time.tzset()
    assert len(contents) == 1


@pytest.mark.parametrize(
    ("row", "minutes", "noted"),
    [
        ("2015-03-08,ZZ,1,N1,LAX,MDW,0030,0730,0,0,,,", 240, "clocks change"),
        ("2015-11-01,ZZ,1,N1,LAX,MDW,0030,0530,0,0,,,", 240, "clocks change"),
        ("2015-11-01,ZZ,1,N1,LAX,MDW,0130,0730,0,0,240,,", 240, "clocks change"),
        ("2015-07-01,ZZ,1,N1,PHX,LAX,0800,0920,0,0,,,", 80, ""),
        ("2015-01-02,ZZ,1,N1,GUM,HNL,0700,1800,0,0,,,", 420, ""),
        ("2015-01-02,ZZ,1,N1,ATL,BHM,0800,0755,0,0,,,", 55, ""),
        ("2015-01-02,ZZ,1,N1,MDW,STL,0800,0900,0,0,70,,", 70, "the latter holds"),
        ("2015-01-02,ZZ,1,N1,Q0Q,MDW,0800,0900,0,0,120,,", 120, "airportsdata lacks"),
    ],
)
def test_a_flight_takes_as_long_as_it_really_does(build, row, minutes, noted):
    built = build(f"{BTS_HEADER}\n{row}")
    ((departs, arrives),) = times(built).values()
    assert arrives - departs == minutes
    assert noted in built.notes


@pytest.mark.parametrize(
    "cells",
    ["23:30,00:40", "11:30 PM,12:40 am", "23:30:00,24:40", "2330,40", "23.30,00:40+1"],
)
def test_a_schedules_times_may_be_written_in_many_ways(build, cells):
    built = build(f"{HEADER}\nA1,X,P,ORD,MSP,{cells}")
    assert times(built) == {"A1": (1410, 1480)}
    assert (built.flights["A1"].crew, built.imported.notice[:10]) == ("P", "Passengers")


def test_a_dated_schedule_keeps_its_legs_after_midnight(build):
    rows = (
        "A1,X,P,ORD,MSP,2026-07-01 22:00,23:10\nA2,X,P,MSP,ORD,2026-07-02T05:10Z,2026-07-02 01:20"
    )
    assert times(build(f"{HEADER}\n{rows}")) == {"A1": (1320, 1390), "A2": (1450, 1520)}


def test_names_stay_text(open_airline):
    name = "'}) <b>=\\`é"
    box = open_airline(SHUTTLE.replace("A2", name))
    box.tool("disrupt", hold(name, 15))
    assert delays(box) == {name: 15, "A3": 15, "B3": 5, "B4": 5}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (EXAMPLE, {}, "covers 2015-01-02 to 2015-01-03. Choose a date"),
        (EXAMPLE, {"date": date(2015, 1, 2)}, "Choose a carrier from YY and ZZ"),
        (EXAMPLE, THE_DAY | {"carrier": "WN"}, "no flights of WN"),
        (EXAMPLE, {"date": date(2016, 1, 1)}, "no flights on 2016-01-01. It covers 2015-01-02"),
        (EXAMPLE.replace("0905", "0965"), THE_DAY, "row 3, column CRS_DEP_TIME: “0965” is not a t"),
        (EXAMPLE.replace("2015-01-03", "soon"), THE_DAY, "row 9, column FL_DATE: “soon”"),
        (EXAMPLE.replace("TAIL_NUM", "X"), THE_DAY, "no column for tail"),
        (SHUTTLE.replace("MCI", "Q0Q"), {}, "row 6, column destination: “Q0Q” is not a known"),
        (SHUTTLE.replace("06:00,07:00", "07:00,06:00"), {}, "row 2, column arrival: it is not"),
        (SHUTTLE.replace("ORD,MSP", "ORD,ORD"), {}, "leaves from ORD too"),
        (SHUTTLE.replace("A1", "A" * 31), {}, "at most 30 characters"),
        (HEADER, {}, "has no flights"),
        ("", {}, "empty"),
        (gzip.compress(EXAMPLE.encode())[:-30], THE_DAY, "can't be unpacked"),
        (gzip.compress(b"," * 2**24), {}, "unpacks to over"),
        (zipped(a_csv=EXAMPLE, b_csv=EXAMPLE), {}, "one table. It has “a.csv” and “b.csv”"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_bad_file_is_refused_with_its_cause(build, content, options, cause):
    with pytest.raises(BadInput) as refusal:
        build(content, **options)
    assert cause in refusal.value.detail


TIMED = "flight,tail,origin,dest,sched_dep_time,sched_arr_time,dep_time,arr_time"
TIMED_ROWS = ["A1,X,MDW,STL,700,800", "A2,X,STL,MDW,900,1000", "A3,Y,MDW,STL,900,1000"]


@pytest.mark.parametrize(
    ("actual", "not_flown", "noted"),
    [
        (["702,755", "NA,NA", "905,NA"], ["A2"], "with no actual times was not flown"),
        ([",", ",", ","], [], "every flight flies"),
    ],
)
def test_with_no_flag_the_actual_times_say_what_flew(build, actual, not_flown, noted):
    built = build("\n".join([TIMED, *map(",".join, zip(TIMED_ROWS, actual, strict=True))]))
    assert [id_ for id_, each in built.flights.items() if each.status == "not_flown"] == not_flown
    assert noted in built.notes


def test_a_flag_overrules_blank_actual_times(build):
    built = build(f"{TIMED},cancelled\n{TIMED_ROWS[0]},702,755,0\n{TIMED_ROWS[1]},,,0")
    assert built.figures["cancelled"] == 0


@pytest.mark.parametrize("total", ["Total,,,,,,,,1,1", ",,,,Grand total:,,,,1", "Sum,,8"])
def test_a_row_of_totals_is_counted_and_passed_over(build, total):
    built = build(EXAMPLE + total, **THE_DAY)
    assert built.dataset == build(EXAMPLE, **THE_DAY).dataset
    assert "1 row of totals" in built.notes


def test_numeric_airport_ids_are_refused_as_such(build):
    with pytest.raises(BadInput, match=r"ORIGIN: “13232” .* numeric airport ids"):
        build(f"{BTS_HEADER}\n2015-10-02,ZZ,1,N1,13232,15016,0700,0800,0,0,60,0,")


def test_times_in_words_and_an_airport_called_nan_are_read(build):
    built = build(f"{HEADER}\nA1,X,P,NAN,SUV,2 Jan 2015 2pm,2:30pm")
    assert times(built) == {"A1": (840, 870)}


def test_columns_that_are_absent_or_unused_are_reported(build):
    notes = build(f"{HEADER},gate\nA1,X,P,ORD,MSP,06:00,07:00,B4").notes
    for words in ("not used: “gate”", "no column of diversions", "no column of arrival delays"):
        assert words in notes
