"""Tries real tool calls on the site's model: with a short prompt, and with one as long as a run's.

A server that drops tools, or cuts a prompt to fit its context, reports no error.
"""

import secrets
from typing import Any

from forkyard.core.catalog import Catalog
from forkyard.kit import Scenario
from forkyard.kit.grounding import compact
from forkyard.kit.procedures import Procedure
from forkyard.kit.tools import Tool
from forkyard.llm.budget import Allowance
from forkyard.llm.model_run import SHOWN_CHARACTERS
from forkyard.llm.records import ModelFailed, Offer
from forkyard.llm.session import CHARACTERS_A_TOKEN, Session
from forkyard.settings.config import Config

_INSTRUCTIONS = "Answer by calling the tool `report_code`."
_SCHEMA = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
_FILLER = "This line only takes up room.\n"


class _Reported(Exception):
    """Ends the conversation at the first call, which saves a second request."""


def check_model(config: Config) -> str:
    """Returns what passed, or raises ModelFailed with what didn't."""
    if not _reports_code(config, 0):
        raise ModelFailed(
            f"{config.model} didn't call a tool as asked. Choose a model that is trained for "
            "tools, and serve it with a chat template that has them (llama.cpp's --jinja)."
        )
    characters = max(map(_tool_characters, Catalog.installed())) + SHOWN_CHARACTERS
    size = f"about {round(characters / CHARACTERS_A_TOKEN, -3):,.0f} tokens"
    if not _reports_code(config, characters):
        raise ModelFailed(
            f"{config.model} lost the start of a prompt of {size}, which a run needs. Its server "
            "may cut prompts: raise its context (OLLAMA_CONTEXT_LENGTH, or llama.cpp's -c)."
        )
    return f"{config.model} calls tools, with a prompt of {size} too."


def _tool_characters(scenario: Scenario) -> int:
    offered: list[Tool[Any, Any] | Procedure[Any, Any]] = [*scenario.tools, *scenario.procedures]
    return sum(
        len(each.description + compact(each.arguments.model_json_schema())) for each in offered
    )


def _reports_code(config: Config, filler_characters: int) -> bool:
    def report(arguments: dict[str, Any]) -> None:
        raise _Reported(arguments.get("code"))

    code = str(100_000 + secrets.randbelow(900_000))
    filler = _FILLER * (filler_characters // len(_FILLER))
    question = f"The code is {code}.\n{filler}Call report_code with the code from the first line."
    offer = Offer("report_code", "Report the code that you were given.", _SCHEMA, report)
    session = Session(config, Allowance(config.model_run_tokens), lambda: None)
    try:
        session.converse(_INSTRUCTIONS, question, [offer], lambda _: None, lambda: None)
    except _Reported as reported:
        return str(reported.args[0]) == code
    except ModelFailed as failure:
        raise ModelFailed(f"{failure.detail} {failure.cause}".strip()) from None
    return False
