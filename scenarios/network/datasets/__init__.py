"""The bundled network."""

from pathlib import Path

from forkyard.kit import Dataset

SURFNET = Dataset(
    name="surfnet",
    title="A Dutch backbone",
    path=Path(__file__).with_name("surfnet.json.gz"),
    description="SURFnet, the research network of the Netherlands, with 50 towns and 68 links. "
    "A link's cost is its length in kilometres.",
    credit="The links are adapted from the Internet Topology Zoo (Knight, Nguyen, Falkner, Bowden "
    "and Roughan), by way of TopoHub. Populations are from GeoNames. Both are under CC BY 4.0.",
    notice="Demand is modelled from the towns' populations, and capacities from that demand.",
)
