"""Connects to the operator's model, and describes its failures without quoting the provider."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

from pydantic_ai import exceptions
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from forkyard.settings.config import Config

RETRIES = 1


class _CompleteStreamsOnly(WrapperModel):
    """Treats a stream that is cut short as an error, and not as a whole answer."""

    @asynccontextmanager
    async def request_stream(self, *given: Any, **named: Any) -> AsyncGenerator[StreamedResponse]:
        async with self.wrapped.request_stream(*given, **named) as stream:
            yield stream
        if not (stream.finish_reason or (stream.provider_details or {}).get("finish_reason")):
            raise exceptions.ModelAPIError(self.model_name, "The stream had no end.")


def model_of(config: Config) -> Model:
    """Each provider's library is slow to load, so only the chosen one is."""
    name, url = config.model, config.model_url or None
    # With no key, each library would send its own variable's to whatever server is named.
    key = config.model_key or (url and "none")
    if config.model_provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AnthropicProvider(api_key=key, base_url=url)
        anthropic.client.max_retries = RETRIES
        return _CompleteStreamsOnly(AnthropicModel(name, provider=anthropic))
    if config.model_provider == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return _CompleteStreamsOnly(
            GoogleModel(name, provider=GoogleProvider(api_key=key, base_url=url))
        )

    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=url, api_key=key)
    provider.client.max_retries = RETRIES
    # This does what _CompleteStreamsOnly does.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    return OpenAIChatModel(name, provider=provider, profile=profile)


def describe_failure(error: Exception, config: Config) -> str:
    """A provider's own message may quote the key, so it goes to no run and no log."""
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
    if isinstance(error, exceptions.ModelAPIError):
        return "The model's provider couldn't be reached, or broke off."
    if isinstance(error, exceptions.UnexpectedModelBehavior):
        return "The model kept giving replies that couldn't be used."
    return f"The model couldn't be used ({type(error).__name__})."
