"""Everything that one process needs to serve an installation."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from forkyard.errors import BadInput, Unavailable
from forkyard.kit.catalog import Catalog
from forkyard.kit.procedures import Preset, WhatIfExecutor
from forkyard.kit.scenario import Dataset, Scenario, no_such
from forkyard.runs import journal, migrations
from forkyard.runs.bundles import texts
from forkyard.sandbox.sandbox import Sandbox
from forkyard.settings.layer import board_group, run_group
from forkyard.storage import downtime
from forkyard.storage.store import Store
from forkyard.worlds import templates
from forkyard.worlds.templates import Template

logger = logging.getLogger(__name__)


class Dispatcher(WhatIfExecutor, Protocol):
    """Messages to other processes. Any may be lost or repeated: the graph holds the truth."""

    def send_run(self) -> None:
        """Have a worker take whichever run is first in the queue by then."""

    def send_job(self) -> None:
        """Have a worker take the import or the proof that has waited longest."""

    def send_refill(self) -> None: ...

    def send_load_test(self) -> None: ...

    def wake(self, *groups: str) -> None:
        """Tell the sockets in these groups to look for news."""

    def waiting(self, queue: str) -> int:
        """How many of a queue's messages no worker has taken yet."""


@dataclass(frozen=True)
class Yard:
    store: Store
    catalog: Catalog
    dispatcher: Dispatcher

    def prepare(self) -> None:
        """Make the fixed graphs, migrate their data, and load bundled datasets. Safe to repeat."""
        self.store.prepare()
        journal.prepare(self.store)
        downtime.catch_up(self.store)
        migrations.apply(self.store, self.catalog)
        templates.ensure_sources(self.store)
        for scenario in self.catalog:
            texts.remember(self.store, (statement.cypher for statement in scenario.statements))
            for dataset in filter(_is_available, scenario.datasets):
                blueprint = scenario.blueprint(dataset)
                templates.publish(self.store, scenario.id, dataset.name, blueprint, about(dataset))
        downtime.catch_up(self.store)

    def announce(self, run_id: str, classroom: str | None = None) -> None:
        """Wake the sockets that follow a run, and its class's board."""
        self.dispatcher.wake(run_group(run_id), *([board_group(classroom)] if classroom else []))

    def scenario_of(self, sandbox: Sandbox) -> Scenario:
        return self.catalog[sandbox.template.scenario]

    def templates(self, owner: str | None = None) -> list[Template]:
        """What new sandboxes can be copied from: by anyone, or by this owner."""
        current = templates.current_templates(self.store)
        return [t for t in current if t.scenario in self.catalog and t.is_open_to(owner)]

    def template(
        self, scenario: Scenario, dataset: str | None, owner: str | None = None
    ) -> Template:
        offered = {t.dataset: t for t in self.templates(owner) if t.scenario == scenario.id}
        bundled = [each.name for each in scenario.datasets]
        name = min(bundled, key=lambda each: each not in offered) if dataset is None else dataset
        if name not in offered:
            raise BadInput(no_such("dataset", name, list(offered)), code="unknown_dataset")
        return offered[name]


def _is_available(dataset: Dataset) -> bool:
    try:
        if dataset.needs:
            dataset.needs()
    except Unavailable as lack:
        logger.warning("The dataset %s is not loaded. %s", dataset.name, lack.detail)
        return False
    return True


def about(dataset: Dataset, presets: Sequence[Preset] = ()) -> dict[str, Any]:
    """What a template keeps of its dataset's description."""
    texts = {name: getattr(dataset, name) for name in ("title", "description", "credit", "notice")}
    return texts | {"presets": [vars(preset) for preset in presets]}
