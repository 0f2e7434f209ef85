"""The options of an import, and the most that it takes. docs/datasets.md states each."""

from pydantic import Field

from forkyard.kit import Arguments, Text
from scenarios.precedent.schema.dataset import EmbedderName

# Every visitor gets a copy of the vectors, and each copy builds its index again.
MAX_RESOLVED = 5_000
MAX_OPEN = 2_000
MAX_FLIGHTS = 2_000


class Options(Arguments):
    embedder: EmbedderName = Field(
        "sentence", description="sentence compares meanings; hashing, words, with no download."
    )
    title: Text = Field("Imported desk", description="What visitors see.")
