"""A connection for a query that may never end, and whose reply may have any size.

No client library can be interrupted while it waits, or give the start of a reply.
"""

import io
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import hiredis

from forkyard.graph.errors import GraphDown, StatementFailed

WATCH_SECONDS = 0.01
# Each list or map in a value takes two levels of a reply.
MAX_DEPTH = 64


class TooLong(Exception):
    pass


class TooDeep(Exception):
    pass


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    """The values are in FalkorDB's compact format."""
    engine_ms: float | None
    """None if the reply was too long, and these are its first rows."""


class _WatchedSocket(io.RawIOBase):
    def __init__(self, connection: socket.socket, watch: Callable[[], None]) -> None:
        self._connection, self._watch = connection, watch

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            try:
                count = self._connection.recv_into(buffer)
            except TimeoutError:
                self._watch()
                continue
            except OSError as error:
                raise GraphDown from error
            if not count:
                raise GraphDown
            return count


class BoundedConnection:
    """Calls `watch` again and again while it waits, and `watch` raises to end the wait."""

    def __init__(self, path: Path, watch: Callable[[], None], max_bytes: int) -> None:
        self._watch, self._max_bytes, self._bytes_left = watch, max_bytes, 0
        self._socket = socket.socket(socket.AF_UNIX)
        self._replies = io.BufferedReader(_WatchedSocket(self._socket, watch))
        try:
            # The file is there a moment before the server listens.
            while self._socket.connect_ex(str(path)):
                watch()
                time.sleep(WATCH_SECONDS)
        except BaseException:
            self.close()
            raise
        self._socket.settimeout(WATCH_SECONDS)

    def close(self) -> None:
        self._socket.close()

    def ask(self, *words: str | bytes) -> Any:
        self._send(words)
        return self._read(0)

    def bulk(self, graph: str, cypher: str) -> list[Any]:
        """The one row of a query of ours. A reply that may be large is read by hiredis."""
        self._send(("GRAPH.RO_QUERY", graph, cypher, "--compact"))
        reader = hiredis.Reader(encoding="utf-8", errors="replace")
        while (reply := reader.gets()) is False:
            self._spend(len(data := self._replies.read1(2**16)))
            reader.feed(data)
        if isinstance(reply, hiredis.ReplyError):
            raise StatementFailed(str(reply))
        return [content for _, content in reply[1][0]]

    def table(self, graph: str, cypher: str, command: str = "GRAPH.RO_QUERY") -> Table:
        """Run a query. After a reply that was too long, the connection can't be used again."""
        self._send((command, graph, cypher, "--compact"))
        if int(self._line()[1:]) == 1:
            self._read(0)
            return Table([], [], 0)
        columns, rows = [name for _, name in self._read(0)], []
        try:
            for _ in range(int(self._line()[1:])):
                rows.append(self._read(0))
            *_, timing = self._read(0)
        except TooLong:
            return Table(columns, rows, None)
        return Table(columns, rows, float(timing.split()[-2]))

    def _send(self, words: tuple[str | bytes, ...]) -> None:
        self._bytes_left = self._max_bytes
        unsent = memoryview(hiredis.pack_command(words))  # type: ignore[arg-type]
        while unsent:
            try:
                unsent = unsent[self._socket.send(unsent) :]
            except TimeoutError:
                self._watch()
            except OSError as error:
                raise GraphDown from error

    def _read(self, depth: int) -> Any:
        line = self._line()
        kind = line[:1]
        if kind == b":":
            return int(line[1:])
        if kind == b"+":
            return _text(line[1:])
        if (length := int(line[1:])) < 0:
            return None
        if kind == b"$":
            self._spend(length + 2)
            return _text(self._replies.read(length + 2))
        if depth > MAX_DEPTH:
            raise TooDeep
        return [self._read(depth + 1) for _ in range(length)]

    def _line(self) -> bytes:
        line = self._replies.readline(self._bytes_left + 1)
        self._spend(len(line))
        if line[:1] == b"-":
            raise StatementFailed(_text(line[1:]))
        return line

    def _spend(self, count: int) -> None:
        self._bytes_left -= count
        if self._bytes_left < 0:
            raise TooLong


def _text(line: bytes) -> str:
    return line[:-2].decode(errors="replace")
