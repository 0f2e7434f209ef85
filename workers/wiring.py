"""Puts one process's yard together."""

from functools import cache

from forkyard.kit.catalog import Catalog
from forkyard.runs.yard import Yard
from forkyard.settings.config import Config, load_config
from forkyard.storage.store import Store
from workers.dispatcher import CeleryDispatcher
from workers.queues import celery_for


def build_yard(config: Config) -> Yard:
    store = Store.connect(config)
    catalog = Catalog.installed().only(config.scenarios)
    return Yard(store, catalog, CeleryDispatcher(celery_for(config), store))


@cache
def current_yard() -> Yard:
    """The yard that this process's environment describes."""
    return build_yard(load_config())
