"""Partial credit and near misses. tests/proofs/test_exercises.py has the reference solutions."""

from forkyard.kit.models import parse
from forkyard.runs.tool_execution import grade
from scenarios.transit.exercises import THE_L
from scenarios.transit.procedures.closure import PRESETS
from scenarios.transit.scenario import scenario
from support.feeds import RUNS, saved, town


def graded(box, name, **response):
    exercise = scenario.exercise(name, "nyc")
    given = grade(box.caller.services, box.enter(), exercise, parse(exercise.response, response))
    return given.score, " ".join(given.reasons)


def close(box, route, start, end):
    stretch = {"routes": [route], "from": start, "to": end}
    return box.tool("close_stretch", stretch)["data"]["closure"]


def test_the_l_counts_however_it_was_closed_but_not_with_more(subway):
    close(subway, "L", "Bedford Av", "3 Av")
    assert graded(subway, "close_the_l") == (
        6,
        "You have closed 4 of the 10 segments of the L from Bedford Av to 8 Av.",
    )
    close(subway, "L", "8 Av", "3 Av")
    assert graded(subway, "close_the_l") == (10, "")
    close(subway, "L", "Bedford Av", "Lorimer St")
    score, reason = graded(subway, "close_the_l")
    assert (score, "also closed 2 segments" in reason) == (3, True)
    assert graded(subway, "fifteen_buses")[0] == 0
    for name in ("bend_without_breaking", "weakest_link"):
        assert graded(subway, name)[0] == 0


def test_a_reading_is_marked_part_by_part_against_the_learners_own_closure(subway):
    def read(**changed):
        right = {"boarding_elsewhere": 21_482, "stops_upstream": 4, "route": "the g train"}
        return graded(subway, "trace_the_ripple", **right | changed)

    subway.tool("close_stretch", THE_L)
    assert read() == (10, "")
    score, reason = read(boarding_elsewhere=4309, stops_upstream=3, route="J")
    assert score == 0
    assert "21,482" not in reason
    assert "the G" not in reason
    # Nothing says which way a guess is off, so nobody can count up to the answer.
    assert read(stops_upstream=5) == read(stops_upstream=3)
    assert read(stops_upstream=5)[0] == 6
    assert read(route="Hogwarts")[0] == 7

    subway.reset()
    close(subway, "L", "Bedford Av", "1 Av")
    assert "21,482 is not how many of your 16,247" in read()[1]


def test_the_headline_run_solves_the_first_and_its_best_plan_breaks_the_budget(subway):
    plans = subway.run()["result"]["plans"]
    assert graded(subway, "close_the_l") == (10, "")
    assert graded(subway, "fifteen_buses")[0] == 2
    subway.approve(plans[0]["decision_id"])
    assert graded(subway, "fifteen_buses") == (
        6,
        "Your shuttles take 33 buses an hour, 18 over the budget.",
    )
    assert "approved a shuttle" in graded(subway, "bend_without_breaking")[1]

    subway.rewind(1)
    drawn = {"legs": [{"from": "L06", "to": "Astor Pl", "buses": 15}]}
    [own] = [plan for plan in subway.run("review", drawn)["result"]["plans"] if plan["drawn"]]
    subway.approve(own["decision_id"])
    score, reason = graded(subway, "fifteen_buses")
    assert (score, "1,658 of the 3,852" in reason) == (6, True)


def test_one_bus_or_a_new_link_does_not_solve_fifteen_buses(subway):
    subway.tool("close_stretch", THE_L)
    one = {"legs": [{"from": "L06", "to": "Astor Pl", "buses": 1}]}
    link = {"new_links": [{"from": "L05", "to": "Astor Pl"}]}
    for plan, score, reason in (one, 6, "carry 110 of"), (link, 2, "no time to build"):
        [own] = [each for each in subway.run("review", plan)["result"]["plans"] if each["drawn"]]
        subway.approve(own["decision_id"])
        given = graded(subway, "fifteen_buses")
        assert (given[0], reason in given[1]) == (score, True)


def test_redundancy_needs_many_riders_a_path_and_room(subway):
    quiet = {"routes": ["M"], "from": "Middle Village", "to": "Forest Av"}
    stretches = [quiet, *(dict(preset.arguments) for preset in PRESETS)]
    scores = []
    for stretch in stretches:
        subway.tool("close_stretch", stretch)
        scores.append(graded(subway, "bend_without_breaking")[0])
        subway.reset()
    assert scores == [0, 3, 6, 10]


def test_a_hop_earns_more_the_more_it_strands(subway, oracle):
    close(subway, "L", "Union Sq", "3 Av")
    score, reason = graded(subway, "weakest_link")
    assert (score, "displaces 19,067 riders" in reason) == (1, True)
    for hop, points in (("F", "Briarwood", "Kew Gardens"), 3), (("A", "Euclid Av", "Grant Av"), 6):
        subway.reset()
        closure = close(subway, *hop)
        stranded = oracle.closing(closure).detours()["stranded_riders"]
        score, reason = graded(subway, "weakest_link")
        assert (score, f"strands {stranded:,} riders" in reason) == (points, True)


def test_a_hop_takes_along_the_express_that_shares_its_track(open_city, tmp_path):
    runs = [*RUNS, ("X", "abd", 30), ("X", "dba", 30)]
    box = open_city(saved(tmp_path, gtfs=town(runs=runs)))
    close(box, "X", "C Street", "D Street")
    assert graded(box, "weakest_link")[1].endswith("another strands more.")
    close(box, "X", "A Street", "B Street")
    assert graded(box, "weakest_link") == (
        0,
        "You have 3 hops closed. Close one, between two consecutive stops.",
    )
