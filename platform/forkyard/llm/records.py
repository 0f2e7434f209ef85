"""The tools that a model is offered, and the error that it fails with."""

from collections.abc import Callable
from typing import Any, NamedTuple

from forkyard.errors import Refusal


class ModelFailed(Refusal):
    code = "model_failed"
    cause = ""
    """What the provider or its library said, without secrets. It is for the operator alone."""


class ContextExceeded(ModelFailed):
    """The server refused a prompt as longer than its context."""


class Offer(NamedTuple):
    """A tool, as the model is offered it. A Refusal from `use` is told to the model."""

    name: str
    description: str
    schema: dict[str, Any]
    use: Callable[[dict[str, Any]], Any]
