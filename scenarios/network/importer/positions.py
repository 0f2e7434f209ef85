"""Where nodes are drawn: at their own positions, or by a seeded layout."""

import math

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import folded
from forkyard.kit.wording import counted
from scenarios.network.importer.frames import ROLES, property_name
from scenarios.network.importer.options import Options
from scenarios.network.schema.dataset import Edge, Node, Positions

IN_A_RING_UP_TO = 6
BY_SPRINGS_UP_TO = 300
PIVOTS = 30
SPACING = 100

_DEGREES = ROLES["nodes"]["x"].spellings.partition(" x ")[0].split()


def place(
    nodes: list[Node], edges: list[Edge], x_header: str, options: Options, notes: Notes
) -> Positions:
    """Say what kind the positions are. If they need a layout, give each node its `x` and `y`."""
    own = np.array(
        [[n.properties[a] for a in "xy"] for n in nodes if n.properties.keys() >= {*"xy"}]
    )
    if options.positions == "layout" or 2 * len(own) < len(nodes) or not np.ptp(own, axis=0).any():
        for node, at in zip(nodes, _layout(len(nodes), edges).round(1).tolist(), strict=True):
            given = {f"{a}_": node.properties[a] for a in "xy" if a in node.properties}
            node.properties.update(given, x=at[0], y=at[1])
        notes.assumed("The nodes were laid out by their edges, so their positions mean nothing.")
        return "layout"
    if lacking := len(nodes) - len(own):
        notes.assumed(f"{counted(lacking, 'node')} with no position will be drawn by neighbours.")
    on_earth = bool((np.abs(own) <= (180, 90)).all())
    if options.positions == "geographic" and not on_earth:
        raise BadInput(
            "Some positions are no longitude and latitude. Check the columns for x and y."
        )
    if options.positions != "auto":
        return options.positions
    if on_earth and folded(property_name(x_header)) in _DEGREES:
        return "geographic"
    # A drawing lies around its origin or has whole numbers, and a place on Earth seldom does.
    if (
        on_earth
        and (own % 1).any()
        and np.abs(own.mean(axis=0)).max() > 2 * np.ptp(own, axis=0).max()
    ):
        notes.assumed("x and y look like degrees. If they aren't, import with --positions planar.")
        return "geographic"
    return "planar"


def _layout(size: int, edges: list[Edge]) -> NDArray[np.float64]:
    """Each connected part gets a square by its size, and the squares are set in rows."""
    links = np.array([edge[:2] for edge in edges]).T
    joined = csr_array((np.ones(len(edges)), tuple(links)), (size, size))
    joined = ((joined + joined.T) > 0).astype(float)
    part_of = csgraph.connected_components(joined, directed=False)[1]
    parts = np.split(np.argsort(part_of, kind="stable"), np.bincount(part_of).cumsum()[:-1])
    positions, x, y, height = np.zeros((size, 2)), 0.0, 0.0, 0.0
    for part in sorted(parts, key=len, reverse=True):
        side = math.sqrt(len(part))
        if x and x + side > 1.5 * math.sqrt(size):
            x, y, height = 0, y - height - 1, 0
        if len(part) <= IN_A_RING_UP_TO:
            angles = np.arange(len(part)) * math.tau / len(part)
            at = np.c_[np.cos(angles), np.sin(angles)]
        else:
            at = _by_pivots(own := joined[part][:, part])
            if len(part) <= BY_SPRINGS_UP_TO:
                start = dict(enumerate(at / np.abs(at).max()))
                sprung = nx.spring_layout(nx.from_scipy_sparse_array(own), pos=start, seed=1)
                at = np.array(list(sprung.values()))
        at = (at - at.min(axis=0)) / max(np.ptp(at, axis=0).max(), 1e-9)
        positions[part] = np.array([x, y - side]) + at * side
        x, height = x + side + 1, max(height, side)
    return positions * SPACING


def _by_pivots(joined: "csr_array[np.float64]") -> NDArray[np.float64]:
    """Pivot MDS (Brandes and Pich), which takes time in proportion to the graph."""
    hops = [csgraph.dijkstra(joined, indices=[0], unweighted=True)[0]]
    while len(hops) < min(PIVOTS, joined.shape[0]):
        farthest = int(np.min(hops, axis=0).argmax())
        hops.append(csgraph.dijkstra(joined, indices=[farthest], unweighted=True)[0])
    squares = np.square(hops).T
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    axes, weights, _ = np.linalg.svd(centred, full_matrices=False)
    at = axes[:, :2] * np.sqrt(weights[:2]) * np.where(axes[0, :2] < 0, -1, 1)
    # Nodes with the same neighbours would lie on one spot.
    apart = np.ptp(at, axis=0).max() / math.sqrt(len(at)) / 3
    return np.asarray(at + np.random.default_rng(1).uniform(-apart, apart, at.shape))
