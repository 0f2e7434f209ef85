"""Measures: the figures by which a scenario's alternatives are compared."""

from dataclasses import dataclass
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from forkyard.kit.tools import Tool

Better = Literal["lower", "higher"]


@dataclass(frozen=True)
class Measure:
    """A number in the answer of a read tool, which is called with no arguments."""

    tool: Tool[Any, Any]
    field: str
    """Its name in the tool's data, with dots for a nested one. A list gives its length."""
    title: str
    better: Better | None = None
    assumes: tuple[str, ...] = ()
    """The names of other measures. Where those differ, no alternative is called best at this."""

    def __post_init__(self) -> None:
        needs_arguments = any(f.is_required() for f in self.tool.arguments.model_fields.values())
        if self.tool.kind != "read" or needs_arguments:
            raise TypeError(f"To be measured, {self.tool.name} must read, and need no arguments.")
        kind: Any = self.tool.data
        for name in self.field.split("."):
            model = get_args(kind)[0] if isinstance(kind, UnionType) else kind
            found = getattr(model, "model_fields", {}).get(name)
            kind = found and found.annotation
        if not (_is_number(kind) or get_origin(kind) is list):
            raise TypeError(f"The data of {self.tool.name} has no number or list {self.field}.")

    @property
    def name(self) -> str:
        return self.field.rpartition(".")[2]

    def value_in(self, data: BaseModel) -> int | float | None:
        value: Any = data
        for name in self.field.split("."):
            value = None if value is None else getattr(value, name)
        number: int | float | None = len(value) if isinstance(value, list) else value
        return number


def numbers_of(tool: Tool[Any, Any]) -> list[Measure]:
    """A measure for each number at the top of the tool's data."""
    return [
        Measure(tool, name, field.title or name.replace("_", " ").capitalize())
        for name, field in tool.data.model_fields.items()
        if _is_number(field.annotation)
    ]


def _is_number(kind: Any) -> bool:
    options = get_args(kind) if isinstance(kind, UnionType) else (kind,)
    return set(options) - {type(None)} <= {int, float}
