"""Reset, rewind, undo and rebuild: each replays a log on a fresh copy, and swaps that in."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from forkyard.errors import Conflict
from forkyard.sandbox import log, shelf, swap
from forkyard.sandbox.digest import digest
from forkyard.sandbox.idempotency import Once
from forkyard.sandbox.log import Event, Sealed
from forkyard.sandbox.replay import Writes, rebuilt
from forkyard.sandbox.sandbox import Sandbox
from forkyard.sandbox.store import Store
from forkyard.sandbox.swap import Swap


@dataclass(frozen=True)
class Rebuild:
    digest_before: str
    digest_after: str
    events_replayed: int
    replay_ms: int


@dataclass(frozen=True)
class Rewinder:
    """Its methods raise `Sealed` if another change of graph came first. Enter again, and retry."""

    store: Store
    sandbox: Sandbox
    writes: Writes

    def reset(self, once: Once) -> None:
        if once.key not in self.sandbox.swap_keys:
            self._start_line([], once, reason="reset", digest=self.sandbox.template.digest)

    def rewind(self, revision: int, once: Once) -> None:
        """Make an earlier revision the present."""
        if once.key not in self.sandbox.swap_keys:
            line, events = shelf.events_at(self.store, self.sandbox, revision)
            self._start_line(events, once, reason="rewind", ancestors=line.inherited(len(events)))

    def undo(self, once: Once) -> None:
        """Bring back what the latest reset or rewind replaced."""
        if once.key in self.sandbox.swap_keys:
            return
        if (kept := self.sandbox.undoable) is None:
            raise Conflict(
                "There is no reset or rewind to undo. What one replaces is kept for "
                f"{self.store.config.undo_seconds:,} s.",
                code="nothing_to_undo",
            )
        _, events = shelf.events_at(self.store, self.sandbox, kept.revision)
        ancestors = kept.line.inherited(kept.length)
        self._start_line(events, once, reason="undo", ancestors=ancestors, undoes=kept.line.base)

    def rebuild(self) -> Rebuild:
        """Throw the graph away, and make it again from its log. Both digests are computed anew."""
        before, length = digest(self.sandbox.graph)
        started = time.perf_counter()
        events = log.events(self.sandbox.graph, limit=length)
        graph = rebuilt(self.store, self.sandbox.template, self.writes, events)
        replay_ms = round((time.perf_counter() - started) * 1000)
        after, _ = digest(graph)
        if after != before:
            graph.delete()
            raise Conflict(
                "Replaying the log gave a different world, so the sandbox was left as it is.",
                code="digest_mismatch",
                digest_before=before,
                digest_after=after,
            )
        self._swap(Swap(graph=graph.name, length=length, digest=after))
        return Rebuild(before, after, length, replay_ms)

    def _start_line(self, events: Sequence[Event], once: Once, **about: Any) -> None:
        graph = rebuilt(self.store, self.sandbox.template, self.writes, events)
        self._swap(Swap(graph=graph.name, length=len(events), **about), once)

    def _swap(self, change: Swap, once: Once | None = None) -> None:
        if not swap.begin(self.store, self.sandbox, change, once):
            swap.discard(self.store, change)
            raise Sealed
        if not swap.finish(self.store, self.sandbox, change):
            raise Sealed
