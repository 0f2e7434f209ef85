"""The periodic rounds: refilling the pool, hibernation and reaping. Each can run twice at once."""

import logging
import time
from contextlib import suppress

from forkyard.access import grant_expiry
from forkyard.agents import result_pages
from forkyard.bundles import hibernation
from forkyard.classes.warm_up import pool_targets
from forkyard.core.services import Services
from forkyard.graph.errors import GraphFull
from forkyard.jobs import job_queue
from forkyard.runs import journal, lifecycle, pruning
from forkyard.runs.records import UNENDED
from forkyard.sandboxes import capacity, labels, pool, registry, retention, undo_store, usage
from forkyard.storage import downtime, headroom
from forkyard.storage.files import StorageDown
from forkyard.storage.locks import best_effort_lock
from forkyard.storage.store import Store
from forkyard.upkeep import orphans
from forkyard.upkeep.memory import free_memory
from forkyard.worlds import lessons, templates, unindexed

logger = logging.getLogger(__name__)

RESEND_AFTER_MS = 2000
ROUND_SECONDS = 4
CROWDED_IDLE_SECONDS = 60
SWEEP_SECONDS = 900


def refill(services: Services) -> None:
    with best_effort_lock(services.store, "refill", wait=False) as locked:
        offered, until = services.templates(), time.monotonic() + ROUND_SECONDS
        while locked and pool.top_up(services.store, pool_targets(services.store, offered)):
            if time.monotonic() > until:
                break
        else:
            return
    # Go on in a new task, so that the lock can't expire and other upkeep can run.
    services.dispatcher.send_refill()


def hibernate_idle(services: Services) -> None:
    store, seconds = services.store, services.store.config.hibernate_seconds
    if capacity.is_crowded(store):
        seconds = min(seconds, CROWDED_IDLE_SECONDS)
    unused_since, until = store.server.now() - seconds * 1000, time.monotonic() + ROUND_SECONDS
    with best_effort_lock(store, "hibernate", wait=False) as locked:
        for sandbox_id in registry.idle(store, unused_since) if locked else []:
            labels.store_recent(services, sandbox_id)
            hibernation.hibernate_if_possible(store, sandbox_id, unused_since)
            if time.monotonic() > until:
                break
    free_memory(store)


def reap(services: Services) -> None:
    try:
        _reap(services)
    except GraphFull:
        logger.error("FalkorDB is at its maxmemory and takes no writes. Freeing memory")
        with suppress(GraphFull):
            free_memory(services.store)
        with suppress(GraphFull), headroom.extra_memory(services.store):
            _reap(services)
    headroom.restore_limits(services.store)


def sweep(services: Services, now: int) -> None:
    """The part of reaping that reads too much to do in every round."""
    store = services.store
    retention.keep_where_room(store)
    retention.mark_dormant(store, now)
    lifecycle.delete_sandboxes(services, retention.without_seat(store))
    _erase_runs_of_deleted(store, pruning.sandboxes_with_traces(store))
    grant_expiry.limit_per_address(store)
    lessons.delete_unowned(store)
    orphans.delete_files(store, now)


def _erase_runs_of_deleted(store: Store, journalled: list[str]) -> None:
    for sandbox_id in set(journalled) - registry.existing(store, journalled):
        pruning.erase(store, sandbox_id)


def _reap(services: Services) -> None:
    store = services.store
    downtime.catch_up(store)
    now = store.server.now()
    retention.keep_where_room(store, expiring_before=now + (store.config.reap_seconds + 60) * 1000)
    for sandbox_id in registry.expired(store, now):
        registry.remove(store, sandbox_id)
        pruning.erase(store, sandbox_id)
    _erase_runs_of_deleted(store, journalled := journal.sandboxes(store))
    with suppress(StorageDown):
        hibernation.clear_leftovers(store, journalled)
    for sandbox_id in undo_store.expire(store, now):
        usage.recount(store, sandbox_id)
    result_pages.expire(store, now)
    grant_expiry.expire(store, now)
    pool.trim(store, pool_targets(store, services.templates()))
    templates.forget_unused(store)
    unindexed.restore_abandoned(store, now)

    runs = [lifecycle.fail_if_overdue(services, run) for run in journal.active(store)]
    waiting = [
        run.id
        for run in runs
        if run.state == "queued" and now - run.properties["created_at"] > RESEND_AFTER_MS
    ]
    # Runs that wait while the broker holds nothing have lost their messages.
    if waiting and not services.dispatcher.waiting("runs"):
        for _ in waiting:
            services.dispatcher.send_run()

    if job_queue.fail_overdue(store, now) and not services.dispatcher.waiting("runs"):
        services.dispatcher.send_job()

    for name in orphans.delete_graphs(store, {run.id for run in runs if run.state in UNENDED}, now):
        logger.info("Reaped the orphaned graph %s", name)
    if store.redis.set(f"{store.config.namespace}:files_swept", 1, ex=SWEEP_SECONDS, nx=True):
        sweep(services, now)
