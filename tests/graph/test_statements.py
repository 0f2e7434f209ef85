"""Traps of the engine that show only now and then, and so are looked for in the source."""

import ast
import re

import pytest

from support.stack import ROOT

PROJECTION = re.compile(
    r"\b(?:WITH|RETURN)\b(.*?)(?=\b(?:WITH|RETURN|MATCH|CALL|UNWIND|SET|FOREACH|WHERE)\b|$)", re.S
)
AGGREGATE = re.compile(r"\b(collect|count|sum|min|max|avg)\(")


def groups_by_the_clock(cypher):
    """The clock is read for each row, so the rows fall into two groups when it ticks."""
    return any(
        "timestamp()" in items and AGGREGATE.search(items) for items in PROJECTION.findall(cypher)
    )


@pytest.mark.parametrize(
    ("cypher", "expected"),
    [
        ("MATCH (t) WITH collect(t) AS ts, timestamp() AS now RETURN now", True),
        ("MATCH (t) RETURN timestamp() AS now,\n count(t) AS n", True),
        ("MATCH (t) WITH collect(t) AS ts WITH ts, timestamp() AS now RETURN now", False),
    ],
)
def test_grouping_by_the_clock_is_recognised(cypher, expected):
    assert groups_by_the_clock(cypher) is expected


def test_no_statement_groups_by_the_clock():
    texts = [
        node.value
        for folder in ("platform", "scenarios")
        for file in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Constant) and "timestamp()" in str(node.value)
    ]
    assert texts != []
    assert [text for text in texts if groups_by_the_clock(text)] == []
