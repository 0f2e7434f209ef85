"""The event log: one write is one statement, which also appends its event."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import cleandoc
from textwrap import indent
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from forkyard.errors import Conflict, SandboxMoved
from forkyard.graph.errors import GraphMissing
from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.graph.server import Graph
from forkyard.graph.statement import Result, Row, Statement
from forkyard.sandbox.idempotency import Once

P = TypeVar("P", bound=BaseModel)

# The log's labels and an event's own properties start with an underscore, so that they can't
# meet a scenario's. An event's other properties are its write's result.
_ENVELOPE = """\
MATCH (_log:_Log)
WHERE NOT _log.sealed AND _log.seq < $_limit AND coalesce($_after, _log.seq) = _log.seq
OPTIONAL MATCH (_prior:_Event {_key: $_event._key})
WITH _log, _prior WHERE _prior IS NULL
WITH _log, _log.seq + 1 AS seq, coalesce($_at, timestamp()) AS now
CALL {
  WITH seq, now
<body>
}
WITH _log, seq, now, collect(result)[0] AS result
SET _log.seq = seq
CREATE (_event:_Event {_seq: seq, _at: now})
SET _event += result, _event += $_event
RETURN properties(_event) AS event"""

_REHEARSAL = """\
MATCH (_log:_Log)
WITH _log, _log.seq + 1 AS seq, timestamp() AS now
CALL {
  WITH seq, now
<body>
}
WITH _log, seq, collect(result)[0] AS result
SET _log.seq = seq
RETURN result"""

_START = Statement("log.start", "CREATE (:_Log {seq: 0, sealed: false})")
_HEAD = Statement("log.head", "MATCH (log:_Log) RETURN log.seq AS seq")
_SEAL = Statement("log.seal", "MATCH (log:_Log) SET log.sealed = true RETURN log.seq AS seq")
_WHY_NOT = Statement(
    "log.why_not",
    """
    MATCH (log:_Log)
    OPTIONAL MATCH (event:_Event {_key: $key})
    RETURN log.seq AS seq, log.sealed AS sealed, properties(event) AS event
    """,
)
_EVENTS = Statement(
    "log.events", "MATCH (event:_Event) RETURN properties(event) AS event ORDER BY event._seq"
)


@dataclass(frozen=True)
class Write(Generic[P]):
    """A logged change to a sandbox.

    The Cypher may use `seq` (the event's number, for new ids) and `now` (the server's time in
    milliseconds). It puts its guards first, and ends in `RETURN {...} AS result`, a map of
    scalars and lists of them. If it gives no row, nothing is logged.
    """

    name: str
    parameters: type[P]
    cypher: str
    version: int = 1

    @cached_property
    def statement(self) -> Statement:
        return self._inside(_ENVELOPE)

    @cached_property
    def rehearsal(self) -> Statement:
        """The same change for a fork, with no event."""
        return self._inside(_REHEARSAL)

    def _inside(self, frame: str) -> Statement:
        body = indent(cleandoc(self.cypher), "  ")
        return Statement(self.name, frame.replace("<body>", body), self.version)


@dataclass(frozen=True)
class Event:
    seq: int
    statement: str
    version: int
    parameters: Row
    at: int
    once: Once
    actor: str
    result: Row

    @classmethod
    def from_properties(cls, stored: Mapping[str, Any]) -> "Event":
        return cls(
            seq=stored["_seq"],
            statement=stored["_statement"],
            version=stored["_version"],
            parameters=json.loads(stored["_parameters"]),
            at=stored["_at"],
            once=Once(stored["_key"], stored["_request"]),
            actor=stored["_actor"],
            result={key: value for key, value in stored.items() if not key.startswith("_")},
        )


@dataclass(frozen=True)
class Appended:
    event: Event | None
    """None where the write's own guards matched nothing."""
    seq: int
    """The event's number, or the log's length where there is no event."""
    parameters: Row
    timing: Result


class Sealed(SandboxMoved):
    def __init__(self) -> None:
        super().__init__("The sandbox has been reset.", code="sandbox_moved")


def start_log(graph: Graph) -> None:
    graph.write(_START)
    ensure_indexes(graph, [Index("_Event", "_key")])


def head(graph: Graph) -> int:
    """The number of events."""
    return int(_marked(graph, graph.read(_HEAD))["seq"])


def seal(graph: Graph) -> int:
    """Refuse every later write, and give the final number of events."""
    return int(_marked(graph, graph.write(_SEAL))["seq"])


def events(graph: Graph) -> list[Event]:
    return [Event.from_properties(row["event"]) for row in graph.read(_EVENTS).rows]


def find(graph: Graph, once: Once) -> Event | None:
    stored = _marked(graph, graph.read(_WHY_NOT, key=once.key))["event"]
    return Event.from_properties(stored) if stored else None


def append(
    graph: Graph,
    write: Write[P],
    parameters: P,
    *,
    once: Once,
    actor: str,
    limit: int,
    after: int | None = None,
) -> Appended:
    """Run a write and log it, atomically. With `after`, only if the log is exactly that long."""
    values = parameters.model_dump(mode="json", by_alias=True)
    record = {
        "_statement": write.name,
        "_version": write.version,
        "_parameters": json.dumps(values, separators=(",", ":")),
        "_key": once.key,
        "_request": once.request,
        "_actor": actor,
    }
    sent = {**values, "_event": record, "_limit": limit, "_after": after, "_at": None}
    timing = graph.write(write.statement, **sent)
    if timing.first:
        event = Event.from_properties(timing.first["event"])
        return Appended(event, event.seq, sent, timing)

    log = _marked(graph, graph.read(_WHY_NOT, key=once.key))
    if log["event"]:
        event = Event.from_properties(log["event"])
        once.check_same(event.once.request)
        return Appended(event, event.seq, sent, timing)
    if log["sealed"]:
        raise Sealed
    if after is not None and log["seq"] != after:
        raise SandboxMoved("The sandbox has changed since this was verified. Run it again.")
    if log["seq"] >= limit:
        detail = f"This sandbox has reached its limit of {limit:,} writes. Reset it to go on."
        raise Conflict(detail, code="log_full")
    return Appended(None, log["seq"], sent, timing)


def _marked(graph: Graph, result: Result) -> Row:
    # A write to a deleted graph revives it, empty. The reaper sweeps those.
    if result.first is None:
        raise GraphMissing(graph.name)
    return result.first
