"""Checks that a process still answers: pings and heartbeats. None of them blocks."""

import asyncio
import os
import select
import socket
import struct
from contextlib import suppress
from pathlib import Path

from uvicorn.loops.auto import auto_loop_factory

FOLDER_VARIABLE = "FORKYARD_ALIVE_FOLDER"
BEAT_SECONDS = 0.5

REDIS_PING = b"PING\r\n"
# An OP_MSG of {ping: 1, $db: "admin"}.
_PING_DOCUMENT = b"\x1e\0\0\0\x10ping\0\x01\0\0\0\x02$db\0\x06\0\0\0admin\0\0"
MONGO_PING = struct.pack("<5IB", 21 + len(_PING_DOCUMENT), 1, 0, 2013, 0, 0) + _PING_DOCUMENT


class Ping:
    """Pings a server. Any reply counts, even an error that asks for a password or says LOADING."""

    def __init__(self, host: str, port: int, request: bytes) -> None:
        self._address = host, port
        self._request = request
        self._socket: socket.socket | None = None

    def __call__(self, _pid: int) -> bool | None:
        """Whether the last ping has been answered. None while nothing listens there."""
        try:
            if self._socket is None:
                self._socket = socket.create_connection(self._address, timeout=1)
                self._socket.sendall(self._request)
                return None
            waiting = select.poll()
            waiting.register(self._socket, select.POLLIN)
            if not waiting.poll(0):
                return False
            if self._socket.recv(4096):
                self._socket.sendall(self._request)
                return True
        except TimeoutError:
            return False
        except OSError:
            pass
        self.close()
        return None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    __del__ = close


class HeartbeatCheck:
    """Reads the files that `beat` touches. Each is named after its process's id."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: dict[int, int] = {}

    def __call__(self, pid: int) -> bool | None:
        """Whether the process has sent a heartbeat since the last call. None if it never has."""
        try:
            touched = (self._folder / str(pid)).stat().st_mtime_ns
        except OSError:
            return None
        before, self._seen[pid] = self._seen.get(pid), touched
        return touched != before


def beat() -> None:
    if folder := os.environ.get(FOLDER_VARIABLE):
        with suppress(OSError):
            Path(folder, str(os.getpid())).touch()


def heartbeat_loop() -> asyncio.AbstractEventLoop:
    """uvicorn's usual event loop, which sends heartbeats for as long as it isn't blocked."""
    loop = auto_loop_factory()()

    def keep_beating() -> None:
        beat()
        loop.call_later(BEAT_SECONDS, keep_beating)

    loop.call_soon(keep_beating)
    return loop
