"""Propose, decide, close, and recall better."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from forkyard.bundles.operations import record_run
from forkyard.errors import BadInput, Conflict, Refusal
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.runs.operations import list_decisions
from support.precedent import enter, flight, mismatches, rebooking, recalled, result, unhandled


def ranks(precedents):
    return {each["id"]: each["rank"] for each in precedents}


def test_the_headline_cites_what_it_recalled_and_leaves_nobody_unhandled(box):
    handled = box.run()["result"]
    known = {each["id"]: each for each in handled["precedents"]}
    assert handled["coverage"]["unhandled"] > 0
    for proposal in handled["proposals"]:
        assert proposal["cites"]
        for chip in proposal["cites"]:
            cited = known[chip["id"]]
            shown = cited["flight"], cited["outcome"]["score"], cited["went"]
            assert (chip["flight"], chip["score"], chip["went"]) == shown
    assert box.events() == []

    box.approve(handled["decision_id"])
    assert unhandled(box, handled["case"]) == 0
    assert result(box, "handle", case=handled["case"])["proposals"] == []


def test_rejecting_the_only_rebooking_leaves_a_gap_that_closing_must_explain(box):
    case = enter(box, 2)
    proposed = rebooking(box, case)
    with pytest.raises(Refusal, match="reason"):
        box.reject(proposed["decision_id"], " ")
    box.reject(proposed["decision_id"], "They won't fly that late.")
    with pytest.raises(Refusal):
        box.approve(proposed["decision_id"])

    again = box.tool("propose", {"case": case})["data"]
    assert (again["advice"], again["unhandled_after"], unhandled(box, case)) == ([], 2, 2)
    with pytest.raises(BadInput, match="2 passengers unhandled"):
        box.tool("close_case", {"case": case})
    closed = box.tool("close_case", {"case": case, "gap_reason": "They took a train."})["data"]
    assert closed["case"]["gap_reason"] == "They took a train."
    assert closed["case"]["outcome"]["note"].endswith("closed with 2 unhandled.")


def test_a_share_shows_every_decision_of_its_run(box):
    run = box.run()
    first, second, *_ = (each["decision_id"] for each in run["result"]["proposals"])
    box.approve(first)
    box.reject(second, "An example.")
    assert record_run(box.caller, run["id"]).picture.data["queue"][0]["decisions"] == 2


def test_a_precedent_that_people_keep_overruling_sinks_and_says_why(box):
    first = enter(box, 2)
    before = ranks(recalled(box, case=first, most=20))
    proposed = rebooking(box, first)
    cited = [chip["id"] for chip in proposed["cites"]]
    box.reject(proposed["decision_id"], "Fog lifts sooner here.")

    changed = box.tool("what_changed", {"case": first})["data"]
    assert list(ranks(changed["before"]).items()) == list(before.items())[:8]
    after = {each["id"]: each for each in recalled(box, case=first, most=20)}
    for name in before.keys() & after.keys():
        assert after[name]["rank"] == before[name] - 40 * (name in cited)
        assert after[name]["reasons"] == ["Fog lifts sooner here."] * (name in cited)
    assert list(after).index(cited[0]) > list(before).index(cited[0])

    second = enter(box, 1)
    edit = {"case": second, "action": {"kind": "meal", "party": 1}, "leans_on": cited[:1]}
    edit |= {"instead_of": {"kind": "hotel", "party": 1}, "reason": "No room is needed."}
    box.approve(result(box, "amend", **edit)["decision_id"])
    (sunk,) = (each for each in recalled(box, case=first, most=20) if each["id"] == cited[0])
    assert (sunk["rejected"], sunk["edited"], sunk["standing"]) == (1, 1, -45)
    assert sunk["reasons"] == ["No room is needed.", "Fog lifts sooner here."]

    box.rewind(1)
    assert ranks(recalled(box, case=first, most=20)) == before


def test_an_approval_lifts_what_it_cites(box):
    case = enter(box, 2)
    proposed = rebooking(box, case)
    box.approve(proposed["decision_id"])
    risen = {each["id"] for each in recalled(box, case=case) if each["standing"] == 5}
    assert risen == {chip["id"] for chip in proposed["cites"]}


def test_two_approvals_cannot_take_the_same_seats(box):
    cases = [enter(box, 2) for _ in range(6)]
    decisions = [rebooking(box, case)["decision_id"] for case in cases]

    def approve(decision_id):
        try:
            return bool(box.approve(decision_id))
        except Conflict:
            return False

    with ThreadPoolExecutor(len(cases)) as threads:
        assert list(threads.map(approve, decisions)).count(True) == 1
    assert sorted(unhandled(box, case) for case in cases) == [0, 2, 2, 2, 2, 2]
    assert [f["seats"] for f in box.tool("case", {"case": cases[0]})["data"]["flights"]] == [0, 0]


def test_closing_is_one_write_however_many_try_and_the_next_recall_finds_it(box):
    report = "A swarm of bees has settled on the wingtip."
    case = enter(box, cause="wildlife", report=report)
    assert box.tool("recall", {"words": "swarm of bees"})["shape"] == "not_in_graph"

    def close(score):
        return box.tool("close_case", {"case": case, "outcome": {"score": score}})["data"]

    with ThreadPoolExecutor(5) as threads:
        answers = list(threads.map(close, range(1, 6)))
    assert [each["already"] for each in answers].count(False) == 1
    assert all(each["case"] == answers[0]["case"] for each in answers)
    assert [each.statement for each in box.events()] == ["precedent.open", "precedent.close"]
    (found,) = recalled(box, words="swarm of bees")
    assert (found["id"], found["outcome"]) == (case, answers[0]["case"]["outcome"])

    box.rewind(1)
    assert box.tool("recall", {"words": "swarm of bees"})["shape"] == "not_in_graph"


def test_a_move_to_tomorrow_needs_a_hotel_and_a_need_its_handling(box):
    case = enter(box, 3, flights=[flight("T1", 660, 0), flight("T3", 1900, 9)], need="medical")

    def lacks():
        return box.tool("case", {"case": case})["data"]["coverage"]["parties"][0]["lacks"]

    seen = [lacks()]
    for proposal in result(box, "handle", case=case)["proposals"]:
        box.approve(proposal["decision_id"])
        seen.append(lacks())
    assert seen == [["travel", "priority"], ["hotel", "priority"], ["hotel"], []]


def test_an_action_that_does_not_fit_is_refused_with_its_cause(box):
    flights = [flight("T1", 660, 0), flight("T2", 700, 9), flight("T3", 1200, 1)]
    case = enter(box, 2, flights=flights)
    for action, cause in [
        ({"kind": "rebook", "party": 1, "flight": "T3"}, "has 1 seat free"),
        ({"kind": "rebook", "party": 1, "flight": "T2"}, "leaves before"),
        ({"kind": "rebook", "party": 1, "flight": "ZZ230"}, "not another flight to"),
        ({"kind": "rebook", "party": 1, "flight": "T9"}, "no flight T9"),
        ({"kind": "meal", "party": 2}, "no party 2"),
        ({"kind": "hold", "flight": "T2", "minutes": 10}, "No passenger"),
    ]:
        with pytest.raises(BadInput, match=cause):
            box.tool("check_action", {"case": case, "action": action})


def test_a_disruption_that_cannot_be_is_refused_and_stores_nothing(box):
    case = {"flight": "ZZ1", "cause": "crew", "due": 600, "delay": 30, "passengers": 3}
    party = {"size": 2, "booked": "ZZ201"}
    for changes, cause in [
        ({"parties": [party, party]}, "4 connect, but 3 are on board"),
        ({"flights": [flight("ZZ201", 1, 1)]}, "another flight ZZ201"),
        ({"flights": [flight("T1", 1, 1)] * 2}, "two have the same id"),
    ]:
        with pytest.raises(BadInput, match=cause):
            box.tool("open_case", case | changes)
    unknown = box.tool("open_case", case | {"parties": [party | {"booked": "ZZ20X"}]})
    assert (unknown["shape"], unknown["data"]["name"]) == ("unknown_name", "ZZ20X")
    assert box.events() == []


def test_an_approved_rebooking_can_be_changed_and_gives_its_seats_back(box, oracle):
    flights = [flight("T1", 720, 0), flight("T2", 1200, 2), flight("T3", 1300, 2)]
    case = enter(box, 2, flights=flights)
    first = rebooking(box, case)
    box.approve(first["decision_id"])

    def move(name, **more):
        action = {"kind": "rebook", "party": 1, "flight": name}
        run = box.run("amend", {"case": case, "action": action, **more})
        assert mismatches(oracle, box, run) == []
        box.approve(run["result"]["decision_id"])
        assert mismatches(oracle, box, box.run("handle", {"case": case})) == []
        file = box.tool("case", {"case": case})["data"]
        return file["coverage"]["parties"][0]["flight"], [f["seats"] for f in file["flights"]]

    with pytest.raises(BadInput, match="Party 1 is on T2 already"):
        box.tool("check_action", {"case": case, "action": first["action"]})
    assert move("T3", instead_of=first["action"]) == ("T3", [0, 2, 0])
    assert move("T2") == ("T2", [0, 0, 2])
    hold = {"kind": "hold", "flight": "T1", "minutes": 40}
    box.approve(result(box, "amend", case=case, action=hold)["decision_id"])
    assert move("T1") == ("T1", [0, 2, 2])
    decisions = box.tool("case", {"case": case})["data"]["decisions"]
    assert [each["replaced"] for each in decisions] == [True, True, True, False, False]
    rebuilt = rebuild_sandbox(box.caller, box.id)
    assert rebuilt.digest_after == rebuilt.digest_before


@pytest.mark.parametrize(("departs", "kind"), [(1200, "meal"), (1900, "hotel")])
def test_a_meal_or_a_hotel_lapses_with_its_rebooking(box, departs, kind):
    case = enter(box, 2, flights=[flight("T1", 660, 0), flight("T2", departs, 2)])
    proposals = result(box, "handle", case=case)["proposals"]
    assert [each["action"]["kind"] for each in proposals] == ["rebook", kind]
    box.reject(proposals[0]["decision_id"], "They won't fly that late.")
    assert "proposed" not in {each.state for each in list_decisions(box.caller, box.id, 0, 50)}
    with pytest.raises(Conflict):
        box.approve(proposals[1]["decision_id"])


def test_a_case_with_a_passenger_unhandled_never_scores_five(box):
    flights = [flight("T1", 1300, 0)]
    covered, gapped = (enter(box, 9, flights=flights, need=need) for need in (None, "medical"))
    for case in (covered, gapped):
        meal = result(box, "amend", case=case, action={"kind": "meal", "party": 1})
        box.approve(meal["decision_id"])
    # With hours to spare, the simulator alone would give both a 5.
    closing = {"case": gapped, "gap_reason": "Nobody was free."}
    with pytest.raises(BadInput, match="4 of 5 is the most"):
        box.tool("close_case", closing | {"outcome": {"score": 5}})
    closed = (box.tool("close_case", each) for each in ({"case": covered}, closing))
    assert [each["data"]["case"]["outcome"]["score"] for each in closed] == [5, 4]


def test_a_case_is_rebooked_however_many_earlier_flights_go_its_way(box):
    for batch in range(2):
        enter(box, 1, flights=[flight(f"ZY{batch}{n}", 100 + n, 5) for n in range(100)])
    case = enter(box, 2, flights=[flight("ZX1", 660, 0), flight("ZX2", 1100, 5)])
    assert rebooking(box, case)["action"]["flight"] == "ZX2"
