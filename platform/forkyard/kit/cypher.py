"""A visitor's own writing Cypher, as one logged event that holds the change and not the query.

It suits a world in which every node has the label `_Node`, and every node and edge an integer
`_key` from 1 to below `KEYS_PER_EVENT`. Visitors' queries see neither.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from forkyard.errors import BadInput
from forkyard.graph.indexes import Index
from forkyard.graph.statement import NAME, Row
from forkyard.isolated.changes import (
    MAX_ELEMENTS,
    MAX_LABELS_AND_TYPES,
    MAX_PROPERTY_KEYS,
    ChangeRefused,
)
from forkyard.isolated.queries import Outcome
from forkyard.kit.models import Arguments, Data, dump, parse
from forkyard.kit.rows import Rows
from forkyard.kit.wording import counted, listing
from forkyard.kit.world import Reader, World
from forkyard.worlds.log import Write, stored_form

NODE, KEY = "_Node", "_key"
INDEX = Index(NODE, KEY)
RESERVED = frozenset({NODE, KEY, "_Event", "_Log"})
KEYS_PER_EVENT = 1_000_000
"""What event `seq` makes has the keys from `seq` times this."""
MAX_NAME_BYTES = 512
MAX_NAMES = 50
MAX_BYTES = 2**20
ROWS_KEPT_BYTES = 32_000
QUERY_KEPT = 10_000


def _usable(name: str) -> str:
    if name in RESERVED:
        raise ValueError(f"{name} is a name that the sandbox keeps for itself")
    if not NAME.fullmatch(name) or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"a name has 1 to {MAX_NAME_BYTES} bytes, and no backtick")
    return name


def _storable(value: Any) -> Any:
    if isinstance(value, list):
        return [_storable(each) for each in value]
    if not isinstance(value, bool | int | float | str):
        raise ValueError("a property is text, a number, a boolean or a list of them")
    return value


Name = Annotated[str, AfterValidator(_usable)]
Key = Annotated[int, Field(ge=-MAX_ELEMENTS, lt=2**53)]


class TypedValue(Arguments):
    kind: Literal["date", "localtime", "localdatetime", "duration", "point", "vecf32"]
    value: Annotated[str, Field(max_length=40)] | dict[str, int | float] | list[float]


class Settings(Arguments):
    key: Key
    properties: dict[
        Name, Annotated[Any, AfterValidator(lambda v: v if v is None else _storable(v))]
    ]
    """Null removes one."""
    typed: dict[Name, TypedValue]


class NodeChange(Settings):
    labels: dict[Name, bool]
    """Whether each is put on or taken off."""


class EdgeChange(Settings):
    start: Key


class NewEdge(EdgeChange):
    end: Key


class DeletedEdge(Arguments):
    key: Key
    start: Key


class Tally(Data):
    nodes_created: int = 0
    nodes_changed: int = 0
    nodes_deleted: int = 0
    edges_created: int = 0
    edges_changed: int = 0
    edges_deleted: int = 0

    @property
    def total(self) -> int:
        return sum(count for _, count in self)

    def __str__(self) -> str:
        split = ((name.split("_"), count) for name, count in self if count)
        return listing([f"{counted(n, what[:-1])} {verb}" for (what, verb), n in split], 6)


class Change(Arguments):
    """New nodes have the keys -1, -2 and so on, and so have new edges."""

    cypher: str = Field(max_length=QUERY_KEPT, description="For people to read. It is never run.")
    returned: str = Field("", max_length=2 * ROWS_KEPT_BYTES, description="Its rows, as JSON.")
    deleted_edges: list[DeletedEdge] = []
    deleted_nodes: list[Key] = []
    nodes: list[NodeChange] = []
    edges: list[EdgeChange] = []
    new_nodes: list[NodeChange] = []
    new_edges: dict[Name, list[NewEdge]] = {}

    @property
    def tally(self) -> Tally:
        return Tally(
            nodes_created=len(self.new_nodes),
            nodes_changed=len(self.nodes),
            nodes_deleted=len(self.deleted_nodes),
            edges_created=sum(map(len, self.new_edges.values())),
            edges_changed=len(self.edges),
            edges_deleted=len(self.deleted_edges),
        )

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        new_edges = [edge for edges in self.new_edges.values() for edge in edges]
        for new in self.new_nodes, new_edges:
            if sorted(-each.key for each in new) != list(range(1, len(new) + 1)):
                raise ValueError("new keys must count down from -1")
        if self.tally.total > 2 * MAX_ELEMENTS:
            raise ValueError("it changes too many nodes and edges")
        values = dump(self)
        if len(stored_form(values)) > MAX_BYTES:
            raise ValueError(f"it takes over {MAX_BYTES:,} bytes. Make it in parts")
        if len(_cypher_for(values)[1]) > MAX_NAMES:
            raise ValueError(f"it sets over {MAX_NAMES} labels and types. Make it in parts")
        return self


class Difference(Data):
    kind: Literal["added", "removed", "changed"]
    subject: str
    before: str | None
    after: str | None


class Changed(Rows):
    tally: Tally = Tally()
    differences: list[Difference] = Field([], description="The first of them, for a trial.")


def _key(given: str) -> str:
    return f"CASE WHEN {given} < 0 THEN seq * {KEYS_PER_EVENT} - {given} ELSE {given} END"


def _edges_of(parameter: str) -> str:
    """Joins by grouping, since a search for each among parallel edges would be quadratic.

    The last WITH makes an edge of the aggregate again, which SET needs.
    """
    return f"""CALL {{
    UNWIND ${parameter} AS row WITH DISTINCT row.start AS start
    MATCH (:_Node {{_key: start}})-[edge]->() RETURN edge._key AS key, edge, null AS row
    UNION ALL UNWIND ${parameter} AS row RETURN row.key AS key, null AS edge, row
  }}
  WITH key, collect(edge)[0] AS it, collect(row)[0] AS row
  WITH it, row WHERE it IS NOT NULL AND row IS NOT NULL"""


def _cypher_for(change: Row) -> tuple[str, Sequence[str]]:
    """The Cypher of the parts that a change has, and the names that it needs."""
    names: dict[str, int] = {}

    def named(name: str) -> str:
        return f"`{names.setdefault(name, len(names))}`"

    def settings(rows: Iterable[Row]) -> str:
        clauses = {"SET it += row.properties": None}
        for row in rows:
            for label, on in row.get("labels", {}).items():
                wanted = f"[given IN [row.labels.{named(label)}] WHERE given = {str(on).lower()}]"
                action = f"{'SET' if on else 'REMOVE'} it:{named(label)}"
                clauses[f"FOREACH (each IN {wanted} | {action})"] = None
            for key, typed in row["typed"].items():
                wanted = f"[given IN [row.typed.{named(key)}] WHERE given.kind = '{typed['kind']}']"
                action = f"SET it.{named(key)} = {typed['kind']}(each.value)"
                clauses[f"FOREACH (each IN {wanted} | {action})"] = None
        return "\n  ".join(clauses)

    parts = {
        "deleted_edges": f"{_edges_of('deleted_edges')}\n  DELETE it",
        "deleted_nodes": "UNWIND $deleted_nodes AS key MATCH (it:_Node {_key: key}) DELETE it",
        "nodes": "UNWIND $nodes AS row MATCH (it:_Node {_key: row.key})\n  "
        + settings(change["nodes"]),
        "edges": f"{_edges_of('edges')}\n  {settings(change['edges'])}",
        "new_nodes": "WITH seq UNWIND $new_nodes AS row\n  "
        f"CREATE (it:_Node {{_key: {_key('row.key')}}})\n  {settings(change['new_nodes'])}",
    }
    steps = [cypher for part, cypher in parts.items() if change[part]]
    steps += (
        f"""WITH seq UNWIND $new_edges.{named(kind)} AS row
  WITH row, {_key("row.start")} AS start,
       {_key("row.end")} AS finish, seq * {KEYS_PER_EVENT} - row.key AS key
  MATCH (a:_Node {{_key: start}}) WITH row, key, a, finish
  MATCH (b:_Node {{_key: finish}})
  CREATE (a)-[it:{named(kind)} {{_key: key}}]->(b)
  {settings(rows)}"""
        for kind, rows in change["new_edges"].items()
    )
    # A query is held to lower limits. These are for a bundle, which may say anything.
    lines = [
        "CALL db.meta.stats() YIELD labelCount, relTypeCount, propertyKeyCount",
        f"WITH seq, labelCount + relTypeCount < {2 * MAX_LABELS_AND_TYPES}",
        f"  AND propertyKeyCount < {2 * MAX_PROPERTY_KEYS} AS has_room WHERE has_room",
        *(f"CALL {{\n  {step}\n  RETURN count(*) AS part{n}\n}}" for n, step in enumerate(steps)),
        f"RETURN {{changed: {' + '.join(f'part{n}' for n in range(len(steps))) or 0}}} AS result",
    ]
    return "\n".join(lines), list(names)


_ROW = {"labels": {"On": True, "Off": False}, "typed": {"day": {"kind": "date"}}}
_SAMPLE = dict.fromkeys(("deleted_edges", "deleted_nodes", "nodes", "new_nodes"), (_ROW,))
_EDGES: list[Row] = [{"typed": {}}]

APPLY = Write(
    "cypher.change",
    Change,
    _cypher_for(_SAMPLE | {"edges": _EDGES, "new_edges": {"TYPE": _EDGES}})[0],
    says=lambda change, _: f"Ran Cypher: {change.tally}",
    varying=_cypher_for,
)


def try_change(world: Reader, cypher: str) -> Changed:
    """What a query would change. The world stays as it is."""
    outcome = world.try_query(cypher)
    found = outcome.changes.differences if outcome.changes else []
    return Changed(
        **dict(Rows.of(outcome)),
        tally=_change(cypher, outcome).tally,
        differences=[Difference(**each._asdict()) for each in found],
    )


def make_change(world: World, cypher: str) -> Changed:
    """Run a query apart, and log what it changed. List `APPLY` among the scenario's queries."""
    if event := world.already_written():
        change = Change.model_validate(event.parameters)
    else:
        outcome = world.try_query(cypher)
        if not (change := _change(cypher, outcome)).tally.total:
            return Changed(**dict(Rows.of(outcome)))
        if world.write(APPLY, change, after=outcome.seq) is None:
            raise ChangeRefused("This sandbox has too many labels, types or property keys.")
        # If the same request got in first, its change is the one that counts.
        if event := world.already_written():
            change = Change.model_validate(event.parameters)
    return Changed(**dict(Rows.model_validate_json(change.returned)), tally=change.tally)


def _change(cypher: str, outcome: Outcome) -> Change:
    rows = Rows.of(outcome)
    while len(rows.model_dump_json()) > ROWS_KEPT_BYTES:
        columns, kept = rows.columns if rows.rows else [], rows.rows[: len(rows.rows) // 2]
        rows = Rows(columns=columns, rows=kept, cut=True, cut_by="size")
    said = {"cypher": cypher.strip()[:QUERY_KEPT], "returned": rows.model_dump_json()}
    try:
        return parse(Change, said | (outcome.changes.parts if outcome.changes else {}))
    except BadInput as refusal:
        faults = refusal.extra.get("errors")
        cause = f"{faults[0]['detail']}." if faults else refusal.detail
        code = "change_too_large" if "in parts" in cause else "change_not_allowed"
        raise ChangeRefused(f"This change can't be kept: {cause}", code) from None
