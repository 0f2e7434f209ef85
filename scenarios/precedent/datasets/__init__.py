"""The bundled desks."""

from pathlib import Path

from forkyard.kit import Dataset
from scenarios.precedent.analysis import sentence_model

_SYNTHETIC = "Cases, passengers and flights are synthetic, and outcomes come from a simulator."

EXAMPLE_DESK = Dataset(
    name="example-desk",
    title="Example desk",
    path=Path(__file__).with_name("example-desk.json.gz"),
    description="A made-up hub's history of disruptions, searched with a sentence model.",
    credit="Its vectors are from all-MiniLM-L6-v2 (Apache 2.0 licence).",
    notice=_SYNTHETIC,
    needs=sentence_model.fetch,
)
HASHING_DESK = Dataset(
    name="example-desk-hashing",
    title="Example desk, by hashing",
    path=Path(__file__).with_name("example-desk-hashing.json.gz"),
    description="The same history, searched by its words. It needs no download.",
    notice=_SYNTHETIC,
)
