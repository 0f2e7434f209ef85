"""Tries real tool calls on the site's model: with a short prompt, and with one as long as a run's.

A server that drops tools, or cuts a prompt to fit its context, reports no error.
"""

import secrets
from typing import Any

from forkyard.core.catalog import Catalog
from forkyard.kit import Scenario
from forkyard.kit.grounding import compact
from forkyard.llm.budget import Allowance
from forkyard.llm.model_run import SHOWN_CHARACTERS
from forkyard.llm.offers import as_text, scenario_offers
from forkyard.llm.records import ContextExceeded, ModelFailed, Offer
from forkyard.llm.session import Session
from forkyard.settings.config import Config

_INSTRUCTIONS = "Answer by calling the tool `report_code`."
_SCHEMA = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
_ROW = compact({"name": "Example", "minutes": 35, "riders": 1240, "share": 0.25})
_RAISE_CONTEXT = "Raise its server's context (OLLAMA_CONTEXT_LENGTH, or llama.cpp's -c)."


class _Reported(Exception):
    """Ends the conversation at the first call, which saves a second request."""


def check_model(config: Config) -> str:
    """Returns what passed, or raises ModelFailed with what didn't."""
    if not _reports_code(config, ""):
        raise ModelFailed(
            f"{config.model} didn't call a tool as asked. Choose a model that is trained for "
            "tools, and serve it with a chat template that has them (llama.cpp's --jinja)."
        )
    filler = max(map(_filler, Catalog.installed().only(config.scenarios)), key=len)
    prompt = f"a prompt of {len(filler):,} characters"
    if not _reports_code(config, filler):
        raise ModelFailed(
            f"{config.model} lost the start of {prompt}, which a run needs. {_RAISE_CONTEXT} "
            "If that is ample, the model is too weak for long prompts."
        )
    return f"{config.model} calls tools, with {prompt} too."


def _filler(scenario: Scenario) -> str:
    """Its tools and one long answer. Prose of the same length would take far fewer tokens."""
    tools = as_text(scenario_offers(scenario, lambda *_: None, lambda *_: None))
    return f"{tools}\n{_ROW * (SHOWN_CHARACTERS // len(_ROW))}\n"


def _reports_code(config: Config, filler: str) -> bool:
    def report(arguments: dict[str, Any]) -> None:
        raise _Reported(arguments.get("code"))

    code = str(100_000 + secrets.randbelow(900_000))
    question = f"The code is {code}.\n{filler}Call report_code with the code from the first line."
    offer = Offer("report_code", "Report the code that you were given.", _SCHEMA, report)
    session = Session(config, Allowance(config.model_run_tokens), lambda: None)
    try:
        session.converse(_INSTRUCTIONS, question, [offer], lambda _: None, lambda: None)
    except _Reported as reported:
        return str(reported.args[0]) == code
    except ContextExceeded as failure:
        raise ModelFailed(f"{failure.detail} {_RAISE_CONTEXT} {failure.cause}") from None
    except ModelFailed as failure:
        raise ModelFailed(f"{failure.detail} {failure.cause}".strip()) from None
    return False
