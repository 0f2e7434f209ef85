"""The client pastes parameters into the query's text, so only values that survive that may pass."""

import math
import re
from collections.abc import Mapping
from typing import Any

from falkordb.helpers import stringify_param_value

from forkyard.errors import BadInput

MAX_DEPTH = 16
_INT64 = range(-(2**63), 2**63)
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")


def check_parameters(parameters: Mapping[str, Any]) -> None:
    """Refuse anything but plain JSON with finite floats, 64-bit integers and well-formed text."""
    for name, value in parameters.items():
        _check(value, name, 0)


def as_header(parameters: Mapping[str, Any]) -> str:
    """The checked parameters, as the text that goes before a statement."""
    _check(dict.fromkeys(parameters), "The list of parameters", 0)
    check_parameters(parameters)
    pairs = (f"`{name}`={_literal(value)} " for name, value in parameters.items())
    return f"CYPHER {''.join(pairs)}"


def _literal(value: Any) -> str:
    return str(value) if _is_integer_list(value) else str(stringify_param_value(value))


def _is_integer_list(value: Any) -> bool:
    """Long ones are common, and can be checked and written without a call for each number."""
    return type(value) is list and set(map(type, value)) == {int}


def _check(value: Any, name: str, depth: int) -> None:
    if isinstance(value, str):
        if _UNSENDABLE.search(value):
            raise BadInput(f"{name} holds a NUL character or broken Unicode.")
    elif value is None or isinstance(value, bool):
        return
    elif type(value) is int:
        if value not in _INT64:
            raise BadInput(f"{name} holds a number too large for 64 bits.")
    elif type(value) is float:
        if not math.isfinite(value):
            raise BadInput(f"{name} holds NaN or infinity.")
    elif depth >= MAX_DEPTH:
        raise BadInput(f"{name} is nested more than {MAX_DEPTH} levels deep.")
    elif isinstance(value, list | tuple):
        for item in (min(value), max(value)) if _is_integer_list(value) else value:
            _check(item, name, depth + 1)
    elif isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(key, str) or not key or "`" in key or _UNSENDABLE.search(key):
                raise BadInput(f"{name} has a key that is empty, or holds a backtick or NUL.")
            _check(item, name, depth + 1)
    else:
        raise TypeError(f"Parameter {name} holds a {type(value).__name__}; pass plain JSON values.")
