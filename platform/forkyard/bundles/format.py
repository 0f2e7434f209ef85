"""The bundle format: gzipped JSON that names statements, and never holds Cypher."""

import gzip
import zlib
from io import BytesIO
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError
from pydantic_core import from_json

from forkyard.errors import BadInput, TooLarge
from forkyard.kit.answers import Shape
from forkyard.kit.text import decode_text
from forkyard.kit.tools import ToolKind
from forkyard.runs.records import Receipt
from forkyard.runs.transcripts import Talk
from forkyard.sandboxes.alternatives import AlternativeName
from forkyard.sandboxes.branch import Branch, Count
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.worlds.log import Entry

FORMAT = "forkyard-bundle"
VERSION = 2
UNPACKED_FACTOR = 4
# Parsed JSON takes memory by the number of its values, which compression hides.
BYTES_PER_VALUE = 3

Json = dict[str, Any]
Time = Annotated[int, Field(ge=0, lt=2**47)]
Name = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]{1,200}$")]
Words = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=10_000)]
Hash = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]
Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]


class Part(BaseModel, extra="forbid", allow_inf_nan=False, frozen=True):
    pass


class BundledEvent(Part):
    statement: Name
    version: Count
    parameters: Json
    at: Time
    key: Hash
    request: Hash
    actor: Name

    @classmethod
    def of(cls, entry: Entry) -> "BundledEvent":
        fields = {name: getattr(entry, name) for name in cls.model_fields if hasattr(entry, name)}
        return cls(**fields, key=entry.idempotency.key, request=entry.idempotency.request)

    @property
    def entry(self) -> Entry:
        idempotency = IdempotencyKey(self.key, self.request)
        return Entry(
            self.statement, self.version, self.parameters, self.at, idempotency, self.actor
        )


class BundledQuery(Part):
    statement: Name
    text: Hash
    """The hash of the statement's text, which the reader looks up in its own installation."""
    graph: Name
    parameters: Json
    rows: Count
    engine_ms: float
    total_ms: float
    earlier: bool = Field(False, exclude_if=lambda earlier: not earlier)


class BundledCitation(Part):
    id: Name
    text: Words
    author: Words
    example: bool


class BundledAnswer(Part):
    shape: Shape
    summary: Words
    data: Json
    cites: list[BundledCitation] = Field([], exclude_if=lambda cites: not cites)
    queries: list[BundledQuery]
    revision: Count


class BundledStep(Part):
    number: Annotated[int, Field(ge=1, lt=2**31)]
    tool: Name
    title: Words
    kind: ToolKind
    arguments: Json
    state: Literal["finished", "failed", "stopped"]
    answer: BundledAnswer | None = None
    reason: Words | None = None
    duration_ms: Annotated[int, Field(gt=-(2**31), lt=2**31)] | None = None


class BundledDecision(Part):
    id: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{24}$")]
    step: Count
    title: Words
    summary: Words
    revision: Count
    write: Name
    version: Count
    parameters: Json
    state: Literal["proposed", "approving", "approved", "rejecting", "rejected"]
    created_at: Time
    receipt: Receipt | None = None
    imported: bool = False
    requested: bool = Field(False, exclude_if=lambda requested: not requested)


class BundledRun(Part):
    id: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8}$")]
    """What follows the sandbox's id in the run's."""
    procedure: Name
    arguments: Json
    mode: Literal["scripted", "model"]
    state: Literal["finished", "failed", "cancelled"]
    reason: Words | None = None
    result: Json | None = None
    talk: Talk | None = Field(None, exclude_if=lambda talk: talk is None)
    base: Count
    revision: Count
    key: Hash
    request: Hash
    created_at: Time
    started_at: Time | None = None
    ended_at: Time
    imported: bool = False
    steps: Annotated[list[BundledStep], Field(max_length=1000)]
    decisions: Annotated[list[BundledDecision], Field(max_length=1000)]


class BundledAlternative(Part):
    name: AlternativeName
    saved_at: Time
    saved_by: Name
    digest: Digest
    line: Branch
    events: list[BundledEvent]


class Bundle(Part):
    format: Literal["forkyard-bundle"] = "forkyard-bundle"
    version: int = VERSION
    scenario: Name
    dataset: Name
    template: Hash
    digest: Digest
    line: Branch
    events: list[BundledEvent]
    runs: list[BundledRun]
    alternatives: list[BundledAlternative] = []
    """Since format 2. Only an export has them: a link mustn't, and hibernation needn't."""

    @property
    def revision(self) -> int:
        return self.line.base + len(self.events)

    @property
    def entries(self) -> list[Entry]:
        return [event.entry for event in self.events]

    def encode(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), compresslevel=4, mtime=0)


class Damaged(BadInput):
    code = "bundle_damaged"

    def __init__(self, why: str) -> None:
        super().__init__(f"This bundle is damaged: {why}")


def decode_own(content: bytes) -> Bundle:
    """Read a bundle that this installation wrote."""
    return Bundle.model_validate_json(gzip.decompress(content))


def decode(content: bytes, limit: int) -> Bundle:
    """Read an untrusted bundle: gzipped, or unpacked by a browser and perhaps edited."""
    content, text = check_size(content, limit), ""
    try:
        text = decode_text(content)
        document = from_json(text, allow_inf_nan=False)
    except (BadInput, ValueError) as error:
        if FORMAT in text[:200]:
            raise Damaged(f"its JSON breaks off or is malformed ({error}).") from None
        document = None
    _check_kind(document)
    try:
        return Bundle.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Damaged(f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg']}.") from None


def check_size(content: bytes, limit: int) -> bytes:
    """The file's JSON, if it is within the limits."""
    most = limit * UNPACKED_FACTOR
    if content.startswith(b"\x1f\x8b"):
        if len(content) > limit:
            raise TooLarge(f"A bundle may take {limit:,} bytes.", code="bundle_too_large")
        try:
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(most + 1)
        except (OSError, EOFError, zlib.error):
            raise Damaged("it is cut short, or fails its checksum.") from None
    values = sum(map(content.count, (b",", b"[", b"{")))
    if len(content) > most or values > limit // BYTES_PER_VALUE:
        raise TooLarge(
            f"Unpacked, a bundle may take {most:,} bytes, and hold "
            f"{limit // BYTES_PER_VALUE:,} values.",
            code="bundle_too_large",
        )
    return content


def _check_kind(document: Any) -> None:
    kind = document.get("format") if isinstance(document, dict) else None
    if kind == "forkyard-recording":
        raise BadInput(
            "This is a recording, which can be played but not imported. Export the sandbox.",
            code="not_a_bundle",
        )
    if kind != FORMAT:
        raise BadInput(
            "This is not a Forkyard bundle. Send the exported file itself, as the request's body.",
            code="not_a_bundle",
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise Damaged("its format version is missing, or not a whole number.")
    if version > VERSION:
        raise BadInput(
            f"This bundle is in format {str(version)[:20]}, from a newer Forkyard. "
            f"This one reads up to format {VERSION}.",
            code="bundle_too_new",
        )
