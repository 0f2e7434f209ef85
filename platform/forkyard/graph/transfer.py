"""Moves whole servers and graphs to and from files, piece by piece. A journal can be gigabytes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import IO, Any

import redis

from forkyard.graph.errors import GraphDown, StatementFailed
from forkyard.graph.node import Node, packed

CHUNK_BYTES = 2**20
# A replica must load a restored graph before it can confirm it.
REPLICA_LOAD_SECONDS = 600
# Redis allows neither limit to be set lower.
_MIN_LIMIT = 2**20
_SIZE_LIMITS = "proto-max-bulk-len", "client-query-buffer-limit"
_FOOTER_BYTES = 10
_CRC64_POLYNOMIAL = 0x95AC9329AC4BC9B5


class SnapshotStream:
    """The server's snapshot at the moment of `start`, as a replica would receive it."""

    def __init__(self, node: Node, stream: IO[bytes]) -> None:
        self._node = node
        self._stream = stream

    def start(self) -> None:
        """Returns once the server has forked."""
        with self._node.translated("PSYNC"):
            _send(self._stream, "REPLCONF", "capa", "eof", "rdb-only", "1")
            _send(self._stream, "PSYNC", "?", "-1")

    def save(self, file: IO[bytes]) -> None:
        header = _line(self._stream)
        if not header.startswith(b"$EOF:"):
            file.writelines(_chunks(self._stream, int(header[1:])))
            return
        mark, held = header.removeprefix(b"$EOF:"), b""
        while held != mark:
            held += _received(partial(self._stream.read1, CHUNK_BYTES))  # type: ignore[attr-defined]
            file.write(held[: -len(mark)])
            held = held[-len(mark) :]


@contextmanager
def snapshot_stream(node: Node) -> Iterator[SnapshotStream]:
    # By default a server waits five seconds for more replicas before it forks.
    with _configured(node, {"repl-diskless-sync-delay": 0}), _raw(node) as stream:
        yield SnapshotStream(node, stream)


def snapshot_version(file: IO[bytes]) -> int:
    """The version of Redis's file format, which starts a snapshot, as in REDIS0012."""
    file.seek(0)
    return int(file.read(9)[5:])


def dump(node: Node, name: str, file: IO[bytes], version: int) -> None:
    """Write a graph's dump, marked with this version of Redis's format.

    A server refuses a version newer than its own. Since Redis 5, all frame a module's value alike.
    """
    with node.translated("DUMP"), _raw(node) as stream:
        size = int(_send(stream, "DUMP", name)[1:])
        file.writelines(_chunks(stream, size - _FOOTER_BYTES))
        file.write(_with_version(b"".join(_chunks(stream, _FOOTER_BYTES)), version))


def restore(node: Node, name: str, file: IO[bytes], size: int) -> None:
    words = packed("RESTORE", name, "0").replace(b"*3", b"*4", 1) + b"$%d\r\n" % size
    content = iter(partial(file.read, CHUNK_BYTES), b"")
    with node.translated("RESTORE"), _room_for(node, size), node.connection(node.binary) as sent:
        sent.send_packed_command(chain([words], content, [b"\r\n"]))  # type: ignore[no-untyped-call]
        sent.read_response()


def wait_for_replicas(node: Node, name: str) -> None:
    """Wait until the replicas have all that the node has. `name` is any of its graphs."""
    with node.translated("WAIT"), node.connection(node.binary) as connection:
        connection.send_packed_command([packed("GRAPH.RO_QUERY", name, "RETURN 1")])  # type: ignore[no-untyped-call]
        connection.read_response()
        node.replicas.confirm(connection, REPLICA_LOAD_SECONDS)


@contextmanager
def _room_for(node: Node, size: int) -> Iterator[None]:
    """Raise the server's size limits for the block: by default it takes no value over 512 MB."""
    needed, limits = size + _MIN_LIMIT, {}
    if size > _MIN_LIMIT:
        with suppress(redis.ResponseError):
            limits = node.client.config_get(*_SIZE_LIMITS)
    raised = {str(key): needed for key, limit in limits.items() if int(limit or 0) < needed}
    with _configured(node, raised) as allowed:
        if not allowed:
            raise StatementFailed(f"set {' and '.join(raised)} to {needed} or more")
        yield


@contextmanager
def _configured(node: Node, settings: dict[str, int]) -> Iterator[bool]:
    """Change server settings for the block. Yields False if the server doesn't allow it."""
    before: dict[Any, Any] = {}
    with node.translated("CONFIG"), suppress(redis.ResponseError):
        for key, value in settings.items():
            found = node.client.config_get(key)
            node.client.config_set(key, value)
            before |= found
    try:
        yield len(before) == len(settings)
    finally:
        with suppress(redis.RedisError):
            for key, value in before.items():
                node.client.config_set(key, value)


@contextmanager
def _raw(node: Node) -> Iterator[IO[bytes]]:
    """A bare stream. The client would keep a whole reply in memory, and can't read a snapshot."""
    with node.translated("connect"), node.connection(node.binary) as connection:
        try:
            socket = connection._get_socket()
            assert socket is not None
            stream: Any = socket.makefile("rwb")
            with stream:
                yield stream
        finally:
            connection.disconnect()  # type: ignore[no-untyped-call]


def _send(stream: IO[bytes], *words: str) -> bytes:
    """Send a command, and return the first line of its reply."""
    try:
        stream.write(packed(*words))
        stream.flush()
    except OSError as error:
        raise GraphDown from error
    return _line(stream)


def _line(stream: IO[bytes]) -> bytes:
    # While a server prepares a snapshot, it sends empty lines.
    while not (line := _received(stream.readline).strip()):
        pass
    if line.startswith(b"-"):
        raise StatementFailed(line[1:].decode(errors="replace"))
    return line


def _chunks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    while size > 0:
        chunk = _received(partial(stream.read, min(size, CHUNK_BYTES)))
        size -= len(chunk)
        yield chunk


def _received(read: Callable[[], bytes]) -> bytes:
    try:
        data = read()
    except OSError as error:
        raise GraphDown from error
    if not data:
        raise GraphDown
    return data


def _with_version(footer: bytes, version: int) -> bytes:
    """Change the version in a dump's footer. Its CRC-64 is linear, so only the change is summed."""
    change = int.from_bytes(footer[:2], "little") ^ version
    for _ in range(16):
        change = change >> 1 ^ (_CRC64_POLYNOMIAL if change & 1 else 0)
    checksum = int.from_bytes(footer[2:], "little") ^ change
    return version.to_bytes(2, "little") + checksum.to_bytes(8, "little")
