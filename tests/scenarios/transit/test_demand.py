"""Demand files as they come, and demand fitted to counts."""

import io
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from openpyxl import Workbook

from forkyard.errors import BadInput
from forkyard.kit import Notes
from scenarios.transit.importer import rounding
from scenarios.transit.importer.sharing import fullness
from support.feeds import town

RIDERS = {("a", "b"): 1200, ("a", "c"): 30, ("b", "a"): 5, ("c", "b"): 7}
MATRIX = [["", "a", "b", "c"], ["a", 0, 1200, 30], ["b", 5, None, 0], ["c", 0, 7, 0]]
COMPLEXES = "stop_id,complex_id\na,b\nb,2\nc,3\n"
MTA = (
    "Year,Month,Day of Week,Hour of Day,Origin Station Complex ID,Origin Station Complex Name,"
    "Destination Station Complex ID,Estimated Average Ridership\n"
)


def workbook(rows):
    book, content = Workbook(), io.BytesIO()
    book.active.append(["Notes on the method"])
    sheet = book.create_sheet("Weekday")
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


FORMS = {
    "pairs": {"demand": "origin,destination,riders\na,b,1000\na,b,200\na,c,30\nb,a,5\nc,b,7\n"},
    "pairs by name": {
        "demand": "From;To;Trips\nA Street;b street;1 200\nA Street;C Street;30,0\n"
        "b street;A Street;5\nC Street;b street;7\nTotal;;1242\n"
    },
    "the MTA's export": {
        "stations": COMPLEXES,
        "demand": MTA
        + '2025,9,Wednesday,8,b,A,2,"1,100.5"\n2025,10,Wednesday,8,b,A,2,1299.5\n'
        + "2025,10,Wednesday,8,b,A,3,60\n"
        + "2025,10,Wednesday,8,2,B,b,10\n2025,9,Wednesday,8,3,C,2,14\n"
        + "2025,10,Wednesday,9,b,A,2,999\n2025,10,Sunday,8,b,A,2,999\n",
    },
    "points between thousands": {"demand": "from;to;trips\na;b;1.200\na;c;30,0\nb;a;5\nc;b;7\n"},
    "a workbook": {"demand": workbook([["Riders"], [], *MATRIX])},
    "exits down the side, with totals": {
        "demand": 'Exit station,a,b,c,Exits\na,-,5,,5\nb," 1,200 ",0,7,1207\nc,30,0,0,30\n'
        "Entries,1230,5,7,1242\n"
    },
    "a day's, turned round, in codes": {
        "demand": "\t1\t2\t3\n1\t0\t50\t0\n2\t12000\t0\t70\n3\t300\t0\t0\n",
        "codes": "code,stop_id\n1,a\n2,b\n3,c\n",
        "options": {"rows": "destinations", "hour_share": 0.1},
    },
    "more rows than a sheet holds": {
        "demand": "origin,destination,riders\n" + "a,b,0.01\n" * 120_000 + "a,c,30\nb,a,5\nc,b,7\n"
    },
}


@pytest.mark.parametrize("given", FORMS.values(), ids=FORMS)
def test_every_form_of_the_same_demand_gives_the_same_riders(build, given):
    city = build(**given)
    assert city.riders == RIDERS
    assert (city.figures["demand"], city.figures["riders"]) == ("measured", 1242)
    assert "measured between stations" in city.notice


WEEK_OF_12_FEBRUARY = {12: 900, 13: 900, 14: 1000, 15: 900, 16: 900, 17: 100, 18: 100}


def timed(header, cells, days=WEEK_OF_12_FEBRUARY):
    """Riders from a to b in hours 8 and 9 of each day. The town's date is Wednesday the 14th."""
    rows = [
        f"{cells(datetime(2024, 2, day, hour, tzinfo=UTC))},a,b,{riders if hour == 8 else 7}"
        for day, riders in days.items()
        for hour in (8, 9)
    ]
    return "\n".join([f"{header},origin,destination,riders", *rows])


TIMED = {
    "Date,Hour": lambda at: f"{at:%F},{at.hour}",
    "service_date,time": lambda at: f"{at:%d/%m/%Y},{at:%H:%M}",
    "Day,Time period": lambda at: f"{at:%d %b %Y},{at:%H:00-%H:59}",
    "transit_timestamp": lambda at: f"{at:%m/%d/%Y %I:%M:%S %p}",
    "date": lambda at: f"{at:%FT%H}:15:00",
    "time": lambda at: f"{at:%F %T}",
    "year,month,day,hr": lambda at: f"2024,2,{at.day},{at.hour}",
    "weekday,time": lambda at: f"{at:%a},{at.hour}",
    "day_of_week,hour": lambda at: f"{at.isoweekday()},{at.hour}am",
    "dow,hour": lambda at: f"{at.weekday()},{at.hour}",
    "DayOfWeek,hour": lambda at: f"{at.isoweekday() % 7 + 1},{at.hour}",
}


@pytest.mark.parametrize("header", TIMED)
def test_the_columns_of_time_select_the_rows(build, header):
    assert build(demand=timed(header, TIMED[header])).riders == {("a", "b"): 1000}


@pytest.mark.parametrize(
    ("days", "riders", "said"),
    [
        ({7: 600, 8: 10, 21: 800, 24: 10}, 700, "averaged over 2 days (Wednesday 2024-02-07 and"),
        ({5: 600, 6: 700, 8: 800, 10: 10}, 700, "(Monday, Thursday and Tuesday), of its 4 days"),
        ({10: 10}, 10, "gives 1 day (Saturday 2024-02-10)"),
    ],
)
def test_without_the_date_its_weekday_stands_in_and_then_other_workdays(build, days, riders, said):
    city = build(demand=timed("date,hour", TIMED["Date,Hour"], days))
    assert city.riders == {("a", "b"): riders}
    assert said in city.report


def test_timestamps_with_a_zone_are_put_on_the_agencys_clock(build):
    feed = town() | {"agency.txt": ["agency_name,agency_timezone", "Example,America/New_York"]}
    demand = timed("timestamp", lambda at: f"{at + timedelta(hours=5):%FT%TZ}")
    assert build(feed, demand=demand).riders == {("a", "b"): 1000}


@pytest.mark.parametrize(
    ("rows", "riders", "said"),
    [
        ("time\n5,08:00\n6,08:45\n9,09:00", 11, ""),
        ("period\n90,07:00-10:00\n9,10:00-16:00", 30, "spread evenly"),
        ("day_type\n90,Average Weekday\n9,Saturday\n9,Holiday", 90, "1 day (Average Weekday)"),
        ("date\n90,2024-02-14 00:00:00\n9,2024-02-15 00:00:00", 90, "holds one hour"),
        ("period\n90,Peak\n9,Midday", 99, "earlier one, and another “period”. They are added up"),
        ("shift\n90,1\n9,2", 99, "1 row with the stations of an earlier one, and another “shift”"),
        ("time\n90,12", 90, "not used: “time”"),
        ("hour\n90,8\nmany,9", 90, ""),
        ("time\n90,08:00\nNaN,08:30", 90, "1 blank, taken as no riders"),
    ],
)
def test_rows_of_one_pair_are_never_added_up_across_times_in_silence(build, rows, riders, said):
    city = build(demand="origin,destination,riders," + rows.replace("\n", "\na,b,"))
    assert city.riders == {("a", "b"): riders}
    assert said in city.report


def test_riders_who_cannot_be_placed_are_counted_in_the_report(build):
    city = build(
        demand="origin,destination,riders\na,b,9\na,a,4\na,zz,3\nb,c,1\n", options={"min_riders": 2}
    )
    assert city.riders == {("a", "b"): 9}
    for said in "4 riders an hour who leave", "3 riders an hour to or from", ": zz.", "under 2":
        assert said in city.report


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"demand": "origin,destination,riders\na,b,1\nb,a,-4\n"}, "row 3, column riders: “-4”"),
        ({"demand": ";a;b\na;0;1.200\nb;5;0\n"}, "row 2, column b: “1.200” may be a decimal or"),
        ({"demand": ",a,b\na,0,#REF!\nb,1,0\n"}, "row 2, column b: “#REF!”"),
        ({"demand": ",a,b\na,0,1\nb,1,0\na,0,2\n"}, "row 4, column A: “a” heads two rows"),
        ({"demand": ",AA,BB\nAA,0,1\nBB,1,0\n"}, "Give a code table"),
        ({"demand": MTA + "2025,10,Wednesday,8,a,A,b,1\n"}, "needs the station list"),
        ({"demand": MTA + "2025,10,Wednesday,9,a,A,b,1\n"}, "for hour 8. It has the hours 9"),
        ({"demand": "day,from,to,trips\nMittwoch,a,b,1\nSonntag,a,b,1"}, "“Mittwoch” is not a day"),
        ({"demand": "hour,from,to,trips\nearly,a,b,1"}, "column hour: “early” is not an hour"),
        ({"demand": "from,to,trips\na,b,1,200"}, "row 2, column 4: the row has more cells"),
        ({"demand": "one,two\n1,2\n"}, "neither a list"),
        ({"demand": "origin,destination,riders\na,b,0\n"}, "None of the demand"),
        ({"counts": "stop_id,entries\na,1\n"}, "exits"),
        ({"counts": "x", "demand": "x"}, "not both"),
        ({"options": {"hour_share": 0.1}}, "need a file"),
    ],
)
def test_bad_demand_says_where_and_why(build, given, cause):
    with pytest.raises(BadInput, match=cause):
        build(**given)


def test_a_fit_meets_the_entries_and_the_exits_scaled_to_them(build):
    counts = {"a": (900, 50), "b": (300, 400), "c": (200, 250), "d": (500, 100), "e": (100, 200)}
    rows = [
        f"{key},{hour},{ons * (hour - 7)},{offs}"
        for key, (ons, offs) in counts.items()
        for hour in (8, 9)
    ]
    city = build(counts="\n".join(["stop_id,hour,entries,exits", *rows, "Total,85,6000,2000"]))
    entries, exits = Counter(), Counter()
    for (origin, end), riders in city.riders.items():
        entries[origin] += riders
        exits[end] += riders
    assert (city.figures["demand"], city.figures["riders"]) == ("fitted", 2000)
    assert entries == pytest.approx({key: ons for key, (ons, _) in counts.items()}, abs=1)
    assert exits == pytest.approx({key: 2 * offs for key, (_, offs) in counts.items()}, abs=3)


def test_counts_of_a_whole_day_set_the_decay_by_their_mean_trip(build):
    def counts(minutes):
        """Of those who enter in hour 8, this many in 60 leave in the next."""
        leaving = {8: 10 * (60 - minutes), 9: 10 * minutes}
        rows = (f"{k},{h},{600 * (h == 8)},{leaving.get(h, 0)}" for k in "abcde" for h in range(24))
        return "\n".join(["stop_id,hour,entries,exits", *rows])

    short, long = (build(counts=counts(minutes)) for minutes in (18, 19))
    assert "the 18.0-minute mean trip" in short.report
    assert short.riders["a", "e"] < long.riders["a", "e"]
    assert "30.0 minutes is assumed" in build(counts=counts(50)).report


def test_pooling_small_pairs_keeps_large_ones_and_the_total():
    pairs = [("a", "big", 50.2), *(("a", str(n), 0.6) for n in range(100))]
    trips = rounding.whole_riders(lambda: pairs, 0, notes := Notes(), most=20)
    assert (trips[0], len(trips)) == (("a", "big", 50), 13)
    assert sum(riders for *_, riders in trips) == 110
    assert "lots of 5" in notes[0].text


def test_modelled_demand_fits_the_trains_unless_its_size_is_given(build):
    small = {"capacity": ["Y=40"]}
    for options, is_over in (small, False), (small | {"riders": 9000}, True):
        city = build(options=options)
        fullest = max(fullness(city.dataset.demand.flows, city.network).values())
        assert (fullest > 1, "are over capacity" in city.report) == (is_over, is_over)
        assert ("who would overfill a segment" in city.report) != is_over
