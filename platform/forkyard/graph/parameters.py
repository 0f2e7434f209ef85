"""The client pastes parameters into the query's text, so only values that survive that may pass."""

import math
import re
from collections.abc import Mapping
from typing import Any

from falkordb.helpers import quote_string

from forkyard.errors import BadInput

MAX_DEPTH = 16
_INT64 = range(-(2**63), 2**63)
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")


def check_parameters(parameters: Mapping[str, Any]) -> None:
    """Refuse anything but plain JSON with finite floats, 64-bit integers and well-formed text."""
    for name, value in parameters.items():
        _literal(value, name, 0)


def as_header(parameters: Mapping[str, Any]) -> str:
    """The checked parameters, as the text that goes before a statement."""
    _literal(dict.fromkeys(parameters), "The list of parameters", 0)
    pairs = (f"`{name}`={_literal(value, name, 0)} " for name, value in parameters.items())
    return f"CYPHER {''.join(pairs)}"


def _literal(value: Any, name: str, depth: int) -> str:
    """Checks and writes in one pass: a template's load has hundreds of thousands of values."""
    if isinstance(value, str):
        if _UNSENDABLE.search(value):
            raise BadInput(f"{name} holds a NUL character or broken Unicode.")
        return str(quote_string(value))
    if type(value) is int:
        if value not in _INT64:
            raise BadInput(f"{name} holds a number too large for 64 bits.")
        return str(value)
    if value is None:
        return "null"
    if type(value) is bool:
        return str(value)
    if type(value) is float:
        if not math.isfinite(value):
            raise BadInput(f"{name} holds NaN or infinity.")
        return str(value)
    if depth >= MAX_DEPTH:
        raise BadInput(f"{name} is nested more than {MAX_DEPTH} levels deep.")
    if isinstance(value, list | tuple):
        if _is_integer_list(value):
            return str(value)
        return f"[{','.join([_literal(item, name, depth + 1) for item in value])}]"
    if isinstance(value, dict):
        pairs = []
        for key, item in value.items():
            if not isinstance(key, str) or not key or "`" in key or _UNSENDABLE.search(key):
                raise BadInput(f"{name} has a key that is empty, or holds a backtick or NUL.")
            pairs.append(f"`{key!s}`:{_literal(item, name, depth + 1)}")
        return f"{{{','.join(pairs)}}}"
    raise TypeError(f"Parameter {name} holds a {type(value).__name__}; pass plain JSON values.")


def _is_integer_list(value: Any) -> bool:
    """Long lists of integers are common, and need no call for each number."""
    integers = type(value) is list and set(map(type, value)) == {int}
    return integers and min(value) in _INT64 and max(value) in _INT64
