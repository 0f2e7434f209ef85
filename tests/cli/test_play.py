import json

import pytest

from support.model_server import calls
from support.stack import PLUGINS, manage


@pytest.fixture
def command(site, monkeypatch):
    """Runs a command beside the running site, whose engines and workers it borrows."""
    monkeypatch.setenv("PYTHONPATH", str(PLUGINS))
    return lambda *arguments: manage(*arguments, home=site.home)


def test_play_prints_the_run_as_the_api_gives_it(command, box):
    played = command("play", "toy", "--json")
    run, over_http = json.loads(played.stdout), box.run()
    assert (played.returncode, run.keys()) == (0, over_http.keys())
    assert run["result"]["totals"] == over_http["result"]["totals"]
    assert "1. Drain: Drained." in played.stderr


def test_play_takes_arguments_and_approves(command):
    played = command("play", "toy", "drill", "--args", '{"tank": "east"}', "--approve")
    assert played.stdout == "total: 30\napproved: Deliver 8 litres. 38 litres.\n"


def test_a_run_that_fails_exits_non_zero_and_still_prints_the_run(command):
    played = command("play", "toy", "--args", '{"tank": "eest"}', "--json")
    assert played.returncode == 1
    assert json.loads(played.stdout)["steps"][0]["answer"]["shape"] == "unknown_name"
    assert "Did you mean east" in played.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tram"], "no scenario “tram”"),
        (["toy", "dance"], "no procedure “dance”"),
        (["toy", "--dataset", "pools"], "no dataset “pools”"),
        (["toy", "--args", "{"], "--args is not valid JSON"),
        (["toy", "--args", '{"tank": 1}'], "tank: give text"),
    ],
)
def test_play_refuses_with_one_clear_message(command, arguments, cause):
    played = command("play", *arguments, "--json")
    assert played.returncode == 1
    assert cause in json.loads(played.stdout)["detail"]
    assert "Traceback" not in played.stderr


def test_verify_passes_when_graph_and_oracle_agree(command):
    verified = command("verify", "toy", "--cases", "2", "--json")
    outcome = json.loads(verified.stdout)
    assert (verified.returncode, outcome["ok"], len(outcome["cases"])) == (0, True, 3)


def test_verify_fails_on_a_mismatch_and_names_it(command, monkeypatch):
    monkeypatch.setenv("TOY_ORACLE_ERROR", "1")
    verified = command("verify", "toy", "--cases", "0")
    assert verified.returncode == 1
    assert "total is 50; the oracle has 51" in verified.stderr


def test_a_question_is_answered_with_each_numbers_step(site, model):
    model.will(calls("levels"), "They hold 60 litres,\x07 not 77.")
    done = manage("play", "toy", "--ask", "How much water?", env=site.env)
    assert (done.returncode, done.stdout) == (
        0,
        "They hold 60 [1] litres, not 77 [unverified].\n",
    )
