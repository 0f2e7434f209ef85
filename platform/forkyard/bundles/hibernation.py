"""Hibernation: an idle sandbox becomes a bundle and frees its graph. The next request wakes it."""

import logging
import secrets
import time
import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress

from forkyard.bundles import restore
from forkyard.bundles.capture import capture
from forkyard.bundles.format import Bundle, decode_own
from forkyard.bundles.restore import RunRows
from forkyard.core.services import Services
from forkyard.errors import NotFound, Unavailable
from forkyard.graph.errors import GraphBusy, GraphMissing
from forkyard.graph.server import Graph
from forkyard.runs import journal
from forkyard.sandboxes import capacity, placement, registry, swap, usage
from forkyard.sandboxes.permissions import as_worker
from forkyard.sandboxes.pool import take_and_replay
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.sandboxes.swap import Swap
from forkyard.sandboxes.usage import QuotaScope
from forkyard.storage import file_holds, headroom
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import TooMuchAtOnce
from forkyard.worlds.replay import ReplayFailed

logger = logging.getLogger(__name__)

_UNREADABLE = (OSError, EOFError, ValueError, zlib.error)


def hibernate(store: Store, sandbox_id: str, unused_since: int | None) -> bool:
    """Hibernate the sandbox, unless it is in use. Nothing is freed until its bundle is stored.

    With no `unused_since`, it hibernates even while in use, and an unended run wakes it again.
    """
    with headroom.extra_memory(store):
        try:
            sandbox = as_worker(store, sandbox_id)
            if sandbox.bundle or (unused_since and _is_in_use(store, sandbox, unused_since)):
                return False
            usage.recount(store, sandbox_id)
            bundle = capture(store, sandbox)
        except (NotFound, GraphMissing):
            return False
        name = save(store, sandbox_id, bundle)
        change = Swap(bundle=name, length=len(bundle.events), digest=bundle.digest)
        if not swap.begin(store, sandbox, change):
            swap.discard(store, change)
            return False
        if not swap.finish(store, sandbox, change):
            return False
        restore.remove_runs(store, sandbox_id, sandbox.hibernation_count + 1, bundle.runs)
        return True


def hibernate_if_possible(store: Store, sandbox_id: str, unused_since: int | None) -> bool:
    """Like `hibernate`, but logs a failure, so that upkeep goes on to other sandboxes."""
    try:
        return hibernate(store, sandbox_id, unused_since)
    except (ValueError, TooMuchAtOnce):
        logger.exception("Sandbox %s can't be bundled, so it stays awake", sandbox_id)
        return False


def save(store: Store, sandbox_id: str, bundle: Bundle) -> str:
    return store.files.save(f"{sandbox_id}-{secrets.token_hex(6)}", bundle.encode())


def wake(services: Services, sandbox_id: str) -> None:
    """Wake the sandbox. It may return without success, so the caller must check and retry."""
    store = services.store
    with wake_lock(store, sandbox_id, store.config.turn_wait_seconds):
        sandbox = as_worker(store, sandbox_id)
        if sandbox.bundle is None:
            return
        size = sandbox.world_bytes + sandbox.template.large_bytes * capacity.MEMORY_PER_DUMP_BYTE
        capacity.require_room_to_wake(store, QuotaScope.of(sandbox), size)
        try:
            _wake(services, sandbox)
        except (*_UNREADABLE, ReplayFailed) as error:
            if as_worker(store, sandbox_id).bundle != sandbox.bundle:
                return
            logger.exception("Sandbox %s can't be woken from %s", sandbox_id, sandbox.bundle)
            detail = "This sandbox is hibernating, and its bundle is missing or can't be replayed."
            raise Unavailable(detail, code="cannot_wake", retry_after=60) from error
    services.dispatcher.send_refill()


def wake_lock(store: Store, sandbox_id: str, wait_seconds: int) -> AbstractContextManager[None]:
    """Avoids duplicate work only. It is safe for two processes to wake one sandbox."""
    prefix = f"{store.config.namespace}:wake:{sandbox_id}:"
    deadline = time.monotonic() + wait_seconds
    return store.fair_locks.hold(prefix, 0, deadline, GraphBusy("This sandbox is still waking."))


def install(
    store: Store, sandbox: Sandbox, bundle: Bundle, graph: Graph, runs: Sequence[RunRows]
) -> None:
    """Wake a sandbox with its rebuilt graph. If that fails, the engine is left as it was."""
    try:
        restore.add_runs(store, sandbox.id, sandbox.hibernation_count, runs)
        woken = registry.mark_awake(store, sandbox, graph, restore.size_of(bundle, runs))
    except Exception:
        # With the engine down, the reaper does this later.
        with suppress(Unavailable), headroom.extra_memory(store):
            _cancel_waking(store, sandbox, bundle)
            if registry.graph_name(store, sandbox.id) != graph.name:
                graph.delete()
        raise
    if woken:
        file_holds.release(store, files=[sandbox.bundle])
    else:
        graph.delete()


def clear_leftovers(store: Store, sandbox_ids: list[str]) -> None:
    """Take out runs that a killed process left in the journal of sandboxes that are hibernating."""
    counts = registry.hibernation_counts(store, sandbox_ids)
    for sandbox_id in restore.with_leftover_runs(store, counts):
        with suppress(GraphBusy, NotFound, *_UNREADABLE), wake_lock(store, sandbox_id, 0):
            sandbox = as_worker(store, sandbox_id)
            if sandbox.bundle:
                bundle = _read(store, sandbox)
                with headroom.extra_memory(store):
                    _cancel_waking(store, sandbox, bundle)


def _wake(services: Services, sandbox: Sandbox) -> None:
    store, writes = services.store, services.scenario_of(sandbox).write
    bundle = _read(store, sandbox)
    runs = [restore.rows_of(store, sandbox.id, run) for run in bundle.runs]
    size = restore.size_of(bundle, runs)
    if size > sandbox.world_bytes + capacity.LARGE_BYTES:
        # Format 1's were only estimated. If this is refused, the next try needn't read the file.
        registry.correct_size(store, sandbox, size)
    with capacity.loading(store, size):
        if size >= capacity.LARGE_BYTES:
            capacity.require_memory(store, QuotaScope.of(sandbox), size)
        if (template := placement.place(store, sandbox.template)) is None:
            raise capacity.NoMemory
        graph = take_and_replay(store, template, writes, bundle.entries)
        install(store, sandbox, bundle, graph, runs)


def _cancel_waking(store: Store, sandbox: Sandbox, bundle: Bundle) -> None:
    # Raising the count first stops any other process from waking it without these runs.
    if registry.bump_hibernation_count(store, sandbox):
        restore.remove_runs(store, sandbox.id, sandbox.hibernation_count + 1, bundle.runs)


def _read(store: Store, sandbox: Sandbox) -> Bundle:
    if (content := store.files.read(str(sandbox.bundle))) is None:
        raise FileNotFoundError(sandbox.bundle)
    return decode_own(content)


def _is_in_use(store: Store, sandbox: Sandbox, since: int) -> bool:
    return sandbox.used_at > since or any(r.sandbox == sandbox.id for r in journal.active(store))
