"""FalkorDB's complaints about a query, in plain words and with their place."""

import re
from typing import Any

from forkyard.errors import BadInput
from forkyard.isolated.plans import ONLY_READS

CAUSE_LENGTH = 400

_SYNTAX = re.compile(
    r"errMsg: (.*?) line: (\d+), column: (\d+), offset: (\d+) errCtx: (.*) errCtxOffset: (\d+)",
    re.S,
)
_NAMED = re.compile(r"'(.+)' not defined|Unknown function '(.+)'|Procedure `(.+)` is not regis")


def refusal_for(message: str, cypher: str, start: int) -> BadInput:
    """The engine was given `cypher` from `start` on. The refusal's `offset` is in all of it."""
    if "only on read-only queries" in message:
        return BadInput(ONLY_READS, code="query_not_allowed")
    sent, offset = cypher[start:], None
    if found := _SYNTAX.match(message):
        offset = start + _offset(sent, int(found[4]), found[5], int(found[6]))
        line, column = cypher.count("\n", 0, offset) + 1, offset - cypher.rfind("\n", 0, offset)
        expected = found[1][: CAUSE_LENGTH // 2]
        message = f"{expected}, at line {line}, column {column}, in: {found[5]}"
    elif named := _NAMED.match(message):
        word = re.search(rf"(?<![\w.]){re.escape(named[named.lastindex or 0])}\b", sent)
        offset = start + word.start() if word else None
    elif message.startswith("Missing parameters"):
        message = "a $parameter has no value. Begin with CYPHER name=value, or write the value in"
    place: dict[str, Any] = {} if offset is None else {"offset": offset}
    detail = f"FalkorDB can't run this query: {message[:CAUSE_LENGTH].rstrip('. ')}."
    return BadInput(detail, code="bad_cypher", **place)


def _offset(sent: str, bytes_in: int, context: str, bytes_in_context: int) -> int:
    """The engine counts bytes, from the end of any header of parameters."""
    text = sent.encode()
    if sent[:6].upper() == "CYPHER":
        before = context.encode()[:bytes_in_context].removeprefix(b"...")
        near = text.find(context.removeprefix("...").removesuffix("...").encode())
        bytes_in = max(near, 0) + len(before)
    return len(text[:bytes_in].decode(errors="ignore"))
