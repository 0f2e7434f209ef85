"""A bare asyncio connection, for load tests.

A full client costs about as much for each command as the engine does. On the engine's own
machine, that would be measured as the engine's slowness.
"""

import asyncio
from typing import Any

import hiredis

from forkyard.graph.errors import GraphDown, StatementFailed
from forkyard.graph.node import Node, packed


class RawConnection(asyncio.Protocol):
    """Carries one command at a time."""

    def __init__(self) -> None:
        self._reader = hiredis.Reader()
        self._loop = asyncio.get_running_loop()
        self._reply: asyncio.Future[Any] | None = None

    @classmethod
    async def open(cls, node: Node) -> "RawConnection":
        loop, options = asyncio.get_running_loop(), node.options
        try:
            if "path" in options:
                _, connection = await loop.create_unix_connection(cls, options["path"])
            else:
                host, port = options["host"], options.get("port", 6379)
                secure = node.url.startswith("rediss:")
                _, connection = await loop.create_connection(cls, host, port, ssl=secure or None)
        except OSError as error:
            raise GraphDown from error
        if "password" in options:
            await connection.ask(
                packed("AUTH", options.get("username", "default"), options["password"])
            )
        if options.get("db"):
            await connection.ask(packed("SELECT", str(options["db"])))
        return connection

    def ask(self, command: bytes) -> asyncio.Future[Any]:
        if self._transport.is_closing():
            raise GraphDown
        self._reply = self._loop.create_future()
        self._transport.write(command)
        return self._reply

    def close(self) -> None:
        self._transport.close()

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        if (reply := self._reader.gets()) is False or not self._reply or self._reply.done():
            return
        last = reply[-1] if isinstance(reply, list) and reply else reply
        if isinstance(last, hiredis.ReplyError):
            self._reply.set_exception(StatementFailed(str(last)))
        else:
            self._reply.set_result(reply)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._reply and not self._reply.done():
            self._reply.set_exception(GraphDown())
