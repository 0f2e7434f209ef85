"""Reset, rewind, undo and rebuild: each replays a log on a fresh copy, and swaps that in."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from forkyard.errors import Conflict
from forkyard.sandboxes import swap, undo_store, usage
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.pool import take_and_replay
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.sandboxes.swap import Swap
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import Store
from forkyard.worlds import log
from forkyard.worlds.digest import digest
from forkyard.worlds.log import Entry, Frozen
from forkyard.worlds.replay import WriteLookup


@dataclass(frozen=True)
class Start:
    """What a reset returns to, where that isn't the template."""

    entries: Sequence[Entry]
    digest: str


@dataclass(frozen=True)
class Rebuild:
    digest_before: str
    digest_after: str
    events_replayed: int
    replay_ms: int


@dataclass(frozen=True)
class Rewinder:
    """Replaces a sandbox's graph. Raises `Frozen` if another swap came first: enter and retry."""

    store: Store
    sandbox: Sandbox
    writes: WriteLookup

    def reset(
        self, idempotency: IdempotencyKey, start: Start | None = None, order: str | None = None
    ) -> None:
        start = start or Start([], self.sandbox.template.digest)
        if idempotency.key not in self.sandbox.swap_keys:
            self._start_branch(
                start.entries, idempotency, reason="reset", digest=start.digest, order=order
            )

    def rewind(self, revision: int, idempotency: IdempotencyKey) -> None:
        """Make an earlier revision the present."""
        if idempotency.key not in self.sandbox.swap_keys:
            branch, events = undo_store.events_at(self.store, self.sandbox, revision)
            self.return_to(branch, events, idempotency)

    def return_to(
        self, branch: Branch, events: Sequence[Entry], idempotency: IdempotencyKey, more: int = 0
    ) -> None:
        """Make these first events of a branch the present. It needs room for `more` bytes."""
        # Unlike a reset or an undo, it leaves events both in the log and in the undo store.
        usage.require_room(self.store, usage.QuotaScope.of(self.sandbox), more)
        self._start_branch(
            events, idempotency, reason="rewind", ancestors=branch.inherited(len(events))
        )

    def undo(self, idempotency: IdempotencyKey) -> None:
        """Bring back what the latest reset or rewind replaced."""
        if idempotency.key in self.sandbox.swap_keys:
            return
        if (kept := self.sandbox.undoable) is None:
            raise Conflict(
                "There is no reset or rewind to undo. What one replaces is kept for "
                f"{self.store.config.undo_seconds:,} s.",
                code="nothing_to_undo",
            )
        _, events = undo_store.events_at(self.store, self.sandbox, kept.revision)
        self._bring_back(kept.line, events, idempotency)

    def undo_order(self, order: str, idempotency: IdempotencyKey) -> bool:
        """Bring back what a class's order replaced. False if it replaced nothing here."""
        if replaced := undo_store.replaced_by(self.store, self.sandbox.id, order):
            self._bring_back(*replaced, idempotency)
        return replaced is not None

    def rebuild(self) -> Rebuild:
        """Throw the graph away, and make it again from its log. Both digests are computed anew."""
        before, length = digest(self.sandbox.graph)
        started = time.perf_counter()
        events = log.events(self.sandbox.graph, limit=length)
        graph = take_and_replay(self.store, self.sandbox.template, self.writes, events)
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

    def _bring_back(
        self, branch: Branch, events: Sequence[Entry], idempotency: IdempotencyKey
    ) -> None:
        ancestors = branch.inherited(len(events))
        self._start_branch(
            events, idempotency, reason="undo", ancestors=ancestors, undoes=branch.base
        )

    def _start_branch(
        self, events: Sequence[Entry], idempotency: IdempotencyKey, **about: Any
    ) -> None:
        graph = take_and_replay(self.store, self.sandbox.template, self.writes, events)
        self._swap(Swap(graph=graph.name, length=len(events), **about), idempotency)

    def _swap(self, change: Swap, idempotency: IdempotencyKey | None = None) -> None:
        if not swap.begin(self.store, self.sandbox, change, idempotency):
            swap.discard(self.store, change)
            raise Frozen
        if not swap.finish(self.store, self.sandbox, change):
            raise Frozen
