"""Each rule, with its right values written out."""

from itertools import pairwise

import pytest

from forkyard.errors import BadInput, SandboxMoved
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.runs.operations import list_decisions
from scenarios.rescue.models.wording import NOTICE
from scenarios.rescue.scenario import scenario
from support.rescue import FIRST, SECOND, SITE, THIRD


def outcome(kotka, tool, **arguments):
    return kotka.do(tool, **arguments)["outcome"]


def test_one_claim_of_many_wins_and_the_others_learn_whose(kotka):
    claims = [{"team": team, "worksite": SITE} for team in (SECOND, FIRST, THIRD)]
    told = kotka.do("claim_together", claims=claims)["claims"]
    assert [(each["outcome"], each["holder"], each["epoch"]) for each in told] == [
        ("GRANTED", SECOND, 1),
        ("TAKEN", SECOND, None),
        ("TAKEN", SECOND, None),
    ]
    assert outcome(kotka, "claim", team=SECOND, worksite=SITE) == "HELD"
    assert outcome(kotka, "claim", team=SECOND, worksite="A-1") == "BUSY"
    assert outcome(kotka, "claim", team=FIRST, worksite="A-1", role="support") == "NO_LEAD"


def test_a_lease_is_over_at_its_minute_unless_renewed_before(kotka):
    lease = kotka.claim(minutes=30)
    kotka.do("advance", minutes=29)
    assert kotka.do("renew", team=FIRST, minutes=11)["expires"] == 520
    assert kotka.do("renew", team=FIRST, minutes=1)["expires"] == 520
    kotka.do("advance", minutes=10)
    assert kotka.report(lease, status="SEARCH")["applied"]
    kotka.do("advance", minutes=1)
    # The device's clock says that the lease still holds.
    assert kotka.report(lease, status="CLOSED", seen=481)["fence"] == "LEASE_EXPIRED"
    assert outcome(kotka, "renew", team=FIRST) == "LEASE_EXPIRED"
    assert kotka.claim(SECOND)["epoch"] == 2
    assert outcome(kotka, "renew", team=FIRST) == "STALE_EPOCH"
    assert outcome(kotka, "release", team=THIRD, lease=lease["lease"]) == "UNKNOWN_LEASE"
    assert kotka.site()["status"] == "SEARCH"


def test_every_refused_report_is_kept_with_its_reason(kotka):
    old = kotka.claim()
    kotka.do("release", team=FIRST)
    lead, helper = kotka.claim(SECOND), kotka.claim(THIRD, role="support")
    pretences = {
        "STALE_EPOCH": [old, old | {"epoch": 2}, lead | {"epoch": 1}, lead | {"epoch": None}],
        "UNKNOWN_LEASE": [
            lead | {"team": FIRST},
            lead | {"lease": None},
            lead | {"worksite": "A-1"},
        ],
        "NOT_LEAD": [helper],
    }
    for reason, shown in pretences.items():
        for each in shown:
            verdict = kotka.report(each, status="CLOSED")
            assert (verdict["fence"], verdict["rejected"], verdict["applied"]) == (
                reason,
                True,
                False,
            )
    now = kotka.do("board")
    assert {each["status"] for each in now["worksites"]} == {"OPEN"}
    refused = {reason: len(shown) for reason, shown in pretences.items()}
    assert now["tally"] == {"reports": 8, "refused": refused, "conflicts": 0}


def test_a_contradiction_is_linked_and_survivors_reach_a_person(kotka):
    lead, stranger = kotka.claim(), {"team": SECOND, "worksite": SITE}
    closed = kotka.report(lead, status="CLOSED", live=0)
    agrees, word = kotka.report(stranger, live=0), kotka.report(stranger, live=2)
    assert [(v["conflict"], v["escalated"]) for v in (agrees, word)] == [
        (False, False),
        (True, True),
    ]
    assert not word["rejected"]
    again = kotka.report(lead, status="CLOSED")
    now = kotka.do("board")
    links = {each["id"]: each["conflicts_with"] for each in now["reports"]}
    assert (links[word["id"]], links[again["id"]]) == (closed["id"], word["id"])
    assert [(each["worksite"], each["live"]) for each in now["alerts"]] == [(SITE, 2)]

    shown = kotka.proposals()
    kotka.report(stranger, live=3)
    with pytest.raises(SandboxMoved):
        kotka.approve(shown["dismiss"])
    kotka.approve(kotka.proposals()["retriage"])
    site = kotka.site()
    assert (site["triage"], site["status"], site["live"], site["lead"]) == ("A", "RESCUE", 3, FIRST)


def retriages(kotka):
    proposals = kotka.run("review")["result"]["proposals"]
    return {each["live"]: each["decision_id"] for each in proposals if each["kind"] == "retriage"}


@pytest.mark.parametrize("chosen", [6, 2])
def test_a_person_chooses_between_the_leads_count_and_another_teams(kotka, chosen):
    lead = kotka.claim()
    kotka.report(lead, live=6)
    kotka.approve(retriages(kotka)[6])
    kotka.do("advance", minutes=20)
    kotka.report(kotka.claim(SECOND, role="support"), live=2)
    (alert,) = kotka.do("board")["alerts"]
    assert alert["on_record"] == {"live": 6, "team": FIRST, "seen": 480}
    assert alert["reported"] == {"live": 2, "team": SECOND, "seen": 500}
    offered = retriages(kotka)
    assert list(offered) == [6, 2]
    kotka.approve(offered[chosen])
    known = next(each for each in kotka.do("known_at")["worksites"] if each["id"] == SITE)
    assert kotka.site()["live"] == known["live"] == chosen

    kotka.report({"team": THIRD, "worksite": SITE}, live=9)
    assert list(retriages(kotka)) == [chosen, 9]


def test_a_retriage_never_puts_back_a_count_that_the_lead_has_corrected(kotka):
    lead = kotka.claim()
    kotka.report(lead, live=6)
    shown = retriages(kotka)
    kotka.report(lead, live=3)
    with pytest.raises(SandboxMoved):
        kotka.approve(shown[6])
    kotka.approve(kotka.run("review")["result"]["decision_id"])
    assert kotka.site()["live"] == 3


def test_an_alert_that_arrives_after_the_end_can_be_settled(kotka):
    lead = kotka.claim()
    kotka.claim(SECOND, "A-1")
    kotka.fall_silent(SECOND)
    kotka.do("end_exercise")
    kotka.report(lead, live=4)
    offered = kotka.proposals()
    assert offered.keys() == {"retriage", "dismiss"}
    kotka.approve(offered["retriage"])
    assert (kotka.do("board")["alerts"], kotka.site()["status"]) == ([], "RESCUE")


def test_a_refusals_code_comes_with_plain_words(kotka):
    lease = kotka.claim()
    kotka.do("release", team=FIRST)
    late = kotka.tool("report", lease | {"message": "late", "status": "SEARCH"})
    for answer in (late, kotka.tool("renew", {"team": FIRST})):
        assert "STALE_EPOCH: the team's lease has ended" in answer["summary"]


def test_a_resend_is_stored_once_and_a_reused_message_id_loses_nothing(kotka):
    lease = kotka.claim() | {"message": "one", "seen": 2000}
    first = kotka.report(lease, live=1)
    kotka.do("release", team=FIRST)
    kotka.do("advance", minutes=5)
    assert kotka.report(lease, live=1) == first | {"resend": True}
    assert (first["seen"], first["arrived"]) == (480, 480)
    assert not kotka.report(lease, live=2)["resend"]
    rebuild_sandbox(kotka.caller, kotka.id)
    resent = kotka.do("resend")
    assert (resent["stored_before"], resent["stored_after"]) == (2, 2)
    assert [each["resend"] for each in resent["reports"]] == [True]


def test_silence_waits_for_a_person_even_when_the_lease_runs_out(kotka):
    kotka.claim(minutes=180)
    assert kotka.fall_silent(minutes=59)["amber"] == []
    assert kotka.do("advance", minutes=1)["amber"] == [FIRST]
    assert kotka.do("advance", minutes=59)["red"] == []
    fell = kotka.do("advance", minutes=1)
    assert (fell["red"], fell["queued"]) == ([FIRST], [SITE])
    offered = kotka.proposals()
    kotka.do("advance", minutes=600)
    assert outcome(kotka, "claim", team=SECOND, worksite=SITE) == "AWAITING_PERSON"
    assert kotka.site()["lead"] == FIRST
    assert kotka.approve(offered["reassign"])["result"]["epoch"] == 2
    states = {each.id: each.state for each in list_decisions(kotka.caller, kotka.id, 0, 10)}
    assert states == {offered["reassign"]: "approved", offered["keep"]: "stale"}


def test_a_team_that_is_heard_again_keeps_its_worksite(kotka):
    kotka.claim()
    kotka.fall_silent()
    offered = kotka.proposals()
    assert kotka.do("sync", team=FIRST)["silent_minutes"] == 120
    assert (kotka.team()["welfare"], kotka.do("board")["queue"]) == ("green", [])
    with pytest.raises(SandboxMoved):
        kotka.approve(offered["reassign"])


def test_a_decision_does_not_outlive_a_reset_though_its_ids_come_again(kotka):
    def wait():
        kotka.claim()
        kotka.fall_silent()

    wait()
    offered = kotka.proposals()
    kotka.reset()
    wait()
    with pytest.raises(SandboxMoved):
        kotka.approve(offered["reassign"])


def test_why_walks_every_lease_to_the_current_lead(kotka):
    old = kotka.claim(minutes=1)
    for team in (SECOND, THIRD):
        kotka.do("advance", minutes=1)
        kotka.claim(team, minutes=1)
    kotka.report(old, status="CLOSED")
    why = kotka.do("why")
    assert why["holder"] == THIRD
    assert [(hop["via"], hop["kind"]) for hop in why["path"]] == [
        (None, "Observation"),
        ("CAUSED", "RejectedWrite"),
        ("UNDER", "Lease"),
        ("FENCED_BY", "Lease"),
        ("FENCED_BY", "Lease"),
        ("HOLDS", "Team"),
    ]
    kotka.report({"team": FIRST, "worksite": SITE}, status="CLOSED")
    assert [hop["via"] for hop in kotka.do("why")["path"][2:]] == ["AGAINST", "ON", "HOLDS"]
    kotka.do("advance", minutes=1)
    assert kotka.do("why")["holder"] is None
    assert kotka.tool("why", {"report": "none"})["shape"] == "not_in_graph"


def test_names_are_forgiven_or_refused_before_anything_is_written(kotka):
    assert kotka.claim("xsa 11", "c-5")["team"] == FIRST
    good = {"message": "'}) DETACH DELETE w //", "worksite": SITE}
    answer = kotka.tool("sync", {"team": FIRST, "reports": [good, good | {"worksite": "C-55"}]})
    assert (answer["shape"], answer["data"]["suggestions"][0]["value"]) == ("unknown_name", SITE)
    assert len(kotka.events()) == 1
    kotka.do("sync", team=FIRST, reports=[good])
    assert kotka.do("board")["reports"][0]["message"] == good["message"]
    with pytest.raises(BadInput, match="it is only 08:00"):
        kotka.do("known_at", minute=481)


def test_a_team_travels_along_the_streets(kotka, oracle):
    kotka.claim()
    lease, (route,) = kotka.team()["lease"], kotka.do("district")["routes"]
    assert lease["metres"] == oracle.roads.metres("Base 1", SITE)
    assert lease["arrives"] == 480 + -(-lease["metres"] // 60)
    points = [complex(*xy) for xy in zip(route["points"][::2], route["points"][1::2], strict=True)]
    drawn = sum(abs(b - a) for a, b in pairwise(points))
    assert abs(points[-1] - points[0]) < drawn == pytest.approx(lease["metres"], rel=0.02)


def test_everything_says_that_it_is_an_exercise():
    described = [each.description for each in (*scenario.tools, *scenario.procedures)]
    assert all(NOTICE in each for each in (*described, scenario.summary))
    assert NOTICE in scenario.datasets[0].notice
