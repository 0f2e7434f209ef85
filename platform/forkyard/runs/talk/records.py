"""What a model is offered and what it said, as callers see that and bundles keep it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from forkyard.errors import Refusal


class ModelFailed(Refusal):
    code = "model_failed"


class Offer(NamedTuple):
    """A tool, as the model is offered it. A Refusal from `use` is told to the model."""

    name: str
    description: str
    schema: dict[str, Any]
    use: Callable[[dict[str, Any]], Any]
