"""Builds the services of one process."""

from functools import cache

from forkyard.assignments import regrading
from forkyard.bundles import hibernation
from forkyard.classes import apply_orders
from forkyard.core.catalog import Catalog
from forkyard.core.services import Hooks, Services
from forkyard.datasets import uploads
from forkyard.jobs import worker as job_worker
from forkyard.llm.model_run import ModelRun
from forkyard.proofs import operations as proofs
from forkyard.runs import lifecycle, worker
from forkyard.settings.config import Config, load_config
from forkyard.storage.store import Store
from workers.dispatcher import CeleryDispatcher
from workers.queues import celery_for

HOOKS = Hooks(hibernation.wake, apply_orders.apply_next, lifecycle.delete_sandboxes)


def build_services(config: Config) -> Services:
    store = Store.connect(config)
    catalog = Catalog.installed().only(config.scenarios)
    return Services(store, catalog, CeleryDispatcher(celery_for(config), store), HOOKS)


@cache
def current_services() -> Services:
    """The services that this process's environment describes."""
    return build_services(load_config())


def run_next_run(services: Services) -> None:
    worker.run_next(services, lambda *given: ModelRun(*given).run())


def run_next_job(services: Services) -> None:
    job_worker.run_next(
        services,
        {uploads.KIND: uploads.work, proofs.KIND: proofs.work, regrading.KIND: regrading.work},
    )
