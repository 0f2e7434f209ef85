"""Holds a reply back until a shard's replicas have everything that it may depend on.

Reads wait too. Otherwise a repeated request could be acknowledged from a first try that only the
primary has.
"""

import re
import socket
import time
from collections.abc import Sequence
from typing import Any

from redis.connection import AbstractConnection
from redis.exceptions import ResponseError

from forkyard.graph.errors import GraphDown, ReplicaDown

REPLICA_SECONDS = 5
_WAIT_MS = 250


class Replicas:
    """The replicas of one primary. Each one that a failover could promote must confirm."""

    def __init__(self) -> None:
        self._primary_id = ""
        self._expected = 0

    def confirm(self, connection: AbstractConnection, seconds: float | None = None) -> None:
        """Call it on the connection that just ran a GRAPH command or a write.

        WAIT covers a connection's own writes. After a command that FalkorDB ran on a worker
        thread, even a read, Redis takes that to be all that has been replicated so far.
        """
        deadline = time.monotonic() + (seconds or REPLICA_SECONDS)
        primary_id = self._primary_id or _ask(connection, ("CLUSTER", "MYID"))[0]
        while True:
            try:
                confirmed, listed = _ask(
                    connection,
                    ("WAIT", self._expected, _WAIT_MS),
                    ("CLUSTER", "REPLICAS", primary_id),
                )
            except GraphDown:
                self._primary_id = ""
                raise
            self._primary_id = primary_id
            if confirmed >= len(listed):
                self._expected = len(listed)
                return
            lines = [line if isinstance(line, str) else line.decode() for line in listed]
            self._expected = sum(not _has_ended(line.split()) for line in lines)
            if confirmed >= self._expected:
                return
            if time.monotonic() > deadline:
                raise ReplicaDown


def _ask(connection: AbstractConnection, *commands: tuple[object, ...]) -> list[Any]:
    connection.send_packed_command(connection.pack_commands(commands))  # type: ignore[no-untyped-call]
    try:
        return [connection.read_response() for _ in commands]
    except ResponseError as error:
        # The node has become a replica, or another has its address. A reply may be unread.
        connection.disconnect()  # type: ignore[no-untyped-call]
        raise GraphDown from error


def _has_ended(node: Sequence[str]) -> bool:
    """Whether the cluster has marked a replica as failed, and its port refuses connections.

    A replica that starts again can't be promoted until it has been sent everything. One that is
    only silent can come back with old data and be promoted, so it is still waited for.
    """
    if "fail" not in node[2].split(","):
        return False
    host, _, port = re.split("[@,]", node[1])[0].rpartition(":")
    try:
        socket.create_connection((host, int(port)), _WAIT_MS / 1000).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return False
