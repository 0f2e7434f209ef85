"""Describes a sandbox's labels, relationships and properties, for someone writing a query."""

from collections import defaultdict

from forkyard.console.queries import SANDBOX, graph_named
from forkyard.console.records import (
    ConsoleLimits,
    Ends,
    ExampleInfo,
    LabelInfo,
    PropertyInfo,
    RelationshipInfo,
    Schema,
)
from forkyard.core.services import Services
from forkyard.graph.statement import Row, Statement
from forkyard.kit.cypher import KEY, NODE
from forkyard.runs.tool_execution import read_at_one_revision
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.tenant_lock import tenant_lock

_WORLD = "MATCH (n) WHERE NOT n:_Event AND NOT n:_Log"
_LABELS = Statement(
    "console.labels", f"{_WORLD} UNWIND labels(n) AS name RETURN name, count(n) AS count"
)
_NODE_KEYS = Statement(
    "console.node_keys",
    f"""
    {_WORLD}
    UNWIND keys(n) AS key
    WITH DISTINCT labels(n) AS names, key, typeOf(n[key]) AS type
    UNWIND names AS name
    RETURN name, key, type
    """,
)
_JOINS = Statement(
    "console.joins",
    """
    MATCH (a)-[r]->(b)
    RETURN type(r) AS name, labels(a) AS start, labels(b) AS finish, count(r) AS count
    """,
)
_RELATIONSHIP_KEYS = Statement(
    "console.relationship_keys",
    """
    MATCH ()-[r]->()
    UNWIND keys(r) AS key
    RETURN DISTINCT type(r) AS name, key, typeOf(r[key]) AS type
    """,
)


def describe_schema(services: Services, sandbox: Sandbox, name: str = SANDBOX) -> Schema:
    config, graph = services.store.config, graph_named(sandbox, name)

    def read(revision: int) -> Schema:
        labels, node_keys, joins, relationship_keys = (
            [r for r in graph.read(each).rows if r["name"] != NODE and r.get("key") != KEY]
            for each in (_LABELS, _NODE_KEYS, _JOINS, _RELATIONSHIP_KEYS)
        )
        return Schema(
            revision=revision,
            labels=[
                LabelInfo(**row, properties=_properties(node_keys, row["name"]))
                for row in sorted(labels, key=lambda row: row["name"])
            ],
            relationships=[
                _relationship(kind, joins, relationship_keys)
                for kind in sorted({row["name"] for row in joins})
            ],
            examples=[
                ExampleInfo(title=e.title, cypher=e.cypher)
                for e in services.scenario_of(sandbox).examples
                if name == SANDBOX
            ],
            graphs=[SANDBOX, *sandbox.template.shared],
            limits=ConsoleLimits(
                seconds=config.console_seconds,
                rows=config.console_rows,
                characters=config.console_characters,
            ),
        )

    with tenant_lock(services.store, sandbox.owner):
        return read_at_one_revision(sandbox, read)


def _relationship(name: str, all_joins: list[Row], keys: list[Row]) -> RelationshipInfo:
    joins = [
        Ends(start=_joined(row["start"]), end=_joined(row["finish"]), count=row["count"])
        for row in all_joins
        if row["name"] == name
    ]
    return RelationshipInfo(
        name=name,
        count=sum(join.count for join in joins),
        properties=_properties(keys, name),
        joins=sorted(joins, key=lambda join: (-join.count, join.start, join.end)),
    )


def _joined(labels: list[str]) -> str:
    return ":".join(label for label in labels if label != NODE)


def _properties(keys: list[Row], name: str) -> list[PropertyInfo]:
    types = defaultdict[str, set[str]](set)
    for row in keys:
        if row["name"] == name:
            types[row["key"]].add(row["type"])
    return [PropertyInfo(name=key, types=sorted(types[key])) for key in sorted(types)]
