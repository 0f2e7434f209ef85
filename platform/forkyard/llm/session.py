"""One run's use of the model, within its limits of steps, tokens and time."""

import asyncio
import time
from collections.abc import AsyncIterable, Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

import pydantic_ai
from pydantic_ai import Agent, AgentStreamEvent, ModelSettings, RunUsage, UsageLimits, messages
from pydantic_ai.exceptions import OutputTokenLimitExceeded, ToolFailed

from forkyard.errors import Refusal
from forkyard.kit.grounding import compact
from forkyard.kit.procedures import R
from forkyard.llm.budget import Allowance
from forkyard.llm.failures import logged_failure
from forkyard.llm.offers import as_text
from forkyard.llm.providers import model_of
from forkyard.llm.records import ModelFailed, Offer
from forkyard.settings.config import Config

pydantic_ai.BANNER_ENABLED = False

T = TypeVar("T")

RETRIES = 2
AT_ONCE = 8
WATCH_SECONDS = 0.25
CHARACTERS_A_TOKEN = 4


class _PlatformError(Exception):
    """Wraps an error of the platform's, so that it isn't mistaken for the model's."""


class Session:
    def __init__(
        self, config: Config, allowance: Allowance, checkpoint: Callable[[], None]
    ) -> None:
        self._config, self._allowance, self._checkpoint = config, allowance, checkpoint
        self._deadline = time.monotonic() + config.model_seconds
        self._calls = 0

    def converse(
        self,
        instructions: str,
        question: str,
        offers: Sequence[Offer],
        on_text: Callable[[str], None],
        on_pause: Callable[[], None],
    ) -> None:
        """Let the model answer with tools. `on_pause` follows each reply. Raises ModelFailed."""

        async def listen(context: Any, events: AsyncIterable[AgentStreamEvent]) -> None:
            # The library would take half a sentence for the answer, and make half a reply's calls.
            match context.messages[-1]:
                case messages.ModelResponse(finish_reason="length"):
                    raise OutputTokenLimitExceeded("The reply was cut off.")
            async for event in events:
                if text := _text_of(event):
                    await _in_thread(on_text, text)
            await _in_thread(on_pause)

        size = len(instructions + question + as_text(offers))
        tools = list(map(self._tool, offers))

        async def talk() -> None:
            async with self._agent(instructions=instructions, tools=tools) as agent:
                await self._ask(agent, question, size, 1, event_stream_handler=listen)

        self._within_limits(talk)

    def consult(
        self, task: str, briefs: Sequence[Mapping[str, Any]], reply: type[R]
    ) -> list[R | ModelFailed]:
        """Each brief goes to a model of its own, which sees no other."""
        replies: list[R | ModelFailed | None] = [None] * len(briefs)

        async def one(agent: Any, place: int, slots: asyncio.Semaphore) -> None:
            async with slots:
                prompt, sharing = compact(briefs[place]), min(AT_ONCE, len(briefs))
                try:
                    replies[place] = await self._ask(agent, prompt, len(task + prompt), sharing)
                except Exception as error:  # noqa: BLE001 - the others may still answer
                    replies[place] = logged_failure(error, self._config)

        async def all_() -> None:
            slots = asyncio.Semaphore(AT_ONCE)
            async with self._agent(instructions=task, output_type=reply) as agent:
                await asyncio.gather(*(one(agent, n, slots) for n in range(len(briefs))))

        failure = ModelFailed("")
        try:
            self._within_limits(all_)
        except ModelFailed as error:
            failure = error
        return [failure if each is None else each for each in replies]

    def _agent(self, **options: Any) -> Any:
        settings = ModelSettings(max_tokens=self._config.model_reply_tokens)
        return Agent(model_of(self._config), retries=RETRIES, model_settings=settings, **options)

    async def _ask(self, agent: Any, prompt: str, size: int, sharing: int, **options: Any) -> Any:
        usage, tokens = RunUsage(), self._allowance.left // sharing
        if tokens <= 0:
            raise pydantic_ai.UsageLimitExceeded("No token is left.")
        limits = UsageLimits(request_limit=self._config.model_steps + 1, total_tokens_limit=tokens)
        try:
            return (await agent.run(prompt, usage=usage, usage_limits=limits, **options)).output
        finally:
            # Some servers report no usage, and none does for a stream that broke off.
            guess = usage.requests * size // CHARACTERS_A_TOKEN
            self._allowance.spent += usage.total_tokens or guess

    def _tool(self, offer: Offer) -> pydantic_ai.Tool[Any]:
        async def use(**arguments: Any) -> str:
            self._calls += 1
            if self._calls > self._config.model_steps:
                raise pydantic_ai.UsageLimitExceeded("Too many steps.")
            given = await _in_thread(_result_or_refusal, offer.use, arguments)
            if isinstance(given, Refusal):
                raise ToolFailed(given.detail)
            return compact(given)

        name, description, schema, _ = offer
        return pydantic_ai.Tool.from_schema(use, name, description, schema, sequential=True)

    def _within_limits(self, work: Callable[[], Awaitable[None]]) -> None:
        async def watch() -> None:
            task = asyncio.ensure_future(work())
            try:
                while not task.done():
                    await _in_thread(self._checkpoint)
                    if time.monotonic() > self._deadline:
                        raise TimeoutError
                    await asyncio.wait([task], timeout=WATCH_SECONDS)
                task.result()
            finally:
                task.cancel()

        try:
            asyncio.run(watch())
        except _PlatformError as wrapped:
            raise wrapped.args[0] from None
        except Exception as error:  # noqa: BLE001 - providers' errors have no one base
            raise logged_failure(error, self._config) from None


def _result_or_refusal(use: Callable[[dict[str, Any]], Any], arguments: dict[str, Any]) -> Any:
    try:
        return use(arguments)
    except Refusal as refusal:
        return refusal


async def _in_thread(work: Callable[..., T], *arguments: Any) -> T:
    """Call platform code in a thread, since it blocks and uses an event loop of its own."""
    try:
        return await asyncio.to_thread(work, *arguments)
    except Exception as error:  # noqa: BLE001 - raised again outside the library
        raise _PlatformError(error) from None


def _text_of(event: AgentStreamEvent) -> str:
    match event:
        case messages.PartStartEvent(part=messages.TextPart(content=text)):
            return text
        case messages.PartDeltaEvent(delta=messages.TextPartDelta(content_delta=text)):
            return text
    return ""
