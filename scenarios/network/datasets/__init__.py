"""The bundled network."""

from pathlib import Path

from forkyard.kit import Dataset

GERMANY = Dataset(
    name="germany50",
    title="A German backbone",
    path=Path(__file__).with_name("germany50.json.gz"),
    description="A reference network of 50 cities and 88 links, with its demand. "
    "A link's cost is its length in kilometres.",
    credit="germany50 is from SNDlib (Orlowski, Pióro, Tomaszewski and Wessäly), by way of TopoHub "
    "(Piotr Jurkiewicz, MIT licence).",
    notice="The capacities are modelled, from the demand that each link carries.",
)
