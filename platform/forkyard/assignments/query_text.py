"""What can be told from a query's text, without parsing it."""

import re

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_STRING_OR_COMMENT = re.compile(rf"({_STRING}|`[^`]*`)|//[^\n]*|/\*.*?\*/", re.S)
_CONSTANT = re.compile(rf"{_STRING}|(?<![\w$])\d+(?:\.\d+)?", re.S)
_KEY_OR_TYPE = re.compile(r"[.:|]\s*`?(\w+)|(\w+)`?\s*:")


def without_comments(cypher: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", cypher)


def constants(cypher: str) -> set[str]:
    """Its strings, without their quotes, and its numbers."""
    found = _CONSTANT.findall(without_comments(cypher))
    return {re.sub(r"\\(.)", r"\1", each[1:-1]) if each[0] in "'\"" else each for each in found}


def keys_and_types(cypher: str) -> set[str]:
    """The words that stand where a property's key, a label or an edge's type can."""
    bare = re.sub(_STRING, "''", without_comments(cypher))
    return {after or before for after, before in _KEY_OR_TYPE.findall(bare)}
