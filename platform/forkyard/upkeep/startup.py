"""Gets the graph ready at start-up: its indexes, its migrations and the bundled datasets."""

import logging
from contextlib import suppress

from forkyard.access import grants
from forkyard.bundles import texts
from forkyard.core.services import Services, describe_dataset
from forkyard.errors import Unavailable
from forkyard.graph.errors import GraphFull
from forkyard.kit.scenario import Dataset
from forkyard.runs import journal, reuse
from forkyard.storage import downtime, headroom
from forkyard.upkeep import migrations
from forkyard.upkeep.memory import free_memory
from forkyard.worlds import templates

logger = logging.getLogger(__name__)
PREPARE_ATTEMPTS = 5


def prepare_even_if_full(services: Services) -> None:
    """Like `prepare`, but first frees memory if the site was stopped with its engine full."""
    store = services.store
    with suppress(GraphFull):
        return prepare(services)
    if store.registry.exists() and grants.any_exist(store):
        with headroom.extra_memory(store):
            store.prepare()
            journal.prepare(store)
            downtime.catch_up(store)
        while free_memory(store):
            pass
        # If that wasn't enough, it starts all the same, for the reaper and for an admin.
        for _ in range(PREPARE_ATTEMPTS):
            with suppress(GraphFull), headroom.extra_memory(store):
                return prepare(services)
    return prepare(services)


def prepare(services: Services) -> None:
    """Make the fixed graphs, migrate their data, and load bundled datasets. Safe to repeat."""
    store = services.store
    store.prepare()
    journal.prepare(store)
    downtime.catch_up(store)
    migrations.apply(store, services.catalog)
    templates.ensure_sources(store)
    texts.remember(store, [reuse.READ.cypher])
    for scenario in services.catalog:
        texts.remember(store, (statement.cypher for statement in scenario.statements))
        for dataset in filter(_is_available, scenario.datasets):
            blueprint = scenario.blueprint(dataset)
            templates.publish(
                store, scenario.id, dataset.name, blueprint, describe_dataset(dataset)
            )
    downtime.catch_up(store)


def _is_available(dataset: Dataset) -> bool:
    try:
        if dataset.needs:
            dataset.needs()
    except Unavailable as lack:
        logger.warning("The dataset %s is not loaded. %s", dataset.name, lack.detail)
        return False
    return True
