"""Delay on schedules small enough to work out by hand."""

import pytest

from forkyard.errors import BadInput
from forkyard.kit.wording import clock
from support.airlines import HEADER, act, delays, hold


def chain(box, flight):
    hops = box.tool("why_late", {"flight": flight})["data"]["hops"]
    return [(hop["flight"], hop["via"], hop["slack"], hop["delay"]) for hop in hops]


def test_slack_absorbs_delay_along_aircraft_and_crew(shuttle):
    assert delays(shuttle) == {}
    shuttle.tool("disrupt", hold("A1", 50))
    assert delays(shuttle) == {"A1": 50, "A2": 40, "A3": 40, "A4": 20, "B3": 30, "B4": 30}
    blast = shuttle.tool("blast_radius", {"flight": "b 3"})["data"]
    assert (blast["primary_minutes"], blast["knock_on_minutes"], blast["most_hops"]) == (30, 30, 1)


@pytest.mark.parametrize(("minutes", "cause"), [(55, "A2"), (60, "B2"), (70, "B2")])
def test_a_flight_takes_the_worse_of_its_aircraft_and_its_crew(shuttle, minutes, cause):
    shuttle.tool("disrupt", hold("A1", 50))
    shuttle.tool("disrupt", hold("B2", minutes))
    assert delays(shuttle)["B3"] == max(30, minutes - 30)
    assert chain(shuttle, "B3")[-2][0] == cause


def test_the_path_that_binds_is_not_the_shortest(open_airline):
    """F1's crew goes straight to F4, with time in hand. Its aircraft gets there with none."""
    box = open_airline(f"""{HEADER}
        F1,X,P,MSP,ORD,06:00,07:00
        F2,X,Q,ORD,STL,07:30,08:30
        F3,X,Q,STL,ORD,09:00,10:00
        F4,X,P,ORD,MSP,10:35,11:35""")
    box.tool("disrupt", hold("F1", 200))
    assert chain(box, "F4") == [
        ("F1", None, None, 200),
        ("F2", "aircraft", 0, 200),
        ("F3", "aircraft", 0, 200),
        ("F4", "aircraft", 5, 195),
    ]


def test_a_chain_may_be_of_any_length(open_airline):
    ends = ["ORD,MDW", "MDW,ORD"]
    legs = [f"F{n},X,P,{ends[n % 2]},{clock(20 * n)},{clock(20 * n + 9)}" for n in range(70)]
    box = open_airline("\n".join([HEADER, *legs]), min_turn=10)
    box.tool("disrupt", hold("F0", 100))
    assert [hop[3] for hop in chain(box, "F69")] == list(range(100, 30, -1))


def test_a_closed_airport_holds_departures_landings_and_flights_that_slip_into_it(shuttle):
    shuttle.tool("disrupt", {"kind": "airport", "target": "ord", "start": "08:30", "minutes": 20})
    assert delays(shuttle) == {"A2": 10, "A3": 10}
    shuttle.tool("disrupt", {"kind": "airport", "target": "ORD", "start": "09:15", "minutes": 30})
    assert delays(shuttle) == {"A2": 10, "A3": 35, "A4": 15, "B3": 25, "B4": 25}
    why = shuttle.tool("why_late", {"flight": "A4"})
    assert [hop["held_by"] for hop in why["data"]["hops"]] == [1, 2, None]
    assert "ORD closed from 08:30 to 08:50 and ORD closed from 09:15" in why["summary"]


def test_an_aircraft_out_of_service_stays_so_and_its_flights_need_not(shuttle):
    shuttle.tool("disrupt", {"kind": "aircraft", "target": "X", "start": "09:00", "minutes": 60})
    assert delays(shuttle) == {"A3": 50, "A4": 30}
    swapped = shuttle.tool("try_plan", {"actions": [act("swap", "A3", "B3")]})["data"]
    late = {each["flight"]: each["delay"] for each in swapped["adoption"]["late"]}
    assert late == {"A3": 0, "A4": 0, "B3": 40, "B4": 40}


def test_repeating_a_disruption_changes_nothing_and_lifting_it_restores_the_day(shuttle):
    first = shuttle.tool("disrupt", hold("A1", 50), key="once")
    assert shuttle.tool("disrupt", hold("A1", 50), key="once")["data"] == first["data"]
    again = shuttle.tool("disrupt", hold("a1", 50) | {"start": "6:00"})
    assert (again["data"]["flights_changed"], again["revision"]) == (0, 1)
    shuttle.tool("disrupt", hold("B1", 10))
    assert shuttle.tool("lift", {"disruption": 9})["data"]["lifted"] == 0
    assert shuttle.tool("lift", {"disruption": 1})["data"] == {"lifted": 1, "flights_changed": 6}
    assert delays(shuttle) == {"B1": 10}
    assert shuttle.tool("why_late", {"flight": "A4"})["summary"] == "A4 is on time."


def test_a_day_takes_only_so_many_disruptions(shuttle, monkeypatch):
    monkeypatch.setattr("scenarios.airline.tools.changes.MAX_DISRUPTIONS", 1)
    shuttle.tool("disrupt", hold("A1", 5))
    with pytest.raises(BadInput, match="Lift one first"):
        shuttle.tool("disrupt", hold("A1", 6))


def test_an_unknown_name_gets_suggestions_and_changes_nothing(shuttle):
    answer = shuttle.tool("disrupt", {"kind": "airport", "target": "ORX", "minutes": 5})
    assert (answer["shape"], answer["revision"]) == ("unknown_name", 0)
    assert answer["data"]["suggestions"][0]["value"] == "ORD"


def test_hand_offs_rank_by_the_delay_that_would_pass_through_them(shuttle):
    found = shuttle.tool("fragile_hand_offs", {"minutes": 50})["data"]["hand_offs"]
    keys = "inbound", "outbound", "via", "slack", "flights", "minutes"
    assert [tuple(map(each.get, keys)) for each in found[:3]] == [
        ("A1", "A2", "both", 10, 5, 160),
        ("A2", "A3", "aircraft", 0, 2, 80),
        ("A2", "B3", "crew", 10, 2, 80),
    ]
    assert "B1" not in [each["inbound"] for each in found]
