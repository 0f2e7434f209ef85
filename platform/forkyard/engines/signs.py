"""Signs that a process still answers. None of these checks waits for it."""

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
    """Any reply will do, even a demand for the password, or word that the data is still loading."""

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


class Beats:
    """Each process that calls `beat` keeps touching a file with its id for a name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: dict[int, int] = {}

    def __call__(self, pid: int) -> bool | None:
        """Whether it has beaten since the last look. None if it never has."""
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


def beating_loop() -> asyncio.AbstractEventLoop:
    """uvicorn's usual event loop, which beats for as long as it turns."""
    loop = auto_loop_factory()()

    def keep_beating() -> None:
        beat()
        loop.call_later(BEAT_SECONDS, keep_beating)

    loop.call_soon(keep_beating)
    return loop
