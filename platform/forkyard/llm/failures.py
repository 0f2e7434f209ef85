"""Describes a model's failure: briefly for the visitor, and with its cause for the operator."""

import logging
import os
import re
from urllib.parse import unquote, urlsplit

from pydantic_ai import exceptions

from forkyard.llm.records import ContextExceeded, ModelFailed
from forkyard.settings.config import Config

logger = logging.getLogger(__name__)

MAX_CAUSE_CHARACTERS = 500
# The providers' libraries read these when no key is set.
_KEY_VARIABLES = (
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GOOGLE_API_KEY",
    "GEMINI_API_KEY",
)


def logged_failure(error: Exception, config: Config) -> ModelFailed:
    failure = ModelFailed(_for_visitor(error, config))
    if _exceeds_context(error):
        failure = ContextExceeded("The prompt is too long for the model's context.")
    if not isinstance(error, exceptions.UsageLimitExceeded | TimeoutError):
        failure.cause = _for_operator(error, config)
        logger.warning("%s %s", failure.detail, failure.cause)
    return failure


def _exceeds_context(error: Exception) -> bool:
    # The library doesn't know llama.cpp's name for it.
    return isinstance(error, exceptions.ModelContextWindowExceededError) or (
        isinstance(error, exceptions.ModelAPIError)
        and error.provider_error_type == "exceed_context_size_error"
    )


def _for_operator(error: Exception, config: Config) -> str:
    """The first error and the last of its chain, less any key that a provider quotes."""
    root: BaseException = error
    while root.__cause__:
        root = root.__cause__
    text = " ".join(f"{type(each).__name__}: {each}" for each in dict.fromkeys([error, root]))
    password = urlsplit(config.model_url).password or ""
    secrets = config.model_key, password, unquote(password), *map(os.getenv, _KEY_VARIABLES)
    for secret in filter(None, secrets):
        text = text.replace(secret, "[secret]")
    # A password in the URL is sent in this form.
    return re.sub(r"Basic [\w+/=]+", "Basic [secret]", text)[:MAX_CAUSE_CHARACTERS]


def _for_visitor(error: Exception, config: Config) -> str:
    if isinstance(error, exceptions.UsageLimitExceeded):
        if "token" in error.message:
            return "The model used all the tokens that this run had."
        return f"The model passed its limit of {config.model_steps} steps."
    if isinstance(error, TimeoutError):
        return f"The model passed its time limit of {config.model_seconds} s."
    if isinstance(error, exceptions.ModelHTTPError):
        meaning = {401: "refused this site's key", 429: "is over its quota"}
        status = error.status_code
        return f"The model's provider {meaning.get(status, 'failed')} ({status})."
    if isinstance(error, exceptions.ModelRequestRejectedError):
        return "The model refused the request."
    if isinstance(error, exceptions.ModelAPIError):
        return "The model's provider couldn't be reached, or broke off."
    if isinstance(error, exceptions.OutputTokenLimitExceeded):
        limit = f"{config.model_reply_tokens:,} tokens"
        return f"The model's reply was cut off, at its limit of {limit} or the end of its context."
    if isinstance(error, exceptions.UnexpectedModelBehavior):
        return "The model kept giving replies that couldn't be used."
    return f"The model couldn't be used ({type(error).__name__})."
