"""The options of an import."""

from pydantic import Field

from forkyard.kit import Arguments, Text


class Options(Arguments):
    seed: int = Field(1, ge=0, le=2**31 - 1, description="Another seed gives other damage.")
    title: Text | None = Field(None, description="By default, Imported district.")
    credit: Text | None = Field(
        None, description="Whose map it is. OpenStreetMap is credited where a file shows it."
    )
