"""Connects to the operator's model."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

from pydantic_ai import exceptions
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from forkyard.settings.config import Config

RETRIES = 1
_OPENAI_HOSTS = ".api.openai.com", ".openai.azure.com"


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

    from pydantic_ai.models import openai
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=url, api_key=key)
    provider.client.max_retries = RETRIES
    if url is None or f".{urlsplit(url).hostname}".endswith(_OPENAI_HOSTS):
        # OpenAI's current models take tools only here. By default it would keep each conversation.
        settings = openai.OpenAIResponsesModelSettings(openai_store=False)
        model = openai.OpenAIResponsesModel(name, provider=provider, settings=settings)
        return _CompleteStreamsOnly(model)
    profile = OpenAIModelProfile(
        # This does what _CompleteStreamsOnly does.
        openai_chat_streaming_requires_finish_reason=True,
        # Ollama reads only `max_tokens`.
        openai_chat_supports_max_completion_tokens=False,
    )
    return openai.OpenAIChatModel(name, provider=provider, profile=profile)
