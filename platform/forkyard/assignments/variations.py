"""Hidden variations of a world, on which a typed-in answer or a lucky query goes wrong.

They build on each other. So that an honest query still agrees with the solution, all that joins two
nodes goes together, a value changes wherever it stands, and what the task names is spared.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.world import World
from forkyard.graph.statement import NAME, Statement

Rows = list[list[Any]]

MAX_VALUES = 50

_NAMED = "size([k IN keys({0}) WHERE {0}[k] IN $named]) > 0"
_CHANCE = "((({0}) * $factor + $shift) % 1009 * 31 + $shift) % 100"
_PAIR = _CHANCE.format("id(a) + id(b) + id(a) * id(b) % 997")
_THIN = [
    f"MATCH (a)-[r]->(b) WHERE {_PAIR} < 10 DELETE r",
    # A label of a node or two holds settings, which a query may join or not.
    f"""MATCH (n) WITH labels(n) AS labels, collect(n) AS alike WHERE size(alike) > 2
    UNWIND alike AS n WITH n WHERE {_CHANCE.format("id(n)")} < 12 AND NOT {_NAMED.format("n")}
    DELETE n""",
]
_CUT_NEAR_NAMED = f"""
    MATCH (a) WHERE {_NAMED.format("a")}
    MATCH (a)-[r]-(b) WITH a, type(r) AS type, b, collect(r) AS joins ORDER BY {_PAIR}
    WITH a, type, collect(joins) AS near
    UNWIND near[..size(near) / 3 + 1] AS joins UNWIND joins AS r WITH DISTINCT r DELETE r"""
_REMOVE = [
    f"""MATCH (n) WHERE (id(n) = $node OR size([k IN keys(n) WHERE n[k] = $text]) > 0)
    AND NOT {_NAMED.format("n")} DELETE n""",
    "MATCH ()-[r]->() WHERE size([k IN keys(r) WHERE r[k] = $text]) > 0 DELETE r",
]
_ELEMENTS = "MATCH (e)", "MATCH ()-[e]->()"
_LITERAL = re.compile(r"'((?:[^'\\]|\\.)*)'|\"((?:[^\"\\]|\\.)*)\"|\bid\s*[:=]\s*(\d+)")


def vary(
    world: World, task: TaskSpec, values: Mapping[str, Any], seed: str, latest: Callable[[], Rows]
) -> Iterator[None]:
    """Change the world, and pause after each variation. `latest` gives the solution's rows."""
    random, first = Random(seed), latest()
    for cypher in task.variations:
        world.change(cypher, values)
        yield
    if not task.vary:
        return
    solution = task.solution or ""
    literals = (a or b or (n and int(n)) for a, b, n in _LITERAL.findall(solution))
    named = [*literals, *_leaves(list(values.values()))]
    drawn = {"named": named, "factor": random.randrange(101, 997), "shift": random.randrange(1000)}
    for cypher in _THIN:
        world.change(cypher, drawn)
    yield
    # Deleting leaves a value that is only looked up as it was.
    if kept := [each for each in _leaves(first) if each in _leaves(latest()) and each not in named]:
        _change_values(world, kept[:MAX_VALUES], set(re.findall(r"\w+", solution)), random)
        yield
    answer = _leaves(latest())
    text = next((each for each in answer if isinstance(each, str) and each not in named), None)
    node = next((each["id"] for each in answer if isinstance(each, dict)), None)
    if named:
        world.change(_CUT_NEAR_NAMED, drawn)
        yield
    if text is not None or node is not None:
        for cypher in _REMOVE:
            world.change(cypher, drawn | {"text": text, "node": node})
        yield


def _leaves(value: Any) -> list[Any]:
    """The first text, numbers and nodes in it."""
    if isinstance(value, list):
        return [leaf for each in value[:MAX_VALUES] for leaf in _leaves(each)][:MAX_VALUES]
    if isinstance(value, dict):
        return [value] if value.get("$type") == "node" else []
    return [] if value is None or isinstance(value, bool) else [value]


def _change_values(world: World, kept: list[Any], words: set[str], random: Random) -> None:
    """Text changes in every property, and a number only in those that the solution mentions."""
    texts = [each for each in kept if isinstance(each, str)]
    numbers = [each for each in kept if isinstance(each, int | float)]
    given = {"texts": texts, "numbers": numbers, "more": random.randint(1, 9)}
    for match in _ELEMENTS:
        holding = (
            f"{match} UNWIND keys(e) AS k WITH k, e[k] AS v WHERE v IN $texts OR v IN $numbers"
        )
        for key, is_text in world.query(f"{holding} RETURN DISTINCT k, v IN $texts", given).rows:
            if NAME.fullmatch(key) and (is_text or key in words):
                among, more = (
                    ("$texts", "' ' + toString($more)") if is_text else ("$numbers", "$more")
                )
                cypher = f"{match} WHERE [e.`0`][0] IN {among} SET e.`0` = e.`0` + {more}"
                world.change(Statement("variation", cypher).with_names([key]).cypher, given)
