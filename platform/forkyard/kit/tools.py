"""Tools: typed functions over statements. Their signatures are their schemas."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import getdoc, signature
from typing import Any, Generic, Literal, TypeVar, get_type_hints

from pydantic import BaseModel

from forkyard.kit.answers import Answer
from forkyard.kit.world import Fork, Reader, World

A = TypeVar("A", bound=BaseModel)
D = TypeVar("D", bound=BaseModel)
G = TypeVar("G", bound=Reader)

ToolKind = Literal["read", "write", "what_if"]


@dataclass(frozen=True)
class Tool(Generic[A, D]):
    name: str
    title: str
    description: str
    kind: ToolKind
    arguments: type[A]
    data: type[D]
    function: Callable[[Any, A], Answer[D]]
    reusable: bool = False
    """Its answer follows from the world and the arguments alone, so classmates may share it."""

    def __call__(self, graph: Reader, arguments: A) -> Answer[D]:
        """Use one tool inside another. Its queries join the caller's evidence."""
        return self.function(graph, arguments)


class _Declare(Generic[G]):
    def __init__(self, kind: ToolKind, title: str, reusable: bool = False) -> None:
        self._kind: ToolKind = kind
        self._title = title
        self._reusable = reusable

    def __call__(self, function: Callable[[G, A], Answer[D]]) -> Tool[A, D]:
        description, arguments, returned = read_signature(function)
        generics = getattr(returned, "__pydantic_generic_metadata__", {})
        if generics.get("origin") is not Answer:
            raise TypeError(f"Annotate {function.__name__} as returning Answer[YourData].")
        data = generics["args"][0]
        return Tool(
            function.__name__,
            self._title,
            description,
            self._kind,
            arguments,
            data,
            function,
            self._reusable,
        )


def tool(title: str, *, reusable: bool = False) -> _Declare[Reader]:
    """Declare `(world: Reader, arguments) -> Answer[Data]` as a tool that changes nothing."""
    return _Declare("read", title, reusable)


def write_tool(title: str) -> _Declare[World]:
    """Declare `(world: World, arguments) -> Answer[Data]` as a tool that changes the sandbox."""
    return _Declare("write", title)


def what_if(title: str, *, reusable: bool = False) -> _Declare[Fork]:
    """Declare `(fork: Fork, arguments) -> Answer[Data]` as a tool that gets a fork of its own."""
    return _Declare("what_if", title, reusable)


def read_signature(function: Callable[..., Any]) -> tuple[str, Any, Any]:
    """A tool's or a procedure's description, its arguments' model and its return type."""
    name, hints = function.__name__, get_type_hints(function)
    parameters = [n for n, p in signature(function).parameters.items() if p.kind != p.KEYWORD_ONLY]
    arguments = hints.get(parameters[1]) if len(parameters) == 2 else None
    if not (isinstance(arguments, type) and issubclass(arguments, BaseModel)):
        raise TypeError(f"{name} takes two parameters, the second annotated with its Arguments.")
    if not (description := getdoc(function)):
        raise TypeError(f"Give {name} a docstring: people and models read it as its description.")
    return description, arguments, hints.get("return")
