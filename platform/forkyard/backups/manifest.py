"""What a backup's zip holds, and checking that it does.

Format 1 dumped each graph from a fork, under the fork's name. Format 2 dumps each from one
snapshot, under its own name, and records its size.
"""

import re
import zipfile
import zlib
from datetime import datetime
from pathlib import Path
from typing import IO

from pydantic import BaseModel, Field, ValidationError

from forkyard.errors import BadInput
from forkyard.storage.files import SUFFIX

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
DOCUMENTS = "mongodb.bson"


class Manifest(BaseModel):
    format: int
    version: str
    made_at: datetime
    namespace: str
    secret_key: str = Field(repr=False)
    """Tokens, links and seats' codes are signed with it."""
    graphs: list[str]
    dumped_as: dict[str, str] = {}
    """For format 1, the fork's name that is inside each graph's dump."""
    sizes: dict[str, tuple[int, int]] = {}
    """Each graph's numbers of nodes and edges."""
    bundles: list[str]
    documents: int

    @property
    def counts(self) -> dict[str, int]:
        sizes = {"graphs": len(self.graphs), "bundles": len(self.bundles)}
        return sizes | {"documents": self.documents}

    @property
    def graph_entries(self) -> dict[str, str]:
        return {f"graphs/{number}": name for number, name in enumerate(self.graphs)}

    @property
    def bundle_entries(self) -> dict[str, str]:
        return {f"bundles/{number}": name for number, name in enumerate(self.bundles)}


class _Format(BaseModel):
    format: int


def read_manifest(path: Path, draft: IO[bytes] | None = None) -> Manifest:
    """Check the whole file too, so that a damaged one is refused before anything is restored."""
    try:
        with zipfile.ZipFile(draft or path) as archive:
            text = archive.read(MANIFEST)
            if (found := _Format.model_validate_json(text).format) > FORMAT_VERSION:
                raise BadInput(
                    f"{path} is in format {found}, from a newer Forkyard; "
                    f"this one reads up to {FORMAT_VERSION}."
                )
            manifest = Manifest.model_validate_json(text)
            for entry in (DOCUMENTS, *manifest.graph_entries, *manifest.bundle_entries):
                archive.getinfo(entry)
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} fails its checksum")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValidationError) as error:
        cause = "its manifest is wrong" if isinstance(error, ValidationError) else error.args[0]
        raise BadInput(f"{path} is damaged, or is no backup of Forkyard: {cause}.") from error
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}.") from error
    named = [*manifest.graphs, *manifest.dumped_as.values()]
    foreign = [name for name in named if not name.startswith(f"{manifest.namespace}:")]
    foreign += [name for name in manifest.bundles if not re.fullmatch(rf"[\w-]+\{SUFFIX}", name)]
    if foreign:
        raise BadInput(f"{path} holds {foreign[0][:80]!r}, which no backup would.")
    return manifest
