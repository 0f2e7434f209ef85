"""Stores a sandbox's alternatives: logs that were saved under a name.

Each log is a file. The sandbox's own record lists them, so they go wherever it goes, and take
none of the engine's memory while it hibernates.
"""

import gzip
import secrets
from collections.abc import Sequence
from dataclasses import fields
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints, TypeAdapter

from forkyard.errors import Unavailable
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes import usage
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.labels import MAX_NAME_LENGTH
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.store import Store
from forkyard.worlds import log
from forkyard.worlds.log import Entry

AlternativeName = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00-\x1f]*$"
    ),
]

START, NOW = "start", "now"
BUILT_IN = {START: "Untouched", NOW: "Now"}
"""The states that every sandbox has, with their titles. No alternative takes these names."""

_REPLACE = Statement(
    "alternatives.replace",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s WHERE coalesce(s.alternatives, '[]') = $expected
    SET s += $properties
    RETURN s.id
    """,
)


class SavedLog(BaseModel, frozen=True):
    """What an alternative's file holds."""

    version: Literal[1] = 1
    line: Branch
    entries: list[Entry]

    @classmethod
    def of(cls, line: Branch, events: Sequence[Entry]) -> "SavedLog":
        """Events lose their results, which a replay gives again."""
        names = [field.name for field in fields(Entry)]
        entries = [Entry(*(getattr(event, name) for name in names)) for event in events]
        return cls(line=line, entries=entries)

    @property
    def size(self) -> int:
        """What it takes in the engine, once it is replayed."""
        parameters = sum(len(log.stored_form(entry.parameters)) for entry in self.entries)
        return usage.log_bytes(len(self.entries), parameters)

    def encode(self) -> bytes:
        return gzip.compress(self.model_dump_json(by_alias=True).encode(), 4, mtime=0)


class StoredAlternative(BaseModel, frozen=True):
    id: str
    name: str
    digest: str
    events: int
    saved_at: int
    saved_by: str
    file: str
    file_bytes: int
    size: int
    """That of its `SavedLog`."""
    last_order: int = 0
    """The number of the last of its class's orders that the sandbox had applied."""
    imported: bool = False
    key: str | None = None
    request: str | None = None


_LIST = TypeAdapter(list[StoredAlternative])


def of_sandbox(sandbox: Sandbox) -> list[StoredAlternative]:
    """Oldest first."""
    return _LIST.validate_json(sandbox.alternatives_json)


def new_file_name() -> str:
    return f"alternative-{secrets.token_hex(12)}"


def properties_for(alternatives: list[StoredAlternative]) -> Row:
    """The properties of a sandbox that has these."""
    return {
        "alternatives": _LIST.dump_json(alternatives, exclude_defaults=True).decode(),
        "alternative_files": [each.file for each in alternatives],
        "alternative_bytes": sum(each.file_bytes + usage.RECORD_BYTES for each in alternatives),
    }


def replace(store: Store, sandbox: Sandbox, alternatives: list[StoredAlternative]) -> bool:
    """Store a new list. False if the list has changed since the sandbox was read."""
    written = store.registry.write(
        _REPLACE,
        id=sandbox.id,
        expected=sandbox.alternatives_json,
        properties=properties_for(alternatives),
    )
    return bool(written.rows)


def read_log(store: Store, alternative: StoredAlternative) -> SavedLog:
    if (content := store.files.read(alternative.file)) is None:
        detail = f"The file of “{alternative.name}” is missing. It may have just been deleted."
        raise Unavailable(detail, code="alternative_lost", retry_after=1)
    return SavedLog.model_validate_json(gzip.decompress(content))
