"""The datasets that every site offers."""

from pathlib import Path

from forkyard.kit import Dataset

EXAMPLE = Dataset(
    name="example",
    title="Three depots",
    path=Path(__file__).with_name("example.json"),
    notice="Example data: the depots and shops are made up.",
)
