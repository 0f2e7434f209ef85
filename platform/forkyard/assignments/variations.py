"""Hidden variations of a world, on which a typed-in answer or a lucky query goes wrong.

They build on each other. So that an honest query still agrees with the solution, all that joins two
nodes goes together, a value changes wherever it stands, and a node that the task names is spared.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, Literal

from forkyard.assignments.query_text import constants, keys_and_types
from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.world import MAX_ROWS, World
from forkyard.graph.statement import NAME, Statement

Rows = list[list[Any]]
Author = Literal["instructor", "site"]

MAX_VALUES = 50

# A value that many nodes of a label hold, such as a flight's origin, names none of them.
_HOLDING_NAMED = """
    MATCH (n) UNWIND keys(n) AS k WITH n, k, n[k] AS v WHERE v IN $named
    WITH labels(n) AS labels, k, v, collect(id(n)) AS ids RETURN ids"""
_CHANCE = "((({0}) * $factor + $shift) % 1009 * 31 + $shift) % 100"
_PAIR = _CHANCE.format("id(a) + id(b) + id(a) * id(b) % 997")
_THIN = [
    f"MATCH (a)-[r]->(b) WHERE {_PAIR} < 10 DELETE r",
    # A label of a node or two holds settings, which a query may join or not.
    f"""MATCH (n) WITH labels(n) AS labels, collect(n) AS alike WHERE size(alike) > 2
    UNWIND alike AS n WITH n WHERE {_CHANCE.format("id(n)")} < 12 AND NOT id(n) IN $spared
    DELETE n""",
]
_CUT_NEAR_NAMED = f"""
    MATCH (a) WHERE id(a) IN $spared
    MATCH (a)-[r]-(b) WITH a, type(r) AS type, b, collect(r) AS joins ORDER BY {_PAIR}
    WITH a, type, collect(joins) AS near
    UNWIND near[..size(near) / 3 + 1] AS joins UNWIND joins AS r WITH DISTINCT r DELETE r"""
_REMOVE_SOME = "MATCH (n) WHERE id(n) IN $some DELETE n"
_HOLDS = "size([k IN keys(e) WHERE e[k] = $text OR (k IN $words AND e[k] = $number)]) > 0"
_REMOVE = [
    f"MATCH (e) WHERE (id(e) = $node OR {_HOLDS}) AND NOT id(e) IN $spared DELETE e",
    f"MATCH ()-[e]->() WHERE {_HOLDS} DELETE e",
]
_LISTS_OF_SPARED = """
    MATCH (n) WHERE id(n) IN $spared UNWIND keys(n) AS k
    WITH k, n[k] AS v WHERE k IN $words AND typeOf(v) = 'List' RETURN DISTINCT k"""
_LENGTHEN = "MATCH (n) WHERE id(n) IN $spared AND typeOf(n.`0`) = 'List' SET n.`0` = n.`0` + ['?']"
# An empty graph comes last, since there a typed-in value after any MATCH gives no rows too.
_LAST_RESORTS = [
    "MATCH (n)-[r]-() WHERE id(n) IN $spared WITH DISTINCT r DELETE r",
    """MATCH (n) WHERE NOT id(n) IN $spared WITH labels(n) AS labels, collect(n) AS alike
    UNWIND alike[1..] AS n DELETE n""",
    "MATCH (n) WHERE id(n) IN $spared DELETE n",
    "MATCH (n) DELETE n",
]
_CHANGE_SPARED = """
    MATCH (n) WHERE id(n) IN $spared WITH n, n.`0` AS v, typeOf(n.`0`) AS type
    WHERE type IN ['List', 'String', 'Integer', 'Float'] AND NOT v IN $named
    SET n.`0` = v + CASE type WHEN 'List' THEN ['?'] WHEN 'String' THEN '?' ELSE 1 END"""
_KEEP_SPARED = "MATCH (n) WHERE NOT id(n) IN $spared DELETE n"
_ELEMENTS = "MATCH (e)", "MATCH ()-[e]->()"
_LITERAL = re.compile(r"'((?:[^'\\]|\\.)*)'|\"((?:[^\"\\]|\\.)*)\"|\bid\s*[:=]\s*(\d+)")


def vary(
    world: World, task: TaskSpec, values: Mapping[str, Any], seed: str, latest: Callable[[], Rows]
) -> Iterator[Author]:
    """Change the world, and pause after each variation. `latest` gives the solution's rows."""
    first = latest()
    for cypher in task.variations:
        world.change(cypher, values)
        yield "instructor"
    if task.vary:
        for _ in _made(world, task.solution or "", values, Random(seed), first, latest):
            yield "site"


def other_data_read(world: World, solution: str, cypher: str, given: str) -> set[str]:
    """The keys and types that only `cypher` reads, if it has no constant beyond those `given`.

    A dataset may say one thing twice, as with a flight's `tail` and its NEXT_LEG. The variations
    made here can change one and not the other, so such a query can't be held to them.
    """
    if any(each not in given for each in constants(cypher) - {"0", "1"}):
        return set()
    others = keys_and_types(cypher) - keys_and_types(solution) - {"id", "name"}
    listed = (
        world.query(f"CALL db.{each}()", {}) for each in ("propertyKeys", "relationshipTypes")
    )
    return others & {row[0] for each in listed for row in each.rows}


def change_named(world: World, solution: str, values: Mapping[str, Any], keys: set[str]) -> None:
    """Change these properties of the nodes that the task names, except what names them."""
    named, _, spared = _named(world, solution, values)
    for key in sorted(keys):
        cypher = Statement("variation", _CHANGE_SPARED).with_names([key]).cypher
        world.change(cypher, {"spared": spared, "named": named})


def keep_only_named(world: World, solution: str, values: Mapping[str, Any]) -> None:
    world.change(_KEEP_SPARED, {"spared": _named(world, solution, values)[2]})


def _named(
    world: World, solution: str, values: Mapping[str, Any]
) -> tuple[list[Any], list[list[int]], list[int]]:
    """The task's values, the groups of nodes that hold one, and the nodes that hold one alone."""
    literals = (a or b or (n and int(n)) for a, b, n in _LITERAL.findall(solution))
    named = [*literals, *_leaves(list(values.values()))]
    groups = [ids for (ids,) in world.query(_HOLDING_NAMED, {"named": named}).rows] if named else []
    return named, groups, [ids[0] for ids in groups if len(ids) == 1]


def _made(
    world: World,
    solution: str,
    values: Mapping[str, Any],
    random: Random,
    first: Rows,
    latest: Callable[[], Rows],
) -> Iterator[None]:
    (named, groups, spared), words = _named(world, solution, values), keys_and_types(solution)
    drawn = {"factor": random.randrange(101, 997), "shift": random.randrange(1000)}
    sent = drawn | {"spared": spared, "words": sorted(words)}
    for cypher in _THIN:
        world.change(cypher, sent)
    yield
    answer = [each for each in _leaves(latest()) if each not in named]
    parts = {
        "text": next((each for each in answer if isinstance(each, str)), None),
        "number": next((each for each in answer if isinstance(each, int | float)), None),
        "node": next((each["id"] for each in answer if isinstance(each, dict)), None),
    }
    if groups:
        some = {each for ids in groups for each in random.sample(ids, len(ids) // 3 + 1)}
        world.change(_CUT_NEAR_NAMED, sent)
        world.change(_REMOVE_SOME, {"some": sorted(some - set(spared))[:MAX_ROWS]})
        yield
    if answer:
        for cypher in _REMOVE:
            world.change(cypher, sent | parts)
        yield
    # Deleting leaves a value that is only looked up as it was.
    if kept := [each for each in _leaves(first) if each in _leaves(latest()) and each not in named]:
        _change_values(world, kept[:MAX_VALUES], words, random)
        yield
    if latest() == first:
        for (key,) in world.query(_LISTS_OF_SPARED, sent).rows:
            world.change(Statement("variation", _LENGTHEN).with_names([key]).cypher, sent)
        yield
    for cypher in _LAST_RESORTS:
        if latest() == first:
            world.change(cypher, sent)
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
