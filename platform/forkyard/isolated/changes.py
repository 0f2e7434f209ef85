"""What a query changed, found by comparing its graph before and after."""

import itertools
import json
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from forkyard.errors import BadInput
from forkyard.graph.statement import Row
from forkyard.isolated.floats import Written
from forkyard.isolated.plans import NO_INDEXES
from forkyard.isolated.values import Kind, Names, moment

MAX_ELEMENTS = 10_000
MAX_LABELS_AND_TYPES = 200
MAX_PROPERTY_KEYS = 1000
DIFFERENCES_SHOWN = 200
TEXT_SHOWN = 300


class Snapshot(NamedTuple):
    """Nodes and edges in FalkorDB's compact format, by the engine's id."""

    nodes: dict[int, list[Any]]
    edges: dict[int, list[Any]]
    indexes: list[Any]


class Difference(NamedTuple):
    kind: Literal["added", "removed", "changed"]
    subject: str
    before: str | None
    after: str | None


class ChangeRefused(BadInput):
    def __init__(self, cause: str, code: str = "change_not_allowed") -> None:
        super().__init__(f"{cause} Nothing was changed.", code=code)


@dataclass
class Changes:
    """`parts` has the fields of `kit.cypher.Change`, in which new things have negative keys."""

    before: Snapshot
    after: Snapshot
    names: Names
    parts: Row = field(
        default_factory=lambda: defaultdict[str, Any](list, new_edges=defaultdict(list))
    )
    differences: list[Difference] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)

    def __post_init__(self) -> None:
        before, after, names = self.before, self.after, self.names
        nodes, edges = _differing(before.nodes, after.nodes), _differing(before.edges, after.edges)
        if after.indexes != before.indexes:
            raise ChangeRefused(NO_INDEXES, "query_not_allowed")
        if (count := len(nodes) + len(edges)) > MAX_ELEMENTS:
            cause = f"It changes {count:,} nodes and edges, and the limit is {MAX_ELEMENTS:,}."
            raise ChangeRefused(cause, "change_too_large")
        for what, found, most in (
            ("labels and types", len(names.labels) + len(names.types), MAX_LABELS_AND_TYPES),
            ("property keys", len(names.properties), MAX_PROPERTY_KEYS),
        ):
            if count and found > most:
                cause = f"A sandbox may have used {most:,} {what} since it was last reset."
                raise ChangeRefused(cause, "change_too_large")
        new = [number for number in nodes if number not in before.nodes]
        self._node_keys = names.keys.nodes | {number: -n for n, number in enumerate(new, 1)}
        self._new_edges = 0
        for number in nodes:
            self._node(number, before.nodes.get(number), after.nodes.get(number))
        for number in edges:
            was, now = before.edges.get(number), after.edges.get(number)
            # The engine gives a deleted edge's id to the next that is made.
            if was and now and was[:4] != now[:4]:
                self._edge(number, was, None)
                was = None
            self._edge(number, was, now)

    def _node(self, number: int, was: list[Any] | None, now: list[Any] | None) -> None:
        key, subject = self._node_keys[number], f"Node {self._title(number)}"
        if now is None:
            self.parts["deleted_nodes"].append(key)
            return self._note(subject, self._shown(was), None)
        had = set(was[1]) if was else set()
        labels = {self.names.labels[each]: each not in had for each in sorted(had ^ set(now[1]))}
        settings, touched = self._settings(was, now)
        self.written.append(Written(now[0], None, settings["properties"]))
        if was is None or labels or touched:
            self.parts["nodes" if was else "new_nodes"].append(
                {"key": key, "labels": labels, **settings}
            )
            only = touched if was else None
            self._note(subject, self._shown(was, only), self._shown(now, only))
        return None

    def _edge(self, number: int, was: list[Any] | None, now: list[Any] | None) -> None:
        _, of_type, start, end, _ = now or was or []
        kind, row = self.names.types[of_type], {"start": self._node_keys[start]}
        subject = f"{kind} from {self._title(start)} to {self._title(end)}"
        if now is None:
            self.parts["deleted_edges"].append(row | {"key": self.names.keys.edges[number]})
            return self._note(subject, self._shown(was), None)
        settings, touched = self._settings(was, now)
        self.written.append(Written(self.after.nodes[start][0], number, settings["properties"]))
        if was is None:
            self._new_edges += 1
            row |= {"key": -self._new_edges, "end": self._node_keys[end]}
            self.parts["new_edges"][kind].append(row | settings)
            self._note(subject, None, self._shown(now))
        elif touched:
            self.parts["edges"].append(row | {"key": self.names.keys.edges[number]} | settings)
            self._note(subject, self._shown(was, touched), self._shown(now, touched))
        return None

    def _settings(self, was: list[Any] | None, now: list[Any]) -> tuple[Row, set[int]]:
        old, new = ({key: pair for key, *pair in each[-1]} if each else {} for each in (was, now))
        touched = [key for key in {**old, **new} if old.get(key) != new.get(key)]
        settings: Row = {"properties": {}, "typed": {}}
        for key in touched:
            name = self.names.properties[key]
            if key in new and (typed := _typed(*new[key])):
                settings["typed"][name] = typed
            else:
                settings["properties"][name] = _plain(name, *new[key]) if key in new else None
        return settings, set(touched)

    def _title(self, number: int) -> str:
        _, labels, properties = self.after.nodes.get(number) or self.before.nodes[number]
        named = {self.names.properties[key]: value for key, _, value in properties}
        unnamed = f"({''.join(f':{self.names.labels[each]}' for each in labels)})"
        return str(named.get("name", named.get("id", unnamed)))[:TEXT_SHOWN]

    def _shown(self, element: list[Any] | None, only: set[int] | None = None) -> str | None:
        if element is None or len(self.differences) == DIFFERENCES_SHOWN:
            return None
        labels = element[1] if isinstance(element[1], list) else []
        pairs = (
            f"{self.names.properties[key]}: "
            + json.dumps(self.names.values([pair])[0], ensure_ascii=False)
            for key, *pair in element[-1]
            if only is None or key in only
        )
        tags = "".join(f":{self.names.labels[each]}" for each in labels)
        return f"{tags} {{{', '.join(pairs)}}}".strip()[:TEXT_SHOWN]

    def _note(self, subject: str, before: str | None, after: str | None) -> None:
        if len(self.differences) < DIFFERENCES_SHOWN:
            kind: Any = "added" if before is None else "removed" if after is None else "changed"
            self.differences.append(Difference(kind, subject, before, after))


def with_replaced_apart(before: Snapshot, after: Snapshot, names: Names) -> Snapshot:
    """`after`, for a query that both deletes and creates.

    The engine gives a deleted node's number to the next that is made. So a node that differs is
    taken for a new one, and gets a new number, unless it has kept its `id`.
    """

    def id_of(node: list[Any]) -> Any:
        return next((pair for key, *pair in node[-1] if names.properties[key] == "id"), None)

    fresh, moved = itertools.count(max([*before.nodes, *after.nodes], default=0) + 1), {}
    for number in _differing(before.nodes, after.nodes):
        was, now = before.nodes.get(number), after.nodes.get(number)
        if was and now and not (id_of(was) and id_of(was) == id_of(now)):
            moved[number] = next(fresh)
    return after._replace(
        nodes={moved.get(number, number): node for number, node in after.nodes.items()},
        edges={
            number: [number, kind, moved.get(start, start), moved.get(end, end), properties]
            for number, kind, start, end, properties in after.edges.values()
        },
    )


def _differing(before: dict[int, Any], after: dict[int, Any]) -> list[int]:
    return sorted(n for n in before.keys() | after.keys() if before.get(n) != after.get(n))


def _typed(kind: int, content: Any) -> Row | None:
    """A value that JSON lacks, as the Cypher function that makes it and that one's argument."""
    match kind:
        case Kind.DATE:
            return {"kind": "date", "value": moment(kind, content)}
        case Kind.TIME:
            return {"kind": "localtime", "value": moment(kind, content)}
        case Kind.DATETIME:
            return {"kind": "localdatetime", "value": moment(kind, content)}
        case Kind.DURATION:
            return {"kind": "duration", "value": {"seconds": content}}
        case Kind.POINT:
            latitude, longitude = map(float, content)
            return {"kind": "point", "value": {"latitude": latitude, "longitude": longitude}}
        case Kind.VECTOR:
            return {"kind": "vecf32", "value": list(map(float, content))}
    return None


def _plain(name: str, kind: int, content: Any) -> Any:
    if kind == Kind.LIST:
        return [_plain(name, *pair) for pair in content]
    if kind == Kind.BOOLEAN:
        return content == "true"
    if _typed(kind, content):
        raise ChangeRefused(f"The list “{name[:60]}” may hold only text, numbers and booleans.")
    if kind == Kind.FLOAT and not math.isfinite(content := float(content)):
        raise ChangeRefused(f"“{name[:60]}” can't be NaN or infinite.")
    return content
