"""Headers, records and cells, which every importer reads in the same way."""

from datetime import date

import pytest

from forkyard.errors import BadInput
from forkyard.kit import Notes
from forkyard.kit.tables import Columns, cells, first_table, read_table, times

TRIPS = Columns(
    {"origin": "origin from", "leaves": "scheduled_departure departure", "riders": "riders pax"},
    required=["origin", "leaves"],
)


def read(text):
    table = first_table(read_table(text.encode()), "trips", TRIPS, notes := Notes())
    records = list(table)
    for record in records:
        record.check()
    table.report(notes)
    found = [tuple(record[column] for column in TRIPS.spellings) for record in records]
    return found, " ".join(note.text for note in notes)


@pytest.mark.parametrize(
    "text",
    [
        "origin,departure,riders\nNAN,2pm,7",
        "A title\n\n PAX ;Scheduled-Departure (local);From\n7;2pm;NAN\n",
        'Origin,"Scheduled\ndeparture",Riders\nNAN,2pm,7',
        "Origin,Scheduled,Riders\n,departure,\nNAN,2pm,7\nOrigin,Scheduled,Riders\n,departure,",
        "origin,departure,riders\n-,(local),(pax)\nMorning\nNAN,2pm,7\norigin,departure,riders",
        "origin,departure,riders,riders\nNAN\u200b,2pm,7,7\nGrand total,,7,7",
    ],
    ids=["plain", "titled", "a line break", "two rows", "units and headings", "a column twice"],
)
def test_each_layout_gives_the_same_record(text):
    assert read(text)[0] == [("NAN", "2pm", "7")]


def test_what_is_left_out_is_reported():
    found, report = read("from,departure,pax,gate\nTotal Garage,9:00,N/A,4\nTotal,,9\n")
    assert found == [("Total Garage", "9:00", "")]
    assert "columns that are not used: “gate”" in report
    assert "1 row of totals, headings or units: row 3" in report


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("origin,riders\na,1", r"no column for leaves\. .* \(scheduled_departure, departure\)"),
        ("from,departure,pax\na,9:00,1,200", "row 2, column 4: the row has more cells"),
        ("from,departure,pax,pax\na,9:00,1,2", "row 1, column pax: two columns have this name"),
        ("from,departure\na,#REF!", "row 2, column departure: a formula gives #REF!"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


@pytest.mark.parametrize("day_first", [False, True])
def test_a_date_that_has_one_reading_keeps_it(day_first):
    for text in (
        *("2015-01-02", "2015/1/2", "20150102", "2 Jan 2015", "02-JAN-15", "January 2, 2015"),
        *("Friday, 2 January 2015", "Fri 2015-01-02", "2015-01-02T23:30-05:00", "42006"),
        *("2015-01-02 24:00", "2015-01-02 00:00:00"),
    ):
        assert times.day_of(text, day_first) == date(2015, 1, 2), text
    for text in ("", "2", "Jan 2", "2015-01", "Friday", "14:05", "2015-02-30", "soon", "9" * 99):
        assert times.as_day(text, day_first) is None, text


def test_a_column_tells_whether_the_day_comes_first():
    assert times.readings("1/2/2015 12:00:00 AM") == {date(2015, 1, 2), date(2015, 2, 1)}
    columns = ["1/2/15", "13/2/15"], ["1/2/15", "1/13/15"], ["01.02.2015"], ["1/2/15", "2015-1-13"]
    assert list(map(times.is_day_first, columns)) == [True, False, True, None]


def test_durations_and_times_are_read_as_they_are_written():
    for text in ("95", "95.0", "+95", "95 min", "1:35", "01:35:00", "1h35", "1 hr 35 mins"):
        assert times.duration(text) == 95, text
    for text in ("1,500", "25:00", "1 day, 1:00:00", "1900-01-01 01:00:00", "25 hours"):
        assert times.duration(text) == 1500, text
    for text in ("14:05", "1405", "14.05", "14h05", "2:05 p.m.", "0.586806", "46095.586806"):
        assert times.moment(text).minutes == 845, text
    for text in ("2026-03-14T14:05:00+01:00", "3/14/2026 2:05:00 PM", "14 Mar 2026, 14:05"):
        assert times.moment(text).minutes == 845, text
    for text in ("06:30+1", "30:30", "1 day, 6:30:00", "630 (+1)"):
        assert times.moment(text).minutes == 1830, text
    for text in ("14", "0.25", "14:65", "13:00 pm", "14/03/2026", "14.03.2026", "noon"):
        with pytest.raises(ValueError, match="is not a time"):
            times.moment(text)


def test_a_short_number_is_minutes_only_among_times_written_as_numbers():
    assert times.are_hhmm(["40.00", "605.00"])
    assert not times.are_hhmm(["14.00", "15.30"])
    assert (times.moment("14.00", hhmm=True).minutes, times.moment("14.00").minutes) == (14, 840)


def test_a_whole_number_is_never_a_guess():
    assert {*map(cells.as_whole, ["1500", "1,500", "1.500", "1 500", "1500.0", "1.5E+03"])} == {
        1500
    }
    assert {*map(cells.as_whole, ["20.000", "1.5", "", "1e400", "\u0663"])} == {None}
