"""A network on Earth, as GeoJSON."""

from collections.abc import Iterator
from typing import Any

from forkyard.kit import BadInput, Dataset, Feature, Reader
from scenarios.network.analysis.network import read_about
from scenarios.network.queries import reads
from scenarios.network.tools.picture import as_shown


def features(world: Reader, _: Dataset) -> Iterator[Feature]:
    """Each node that has a position, and each edge between two of those."""
    if world.once_per_template(read_about)["positions"] != "geographic":
        detail = "This network was imported with no longitudes and latitudes, so it has no map."
        raise BadInput(detail, code="no_coordinates")
    placed = {}
    for node in map(as_shown, world.read(reads.ALL_DRAWN_NODES)):
        x, y = at = node["properties"].get("x"), node["properties"].get("y")
        if {type(x), type(y)} <= {int, float} and abs(x) <= 180 and abs(y) <= 90:
            placed[node["key"]] = at, node["id"]
            yield Feature.point("node", at, **_flat(node["properties"]))
    for edge in map(as_shown, world.read(reads.ALL_DRAWN_EDGES)):
        if (start := placed.get(edge["start"])) and (end := placed.get(edge["end"])):
            own = {"type": edge["type"], "from": start[1], "to": end[1]}
            yield Feature.line("edge", [start[0], end[0]], **_flat(edge["properties"]) | own)


def _flat(properties: dict[str, Any]) -> dict[str, Any]:
    """`kind` is taken, for "node" or "edge"."""
    return {
        "kind_" if name == "kind" else name: str(value) if isinstance(value, list | dict) else value
        for name, value in properties.items()
    }
