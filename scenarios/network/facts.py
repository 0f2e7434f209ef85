"""The facts that a diff of two sandboxes compares: each node and edge, with all that it has."""

import json
from collections.abc import Iterator
from typing import Any

from forkyard.kit import Fact, Reader
from scenarios.network.queries import reads
from scenarios.network.tools.picture import as_shown


def facts(world: Reader) -> Iterator[Fact]:
    names = {}
    for node in map(as_shown, world.read(reads.ALL_DRAWN_NODES)):
        names[node["key"]] = node["name"]
        labels = "".join(f":{label} " for label in node["labels"])
        yield Fact(f"Node {node['name']}", labels + _listed(node["properties"]))
    for edge in map(as_shown, world.read(reads.ALL_DRAWN_EDGES)):
        subject = f"{edge['type']} from {names[edge['start']]} to {names[edge['end']]}"
        yield Fact(subject, _listed(edge["properties"]))


def _listed(properties: dict[str, Any]) -> str:
    pairs = (
        f"{name} {json.dumps(properties[name], ensure_ascii=False)}" for name in sorted(properties)
    )
    return ", ".join(pairs) or "no properties"
