"""Reads and writes JSON bodies."""

from collections.abc import Mapping
from typing import IO, Any

from pydantic_core import to_json
from rest_framework.parsers import BaseParser
from rest_framework.renderers import JSONRenderer

from forkyard.kit.models import read_json


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        return read_json(stream.read(), "The body")


class JsonRenderer(JSONRenderer):
    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        """Serialise pydantic models, and lists of them, straight to bytes."""
        return b"" if data is None else to_json(data, by_alias=True)
