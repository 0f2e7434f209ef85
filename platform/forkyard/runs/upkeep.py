"""Background work: the pool, hibernation and the reaper. Each is safe to run twice at once."""

import logging
import time

from forkyard.graph.errors import GraphFull
from forkyard.runs import endings, journal
from forkyard.runs.bundles import hibernation
from forkyard.runs.records import UNENDED
from forkyard.runs.yard import Yard
from forkyard.sandbox import (
    controls,
    downtime,
    grants,
    jobs,
    lessons,
    placement,
    pool,
    registry,
    shelf,
    strays,
    templates,
    unindexed,
)
from forkyard.sandbox.locks import courtesy_lock

logger = logging.getLogger(__name__)

RESEND_AFTER_MS = 2000
ROUND_SECONDS = 4
CROWDED_SHARE = 0.9
CROWDED_IDLE_SECONDS = 60
FILE_SWEEP_SECONDS = 900


def refill(yard: Yard) -> None:
    with courtesy_lock(yard.store, "refill", wait=False) as mine:
        offered, until = yard.templates(), time.monotonic() + ROUND_SECONDS
        while mine and pool.top_up(yard.store, pool.stocks(yard.store, offered)):
            if time.monotonic() > until:
                break
        else:
            return
    # In rounds, so that the lock can't lapse and other upkeep gets its turn.
    yard.dispatcher.send_refill()


def hibernate_idle(yard: Yard) -> None:
    store, config = yard.store, controls.limits(yard.store)
    seconds = config.hibernate_seconds
    crowded = registry.count_awake(store) >= config.max_awake * CROWDED_SHARE
    if crowded or any(placement.is_full(store, shard) for shard in store.server.shards()):
        seconds = min(seconds, CROWDED_IDLE_SECONDS)
    unused_since, until = store.server.now() - seconds * 1000, time.monotonic() + ROUND_SECONDS
    with courtesy_lock(store, "hibernate", wait=False) as mine:
        for sandbox_id in registry.idle(store, unused_since) if mine else []:
            try:
                hibernation.hibernate(store, sandbox_id, unused_since)
            except ValueError:
                logger.exception("Sandbox %s can't be bundled, so it stays awake", sandbox_id)
            if time.monotonic() > until:
                break


def reap(yard: Yard) -> None:
    try:
        _reap(yard)
    except GraphFull:
        logger.error("FalkorDB is at its maxmemory and takes no writes. Deleting the pool")
        pool.give_up(yard.store)


def _reap(yard: Yard) -> None:
    store = yard.store
    downtime.settle(store)
    now = store.server.now()
    for sandbox_id in registry.expired(store, now):
        registry.remove(store, sandbox_id)
        journal.erase(store, sandbox_id)
    journalled = journal.sandboxes(store)
    for sandbox_id in set(journalled) - registry.existing(store, journalled):
        journal.erase(store, sandbox_id)
    shelf.expire(store, now)
    grants.expire_idle(store, now)
    pool.trim(store, pool.stocks(store, yard.templates()))
    templates.forget_unused(store)
    unindexed.mend(store, now)

    runs = [endings.settled(yard, run) for run in journal.active(store)]
    waiting = [
        run.id
        for run in runs
        if run.state == "queued" and now - run.properties["created_at"] > RESEND_AFTER_MS
    ]
    # Runs that wait while the broker holds nothing have lost their messages.
    if waiting and not yard.dispatcher.waiting("runs"):
        for _ in waiting:
            yard.dispatcher.send_run()

    if jobs.tidy(store, now) and not yard.dispatcher.waiting("runs"):
        yard.dispatcher.send_job()

    for name in strays.sweep(store, {run.id for run in runs if run.state in UNENDED}, now):
        logger.info("Reaped the stray graph %s", name)
    if store.redis.set(f"{store.config.namespace}:files_swept", 1, ex=FILE_SWEEP_SECONDS, nx=True):
        strays.sweep_files(store, now)
        lessons.sweep(store)
