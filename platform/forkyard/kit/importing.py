"""How a scenario turns people's own files into a dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal

from pydantic import Field

from forkyard.kit.models import Data
from forkyard.kit.procedures import Preset
from forkyard.kit.tools import A

Progress = Callable[[str, float], None]
"""Takes what is being done, and the share of the whole job that is behind, from 0 to 1."""


class Note(Data):
    """One line of an import's report."""

    kind: Literal["skipped", "assumed"]
    text: str


class Notes(list[Note]):
    def skipped(self, text: str) -> None:
        self.append(Note(kind="skipped", text=text))

    def assumed(self, text: str) -> None:
        self.append(Note(kind="assumed", text=text))


class InputFile(Data):
    """A file that an import takes: `--name` on the command line, a field of an upload."""

    name: str
    title: str
    description: str
    required: bool = False


class ColumnChoice(Data):
    option: str = Field(description="The option that names a column for it.")
    title: str
    column: str | None = Field(description="The one that would be used.")
    required: bool = False


class FilePreview(Data):
    """The top of one file, and what each of its columns would be taken for."""

    file: str
    columns: list[str]
    rows: list[list[str]]
    choices: list[ColumnChoice]


@dataclass(frozen=True, kw_only=True)
class Imported:
    content: bytes
    """What `Dataset.path` will hold."""
    title: str
    description: str
    credit: str
    notice: str
    figures: Mapping[str, int | str]
    notes: Sequence[Note]
    presets: Sequence[Preset]
    """Presets for the scenario's first procedure, which use this dataset's names."""


@dataclass(frozen=True)
class Fetched:
    files: Mapping[str, Path]
    options: Mapping[str, Any]
    name: str | None = None
    """The dataset's name, unless the operator gives one. By default, SOURCE-measured."""


Source = Callable[[Path, str | None, Progress], Fetched]
"""Downloads into a folder, from its publishers or from the address of a mirror."""
AreaSource = Callable[[str, Path, str | None, Progress], Fetched]
"""A source that is first given a bounding box, as it was typed."""


@dataclass(frozen=True, kw_only=True)
class Importer(Generic[A]):
    files: Sequence[InputFile]
    options: type[A]
    """Each field has a default, and is text, a number, a switch, a choice or a list of text."""
    build: Callable[[Mapping[str, Path], A, Progress], Imported]
    """Raises BadInput, which names the file, row and column where it can."""
    preview: Callable[[Mapping[str, Path], A], Sequence[FilePreview]] | None = None
    """Lets the upload form show the files, and offer their columns for its options."""
    sources: Mapping[str, Source] = field(default_factory=dict)
    """What `dataset fetch` can download, by name."""
    area_sources: Mapping[str, AreaSource] = field(default_factory=dict)
    """What it can download with `--bbox`."""
