"""From the files of an import to a dataset."""

from collections.abc import Mapping
from pathlib import Path

from forkyard.kit import BadInput, Imported, Notes, Progress
from forkyard.kit.wording import counted
from scenarios.network.importer import demand, elements, limits, positions
from scenarios.network.importer.frames import Frame
from scenarios.network.importer.graphml import read_graphml
from scenarios.network.importer.options import Options
from scenarios.network.importer.tables import read_frame
from scenarios.network.models.requests import PRESETS
from scenarios.network.schema.dataset import NetworkFile


def import_network(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    progress("Reading the files", 0)
    notes, frames, directed = Notes(), dict[str, Frame](), options.directed
    if graph := read_graphml(files["edges"], options):
        if "nodes" in files:
            raise BadInput("A GraphML file has its own nodes. Leave the nodes file out.")
        frames, directed = {"edges": graph.edges, "nodes": graph.nodes}, directed or graph.directed
    for file, path in files.items():
        frames[file] = frames.get(file) or read_frame(file, path, options, notes)
    for file, frame in frames.items():
        elements.settle_roles(file, frame, options, notes)
    directed |= "directed" in (
        str(way).lower() for way in frames["edges"].column(elements.DIRECTION)
    )

    progress("Joining the nodes", 0.5)
    elements.separate_id_spaces(frames, notes)
    names = elements.Names(notes)
    by_id = elements.nodes_of(frames["nodes"], names, notes) if "nodes" in frames else {}
    elements.drop_total(by_id, frames["edges"], notes)
    edges = elements.edges_of(frames["edges"], by_id, names, notes)
    for what, count, most in (
        ("nodes", len(by_id), limits.MAX_NODES),
        ("edges", len(edges), limits.MAX_EDGES),
    ):
        if count > most:
            raise BadInput(
                f"There are {count:,} {what}, and the limit is {most:,}.", code="too_large"
            )
    if all(edge.start == edge.end for edge in edges):
        raise BadInput("The edges file has no edge between two different nodes.")
    elements.note_shape(edges, directed, notes)

    progress("Placing the nodes and the demand", 0.7)
    nodes, x_header = (
        list(by_id.values()),
        frames["nodes"].roles.get("x", "") if "nodes" in frames else "",
    )
    placed = positions.place(nodes, edges, x_header, options, notes)
    if "demand" in frames:
        trips, notice = demand.demand_of(frames["demand"], list(by_id), len(edges), notes), ""
    else:
        trips, notice = demand.modelled(len(nodes), edges, directed)
        notes.assumed(notice)
    network = NetworkFile.model_construct(
        directed=directed,
        positions=placed,
        modelled_demand=bool(notice),
        nodes=nodes,
        edges=edges,
        demand=trips,
    )
    kind = "directed edge" if directed else "edge"
    return Imported(
        content=network.packed(),
        title=options.title or "Imported network",
        description=f"{counted(len(nodes), 'node')} and {counted(len(edges), kind)}.",
        credit=options.credit or "",
        notice=notice,
        figures={
            "nodes": len(nodes),
            "edges": len(edges),
            "direction": "directed" if directed else "undirected",
            "positions": placed,
            "demand_pairs": len(trips),
        },
        notes=notes,
        presets=PRESETS,
    )
