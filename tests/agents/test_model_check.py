"""`doctor`'s tool call, against servers that fail in the ways that real ones do."""

import json
import re

import pytest

from forkyard.core.catalog import Catalog
from forkyard.diagnostics.model_check import check_model
from forkyard.engines.ports import free_port
from forkyard.llm.records import ModelFailed
from forkyard.settings.config import Config
from support.model_server import KEY, TOO_LONG, Reply, prompt_of, with_context
from support.stack import PLUGINS, manage


def test_a_sound_model_passes_with_two_requests_whose_limit_ollama_reads(model):
    model.will(with_context(10**6))
    assert "calls tools" in check_model(Config(**model.settings))
    assert [request["max_tokens"] for request in model.requests] == [2000, 2000]
    assert not any("max_completion_tokens" in request for request in model.requests)


def test_the_long_prompt_has_the_tools_of_the_largest_scenario_on_offer(model):
    model.will(with_context(10**6))
    check_model(Config(**model.settings, scenarios="airline,transit"))
    assert '"run_rank_closures"' in prompt_of(model.requests[-1])
    check_model(Config(**model.settings, scenarios="airline"))
    assert '"run_contain"' in prompt_of(model.requests[-1])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("I have no tools.", "didn't call a tool"),
        (with_context(4096 * 4), "lost the start of a prompt.*OLLAMA_CONTEXT_LENGTH"),
        (TOO_LONG, "too long.*llama.cpp's -c.*4096"),
        (Reply(status=400), r"failed \(400\).*Refused: Bearer \[secret\]"),
    ],
)
def test_it_names_what_is_wrong(model, reply, cause):
    model.will(reply)
    with pytest.raises(ModelFailed, match=cause):
        check_model(Config(**model.settings))


def test_a_server_that_is_down_is_told_from_one_that_refuses(model):
    down = model.settings | {"model_url": f"http://127.0.0.1:{free_port()}/v1"}
    with pytest.raises(ModelFailed, match=r"couldn't be reached.*Connect"):
        check_model(Config(**down))


def test_doctor_fails_on_a_model_that_drops_tools(site, model):
    model.will("I have no tools.")
    env = {"PYTHONPATH": str(PLUGINS)}
    done = manage("doctor", "--json", home=site.home, env=env, **model.settings)
    failed = [each for each in json.loads(done.stdout)["checks"] if each["state"] == "failed"]
    assert (done.returncode, [each["name"] for each in failed]) == (1, ["Model"])
    assert KEY not in done.stdout + done.stderr


@pytest.mark.parametrize("scenario", list(Catalog.installed()), ids=lambda scenario: scenario.id)
def test_no_schema_has_a_character_class_that_llama_cpp_refuses(scenario):
    schemas = [
        each.arguments.model_json_schema() for each in (*scenario.tools, *scenario.procedures)
    ]
    assert re.findall(r'"pattern": "[^"]*\\[sdwSDW][^"]*"', json.dumps(schemas)) == []
