"""GTFS as its specification and its publishers have it."""

import io
import re
import zipfile

import pytest

from forkyard.errors import BadInput
from scenarios.transit.importer import network
from support.feeds import WEEK, town, zipped

HOPS = {("X", *hop): 4 for hop in ("ab", "bc", "cd", "dc", "cb", "ba")}
HOPS |= {("Y", *hop): 2 for hop in ("be", "eb")}


def changed(name, old, new, feed=None):
    feed = feed or town()
    assert any(old in line for line in feed[name])
    return feed | {name: [line.replace(old, new) for line in feed[name]]}


def with_calls(feed, stop, pickup, drop_off):
    lines = feed["stop_times.txt"]
    marked = [f"{n[:-1]}{pickup},{drop_off}" if f",{stop}," in n else n for n in lines]
    return feed | {"stop_times.txt": marked}


def test_the_town_has_its_segments_and_a_typical_weekday(build):
    city = build()
    assert city.trains == HOPS
    assert {s.seconds for s in city.network.segments} == {120}
    assert [city.figures[name] for name in ("stations", "routes", "segments")] == [5, 2, 8]
    assert (city.figures["date"], city.figures["demand"]) == ("2024-02-14", "modelled")
    assert city.figures["riders"] == sum(city.riders.values()) > 0


def spaced(feed):
    return {
        name: [f" {line.replace(',', ' , ')} " for line in lines] for name, lines in feed.items()
    }


def dates_only(feed):
    del feed["calendar.txt"]
    return feed | {"calendar_dates.txt": ["service_id,date,exception_type", "w,20240214,1"]}


def by_frequency(feed):
    """One pattern each way, timed from midnight, which frequencies.txt repeats."""
    kept = {"abcd0": 900, "dcba0": 900, "be0": 1800, "eb0": 1800}
    feed = town(start=0)
    for name in "trips.txt", "stop_times.txt":
        feed[name][1:] = [line for line in feed[name] if line.split(",")[0] in kept]
    rows = [f"{trip},8:00:00,9:00:00,{every}" for trip, every in kept.items()]
    return feed | {"frequencies.txt": ["trip_id,start_time,end_time,headway_secs", *rows]}


def reversed_calls(feed):
    header, *rows = feed["stop_times.txt"]
    return feed | {"stop_times.txt": [header, *rows[::-1]]}


def blank_times(feed):
    lines = [line.split(",") for line in feed["stop_times.txt"]]
    blanked = [[*c[:3], "", "", *c[5:]] if c[2] == "c" else c for c in lines]
    return feed | {"stop_times.txt": list(map(",".join, blanked))}


SAME = {
    "a byte-order mark and CRLF": lambda feed: zipped(feed, encoding="utf-8-sig", newline="\r\n"),
    "UTF-16": lambda feed: zipped(feed, encoding="utf-16"),
    "a zipped folder": lambda feed: zipped(feed, folder="feed/"),
    "stray spaces": spaced,
    "blank lines": lambda feed: zipped(feed, newline="\n\n"),
    "short rows": lambda feed: {k: [n.rstrip(",") for n in lines] for k, lines in feed.items()},
    "stop times in any order": reversed_calls,
    "one-digit hours": lambda feed: changed("stop_times.txt", ",08:", ",8:"),
    "calendar_dates.txt alone": dates_only,
    "frequencies": by_frequency,
    "blank times": blank_times,
    "extended route types": lambda feed: changed("routes.txt", "X,1", "X,401"),
    "each file twice": lambda feed: {name: lines * 2 for name, lines in feed.items()},
    "empty optional files": lambda feed: feed | {"transfers.txt": [], "frequencies.txt": []},
}


@pytest.mark.parametrize("vary", SAME.values(), ids=SAME)
def test_a_feed_as_publishers_write_it_gives_the_same_dataset(build, vary):
    assert build(vary(town())).dataset == build().dataset


def test_a_trip_past_24_00_belongs_to_the_next_day(build):
    late = town(start=25 * 60)
    assert build(late, {"date": "2024-02-17", "hour": 1}).trains == HOPS, "Friday's, on Saturday"
    with pytest.raises(BadInput, match="Nothing departs"):
        build(late, {"date": "2024-02-19", "hour": 1})


def test_only_departures_in_the_hour_count(build):
    assert build(town(start=8 * 60 + 57)).trains == dict.fromkeys(
        HOPS.keys() - {("X", "c", "d"), ("X", "b", "a")}, 1
    )


def test_the_typical_day_is_no_holiday_and_a_removed_date_has_no_service(build):
    feed = town() | {"calendar_dates.txt": ["service_id,date,exception_type", "w,20240214,2"]}
    assert build(feed).figures["date"] == "2024-02-21"
    with pytest.raises(BadInput, match="Nothing departs"):
        build(feed, {"date": "2024-02-14"})
    with pytest.raises(BadInput, match="covers 2024-01-01 to 2024-03-31"):
        build(feed, {"date": "2030-01-02"})


def test_a_station_is_the_parent_and_ids_are_opaque(build):
    feed = changed("stops.txt", "0,0,,", "0,0,007,")
    feed = changed("stops.txt", "0,0.01,,", "0,0.01,7,", feed)
    feed["stops.txt"] += ["007,First,0,0,,1", "7,Second,0,0.01,,"]
    city = build(feed)
    assert city.trains["X", "007", "7"] == 4
    assert {p.station for p in city.network.platforms if p.step_free} == {"007"}


def test_a_station_list_groups_stops_and_gives_access(build):
    city = build(stations="GTFS Stop ID;Complex ID;ADA\nc;9;1\nd;9;1\nb;2;2\nz;3;1\n")
    assert [station.id for station in city.network.stations] == ["a", "b", "c", "e"]
    assert {p.station for p in city.network.platforms if p.step_free} == {"c"}
    assert "1 stop of the station list that the feed lacks: z" in city.report


def test_access_is_read_as_pandas_writes_a_column_with_blanks(build):
    city = build(stations="stop_id,step_free\na,1.0\nb,0.0\nc,\nd,2.0\n")
    assert {p.station for p in city.network.platforms if p.step_free} == {"a"}


def test_trains_run_through_a_stop_where_nobody_boards_or_leaves(build):
    city = build(with_calls(town(), "c", 1, 1))
    assert city.figures["stations"] == 4
    assert [s.seconds for s in city.network.segments if {s.start, s.end} == {"b", "d"}] == [240] * 2


@pytest.mark.parametrize(("pickup", "drop_off", "side"), [(1, 0, 0), (0, 1, 1)])
def test_no_rider_boards_or_leaves_where_it_is_not_allowed(build, pickup, drop_off, side):
    riders = build(with_calls(town(), "c", pickup, drop_off)).riders
    assert "c" not in {pair[side] for pair in riders}
    assert "c" in {pair[1 - side] for pair in riders}
    assert ("a", "d") in riders


def test_every_transfer_type_is_used_or_reported(build):
    feed = changed("stops.txt", "-0.01,0.01", "-0.001,0")
    feed["transfers.txt"] = ["from_stop_id,to_stop_id,transfer_type,min_transfer_time"]
    feed["transfers.txt"] += ["a,b,,", "b,c,1,", "c,d,2,500", "a,e,3,", ",,4,", "a,c,5,", "b,b,2,9"]
    city = build(feed)
    walks = {(walk.start, walk.end): walk.seconds for walk in city.network.walks}
    assert walks == {("a", "b"): None, ("b", "c"): None, ("c", "d"): 500, ("e", "a"): None}
    assert "2 rows of transfers.txt about staying aboard" in city.report


def test_modes_choose_routes_and_give_capacities_that_a_route_can_overrule(build):
    def places(**options):
        return {r.id: r.cars * r.riders_per_car for r in build(feed, options).network.routes}

    feed = changed("routes.txt", "Y,0", "Y,700")
    assert places() == {"X": 1200}
    assert places(modes=["3"]) == {"Y": 70}
    assert places(modes=["all"], capacity=["X=5", "metro=9", "bus=6"]) == {"X": 5, "Y": 6}
    for wrong, cause in [({"modes": ["ferry"]}, "1 metro route"), ({"capacity": ["Q=1"]}, "“Q”")]:
        with pytest.raises(BadInput, match=cause):
            places(**wrong)


@pytest.mark.parametrize(
    ("name", "old", "new", "row", "column"),
    [
        ("stops.txt", "stop_lat", "latitude", 1, "stop_lat"),
        ("stops.txt", "0,0.02", "nan,0.02", 4, "stop_lat"),
        ("stops.txt", "c,C", "b,C", 4, "stop_id"),
        ("stops.txt", "C Street", "C,Street,and,more", 4, "7"),
        ("routes.txt", "Y,0", "Y,tram", 3, "route_type"),
        ("calendar.txt", "20240331", "20240231", 2, "end_date"),
        ("trips.txt", "abcd15,X", "abcd15,Q", 3, "route_id"),
        ("stop_times.txt", "abcd0,1,b", "abcd0,1,q", 3, "stop_id"),
        ("stop_times.txt", "abcd0,1,b", "nope,1,b", 3, "trip_id"),
        ("stop_times.txt", "abcd0,1,b", "abcd0,0,b", 3, "stop_sequence"),
        ("stop_times.txt", "b,08:02:00,08:02:00", "b,08:02:00,08:62:00", 3, "departure_time"),
        ("stop_times.txt", "b,08:02:00,08:02:00", "b,07:02:00,07:02:00", 3, "departure_time"),
        ("stop_times.txt", "0,0,a,08:00:00,08:00:00", "0,0,a,,", 2, "departure_time"),
    ],
)
def test_a_broken_feed_gets_the_file_row_and_column(build, name, old, new, row, column):
    with pytest.raises(BadInput, match=f"^{name}, row {row}, column {column}: ") as refused:
        build(changed(name, old, new))
    assert refused.value.extra == {"file": name, "row": row, "column": column}


def test_a_feed_whose_only_route_is_faulty_names_that_row(build):
    with pytest.raises(BadInput, match=r"left out: routes\.txt, row 2, column route_type"):
        build(town() | {"routes.txt": ["route_id,route_type", "X,fast"]})


def with_trip(route, *calls, listed=True):
    feed = town()
    feed["routes.txt"].append("B,B,3")
    feed["trips.txt"] += [f"extra,{route},w"] * listed
    feed["stop_times.txt"] += [f"extra,{n},{s},{t},{t},," for n, (s, t) in enumerate(calls)]
    return feed


@pytest.mark.parametrize(
    "feed",
    [
        with_trip("X", ("a", "21:10:00"), ("b", "21:05:00")),
        with_trip("X", ("a", "9:00:00"), ("nowhere", "9:05:00")),
        with_trip("X", ("a", "noon"), ("b", "12:05:00")),
        with_trip("B", ("a", "8:00:00"), ("nowhere", "8:05:00")),
        with_trip("X", ("a", "8:00:00"), ("b", "8:05:00"), listed=False),
        with_trip("B", ("a", "8:00:00"), ("b", "8:05:00"))
        | {"frequencies.txt": ["trip_id,start_time,end_time,headway_secs", "extra,8:00,9:00,0"]},
    ],
    ids=["backwards", "an unknown stop", "no time", "a bus", "a dropped trip", "no headway"],
)
def test_a_faulty_trip_that_is_not_needed_is_counted_and_skipped(build, feed):
    city = build(feed)
    assert city.dataset == build().dataset
    assert "1 faulty trip that this import doesn't need" in city.report


@pytest.mark.parametrize(
    ("calls", "hour"),
    [
        ([("a", "eight"), ("b", "9:30:00")], 8),
        ([("a", "23:50:00"), ("nowhere", "0:10:00")], 0),
        ([("a", "24:05:00"), ("nowhere", "24:10:00")], 0),
    ],
)
def test_a_faulty_trip_that_may_reach_into_the_hour_refuses_the_feed(build, calls, hour):
    with pytest.raises(BadInput, match=r"^stop_times\.txt, row"):
        build(with_trip("X", *calls), {"hour": hour})


@pytest.mark.parametrize(
    ("name", "rows", "noun"),
    [
        ("stops.txt", ["z,Z Street,north,0,,"], "stop"),
        ("stops.txt", ["z,Z,1,1,,", "z,Z, far,2,2,,"], "stop"),
        ("routes.txt", ["Z,Z,tram"], "route"),
        ("trips.txt", ["extra,Q,w"], "trip"),
        ("calendar.txt", ["old,1,1,1,1,1,0,0,20240101,never"], "service"),
        ("transfers.txt", ["from_stop_id,to_stop_id,transfer_type", "a,z,timed"], "transfer"),
    ],
)
def test_a_faulty_row_of_any_file_is_skipped_if_nothing_needs_it(build, name, rows, noun):
    feed = town()
    city = build(feed | {name: [*feed.get(name, []), *rows]})
    assert city.dataset == build().dataset
    assert f"1 faulty {noun} that this import doesn't need. The first: {name}" in city.report


def test_routes_or_an_area_choose_a_part_of_the_feed(build):
    assert {route for route, *_ in build(options={"routes": ["y"]}).trains} == {"Y"}
    inside = build(options={"area": "0.005, -0.005, 0.025, 0.005"})
    assert inside.trains == {("X", "b", "c"): 4, ("X", "c", "b"): 4}
    for options, cause in [
        ({"routes": ["Q"]}, "no route “Q”. There are X and Y"),
        ({"area": "1,2,3"}, "is not a box"),
        ({"area": "5,5,6,6"}, "The stops span -0.0001,-0.0101,0.0301,0.0001"),
    ]:
        with pytest.raises(BadInput, match=cause):
            build(options=options)


def test_the_advice_for_a_city_over_the_limit_can_be_followed(build, monkeypatch):
    monkeypatch.setitem(network.MAX_COUNTS, "stations", 4)
    feed = changed("routes.txt", "Y,0", "Y,1")
    with pytest.raises(BadInput, match="5 stations; the limit is 4") as refused:
        build(feed)
    area, routes = re.fullmatch(
        r".* as (\S+); or routes, such as (\S+)\.", str(refused.value)
    ).groups()
    assert build(feed, {"area": area}).figures["stations"] == 2
    assert build(feed, {"routes": routes.split(",")}).figures["stations"] == 4


def test_an_hour_with_no_service_names_those_that_have_some(build):
    with pytest.raises(BadInput, match=r"service in the hours 7 to 8 and 21\.$"):
        build(
            with_trip("X", ("a", "21:00:00"), ("b", "21:05:00"))
            | {
                "frequencies.txt": ["trip_id,start_time,end_time,headway_secs", "be0,7:00,8:00,900"]
            },
            {"hour": 3},
        )


def test_a_feed_that_is_all_on_demand_is_refused_as_such(build):
    calls = ["trip_id,stop_sequence,location_group_id", "be0,1,north", "be0,2,north"]
    feed = town() | {"stop_times.txt": calls, "location_groups.txt": ["location_group_id", "north"]}
    with pytest.raises(BadInput, match="on demand, between zones"):
        build(feed)


def in_a_real_place(unknown):
    header, *rows = (feed := town())["stops.txt"]
    for number, (key, name, lat, lon, *rest) in enumerate(row.split(",") for row in rows):
        place = (0, 0) if key in unknown else (50 + float(lat), 8 + float(lon))
        rows[number] = ",".join([key, name, *map(str, place), *rest])
    return feed | {"stops.txt": [header, *rows]}


def test_stops_at_0_0_make_no_walk_and_set_no_span(build):
    city, sound = build(in_a_real_place("cde")), build(in_a_real_place(""))
    assert (city.trains, city.network.walks) == (HOPS, [])
    assert city.dataset.assumptions == sound.dataset.assumptions
    assert all(abs(each.lat - 50) < 0.1 for each in city.network.stations)
    assert "3 stops with no real position (0,0): C Street, D Street and E Street" in city.report
    with pytest.raises(BadInput, match="a whole line at 0,0"):
        build(in_a_real_place("abcde"))


def test_a_zip_bomb_is_refused_unread(build, monkeypatch):
    bomb = zipped(town() | {"shapes.txt": ["0" * 9_000_000]})
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(BadInput, match=r"shapes\.txt unpacks to over 200 times"):
        build(bomb)


def test_a_member_that_lies_about_its_size_is_refused(build):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, lines in town().items():
            archive.writestr(name, "\n".join(lines) + "\n" * 9_000_000 * (name == "stops.txt"))
        archive.getinfo("stops.txt").file_size = 1000
    with pytest.raises(BadInput, match=r"stops\.txt can't be unpacked"):
        build(content.getvalue())


@pytest.mark.parametrize(
    ("feed", "cause"),
    [
        (zipped(town())[:-30], "can't be unpacked"),
        ({k: v for k, v in town().items() if k != "calendar.txt"}, "neither calendar"),
        (town() | {"calendar.txt": [f"service_id,{WEEK},start_date,end_date"]}, "any day"),
        (changed("stops.txt", "C Street", "C" * 10**6), "stops.txt: Line 4 is over"),
    ],
    ids=["cut short", "no calendar", "an empty calendar", "a long line"],
)
def test_a_feed_that_cannot_be_used_says_why(build, feed, cause):
    with pytest.raises(BadInput, match=cause):
        build(feed)
