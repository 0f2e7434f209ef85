"""From frames to nodes and edges, with a note of all that was assumed or left out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from forkyard.kit import BadInput, Notes
from forkyard.kit.cypher import RESERVED
from forkyard.kit.tables import folded
from forkyard.kit.tables.cells import is_total_label
from forkyard.kit.wording import counted, listing, quoted
from scenarios.network.importer import limits
from scenarios.network.importer.cell_types import is_number
from scenarios.network.importer.frames import NEO4J, ROLES, Frame, find_roles, property_name
from scenarios.network.importer.options import Options
from scenarios.network.schema.dataset import MAX_VALUE, Edge, Node

DEFAULT_LABEL, DEFAULT_TYPE = "Node", "LINK"
DIRECTION = "direction"

_AMOUNTS = "cost", "capacity", "amount"
_COPIED = "id", "name", "x", "y", "cost", "capacity"
_UNCLEAR = re.compile(r"-?\d{1,3}[.,]\d{3}")
_WAYS = {"directed", "undirected", "mutual"}


def settle_roles(file: str, frame: Frame, options: Options, notes: Notes) -> None:
    """Give up the columns whose headers fitted a role, and whose cells don't."""
    for role, header in list(frame.roles.items()):
        if getattr(options, role) or ROLES[file][role].required:
            continue
        given = [value for value in frame.columns[header] if value is not None]
        if role == "type" and given and {str(each).lower() for each in given} <= _WAYS:
            frame.roles[DIRECTION] = frame.roles.pop(role)
        elif role == "type" and len(set(map(str, given))) > limits.MAX_LABELS:
            del frame.roles[role]
            notes.assumed(f"{quoted(header)} has too many values to be types, so it is a property.")
        elif role in ("cost", "capacity"):
            _settle_amount(role, frame, options, notes)
    others = [header for header in frame.columns if header not in frame.roles.values()]
    if file == "demand" and not options.amount and len(others) == 1 and "amount" not in frame.roles:
        frame.roles["amount"] = others[0]
        notes.assumed(f"{quoted(others[0])} is the amount of demand, as the only other column.")


def _settle_amount(role: str, frame: Frame, options: Options, notes: Notes) -> None:
    """Try each column with a usual name for the role, until one has amounts."""
    headers = list(frame.columns)
    while (header := frame.roles.get(role)) and folded(property_name(header)) != role:
        given = [value for value in frame.columns[header] if value is not None]
        signed = all(type(each) in (int, float) for each in given) and min(given, default=0) < 0
        if not signed and any(is_number(str(each)) for each in given):
            return
        notes.assumed(f"{quoted(header)} isn't the {role}: it has no amounts from 0 up.")
        headers.remove(frame.roles.pop(role))
        if following := find_roles("edges", headers, options).get(role):
            frame.roles[role] = following


def separate_id_spaces(frames: Mapping[str, Frame], notes: Notes) -> None:
    """In Neo4j's files, 1 under :START_ID(Person) and 1 under :END_ID(Movie) are two nodes."""
    edges = frames["edges"]
    start, end = (_id_space(edges, role) for role in ("source", "target"))
    if start == end or not set(ids_in(edges, "source")) & set(ids_in(edges, "target")):
        return
    for file, role in ("edges", "source"), ("edges", "target"), ("nodes", "id"):
        if (frame := frames.get(file)) and (space := _id_space(frame, role)):
            ids = ids_in(frame, role)
            frame.columns[frame.roles[role]] = [each and f"{space}:{each}" for each in ids]
    notes.assumed(f"Ids recur in two id spaces, so each begins with its own: “{start or end}:”.")


def _id_space(frame: Frame, role: str) -> str:
    found = NEO4J.fullmatch(frame.roles[role])
    return (found and found["space"]) or ""


def ids_in(frame: Frame, role: str) -> list[str | None]:
    """A spreadsheet may have turned 7 into 7.0."""
    ids = [None if each is None else " ".join(str(each).split()) for each in frame.column(role)]
    for at, text in enumerate(ids):
        if text and len(text) > limits.MAX_ID:
            raise frame.fault(at, role, f"an id may have {limits.MAX_ID} characters")
        if text and text.endswith(".0") and text[:-2].isdecimal():
            ids[at] = text[:-2]
    return ids


def numbers_in(frame: Frame, role: str) -> list[Any]:
    values, signed = frame.column(role), role not in _AMOUNTS
    least = -MAX_VALUE if signed else 0
    bad = [
        at
        for at, each in enumerate(values)
        if each is not None and not (type(each) in (int, float) and least <= each <= MAX_VALUE)
    ]
    if bad:
        # One word makes a whole column text, and that word is the one to name.
        at = next((at for at in bad if not is_number(str(values[at]))), bad[0])
        unclear = (n for n in bad if _UNCLEAR.fullmatch(str(values[n])) and type(values[n]) is str)
        if is_number(str(values[at])) and (first := next(unclear, None)) is not None:
            problem = f"{quoted(values[first])} may be a decimal or thousands"
            raise frame.fault(
                first, role, f"{problem}. Save it with no separators, or four decimals"
            )
        problem = f"{quoted(str(values[at]))} is not a number from {least:,} to {MAX_VALUE:,}"
        raise frame.fault(at, role, f"{problem}. Correct it, or choose another column for {role}")
    return values


class Names:
    """Makes labels, types and property keys that FalkorDB can hold."""

    def __init__(self, notes: Notes) -> None:
        self._notes, self._made = notes, dict[str, str]()

    def __call__(self, text: str) -> str:
        if text not in self._made:
            name = text.replace("`", "'")[: limits.MAX_NAME]
            self._made[text] = name = f"{name}_" if name in RESERVED else name
            if name != text:
                self._notes.assumed(f"{quoted(text)} can't be a name, and became {quoted(name)}.")
        return self._made[text]


def _properties(frame: Frame, own: dict[str, list[Any]], names: Names) -> Iterator[dict[str, Any]]:
    """Every column is kept. One that has a role is also copied under the role's name."""
    columns = dict(own)
    for header, values in frame.columns.items():
        roles, name = {r for r, h in frame.roles.items() if h == header}, property_name(header)
        if roles - set(_COPIED) or not name or folded(name) in roles or header.endswith(":IGNORE"):
            continue
        name = names(name)
        while name in columns or (name in _COPIED and name != "name" and not roles):
            name += "_"
        columns[name] = values
    for at in range(len(frame.rows)):
        yield {name: v[at] for name, v in columns.items() if v[at] is not None}


def nodes_of(frame: Frame, names: Names, notes: Notes) -> dict[str, Node]:
    ids, nodes, repeated = ids_in(frame, "id"), dict[str, Node](), []
    own: dict[str, list[Any]] = {"id": ids}
    own |= {axis: numbers_in(frame, axis) for axis in "xy" if axis in frame.roles}
    by_name = {folded(property_name(header)): header for header in frame.columns}
    shown = next((by_name[each] for each in ("name", "label", "title") if each in by_name), None)
    if shown and shown not in frame.roles.values():
        own["name"], frame.roles["name"] = frame.columns[shown], shown
    rows = zip(ids, frame.column("labels"), _properties(frame, own, names), strict=True)
    for node_id, labels, properties in rows:
        if node_id in nodes:
            repeated.append(quoted(node_id))
        elif node_id:
            parts = labels if isinstance(labels, list) else re.split("[:;]", str(labels or ""))
            given = sorted({names(text) for part in parts if (text := str(part).strip())})
            nodes[node_id] = Node(given or [DEFAULT_LABEL], properties)
    if repeated:
        notes.skipped(f"Only the first row of a node is used. Listed again: {listing(repeated)}.")
    if blank := ids.count(None):
        notes.skipped(f"{frame.name} has {counted(blank, 'row')} with no id.")
    _check_count("labels", {label for node in nodes.values() for label in node.labels})
    return nodes


def drop_total(nodes: dict[str, Node], edges: Frame, notes: Notes) -> None:
    """A last row called Total is no node, unless an edge says that it is."""
    last = next(reversed(nodes), "")
    if is_total_label(last) and last not in (*ids_in(edges, "source"), *ids_in(edges, "target")):
        del nodes[last]
        notes.skipped(f"The last row of the nodes, {quoted(last)}, was taken for a row of totals.")


def edges_of(frame: Frame, nodes: dict[str, Node], names: Names, notes: Notes) -> list[Edge]:
    """Adds the nodes that only edges name."""
    own: dict[str, list[Any]] = {
        role: numbers_in(frame, role) for role in ("cost", "capacity") if role in frame.roles
    }
    keys, listed, edges, blank = (
        {node_id: at for at, node_id in enumerate(nodes)},
        len(nodes),
        [],
        0,
    )
    ways = [str(each).lower() for each in frame.column(DIRECTION)]
    mixed = "directed" in ways and len(set(ways)) > 1
    rows = (ids_in(frame, "source"), ids_in(frame, "target"), frame.column("type"), ways)
    for start, end, kind, way, has in zip(*rows, _properties(frame, own, names), strict=True):
        if start is None or end is None:
            blank += 1
            continue
        for node_id in (each for each in (start, end) if each not in keys):
            keys[node_id], nodes[node_id] = len(keys), Node([DEFAULT_LABEL], {"id": node_id})
        edges.append(
            Edge(keys[start], keys[end], DEFAULT_TYPE if kind is None else names(str(kind)), has)
        )
        if mixed and way in ("undirected", "mutual"):
            edges.append(edges[-1]._replace(start=keys[end], end=keys[start]))
    _check_count("types of edge", {edge.type for edge in edges})
    if blank:
        notes.skipped(f"{frame.name} has {counted(blank, 'row')} with no source or no target.")
    if mixed:
        notes.assumed("Each undirected edge among the directed ones became one edge each way.")
    if listed and (unlisted := list(map(quoted, list(nodes)[listed:]))):
        added = counted(len(unlisted), "node")
        notes.assumed(f"Added {added} that only the edges name: {listing(unlisted)}.")
    for role in "cost", "capacity":
        lacking = sum(role not in edge.properties for edge in edges)
        if role not in frame.roles:
            notes.assumed(f"No column is the {role}, so each edge's counts as 1.")
        elif lacking:
            notes.assumed(f"The {role} counts as 1 for {counted(lacking, 'edge')} with none.")
        if role in frame.roles and folded(property_name(frame.roles[role])) != role:
            notes.assumed(f"{quoted(frame.roles[role])} is the {role}.")
    return edges


def note_shape(edges: list[Edge], directed: bool, notes: Notes) -> None:
    arcs = Counter((edge.start, edge.end) for edge in edges if edge.start != edge.end)
    if loops := len(edges) - arcs.total():
        notes.assumed(f"Kept {counted(loops, 'loop')}, which no path or flow uses.")
    links = arcs if directed else Counter(map(frozenset, arcs.elements()))
    if parallel := links.total() - len(links):
        notes.assumed(
            f"Kept {counted(parallel, 'parallel edge')}. Their capacities add up, and a path takes "
            "the cheapest."
        )
    if not directed:
        twinned = sum((b, a) in arcs for a, b in arcs)
        advice = " Most are listed each way, so they may be directed: then import with --directed."
        notes.assumed("Each edge runs both ways." + advice * (2 * twinned > len(arcs)))


def _check_count(what: str, found: set[str]) -> None:
    if len(found) > limits.MAX_LABELS:
        raise BadInput(
            f"There are {len(found):,} {what}, and the limit is {limits.MAX_LABELS}. "
            "Choose another column for them, or none."
        )
