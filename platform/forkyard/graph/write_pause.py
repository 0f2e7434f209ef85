"""A short pause in an installation's writes, so that a backup sees all its stores at one moment.

The pause is a subscription to a channel on each primary, so it ends with the backup's process.
Redis's CLIENT PAUSE would not hold back the writes that FalkorDB's own threads have begun.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from forkyard.graph.errors import StatementFailed
from forkyard.graph.node import Node

# Well under a worker's lease, which is renewed by a write.
MAX_PAUSE_SECONDS = 5
CHECK_SECONDS = 0.25
# A pause that is seen again after this long is taken for a new one.
BETWEEN_PAUSES_SECONDS = 1


@dataclass
class PauseCheck:
    """Makes writers wait while one node is paused."""

    node: Node
    namespace: str
    _open_until: float = 0
    _first_seen: float = 0
    _last_seen: float = 0

    def wait(self) -> None:
        while (now := time.monotonic()) >= self._open_until:
            if not self._is_paused():
                self._open_until = now + CHECK_SECONDS
                return
            if now - self._last_seen > BETWEEN_PAUSES_SECONDS:
                self._first_seen = now
            self._last_seen = now
            if now - self._first_seen > MAX_PAUSE_SECONDS:
                return
            time.sleep(0.05)

    def _is_paused(self) -> bool:
        # An outside server may deny the command. Writes must work there all the same.
        with suppress(StatementFailed), self.node.translated("PUBSUB"):
            return bool(self.node.ask("PUBSUB", "NUMSUB", _channel(self.namespace))[1])
        return False


@contextmanager
def writes_paused(primaries: Sequence[Node], namespace: str) -> Iterator[Callable[[], float]]:
    """Pause writes for the block. Yields a function that gives the pause's remaining seconds."""
    ends_at = time.monotonic() + MAX_PAUSE_SECONDS
    with ExitStack() as stack:
        for node in primaries:
            with node.translated("SUBSCRIBE"):
                listener = stack.enter_context(node.client.pubsub())
                listener.subscribe(_channel(namespace))
                listener.get_message(timeout=MAX_PAUSE_SECONDS)
        time.sleep(CHECK_SECONDS)
        yield lambda: ends_at - time.monotonic()


def _channel(namespace: str) -> str:
    return f"{namespace}:writes-paused"
