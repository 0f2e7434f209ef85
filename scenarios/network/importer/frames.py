"""A file's columns of typed values, and what each column is for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from forkyard.kit import BadInput
from forkyard.kit.tables import Columns, Row, fault, folded
from forkyard.kit.wording import listing, quoted
from scenarios.network.importer.options import NO_COLUMN, Options


class Role(NamedTuple):
    title: str
    spellings: str
    required: bool = False


_FROM = "source from src start init_node from_node from_id source_id start_id start_node"
_TO = "target to dst end term_node to_node to_id target_id end_id end_node dest"
ROLES: dict[str, dict[str, Role]] = {
    "edges": {
        "source": Role(
            "Source", f"{_FROM} from_node_id origin from_bus bus0 fbus tail node1 u", True
        ),
        "target": Role(
            "Target", f"{_TO} to_node_id destination to_bus bus1 tbus head node2 v", True
        ),
        "cost": Role(
            "Cost",
            "cost free_flow_time travel_time time duration minutes distance dist length km weight",
        ),
        "capacity": Role("Capacity", "capacity cap bandwidth max_flow rating s_nom rate_a limit"),
        "type": Role("Type", "type relationship_type rel_type relationship relation labelE"),
    },
    "nodes": {
        "id": Role("Id", "id node_id node identifier key code bus name label", True),
        "labels": Role("Labels", "labels labelV"),
        "x": Role("Longitude or x", "longitude lon lng long x x_coord pos_x easting"),
        "y": Role("Latitude or y", "latitude lat y y_coord pos_y northing"),
    },
    "demand": {
        "origin": Role("Origin", f"origin o origin_id o_zone_id {_FROM}", True),
        "destination": Role("Destination", f"destination d destination_id d_zone_id {_TO}", True),
        "amount": Role(
            "Amount", "amount demand trips ton tons volume flow traffic quantity value count weight"
        ),
    },
}

# As in name:string, roles:string[], personId:ID(Person) and :START_ID.
NEO4J = re.compile(r"(?P<name>[^:]*):(?P<kind>\w+)(?P<list>\[\])?(\((?P<space>.*)\))?(\{.*\})?")
NEO4J_ROLES = {
    "ID": "id",
    "START_ID": "source",
    "END_ID": "target",
    "TYPE": "type",
    "LABEL": "labels",
}
NEO4J_TYPES = {"string", "int", "long", "short", "byte", "float", "double", "boolean", "char"}
NEO4J_TYPES |= {"date", "time", "localtime", "datetime", "localdatetime", "duration", "point"}


def property_name(header: str) -> str:
    """The header without what Neo4j adds to it."""
    found = NEO4J.fullmatch(header)
    known = found and (found["kind"].upper() in NEO4J_ROLES or found["kind"].lower() in NEO4J_TYPES)
    return found["name"] if found and known else header


def neo4j_role(header: str) -> str:
    """Empty for a header that has none."""
    found = NEO4J.fullmatch(header)
    return NEO4J_ROLES.get(found["kind"].upper(), "") if found else ""


def find_roles(file: str, headers: list[str], options: Options) -> dict[str, str]:
    """Each role's header: the one that an option names, else Neo4j's, else a usual one."""
    roles: dict[str, str] = {}
    wanted = {role: getattr(options, role) for role in ROLES[file]}
    for role, name in wanted.items():
        alike = [
            h for h in headers if name and folded(name) in (folded(h), folded(property_name(h)))
        ]
        if name in headers or alike:
            roles[role] = name if name in headers else alike[0]
        elif name and (name != NO_COLUMN or ROLES[file][role].required):
            known = listing(list(map(quoted, headers)), 20)
            raise BadInput(
                f"The {file} have no column {quoted(name)} for {role}. They have {known}."
            )
    for header in headers:
        if (role := neo4j_role(header)) in wanted and wanted[role] is None:
            roles.setdefault(role, header)
    left = {
        r: each.spellings for r, each in ROLES[file].items() if not wanted[r] and r not in roles
    }
    # A cost may be a capacity too, but no end of an edge is anything else.
    taken = {header for role, header in roles.items() if role not in ("cost", "capacity")}
    names = tuple("" if header in taken else property_name(header) for header in headers)
    return roles | {role: headers[at] for role, at in Columns(left).locate(Row(0, names)).items()}


@dataclass
class Frame:
    name: str
    rows: list[int]
    """Each one's number in the file."""
    columns: dict[str, list[Any]]
    """By header. A blank is None."""
    roles: dict[str, str]
    texts: Mapping[str, list[str]] = field(default_factory=dict)
    """The columns as a table had them, for an error that must name the cell at fault."""

    def column(self, role: str) -> list[Any]:
        return self.columns[self.roles[role]] if role in self.roles else [None] * len(self.rows)

    def fault(self, at: int, role: str, problem: str) -> BadInput:
        return fault(self.name, self.rows[at], self.roles[role], problem)
