"""Findings: what a world remembers. A newer one supersedes others inside its own window.

(:Author)-[:WROTE]->(:Finding)-[:ABOUT]->(whatever the scenario allows)
(:Finding)-[:SUPERSEDES]->(:Finding)
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from forkyard.errors import BadInput
from forkyard.graph.indexes import Index
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.kit.answers import Citation
from forkyard.kit.models import Arguments, Data, Text, dump
from forkyard.kit.world import Fact, Reader, World
from forkyard.storage.store import hashed, milliseconds, moment
from forkyard.worlds.blueprint import Load
from forkyard.worlds.log import Write

MAX_SUBJECTS = 20
LAST_MOMENT = 7_258_118_400_000  # The year 2200.

Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
_Key = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]
_Moment = Annotated[int, Field(ge=0, le=LAST_MOMENT)]


class Subject(Data):
    label: str
    key: str
    name: str


class Span(Data):
    start: datetime
    end: datetime


class Remedy(Data):
    """A call that ends a finding, such as reporting an outage as fixed."""

    label: str
    tool: str
    arguments: dict[str, Any]


class Finding(Citation):
    kind: str
    topic: str = Field(description="Findings that share one supersede one another.")
    value: int | None
    about: list[Subject]
    valid_from: datetime
    valid_to: datetime | None
    in_force: bool
    gaps: list[Span] = Field([], description="Where others supersede it, inside its window.")
    remedy: Remedy | None = None
    supersedes: list[str]
    superseded_by: list[str]


class Draft(Arguments):
    """A finding as it is logged. Make one with `Memory.draft`."""

    kind: Text
    topic: _Key
    text: Sentence
    value: Annotated[int, Field(gt=-(2**48), lt=2**48)] | None
    author: Text
    author_key: _Key
    about: list[tuple[Text, Text]] = Field(min_length=1, max_length=MAX_SUBJECTS)
    valid_from: _Moment | None
    valid_to: _Moment | None

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.valid_to is not None and self.valid_to <= (self.valid_from or 0):
            raise ValueError("a finding's window must end after it starts")
        return self


class Memory:
    def __init__(
        self,
        scenario: str,
        about: Mapping[str, str],
        remedy: Callable[[Finding], Remedy | None] = lambda _: None,
    ) -> None:
        """`about` has the labels that findings may be about, each with its nodes' name property.

        Those nodes are found by `id`. `remedy` is asked about each finding that is in force.
        """
        # Each index is built again in every copy of a world, so authors and findings share one.
        self.indexes = [*(Index(label, "id") for label in about), Index("Memory", "key")]
        lookups = "\n".join(
            f"OPTIONAL MATCH (n{n}:{label} {{id: key}}) WHERE label = '{label}'"
            for n, label in enumerate(about)
        )
        found = f"coalesce({', '.join(f'n{n}' for n in range(len(about)))}, null)"
        names = " ".join(
            f"WHEN n:{label} THEN ['{label}', n.id, n.{key}]" for label, key in about.items()
        )
        self._remedy = remedy
        remember = _REMEMBER.replace("<lookups>", lookups).replace("<found>", found)
        self._writes = [
            Write(
                f"{scenario}.remember",
                Draft,
                remember.replace("<cut>", cut),
                version,
                says=lambda draft, _: f"Remembered: {draft.text}",
            )
            for version, cut in enumerate(_CUT_SHORT, start=1)
        ]
        self.write = self._writes[-1]
        self._load = Statement(
            f"{scenario}.load_findings",
            _LOAD.replace("<lookups>", lookups).replace("<found>", found),
        )
        self._read = Statement(f"{scenario}.findings", _READ.replace("<names>", names))

    @property
    def cypher(self) -> list[Statement | Write[Any]]:
        return [*self._writes, self._load, self._read]

    @staticmethod
    def draft(
        kind: str,
        topic: str,
        text: str,
        *,
        author: str,
        about: Sequence[tuple[str, str]],
        value: int | None = None,
        valid_from: datetime | None = None,
        valid_to: datetime | None = None,
    ) -> Draft:
        """`about` has labels and ids. By default it holds from when it is written, with no end."""
        start, end = (milliseconds(when) if when else None for when in (valid_from, valid_to))
        if any(not 0 <= at <= LAST_MOMENT for at in (start, end) if at is not None):
            raise BadInput("A finding's window must lie between 1970 and 2200.")
        if end is not None and end <= (start or 0):
            raise BadInput("A finding's window must end after it starts.")
        return Draft(
            kind=kind,
            # Hashed, since an index misses some strings.
            topic=hashed(kind, topic),
            text=text,
            value=value,
            author=author,
            author_key=hashed(author),
            about=list(dict.fromkeys(about)),
            valid_from=start,
            valid_to=end,
        )

    def examples(self, drafts: Sequence[Draft]) -> Load:
        """Load example findings in a blueprint. Each needs a start, and a topic of its own."""
        rows = [dump(draft) | {"id": f"example-{n}"} for n, draft in enumerate(drafts, 1)]
        return Load(self._load, rows)

    def remember(self, world: World, draft: Draft) -> Finding:
        if (written := world.write(self.write, draft)) is None:
            raise BadInput("A finding must be about what is here, and end after it starts.")
        return next(each for each in self.findings(world) if each.id == written["finding"])

    def findings(self, world: Reader) -> list[Finding]:
        """Every finding, closed ones too, oldest first."""
        rows = world.read(self._read)
        found = (_finding(row, rows) for row in rows)
        return [
            each.model_copy(update={"remedy": self._remedy(each)}) if each.in_force else each
            for each in found
        ]

    def in_force(self, world: Reader, kind: str) -> list[Finding]:
        return [each for each in self.findings(world) if each.in_force and each.kind == kind]

    @staticmethod
    def windows_passed(graph: Graph) -> int:
        """How many starts and ends of findings are past. Time matters to memory only at those."""
        return int(graph.read(_PASSED).rows[0]["passed"])

    def facts(self, world: Reader) -> Iterator[Fact]:
        """The findings as facts, for a scenario's diff."""
        for each in self.findings(world):
            ended = "superseded in part" if each.gaps else "superseded"
            yield Fact(f"The finding “{each.text}”", ended if each.superseded_by else "remembered")


def _holds(start: int, end: int | None, at: int) -> bool:
    return start <= at and (end is None or at < end)


def _finding(row: Row, rows: list[Row]) -> Finding:
    stored, end = row["finding"], row["finding"].get("valid_to")
    start, now = stored["valid_from"], row["now"]
    newer = [r["finding"] for r in rows if stored["id"] in r["supersedes"]]
    gaps = sorted(
        (max(each["valid_from"], start), each["valid_to"])
        for each in newer
        if "valid_to" in each and _holds(start, end, each["valid_to"])
    )
    gaps = [(since, until) for since, until in gaps if since < until]
    return Finding(
        **{name: stored[name] for name in ("id", "kind", "text", "example")},
        topic=stored["key"],
        value=stored.get("value"),
        author=row["author"],
        about=[Subject(label=a, key=b, name=c) for a, b, c in sorted(row["about"], reverse=True)],
        valid_from=moment(stored["valid_from"]),
        valid_to=None if end is None else moment(end),
        in_force=_holds(start, end, now) and not any(_holds(*gap, now) for gap in gaps),
        gaps=[Span(start=moment(since), end=moment(until)) for since, until in gaps],
        supersedes=sorted(row["supersedes"]),
        superseded_by=[each["id"] for each in newer],
    )


# An older finding's new end, in each version of the write. One that outlasts the newer keeps its
# end, and has a gap. Version 1, which logs may hold, ended it regardless.
_AT_START = "CASE WHEN old.valid_from > since THEN old.valid_from ELSE since END"
_CUT_SHORT = (
    _AT_START,
    f"CASE WHEN $valid_to IS NULL OR old.valid_to <= $valid_to THEN {_AT_START}\n"
    "    ELSE old.valid_to END",
)
_REMEMBER = """
UNWIND $about AS subject
WITH seq, coalesce($valid_from, now) AS since, subject[0] AS label, subject[1] AS key
<lookups>
WITH seq, since, collect(<found>) AS subjects
WHERE size(subjects) = size($about) AND coalesce($valid_to > since, true)
OPTIONAL MATCH (old:Memory {key: $topic})
WHERE old.kind IS NOT NULL
  AND coalesce(old.valid_to > since AND old.valid_to > old.valid_from, true)
  AND coalesce(old.valid_from < $valid_to, true)
WITH seq, since, subjects, collect(old) AS superseded
MERGE (author:Memory {key: $author_key}) ON CREATE SET author:Author, author.name = $author
CREATE (author)-[:WROTE]->(f:Memory:Finding {id: 'finding-' + toString(seq), seq: seq, kind: $kind,
        key: $topic, text: $text, value: $value, example: false,
        valid_from: since, valid_to: $valid_to})
FOREACH (subject IN subjects | CREATE (f)-[:ABOUT]->(subject))
FOREACH (old IN superseded |
  SET old.valid_to = <cut>
  CREATE (f)-[:SUPERSEDES]->(old))
RETURN {finding: f.id, superseded: size(superseded)} AS result
"""

_LOAD = """
UNWIND $rows AS row
MERGE (author:Memory {key: row.author_key}) ON CREATE SET author:Author, author.name = row.author
CREATE (author)-[:WROTE]->(f:Memory:Finding {id: row.id, seq: 0, kind: row.kind, key: row.topic,
        text: row.text, value: row.value, example: true,
        valid_from: row.valid_from, valid_to: row.valid_to})
WITH f, row
UNWIND row.about AS subject
WITH f, subject[0] AS label, subject[1] AS key
<lookups>
WITH f, <found> AS subject
CREATE (f)-[:ABOUT]->(subject)
"""

_READ = """
MATCH (author:Author)-[:WROTE]->(f:Finding)-[:ABOUT]->(n)
WITH author, f, collect(CASE <names> END) AS about
OPTIONAL MATCH (f)-[:SUPERSEDES]->(old)
WITH author, f, about, collect(old.id) AS supersedes
RETURN properties(f) AS finding, author.name AS author, about, supersedes, timestamp() AS now
ORDER BY f.seq, f.id
"""

_PASSED = Statement(
    "memory.windows_passed",
    """
    MATCH (f:Finding)
    UNWIND [f.valid_from, f.valid_to] AS moment
    WITH moment WHERE moment <= timestamp()
    RETURN count(moment) AS passed
    """,
)
