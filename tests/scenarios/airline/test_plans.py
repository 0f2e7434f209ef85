"""Plans, the four checks, and approval."""

import pytest

from forkyard.classes.learner_operations import attempt_exercise
from forkyard.errors import BadInput, NotFound, SandboxMoved
from scenarios.airline.oracle import faults_in
from support.airlines import HEADER, SHUTTLE, act, delays, hold
from support.rehearsals import rehearsed_and_committed


def tried(box, *actions):
    return box.tool("try_plan", {"actions": list(actions)})["data"]


def faults(box, *actions):
    trial = tried(box, *actions)
    assert trial["verified"] == (not faults_in(trial["checks"]))
    return faults_in(trial["checks"])


def test_cancelling_one_mid_rotation_leg_is_refused_with_its_rows(shuttle):
    trial = tried(shuttle, act("cancel", "A2"))
    assert not trial["verified"]
    assert [fault["text"] for fault in trial["checks"][2]["faults"]] == [
        "A3 leaves from ORD, but its aircraft is at MSP.",
        "B3 leaves from ORD, but its crew is at MSP.",
    ]
    assert faults(shuttle, act("cancel", "A1"), act("cancel", "A2")) == []


def test_a_ferry_makes_a_single_cancellation_good_and_carries_the_crew(shuttle):
    trial = tried(shuttle, act("cancel", "A1"), act("ferry", "A2"))
    (ferry,) = trial["adoption"]["ferries"]
    assert [ferry[key] for key in ("origin", "destination", "tail", "crew")] == [
        "ORD",
        "MSP",
        "X",
        "P",
    ]
    assert (trial["verified"], trial["after"]["cancellations"]) == (True, 1)


def test_continuity_catches_a_spare_in_another_city_until_it_is_ferried(shuttle):
    spare = act("spare", "A4", "S1")
    assert faults(shuttle, spare) == [["tail_continuity", "A4", "aircraft", "ORD"]]
    assert faults(shuttle, spare, act("ferry", "A4")) == []


def test_the_minimum_turn_catches_a_swap_that_leaves_no_time(open_airline):
    box = open_airline(SHUTTLE.replace("07:20,08:20", "07:45,08:45"))
    assert faults(box, act("swap", "A3", "B3")) == [["minimum_turn", "A3", "aircraft", 25]]


def test_the_duty_limit_is_a_setting_and_catches_a_plan_that_keeps_a_tired_crew(shuttle):
    answer = shuttle.tool("set_rules", {"duty_limit": 420})
    assert "placeholder" in answer["summary"]
    shuttle.tool("disrupt", hold("B3", 30))
    assert faults(shuttle, act("spare", "B3", "S1")) == [["duty_limit", "P", "crew", 440]]
    assert faults(shuttle, act("reserve", "B3", "R1")) == []


def test_final_status_catches_a_flight_left_neither_flown_nor_cancelled(shuttle):
    shuttle.tool("set_rules", {"duty_limit": 1440})
    shuttle.tool("disrupt", hold("A4", 500))
    assert faults(shuttle, act("spare", "A3", "S1")) == [["final_status", "A4", "delay", 500]]
    assert faults(shuttle, act("cancel", "A3"), act("cancel", "A4")) == []


def test_a_fault_that_came_with_the_data_is_excused_only_while_it_is_no_worse(open_airline):
    box = open_airline(
        f"""{HEADER}
        F1,X,P,MSP,ORD,06:00,07:00
        F2,X,P,ORD,STL,07:20,08:20
        F3,X,P,MCI,ORD,19:00,20:00
        G1,Y,Q,OMA,ORD,06:10,07:10
        G2,Y,Q,ORD,OMA,08:00,09:00""",
        spares=1,
    )
    checked = box.tool("check")["data"]
    assert (checked["passed"], delays(box)) == (True, {})
    assert {tuple(fault[:2]) for fault in faults_in(checked["known"])} == {
        ("duty_limit", "P"),
        ("minimum_turn", "F2"),
        ("tail_continuity", "F3"),
    }
    assert faults(box, act("swap", "F2", "G2")) == [["minimum_turn", "F2", "aircraft", 10]]

    assert [each["excused"] for each in checked["checks"]] == [1, 2, 2, 0]
    assert "Excused, as no worse" in box.tool("try_plan")["summary"]
    # X is published at STL before F3. The spare is at yet another airport.
    assert faults(box, act("spare", "F3", "S1")) == [["tail_continuity", "F3", "aircraft", "ORD"]]

    box.tool("disrupt", hold("F3", 15))
    assert faults(box) == [["duty_limit", "P", "crew", 915]]
    assert not box.tool("check")["data"]["passed"]


def test_lowering_the_duty_limit_lets_no_plan_through(local):
    box = local.open("airline")
    box.tool("disrupt", hold("ZZ434", 100))
    for limit in (780, 700, 120):
        box.tool("set_rules", {"duty_limit": limit})
        assert [fault[3] for fault in faults(box)].count(790) == 1
        assert attempt_exercise(box.caller, box.id, "keep_the_crew_legal", {}).score == 2


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([act("cancel", "A1"), act("swap", "A1", "B1")], "A1 is cancelled already"),
        ([act("swap", "A1", "A3")], "same aircraft, X"),
        ([act("spare", "A1", "Y")], "Y isn't free: it flies B1"),
        ([act("reserve", "A1", "R1"), act("reserve", "B1", "R1")], "R1 isn't free"),
        ([act("ferry", "A3")], "at ORD already"),
        ([act("spare", "A1")], "must name a spare"),
        ([act("cancel", "A1", "S1")], "takes no `using`"),
    ],
)
def test_a_plan_that_makes_no_sense_is_told_why(shuttle, actions, cause):
    with pytest.raises(BadInput, match=cause):
        tried(shuttle, *actions)


def test_a_refused_plan_has_no_decision_and_an_approved_one_does_what_its_fork_did(shuttle):
    shuttle.tool("disrupt", hold("A1", 100))
    result = shuttle.run("review", {"actions": [act("cancel", "A2")]})["result"]
    best, *_, own = result["plans"]
    assert (own["own"], own["verified"], own["decision_id"]) == (True, False, None)
    assert "Your plan is refused" in result["summary"]

    receipt = shuttle.approve(result["decision_id"])
    day = shuttle.tool("blast_radius")["data"]["day"]
    assert day | {"cost": 0} == best["after"] | {"cost": 0}
    assert receipt["result"]["minutes_saved"] == 510 - day["delay_minutes"] > 0
    with pytest.raises(SandboxMoved):
        shuttle.approve(result["plans"][1]["decision_id"])
    with pytest.raises(NotFound):
        shuttle.approve("0" * 24)


def test_the_weights_decide_and_changing_them_makes_a_decision_stale(shuttle):
    first = shuttle.run("contain", hold("A1", 100))["result"]
    shuttle.tool("set_rules", {"cancellation": 0, "missed_connection": 0})
    with pytest.raises(SandboxMoved):
        shuttle.approve(first["decision_id"])
    second = shuttle.run("review", {})["result"]
    assert [r["plans"][0]["after"]["cancellations"] for r in (first, second)] == [0, 2]


def test_where_no_plan_passes_the_run_says_so_and_proposes_none(open_airline):
    box = open_airline(SHUTTLE, spares=0, reserves=0)
    box.tool("set_rules", {"max_delay": 30})
    for flight in ("A1", "A4"):
        box.tool("disrupt", hold(flight, 300))
    box.tool("disrupt", hold("B1", 300))
    box.tool("disrupt", hold("B4", 300))
    result = box.run("review", {})["result"]
    assert [plan["verified"] for plan in result["plans"]] == [False, False]
    assert (result["decision_id"], "No plan" in result["summary"]) == (None, True)


def test_a_fork_rehearses_the_write_that_approval_commits(shuttle):
    run = shuttle.run("contain", hold("A1", 100))
    rehearsed, committed = rehearsed_and_committed(shuttle, run)
    assert rehearsed == [committed]
