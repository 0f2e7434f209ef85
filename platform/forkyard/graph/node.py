"""One FalkorDB process: the whole server, or one member of a cluster."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

import hiredis
import redis
from redis.connection import AbstractConnection, parse_url
from redis.exceptions import AskError, ClusterDownError, MovedError

from forkyard.graph.errors import (
    GraphBusy,
    GraphDiskFull,
    GraphDown,
    GraphFull,
    GraphMissing,
    StatementFailed,
)
from forkyard.graph.replication import Replicas

MAX_CONNECTIONS = 128
COPY_CHECK_SECONDS = 1
MAX_COPY_SECONDS = 300
PROBE_SECONDS = 2
# New sandboxes stop at this share of memory. The rest is for existing ones to write, fork and wake.
FULL_SHARE = 0.8
# The last two are for a write whose graph was deleted while it waited. Nothing was committed.
_MISSING = (
    "Invalid graph operation on empty key",
    "Encountered an empty key when opened key",
    "Encountered different graph value when opened key",
)
_OVERLOADED = ("Max pending queries exceeded", "Write queue is full")


def packed(*words: str) -> bytes:
    return bytes(hiredis.pack_command(words))  # type: ignore[arg-type]


class Moved(GraphDown):
    """Another node has the graph now, and nothing was run."""


class Memory(NamedTuple):
    used: int
    resident: int
    limit: int
    """It is 0 if there is no limit."""

    @property
    def full(self) -> bool:
        return 0 < self.limit * FULL_SHARE <= self.used


class Node:
    """Connects on first use, so it can be made while the server is down."""

    def __init__(self, url: str, query_seconds: int) -> None:
        self.url = url.replace("falkor://", "redis://", 1).replace("falkors://", "rediss://", 1)
        self.query_seconds = query_seconds
        self.replicas = Replicas()

    @cached_property
    def options(self) -> dict[str, Any]:
        """The `host`, `port`, `path`, `username`, `password` and `db`, where the URL has them."""
        return dict(parse_url(self.url))  # type: ignore[no-untyped-call]

    @property
    def address(self) -> str:
        options = self.options
        return options.get("path") or f"{options.get('host')}:{options.get('port', 6379)}"

    @cached_property
    def client(self) -> redis.Redis:
        # Above the server's own limit, so that a slow statement is stopped there, not here.
        return self._connect(self.query_seconds + 10)

    @cached_property
    def probe(self) -> redis.Redis:
        """A client with a short timeout, for questions that another node could answer too."""
        return self._connect(PROBE_SECONDS)

    @cached_property
    def binary(self) -> redis.Redis:
        return self._connect(self.query_seconds + 600, text=False)

    def command(self, *words: Any) -> Any:
        with self.translated(words[0]):
            return self.client.execute_command(*words)  # type: ignore[no-untyped-call]

    def ask(self, *words: str, replicated: bool = False) -> Any:
        """Send a command and return its raw reply, skipping the client library's slow parsing."""
        return self.ask_together([words], replicated=replicated)[0]

    def ask_together(self, commands: Sequence[Sequence[str]], *, replicated: bool) -> list[Any]:
        """Send commands in one round trip. They run in order."""
        with self.connection(self.client) as connection:
            connection.send_packed_command([b"".join(packed(*words) for words in commands)])  # type: ignore[no-untyped-call]
            try:
                replies = [connection.read_response() for _ in commands]
            except redis.RedisError:
                if len(commands) > 1:
                    # Some replies may be unread.
                    connection.disconnect()  # type: ignore[no-untyped-call]
                raise
            if replicated:
                self.replicas.confirm(connection)
            return replies

    def copy(self, source: str, target: str, *, replicated: bool = False) -> bool:
        """Run GRAPH.COPY. Returns False if the server lost track of the copy, and won't answer."""
        with self.translated("GRAPH.COPY"), self.connection(self.client) as connection:
            connection.send_packed_command([packed("GRAPH.COPY", source, target)])  # type: ignore[no-untyped-call]
            answered = False
            try:
                answered = self._wait_for_copy(connection, target)
            finally:
                if not answered:
                    connection.disconnect()  # type: ignore[no-untyped-call]
            if not answered:
                return False
            connection.read_response()
            if replicated:
                self.replicas.confirm(connection)
        return True

    def _wait_for_copy(self, connection: AbstractConnection, target: str) -> bool:
        deadline, given_up = time.monotonic() + MAX_COPY_SECONDS, False
        while not connection.can_read(COPY_CHECK_SECONDS):
            if given_up:
                return False
            given_up = time.monotonic() > deadline or self._has_no_copy_under_way(target)
        return True

    def _has_no_copy_under_way(self, target: str) -> bool:
        """One thread forks for each copy and later decodes it, and takes its work in order."""

        def wait_for_that_thread() -> None:
            # That thread is also the one that refuses to copy a missing graph.
            missing = f"{target}:missing"
            with suppress(redis.ResponseError):
                self.binary.execute_command("GRAPH.COPY", missing, missing)  # type: ignore[no-untyped-call]

        self.client.ping()
        wait_for_that_thread()
        if self.client.info("persistence")["module_fork_in_progress"]:
            return False
        wait_for_that_thread()
        return True

    @contextmanager
    def connection(self, client: redis.Redis) -> Iterator[AbstractConnection]:
        pool = client.connection_pool
        connection = pool.get_connection()
        try:
            yield connection
        finally:
            pool.release(connection)

    def now(self) -> int:
        """Its clock in milliseconds. FalkorDB Cloud denies TIME, and Cypher would need a graph."""
        return int(self.command("INFO", "server")["server_time_usec"]) // 1000

    def memory(self) -> Memory:
        info = self.command("INFO", "memory")
        return Memory(info["used_memory"], info["used_memory_rss"], info["maxmemory"])

    @contextmanager
    def translated(self, doing: str) -> Iterator[None]:
        """Turn the client library's errors into ours."""
        try:
            yield
        except MovedError as error:
            raise Moved from error
        except (redis.ConnectionError, redis.TimeoutError, ClusterDownError, AskError) as error:
            raise GraphDown from error
        except redis.OutOfMemoryError as error:
            raise GraphFull from error
        except redis.ResponseError as error:
            raise self._translate(str(error), doing) from error

    def _translate(self, message: str, doing: str) -> Exception:
        if any(text in message for text in _MISSING):
            return GraphMissing(doing)
        if message.startswith("Query timed out"):
            detail = f"A statement passed its time limit of {self.query_seconds} s."
            return GraphBusy(detail, code="query_timed_out")
        if message.startswith(_OVERLOADED):
            return GraphBusy("The graph database is overloaded.", retry_after=1)
        # A primary that becomes a replica says this to the clients that were waiting on it.
        if message.startswith("UNBLOCKED"):
            return GraphDown()
        # Inside a transaction, the client doesn't recognise these two.
        if "command not allowed when used memory" in message:
            return GraphFull()
        if "MISCONF" in message:
            return GraphDiskFull()
        return StatementFailed(f"{doing}: {message}")

    def _connect(self, timeout: float, *, text: bool = True) -> redis.Redis:
        pool = redis.BlockingConnectionPool.from_url(
            self.url,
            decode_responses=text,
            protocol=2,
            max_connections=MAX_CONNECTIONS,
            socket_connect_timeout=2,
            socket_timeout=timeout,
        )
        return redis.Redis(connection_pool=pool)
