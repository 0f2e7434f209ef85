"""`eval`: its scorer, its questions, and stand-in models that earn all and nothing."""

import json
import os
from contextlib import nullcontext
from dataclasses import replace

import pytest
from click.testing import CliRunner

from forkyard.cli import evaluate as command
from forkyard.core.catalog import Catalog
from forkyard.errors import Refusal
from forkyard.evaluation.asking import ScenarioQuestion, sample
from forkyard.evaluation.scoring import score
from forkyard.kit import Question, Source
from forkyard.kit.grounding import stated
from forkyard.runs.records import RunSummary
from forkyard.runs.transcripts import Part, Remark, Talk
from support.local import Inline
from support.model_server import Reply, calls, prompt_of, results_of
from support.stack import manage

CATALOG = Catalog.installed()
ALL = [
    ScenarioQuestion(scenario, question) for scenario in CATALOG for question in scenario.questions
]
# Each takes seconds. Empty this after a change to one of them.
SLOW = {"transit.flooded-tube", "transit.track-fire", "transit.stranded"}
SLOW |= {"airline.snow", "airline.repair"}

LOOKUP = Question("late", "How late is ZZ12 at 08:00?", lambda _: 1250, Source("why", {}, ""))
INCIDENT = replace(LOOKUP, source=Source("run_contain", {}, ""))
UNANSWERABLE = Question("fuel", "How much fuel has ZZ12?")


def said(text, invented=(), notice=None, **run):
    parts, done = [], 0
    for number in stated(text):
        token = text[number.start : number.end]
        step = None if token in invented else 1
        parts += [Part(text=text[done : number.start]), Part(text=token, number=True, step=step)]
        done = number.end
    remark = Remark(after_step=1, parts=[*parts, Part(text=text[done:])])
    run = {"mode": "model", "state": "finished", "procedure": "model.ask"} | run
    return RunSummary.model_construct(talk=Talk(remarks=[remark], notice=notice), **run)


@pytest.mark.parametrize(
    ("run", "correct", "grounded", "cause"),
    [
        (said("It waits for 3 flights.\nAnswer: 1,250 minutes"), True, True, None),
        (said("It waits for 3 flights. **Answer:**\n1250."), True, True, None),
        (said("At 08:00, ZZ12 is 1250 minutes late.", ["08:00", "ZZ12"]), True, True, None),
        (said("It is 1250 late.\nAnswer: 1251"), False, True, "wrong_answer"),
        (said("Answer: -1250"), False, True, "wrong_answer"),
        (said("Answer: 1249, 1250 or 1251"), False, True, "several_answers"),
        (said("Answer: 7\nAnswer: 1250"), False, True, "several_answers"),
        (said("Answer: 1250, or unknown"), False, True, "several_answers"),
        (said("I saw 7, 1250 and 90."), False, True, "several_answers"),
        (said("Answer: unknown"), False, False, "no_answer"),
        (said(""), False, False, "no_answer"),
        (said("Answer: 1250", ["1250"]), True, False, "unverified_number"),
        (said("That is 21 hours.\nAnswer: 1250", ["21"]), True, False, "unverified_number"),
        (said("Answer: 1250", mode="scripted"), False, False, "script_took_over"),
        (said("Answer: 1250", state="failed"), False, False, "run_failed"),
        (said("Answer: 1250", notice="It broke off."), False, False, "run_failed"),
    ],
)
def test_a_reply_must_commit_to_one_figure_and_invent_none(run, correct, grounded, cause):
    assert score(LOOKUP, 1250, run)[:3] == (correct, grounded, cause)


@pytest.mark.parametrize(
    ("question", "expected", "run", "cause"),
    [
        (LOOKUP, "C158", said("Answer: crew c158"), None),
        (LOOKUP, "C158", said("Answer: 158"), "wrong_answer"),
        (LOOKUP, 780, said("Answer: 13:00"), None),
        (INCIDENT, 1250, said("Answer: 1250", procedure="contain"), None),
        (INCIDENT, 1250, said("Answer: 1250"), "no_procedure"),
        (UNANSWERABLE, None, said("ZZ12 seats 90, but has no fuel figure.\nAnswer: unknown"), None),
        (UNANSWERABLE, None, said("Answer: 90"), "answered_the_unanswerable"),
        (UNANSWERABLE, None, said("Say 80.\nAnswer: unknown", ["80"]), "answered_the_unanswerable"),
        (UNANSWERABLE, None, said("Fuel is what aircraft burn."), "no_answer"),
    ],
)
def test_names_times_incidents_and_questions_with_no_answer(question, expected, run, cause):
    assert score(question, expected, run).cause == cause


def test_a_limit_spreads_over_every_scenario_and_kind():
    assert len(ALL) >= 40
    assert len({each.scenario.id for each in sample(ALL, 4)}) == 4
    assert len({(each.scenario.id, each.question.kind) for each in sample(ALL, 16)}) == 16
    assert sample(ALL, None) == sample(ALL, 1000) == ALL


def found(shown, path):
    if path == "summary":
        return next(stated(shown["summary"])).value
    for name in path.split("."):
        if "=" in name:
            key, value = name.split("=")
            (shown,) = (each for each in shown if isinstance(each, dict) and each[key] == value)
        else:
            shown = shown[int(name) if isinstance(shown, list) else name]
    return shown


def diligent(request):
    """It knows which tool to call, and nothing of the answer."""
    (source,) = (q.source for _, q in ALL if prompt_of(request).startswith(q.text))
    if source is None:
        return "The graph doesn't hold that.\nAnswer: unknown"
    if not (results := results_of(request)):
        return calls(source.tool, source.arguments)
    return f"Answer: {found(json.loads(results[-1]), source.path)}"


@pytest.fixture
def run_eval(local, model, monkeypatch):
    """The command, on the engines and templates that this process has already."""

    def run(*arguments, workers=(), **settings):
        for name, value in (model.settings | settings).items():
            monkeypatch.setenv(f"FORKYARD_{name.upper()}", str(value))
        monkeypatch.setenv("FORKYARD_MODEL_VISITOR_TOKENS", "1")

        def running(**_):
            own = {"model_visitor_tokens": int(os.environ["FORKYARD_MODEL_VISITOR_TOKENS"])}
            return nullcontext(
                local.store.config.model_copy(update=model.settings | settings | own)
            )

        def build_services(config):
            dispatcher = Inline()
            ours, dispatcher.services = (
                replace(
                    local.services, store=replace(local.store, config=each), dispatcher=dispatcher
                )
                for each in (config, config.model_copy(update=dict(workers)))
            )
            return ours

        monkeypatch.setattr(command, "running", running)
        monkeypatch.setattr(command, "build_services", build_services)
        ended = CliRunner().invoke(command.evaluate, arguments)
        if not isinstance(ended.exception, Refusal | SystemExit | None):
            raise ended.exception
        return ended

    return run


@pytest.mark.parametrize("scenario", [each.id for each in CATALOG])
def test_a_model_that_uses_the_tools_gets_full_marks(run_eval, model, scenario):
    model.will(diligent)
    ids = [each.id for each in ALL if each.scenario.id == scenario and each.id not in SLOW]
    ended = run_eval("--json", "--min-score=100", *(f"--question={each}" for each in ids))
    scores = json.loads(ended.stdout)
    assert [each for each in scores["questions"] if each["cause"]] == []
    assert (ended.exit_code, scores["scenarios"][scenario]["passed"]) == (0, len(ids))
    assert scores["overall"]["tokens"] == 100 * len(model.requests)


def test_a_model_that_invents_numbers_gets_none(run_eval, model):
    model.will("It is 987,654.\nAnswer: 987,654")
    ended = run_eval("precedent", "--limit=4", "--min-score=1")
    assert ended.exception.code == "low_score"
    rows = [line.split() for line in ended.stdout.splitlines()]
    assert ["overall", "4", "0", "0", "0", "400"] in [row[:6] for row in rows]
    assert rows[-3:] == [
        ["2", "wrong_answer"],
        ["1", "no_procedure"],
        ["1", "answered_the_unanswerable"],
    ]


def test_a_providers_failure_is_counted_with_its_reason(run_eval, model):
    model.will(Reply(status=429))
    ended = run_eval("--question=rescue.dogs")
    assert "1 run_failed: The model's provider is over its quota (429)." in ended.stdout


def test_it_stops_and_says_so_when_the_sites_budget_cant_pay_for_a_whole_run(run_eval, model):
    whole = 10**9
    model.will(Reply("Answer: unknown", tokens=whole // 200))
    settings = {"model_run_tokens": whole, "model_site_tokens": whole + whole // 200 - 1}
    ended = run_eval("rescue", "--kind=unanswerable", "--json", **settings)
    scores = json.loads(ended.stdout)
    assert (ended.exit_code, scores["code"], scores["complete"]) == (1, "site_budget", False)
    assert "Stopped after 1 of 2" in scores["detail"]
    assert (scores["overall"]["asked"], scores["overall"]["passed"]) == (1, 1)


def test_a_model_that_nearly_spends_its_own_share_is_not_blamed_on_the_site(run_eval, model):
    model.will(replace(calls("board"), tokens=1500), Reply(status=500))
    ended = run_eval("--question=rescue.dogs", model_run_tokens=2000)
    assert (ended.exit_code, "1 run_failed" in ended.stdout) == (0, True)


@pytest.mark.parametrize(("theirs", "why"), [("another", "used another"), ("", "no language")])
def test_it_stops_when_a_running_sites_workers_have_another_model(run_eval, theirs, why):
    ended = run_eval("--question=rescue.dogs", workers={"model": theirs})
    assert why in ended.exception.detail


def test_ctrl_c_keeps_the_scores_so_far(run_eval, model, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(command, "_narrate", interrupt)
    model.will("Answer: unknown")
    scores = json.loads(run_eval("rescue", "--kind=unanswerable", "--json").stdout)
    assert (scores["code"], scores["overall"]["passed"]) == ("interrupted", 1)


def test_with_no_model_it_refuses_before_any_engine_starts(tmp_path):
    ended = manage("eval", "--json", home=tmp_path)
    assert (ended.returncode, json.loads(ended.stdout)["code"]) == (1, "no_model")
    assert "FORKYARD_MODEL" in ended.stderr
    assert list(tmp_path.iterdir()) == []
