"""The story, the swarm and the drills, each beside the oracle."""

import pytest

from forkyard.kit import Case, Happened
from forkyard.kit.oracle import compare
from scenarios.rescue.procedures.drills import PRESETS
from support.rescue import FIRST, SECOND, SITE, THIRD


def mismatches(oracle, run, history=None):
    assert run["state"] == "finished", run["reason"]
    figures = compare(oracle, Case("case", run["procedure"], run["arguments"], history), run)
    assert len(figures) > 7
    return [each for each in figures if not each.agrees]


def log_of(kotka):
    return [Happened(each.statement, each.parameters) for each in kotka.events()]


def table(policies):
    columns = "status", "set_by", "stale_took_control", "kept", "person_told"
    return {each["policy"]: tuple(each[name] for name in columns) for each in policies}


def test_the_late_message(kotka, oracle):
    asked, run = kotka.tell_the_story()
    told = run["result"]
    assert asked["result"]["standing"]["leads"] == {SITE: FIRST}
    assert (told["seen"], told["decided"], told["synced"]) == (630, 760, 850)
    assert told["unknown_minutes"] == 220
    assert table(told["policies"]) == {
        "overwrite": ("RESCUE", FIRST, True, True, False),
        "reject": ("CLOSED", SECOND, False, False, False),
        "fence_and_keep": ("CLOSED", SECOND, False, True, True),
    }
    assert (told["verdict"]["fence"], told["why"]["holder"]) == ("STALE_EPOCH", SECOND)
    assert (told["standing"]["leads"], told["standing"]["alerts"]) == ({SITE: SECOND}, {SITE: 2})
    assert mismatches(oracle, asked) == mismatches(oracle, run, log_of(kotka)) == []

    rehearsal = asked["steps"][-1]
    assert len(kotka.do(rehearsal["tool"], **rehearsal["arguments"])["policies"]) == 3

    known = kotka.do("known_at", minute=760)
    assert [(each["live"], each["seen"]) for each in known["unarrived"]] == [(2, 630)]
    assert [each["status"] for each in known["reports"]] == ["SEARCH"]
    assert [kotka.do("known_at", minute=m)["unarrived_count"] for m in (629, 849, 850)] == [0, 1, 0]
    assert "Reset the sandbox" in kotka.run()["reason"]

    told["standing"]["alerts"] = {}
    assert [each.figure for each in mismatches(oracle, run, log_of(kotka))] == ["alerts"]


def test_left_with_its_team_the_late_report_counts(kotka, oracle):
    kotka.claim("XWT11", "A-1")
    kotka.reset()
    _, run = kotka.tell_the_story("keep")
    assert run["result"]["verdict"]["applied"]
    assert run["result"]["standing"]["statuses"] == {SITE: "RESCUE"}
    assert mismatches(oracle, run, log_of(kotka)) == []


def test_the_swarm_places_eight_teams_on_eight_worksites(kotka, oracle):
    run = kotka.run("swarm")
    swarmed = run["result"]
    assert swarmed["placed"] == len(set(swarmed["standing"]["leads"].values())) == 8
    losses = [c for each in swarmed["rounds"] for c in each["claims"] if c["outcome"] == "TAKEN"]
    assert len(losses) == swarmed["lost"] > 0
    assert all(swarmed["standing"]["leads"][c["worksite"]] == c["holder"] for c in losses)
    assert mismatches(oracle, run) == []
    assert kotka.run()["state"] == "finished"


def test_every_drill_holds_in_a_sandbox_that_is_in_use(kotka, oracle):
    kotka.tell_the_story()
    for preset in PRESETS:
        run = kotka.run("drill", dict(preset.arguments))
        assert mismatches(oracle, run, log_of(kotka)) == []
        assert run["result"]["held"], preset.id
    storm = run["result"]["storm"]
    assert (storm["writes"], storm["got_through"], storm["worksites_changed"]) == (120, 0, 0)
    assert len(storm["refused"]) == 4
    assert sum(storm["refused"].values()) + storm["resends"] == 120 > storm["kept"]


@pytest.mark.parametrize("number", range(3))
def test_a_random_case_agrees_with_the_oracle(kotka, oracle, number):
    case = oracle.random_cases(3, seed=1)[number]
    assert mismatches(oracle, kotka.run(case.procedure, dict(case.arguments))) == []


def test_the_story_goes_on_from_the_minute_of_the_reassignment(kotka):
    asked = kotka.run()["result"]
    kotka.do("advance", minutes=120)
    kotka.approve(kotka.proposals()["reassign"])
    told = kotka.run(**asked["follow_up"])["result"]
    assert (asked["decided"], told["decided"], told["synced"]) == (760, 880, 970)


def test_a_fork_rehearses_the_very_reassignment_that_approval_commits(kotka):
    # Two worksites wait, and only one free team stands at the second.
    kotka.claim(THIRD, "F-8")
    kotka.do("release", team=THIRD)
    kotka.claim(FIRST, "A-1")
    late = kotka.claim(SECOND, "F-8") | {"message": "late", "live": 1}
    kotka.do("radio", team=FIRST, working=False)
    kotka.fall_silent(SECOND)
    answer = kotka.tool("compare_policies", {"reports": [late], "relief": THIRD})
    rehearsed = [q["parameters"] for q in answer["queries"] if q["statement"] == "rescue.reassign"]

    proposals = kotka.run("review")["result"]["proposals"]
    (chosen,) = (p for p in proposals if (p["kind"], p["worksite"]) == ("reassign", "F-8"))
    kotka.approve(chosen["decision_id"])
    assert rehearsed == [kotka.events()[-1].parameters] * 3
