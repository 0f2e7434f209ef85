"""The bundled dataset."""

from pathlib import Path

from forkyard.kit import Dataset

EXAMPLE_AIR = Dataset(
    name="example-air",
    title="Example Air",
    path=Path(__file__).with_name("example-air.json.gz"),
    description="One day of a made-up airline, with hubs at Chicago, Denver and Atlanta.",
    credit="Airports are from airportsdata (MIT licence).",
    notice="Flights, crews and passengers are synthetic. Only the airports are real.",
)
