"""The event log. Each write is one statement, which also appends its event.

Freezing a log refuses all later writes. The log's node stores that as `sealed`.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import cleandoc
from textwrap import indent
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from forkyard.errors import Conflict, SandboxMoved
from forkyard.graph.errors import GraphMissing
from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.graph.server import Graph
from forkyard.graph.statement import Result, Row, Statement
from forkyard.settings.config import Config
from forkyard.storage.idempotency import IdempotencyKey

P = TypeVar("P", bound=BaseModel)

# The log's labels and an event's own properties start with an underscore, so that they can't
# meet a scenario's. An event's other properties are its write's result.
_ENVELOPE = """\
MATCH (_log:_Log)
WHERE NOT _log.sealed AND coalesce($_after, _log.seq) = _log.seq
  AND ($_room IS NULL OR (_log.seq < $_room.events AND _log.bytes + $_bytes <= $_room.bytes))
OPTIONAL MATCH (_prior:_Event {_key: $_event._key})
WITH _log, _prior WHERE _prior IS NULL
WITH _log, _log.seq + 1 AS seq, coalesce($_at, timestamp()) AS now
CALL {
  WITH seq, now
<body>
}
WITH _log, seq, now, collect(result)[0] AS result
SET _log.seq = seq, _log.bytes = _log.bytes + $_bytes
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

_START = Statement("log.start", "CREATE (:_Log {seq: 0, bytes: 0, sealed: false})")
_HEAD = Statement("log.head", "MATCH (log:_Log) RETURN log.seq AS seq, log.bytes AS bytes")
_FREEZE = Statement(
    "log.seal",
    """
    MATCH (log:_Log)
    SET log.sealed = log.sealed OR coalesce($only_at, log.seq) = log.seq
    RETURN log.seq AS seq
    """,
)
_UNFREEZE = Statement("log.unseal", "MATCH (log:_Log) WHERE log.sealed SET log.sealed = false")
_STATE_AND_EVENT = Statement(
    "log.why_not",
    """
    MATCH (log:_Log)
    OPTIONAL MATCH (event:_Event {_key: $key})
    RETURN log.seq AS seq, log.bytes AS bytes, log.sealed AS sealed, properties(event) AS event
    """,
)
_KEYS = Statement("log.keys", "MATCH (event:_Event) RETURN event._key AS key")
_EVENTS = Statement(
    "log.events",
    """
    MATCH (log:_Log)
    OPTIONAL MATCH (event:_Event) WHERE event._seq > $skip AND event._seq <= $skip + $limit
    RETURN properties(event) AS event ORDER BY event._seq
    """,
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
    says: Callable[[P, Row], str] | None = None
    """One line for the timeline, from the parameters and the result."""
    holds: Statement | None = None
    """A read with the same parameters, which returns a row while the write's guards still hold.

    With it, a decision to make this write goes stale only when that read returns nothing.
    """
    for_approval: bool = False
    """Only a person's decision commits it. A tool that tries to is refused."""
    if_rejected: "Write[Any] | None" = None
    """Logged when a person rejects a decision to make this write, which then needs a reason.

    It takes the same parameters, with that as `reason`.
    """
    varying: Callable[[Row], tuple[str, Sequence[str]]] | None = None
    """For labels, types and keys that are data: from the parameters to Cypher and its names.

    See `Statement.with_names`. `cypher` is then a sample, with every part that it can have.
    """

    @cached_property
    def statement(self) -> Statement:
        return self._wrapped_in(_ENVELOPE)

    @cached_property
    def rehearsal(self) -> Statement:
        """The same change without the event, for trying it on a fork."""
        return self._wrapped_in(_REHEARSAL)

    def statement_for(self, parameters: Row) -> Statement:
        return self._wrapped_in(_ENVELOPE, parameters) if self.varying else self.statement

    def rehearsal_for(self, parameters: Row) -> Statement:
        return self._wrapped_in(_REHEARSAL, parameters) if self.varying else self.rehearsal

    def _wrapped_in(self, wrapper: str, parameters: Row | None = None) -> Statement:
        cypher, names = (
            self.varying(parameters) if self.varying and parameters else (self.cypher, ())
        )
        body = indent(cleandoc(cypher), "  ")
        statement = Statement(self.name, wrapper.replace("<body>", body), self.version)
        return statement.with_names(names) if names else statement


@dataclass(frozen=True)
class Entry:
    """All that is needed to replay a write."""

    statement: str
    version: int
    parameters: Row
    at: int | None
    idempotency: Annotated[IdempotencyKey, Field(alias="once")]
    """Replaced logs and starting points store it under the alias."""
    actor: str


@dataclass(frozen=True)
class Event(Entry):
    at: int
    seq: int
    result: Row

    @classmethod
    def from_properties(cls, stored: Mapping[str, Any]) -> "Event":
        return cls(
            seq=stored["_seq"],
            statement=stored["_statement"],
            version=stored["_version"],
            parameters=json.loads(stored["_parameters"]),
            at=stored["_at"],
            idempotency=IdempotencyKey(stored["_key"], stored["_request"]),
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


class LogSize(NamedTuple):
    events: int
    bytes: int


class Frozen(SandboxMoved):
    """The graph is being replaced. Enter the sandbox again, and retry on its new graph."""

    detail = "The sandbox's graph has been replaced."


def start_log(graph: Graph) -> None:
    graph.write(_START)
    ensure_indexes(graph, [Index("_Event", "_key")])


def length(graph: Graph) -> int:
    """The number of events."""
    return int(_log_row(graph, graph.read(_HEAD))["seq"])


class LengthWatch:
    """Finds out whether a log grew while its graph was being read.

    The length is read on both sides of the first statement, in the same round trip.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._before: int | None = None
        self._after: int | None = None

    def read(self, statement: Statement, /, **parameters: Any) -> Result:
        if self._before is not None:
            self._after = None
            return self._graph.read(statement, **parameters)
        first, result, last = self._graph.read_together(
            (_HEAD, {}), (statement, parameters), (_HEAD, {})
        )
        self._before, self._after = (_log_row(self._graph, end)["seq"] for end in (first, last))
        return result

    def note_other_use(self) -> None:
        """Call it before the graph is read in any other way, as by a fork."""
        if self._before is None:
            self._before = length(self._graph)
        self._after = None

    def steady_length(self) -> int | None:
        """The length that every read saw, or None if it changed."""
        after = length(self._graph) if self._after is None else self._after
        return after if self._before in (None, after) else None


def size(graph: Graph) -> LogSize:
    row = _log_row(graph, graph.read(_HEAD))
    return LogSize(row["seq"], row["bytes"])


def freeze(graph: Graph, only_at: int | None = None) -> int:
    """Refuse all later writes, and return the log's length. `only_at` makes that conditional."""
    return int(_log_row(graph, graph.write(_FREEZE, only_at=only_at))["seq"])


def unfreeze(graph: Graph) -> None:
    graph.write(_UNFREEZE)


def events(graph: Graph, skip: int = 0, limit: int = 2**48) -> list[Event]:
    found = graph.read(_EVENTS, skip=skip, limit=limit)
    _log_row(graph, found)
    return [Event.from_properties(row["event"]) for row in found.rows if row["event"]]


def find(graph: Graph, idempotency: IdempotencyKey) -> Event | None:
    stored = _log_row(graph, graph.read(_STATE_AND_EVENT, key=idempotency.key))["event"]
    return Event.from_properties(stored) if stored else None


def append(
    graph: Graph,
    write: Write[P],
    parameters: P,
    *,
    idempotency: IdempotencyKey,
    actor: str,
    config: Config,
    after: int | None = None,
) -> Appended:
    """Run a write and log it, atomically. With `after`, only if the log is exactly that long."""
    sent = envelope_parameters(
        write, parameters, idempotency=idempotency, actor=actor, config=config, after=after
    )
    room = sent["_room"]
    timing = graph.write(write.statement_for(sent), **sent)
    if timing.first:
        event = Event.from_properties(timing.first["event"])
        return Appended(event, event.seq, sent, timing)

    log = _log_row(graph, graph.read(_STATE_AND_EVENT, key=idempotency.key))
    if log["event"]:
        event = Event.from_properties(log["event"])
        idempotency.check_same(event.idempotency.request)
        return Appended(event, event.seq, sent, timing)
    if log["sealed"]:
        raise Frozen
    if after is not None and log["seq"] != after:
        raise SandboxMoved("The sandbox has changed since this was verified. Run it again.")
    if log["seq"] >= room["events"] or log["bytes"] + sent["_bytes"] > room["bytes"]:
        raise Conflict(
            f"This sandbox's log has reached its limit of {room['events']:,} writes or "
            f"{room['bytes']:,} bytes. Reset it to go on.",
            code="log_full",
        )
    return Appended(None, log["seq"], sent, timing)


def envelope_parameters(
    write: Write[P],
    parameters: P,
    *,
    idempotency: IdempotencyKey,
    actor: str,
    config: Config,
    after: int | None = None,
) -> Row:
    """The parameters to send with `write.statement`."""
    values = parameters.model_dump(mode="json", by_alias=True)
    room = {"events": config.events_per_sandbox, "bytes": config.log_bytes}
    return _statement_parameters(
        Entry(write.name, write.version, values, None, idempotency, actor), after, room
    )


def keys(graph: Graph) -> list[str]:
    """Each event's idempotency key."""
    return [row["key"] for row in graph.read(_KEYS).rows]


def replay(graph: Graph, write: Write[Any], entry: Entry, number: int) -> bool:
    """Repeat a recorded write as event `number`, with its recorded time. False if it fails."""
    sent = _statement_parameters(entry, number - 1, None)
    return bool(graph.write(write.statement_for(sent), **sent).rows)


def stored_form(parameters: Row) -> str:
    return json.dumps(parameters, separators=(",", ":"))


def _statement_parameters(entry: Entry, after: int | None, room: Mapping[str, int] | None) -> Row:
    stored = stored_form(entry.parameters)
    record = {
        "_statement": entry.statement,
        "_version": entry.version,
        "_parameters": stored,
        "_key": entry.idempotency.key,
        "_request": entry.idempotency.request,
        "_actor": entry.actor,
    }
    envelope = {"_event": record, "_bytes": len(stored), "_room": room, "_after": after}
    return entry.parameters | envelope | {"_at": entry.at}


def _log_row(graph: Graph, result: Result) -> Row:
    # A write to a deleted graph creates an empty one, with no log. The reaper deletes those.
    if result.first is None:
        raise GraphMissing(graph.name)
    return result.first
