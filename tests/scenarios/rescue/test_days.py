"""Seeded days: the real statements against the reference model, and three policies judged."""

from collections import Counter

import pytest

from forkyard.kit.models import dump
from forkyard.kit.world import Call, Reader
from forkyard.runs import tool_execution
from scenarios.rescue.analysis.reports import with_id
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.checks.trials import apply_move
from scenarios.rescue.models.requests import Report, WhichMinute
from scenarios.rescue.oracle import judge
from scenarios.rescue.oracle.days import Day
from scenarios.rescue.oracle.model import Model
from scenarios.rescue.queries.reports import OVERWRITE, REJECT
from scenarios.rescue.tools.explaining import known_at

DAYS = 3


@pytest.fixture
def fork(local, kotka):
    template = kotka.enter().template
    with Reader(Call(template, local.store), template.graph, "template").fork() as forked:
        yield forked


@pytest.fixture(scope="module")
def small_day(oracle):
    return Day(oracle.triage, dict(list(oracle.bases.items())[:12]), "small")


def test_the_statements_make_every_decision_as_the_model_does(local, kotka):
    trials = tool_execution.trials(local.services, kotka.enter().template, seed=1, count=DAYS)
    figures = [figure for trial in trials for figure in trial.figures]
    assert [each for each in figures if not each.agrees] == []
    told = [each.graph for each in figures if isinstance(each.graph, dict)]
    assert {each.get("outcome") or each.get("fence") for each in told} >= {
        *("GRANTED", "TAKEN", "BUSY", "NO_LEAD", "RENEWED", "RELEASED"),
        *("UNKNOWN_LEASE", "STALE_EPOCH", "LEASE_EXPIRED", "NOT_LEAD"),
    }
    assert all(any(each.get(key) for each in told) for key in ("fenced", "conflict", "escalated"))


@pytest.mark.parametrize(("policy", "statement"), [("overwrite", OVERWRITE), ("reject", REJECT)])
def test_each_other_policy_is_the_same_in_cypher(fork, oracle, small_day, policy, statement):
    # Such a report is no write of the log's, so it takes no number there or in the model.
    model, leases = Model(oracle.triage, oracle.bases, policy), {}
    for move in small_day.moves:
        sent = move.sent | {key: leases.get(move.sent[key]) for key in {"lease"} & set(move.sent)}
        if move.statement == "rescue.report":
            stored = fork.change(statement, **dump(with_id(Report(**sent))))
            assert len(stored) == (model.apply(move.statement, sent) is not None)
            model.seq -= len(stored)
            continue
        if "reassignment" in sent:
            sent["reassignment"] = model.queue[sent["worksite"]].id
        result = apply_move(fork, move._replace(sent=sent))
        assert result == model.apply(move.statement, sent)
        if result and "lease" in result:
            leases[move.result["lease"]] = result["lease"]
    sites = ExerciseState(fork).worksites.values()
    assert [(s.status, s.live) for s in sites] == [
        (s.status, s.live) for s in model.worksites.values()
    ]
    assert len({each.status for each in sites}) > 2


def test_the_rewind_shows_each_minute_as_the_board_did_then(fork, small_day):
    def shown(worksites, teams, alerted, reports):
        return (
            [(w.id, w.status, w.live, w.lead, w.epoch, alerted(w)) for w in worksites],
            [(t.id, t.welfare, t.at, t.welfare != "green" and t.heard) for t in teams],
            reports,
        )

    then = {}
    for move in small_day.moves:
        if move.statement == "rescue.tick" and move.sent["to"] % 30 == 0:
            now = ExerciseState(fork).board
            alerts = {each.worksite for each in now.alerts}
            then[now.clock.minute] = shown(
                now.worksites, now.teams, lambda w, alerts=alerts: w.id in alerts, now.reports
            )
        apply_move(fork, move)
    assert len(then) == 24
    for minute, expected in then.items():
        known = known_at(fork, WhichMinute(minute=minute)).data
        assert shown(known.worksites, known.teams, lambda w: w.alert, known.reports) == expected


def test_only_fence_and_keep_has_no_fault(oracle):
    _, faults = judge.benchmark(oracle.triage, oracle.bases, map(str, range(10)))
    assert {policy: set(+counts) for policy, counts in faults.items()} == {
        "overwrite": {judge.USURPED, judge.UNHEARD, judge.DOUBLED},
        "reject": {judge.LOST, judge.UNHEARD, judge.DOUBLED},
        "fence_and_keep": set(),
    }


@pytest.mark.parametrize(
    ("part", "broken", "fault"),
    [
        ("_fence", lambda *_: None, judge.USURPED),
        ("_flag", lambda *_: {}, judge.UNHEARD),
    ],
)
def test_the_judge_finds_a_fault_put_into_ours(oracle, part, broken, fault):
    found = Counter()
    for seed in "12":
        system = Model(oracle.triage, oracle.bases)
        setattr(system, part, broken)
        found += judge.judge(Day(oracle.triage, oracle.bases, seed).moves, system)
    assert found[fault] > 0
