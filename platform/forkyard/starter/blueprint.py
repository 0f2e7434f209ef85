"""How a dataset becomes a graph."""

from forkyard.kit import Blueprint, Dataset, Index, Layout, Load

from .queries.depots import LOAD_DEPOTS, LOAD_SHOPS
from .schema.dataset import Network


def blueprint(dataset: Dataset) -> Blueprint:
    rows = Network.read(dataset.path).model_dump()
    depots = [list(each) for each in rows["depots"].items()]
    loads = [Load(LOAD_DEPOTS, depots), Load(LOAD_SHOPS, rows["shops"])]
    return Blueprint(Layout([Index("Depot", "id")], loads))
