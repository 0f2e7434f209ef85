"""An idle sandbox becomes a bundle and frees its graph. The next request wakes it."""

import logging
import secrets
import zlib

from forkyard.errors import NotFound, Unavailable
from forkyard.graph.errors import GraphMissing
from forkyard.runs import journal
from forkyard.runs.bundles import restore
from forkyard.runs.bundles.capture import capture
from forkyard.runs.bundles.format import decode_own
from forkyard.runs.yard import Yard
from forkyard.sandbox import controls, door, holds, placement, registry, swap
from forkyard.sandbox.door import Platform, Right
from forkyard.sandbox.locks import courtesy_lock
from forkyard.sandbox.opening import FullHouse
from forkyard.sandbox.replay import ReplayFailed, rebuilt
from forkyard.sandbox.sandbox import Sandbox
from forkyard.sandbox.store import Store
from forkyard.sandbox.swap import Swap

logger = logging.getLogger(__name__)


def hibernate(store: Store, sandbox_id: str, unused_since: int) -> bool:
    """False if the sandbox turns out to be in use. Nothing is freed until its bundle is safe."""
    try:
        sandbox = _enter(store, sandbox_id)
        busy = any(run.sandbox == sandbox_id for run in journal.active(store))
        if sandbox.bundle or sandbox.used_at > unused_since or busy:
            return False
        bundle = capture(store, sandbox)
    except (NotFound, GraphMissing):
        return False
    name = store.files.save(f"{sandbox_id}-{secrets.token_hex(6)}", bundle.encode())
    change = Swap(bundle=name, length=len(bundle.events), digest=bundle.digest)
    if not swap.begin(store, sandbox, change):
        swap.discard(store, change)
        return False
    if not swap.finish(store, sandbox, change):
        return False
    restore.take_out(store, sandbox_id, sandbox.naps + 1, bundle.runs)
    return True


def wake(yard: Yard, sandbox_id: str) -> None:
    """Returns once this or another process has woken it."""
    store = yard.store
    with courtesy_lock(store, f"wake:{sandbox_id}", wait=True):
        sandbox = _enter(store, sandbox_id)
        if sandbox.bundle is None:
            return
        if registry.count_awake(store) >= controls.limits(store).max_awake:
            raise FullHouse
        try:
            _wake(yard, sandbox, sandbox.bundle)
        except (OSError, EOFError, ValueError, zlib.error, ReplayFailed) as error:
            if _enter(store, sandbox_id).bundle != sandbox.bundle:
                return
            logger.exception("Sandbox %s can't be woken from %s", sandbox_id, sandbox.bundle)
            detail = "This sandbox is hibernating, and its bundle is missing or can't be replayed."
            raise Unavailable(detail, code="cannot_wake", retry_after=60) from error
    yard.dispatcher.send_refill()


def _wake(yard: Yard, sandbox: Sandbox, name: str) -> None:
    store, writes = yard.store, yard.scenario_of(sandbox).write
    if (content := store.files.read(name)) is None:
        raise FileNotFoundError(name)
    bundle = decode_own(content)
    template = placement.place(store, sandbox.template) or sandbox.template
    graph = rebuilt(store, template, writes, bundle.entries)
    runs = [restore.rows_of(store, sandbox.id, run) for run in bundle.runs]
    restore.put_back(store, sandbox.id, sandbox.naps, runs)
    if registry.mark_awake(store, sandbox.id, name, graph):
        holds.release(store, files=[name])
    else:
        graph.delete()


def _enter(store: Store, sandbox_id: str) -> Sandbox:
    return door.enter(store, Platform.WORKER, sandbox_id, Right.READ, renew=False)
