"""Authors' Markdown and parameters, as a learner reads them."""

import html
import re
from collections.abc import Mapping
from typing import Any

from markdown_it import MarkdownIt

PARAMETER = re.compile(r"\{\{(\w+)\}\}")

# Raw HTML stays text, and an image would tell another site who is reading.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def as_html(markdown: str, values: Mapping[str, Any] | None = None) -> str:
    """A parameter's value goes in after the rendering, so that it is never read as Markdown."""
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        # The page has headings of its own above these.
        if token.type.startswith("heading"):
            token.tag = "h4"
    escaped = {name: html.escape(shown(value)) for name, value in (values or {}).items()}
    return as_text(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), escaped)


def as_text(text: str, values: Mapping[str, Any]) -> str:
    return PARAMETER.sub(lambda found: shown(values.get(found[1], found[0])), text)


def filled(given: Any, values: Mapping[str, Any]) -> Any:
    """A tool's arguments with their parameters. One that stands alone keeps its type."""
    if isinstance(given, dict):
        return {name: filled(item, values) for name, item in given.items()}
    if isinstance(given, list):
        return [filled(item, values) for item in given]
    if isinstance(given, str) and (alone := PARAMETER.fullmatch(given)):
        return values.get(alone[1], given)
    return as_text(given, values) if isinstance(given, str) else given


def shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)
