import pytest

from forkyard.kit import BadInput


def close(box, routes, start, end, **options):
    return box.tool("close_stretch", {"routes": routes, "from": start, "to": end}, **options)


@pytest.fixture
def hops(nyc):
    """A closure's segments, as sorted `route start>end` strings."""

    def describe(answer):
        segments = [nyc.network.segments[key] for key in answer["data"]["closure"]["segments"]]
        return sorted(f"{s.route} {s.start}>{s.end}" for s in segments)

    return describe


def both_ways(*hops):
    parts = [hop.split() for hop in hops]
    return sorted(f"{route} {x}>{y}" for route, a, b in parts for x, y in ((a, b), (b, a)))


@pytest.mark.parametrize(
    ("routes", "start", "end", "expected"),
    [
        (["L"], "Bedford Av", "3 Av", both_ways("L L08 L06", "L L06 L05")),
        (["A", "C"], "High St", "Fulton St", both_ways("A A40 229", "C A40 229")),
        (["4"], "Grand Central", "Brooklyn Bridge", both_ways("4 631 635", "4 635 640")),
        # The 4 runs through both stations without stopping.
        (["4", "6"], "33 St", "28 St", both_ways("4 631 635", "6 632 633")),
        (["4"], "33 St", "Union Sq", both_ways("4 631 635")),
        # The 6 ends part of the way along.
        (
            ["4", "6"],
            "Canal St",
            "Fulton St",
            both_ways("4 635 640", "4 640 229", "6 639 640"),
        ),
        # From one branch to another, through the junction. One of them runs one way.
        (
            ["5"],
            "Morris Park",
            "Bronx Park East",
            ["5 212>213", *both_ways("5 505 213")],
        ),
        (["A"], "104 St", "Ozone Park", both_ways("A A63 A64", "A A64 A65")),
        (["GS"], "Times Sq", "Grand Central", both_ways("GS 127 631")),
        (["SIR"], "Tottenville", "Arthur Kill", both_ways("SI S09 S11")),
    ],
)
def test_a_stretch_closes_its_segments_both_ways(subway, hops, routes, start, end, expected):
    assert hops(close(subway, routes, start, end)) == expected


def test_express_trains_of_a_route_close_with_its_local_stops(subway, hops):
    closed = hops(close(subway, ["6X"], "Elder Av", "Whitlock Av"))
    assert closed == sorted([*both_ways("6 611 612"), "6 608>613"])


def test_a_stop_served_one_way_closes_the_trains_that_pass_it(subway, hops):
    closed = hops(close(subway, ["A"], "Aqueduct Racetrack", "Rockaway Blvd"))
    assert closed == ["A A61>H02", "A H01>A61"]


def test_every_route_can_be_closed_from_end_to_end(subway, nyc):
    for route in nyc.network.routes:
        for stops in route.patterns:
            answer = close(subway, [route.id], stops[0], stops[-1])
            assert answer["shape"] == "answered", answer["summary"]
    assert answer["data"]["closed_segments"] == list(range(1459))

    riders = sum(flow.riders for flow in nyc.demand.flows)
    assert subway.tool("who_is_hit")["data"]["boarding_at_closed"] == riders


@pytest.mark.parametrize(
    ("route", "start", "end"),
    [
        ("l", "  bedford  AVENUE ", "8th ave."),
        ("the L train", "Bedford", "Eighth Avenue"),
        ("L", "L08", "A31"),
        ("L", "l08n", "L01S"),
        ("L", "Bedford\u00a0Av", "14 St / 8 Av"),
        ("L", "Bedford Av", "8 Av (L)"),
        ("L", "Bedford Av (L)", "14th Street/8th Avenue"),
    ],
)
def test_names_are_read_as_people_type_them(subway, route, start, end):
    closure = close(subway, [route], start, end)["data"]["closure"]
    assert (closure["routes"], closure["from"], closure["to"]) == (["L"], "L08", "A31")


def test_the_routes_choose_between_namesakes(subway):
    assert close(subway, ["G"], "Fulton St", "Classon Av")["data"]["closure"]["from"] == "G36"
    assert close(subway, ["N"], "8 Av", "18 Av")["data"]["closure"]["from"] == "N02"


def test_no_two_stations_share_both_name_and_routes(subway):
    stations = subway.tool("network")["data"]["stations"]
    assert len({(station["name"], *station["routes"]) for station in stations}) == 445


@pytest.mark.parametrize(
    ("stretch", "argument", "offered"),
    [
        ({"routes": ["L"], "from": "Bedfrod Av", "to": "8 Av"}, "from", "Bedford Av (L)"),
        (
            {"routes": ["L"], "from": "8 Av", "to": "Broadway"},
            "to",
            "Broadway Junction (A C J L Z)",
        ),
        ({"routes": ["L"], "from": "8 Av", "to": "14 St"}, "to", "14 St / 6 Av (1 2 3 F L M)"),
        ({"routes": ["R"], "from": "86 St", "to": "Bay Ridge Av"}, "from", "86 St (R)"),
        ({"routes": ["LL"], "from": "1 Av", "to": "8 Av"}, "routes", "L (14 St-Canarsie Local)"),
    ],
)
def test_an_unclear_name_gets_suggestions_that_can_be_sent_back(subway, stretch, argument, offered):
    answer = subway.tool("close_stretch", stretch)
    assert (answer["shape"], answer["data"]["argument"]) == ("unknown_name", argument)
    assert subway.get()["revision"] == 0

    [value] = [s["value"] for s in answer["data"]["suggestions"] if s["label"] == offered]
    mended = stretch | {argument: [value] if argument == "routes" else value}
    assert subway.tool("close_stretch", mended)["shape"] == "answered"


def test_a_sign_that_several_routes_have_means_the_one_on_the_stretch(subway):
    answer = close(subway, ["S"], "Times Sq", "Grand Central")
    assert answer["data"]["closure"]["routes"] == ["GS"]
    assert answer["summary"].startswith("Closed the 42 St Shuttle between")


def test_a_station_on_another_line_is_said_to_be_so(subway):
    answer = close(subway, ["L"], "Bedford Av", "Astor Pl")
    assert (answer["shape"], answer["summary"]) == ("unknown_name", "“Astor Pl” is not on the L.")


@pytest.mark.parametrize("text", ["'}) DETACH DELETE s //", "<b>8</b>", "…", "\n\x01", "駅" * 200])
def test_odd_text_is_only_an_unknown_name(subway, text):
    before = subway.get()["digest"]
    for answer in close(subway, ["L"], text, "8 Av"), close(subway, [text], "1 Av", "8 Av"):
        assert answer["shape"] == "unknown_name"
        assert answer["data"]["suggestions"]
    assert subway.get()["digest"] == before


@pytest.mark.parametrize(
    ("routes", "start", "end", "summary"),
    [
        (["L", "7"], "1 Av", "3 Av", "No 7 train runs between 1 Av and 3 Av."),
        (["L", "7"], "1 Av", "69 St", "No 7 or L train runs between 1 Av and 69 St."),
    ],
)
def test_a_route_that_misses_the_stretch_closes_nothing(subway, routes, start, end, summary):
    answer = close(subway, routes, start, end)
    assert (answer["shape"], answer["summary"]) == ("not_in_graph", summary)
    assert subway.get()["revision"] == 0


@pytest.mark.parametrize(
    ("routes", "start", "end", "cause"),
    [
        (["L"], "8 Av", "L01", "needs two stations"),
        ([], "1 Av", "8 Av", "routes"),
        (["L"] * 41, "1 Av", "8 Av", "at most 40"),
        ("L", "1 Av", "8 Av", "routes"),
        (["L"], "x" * 201, "8 Av", "at most 200"),
        (["L"], " ", "8 Av", "from"),
    ],
)
def test_bad_arguments_are_refused(subway, routes, start, end, cause):
    with pytest.raises(BadInput, match=cause):
        close(subway, routes, start, end)
    assert subway.get()["revision"] == 0


def test_closing_a_stretch_again_changes_nothing_whichever_end_comes_first(subway):
    first = close(subway, ["L"], "Bedford Av", "8 Av")
    before = subway.get()
    again = close(subway, ["L", "l"], "8 Av", "Bedford Av")
    assert (first["data"]["newly_closed"], again["data"]["newly_closed"]) == (10, 0)
    assert again["data"]["closure"]["segments"] == first["data"]["closure"]["segments"]
    assert (subway.get()["revision"], subway.get()["digest"]) == (1, before["digest"])


def test_an_overlapping_closure_adds_only_what_was_open(subway):
    close(subway, ["L"], "Bedford Av", "8 Av")
    wider = close(subway, ["L"], "Lorimer St", "1 Av")["data"]
    assert (wider["newly_closed"], len(wider["closed_segments"])) == (2, 12)


def test_a_repeated_idempotency_key_gives_the_first_answer(subway):
    first, again = (close(subway, ["L"], "1 Av", "8 Av", key="once") for _ in range(2))
    assert (again["summary"], again["data"]) == (first["summary"], first["data"])
