"""Background work: refilling the pool, and reaping what is overdue. Safe to run twice at once."""

import logging
from contextlib import suppress

from redis.exceptions import LockError

from forkyard.runs import endings, journal
from forkyard.runs.records import UNENDED
from forkyard.runs.yard import Yard
from forkyard.sandbox import grants, pool, registry, strays, templates

logger = logging.getLogger(__name__)

REFILL_LOCK_SECONDS = 10
RESEND_AFTER_MS = 2000


def refill(yard: Yard) -> None:
    store = yard.store
    lock = store.redis.lock(f"{store.config.namespace}:refill", timeout=REFILL_LOCK_SECONDS)
    if not lock.acquire(blocking=False):
        return
    with suppress(LockError):
        try:
            offered = yard.templates()
            while pool.top_up(store, offered):
                lock.reacquire()
        finally:
            lock.release()


def reap(yard: Yard) -> None:
    store, now = yard.store, yard.store.server.now()
    for sandbox_id in registry.expired(store, now):
        registry.remove(store, sandbox_id)
    journalled = journal.sandboxes(store)
    for sandbox_id in set(journalled) - registry.existing(store, journalled):
        journal.forget(store, sandbox_id)
    grants.expire_idle(store, now)
    pool.trim(store, yard.templates())
    templates.forget_unused(store)

    runs = [endings.settled(yard, run) for run in journal.active(store)]
    waiting = [
        run.id
        for run in runs
        if run.state == "queued" and now - run.properties["created_at"] > RESEND_AFTER_MS
    ]
    # Runs that wait while the broker holds nothing have lost their messages.
    if waiting and not yard.dispatcher.runs_waiting():
        for run_id in waiting:
            yard.dispatcher.send_run(run_id)

    for name in strays.sweep(store, {run.id for run in runs if run.state in UNENDED}, now):
        logger.info("Reaped the stray graph %s", name)
