"""Everything that one process needs to serve an installation."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from forkyard.core.catalog import Catalog
from forkyard.errors import BadInput
from forkyard.kit.procedures import Preset
from forkyard.kit.scenario import Dataset, Scenario, no_such
from forkyard.storage import notifications
from forkyard.storage.store import Store
from forkyard.worlds import templates
from forkyard.worlds.templates import Template


class Dispatcher(Protocol):
    """Sends messages to other processes. Any may be lost or repeated: the graph has the state."""

    def send_run(self) -> None:
        """Have a worker take whichever run is first in the queue by then."""

    def send_what_if(self, run_id: str, step: int) -> None: ...

    def send_job(self) -> None:
        """Have a worker take the import or the proof that has waited longest."""

    def send_refill(self) -> None: ...

    def send_load_test(self) -> None: ...

    def waiting(self, queue: str) -> int:
        """How many of a queue's messages no worker has taken yet."""


@dataclass(frozen=True)
class Hooks:
    """What `sandboxes` needs from the features that import it. `workers.wiring` supplies these."""

    wake: Callable[["Services", str], None]
    apply_orders: Callable[["Services", str], None]
    delete_sandboxes: Callable[["Services", Collection[str]], None]


class _FromTemplate(Protocol):
    @property
    def template(self) -> Template: ...


@dataclass(frozen=True)
class Services:
    store: Store
    catalog: Catalog
    dispatcher: Dispatcher
    hooks: Hooks

    def notify(self, *groups: str) -> None:
        """Tell the sockets in these groups to look for news."""
        notifications.notify(self.store, *groups)

    def scenario_of(self, sandbox: _FromTemplate) -> Scenario:
        return self.catalog[sandbox.template.scenario]

    def templates(self, owner: str | None = None) -> list[Template]:
        """The templates that anyone can open a sandbox of, and this owner's private ones."""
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


def describe_dataset(dataset: Dataset, presets: Sequence[Preset] = ()) -> dict[str, Any]:
    """The part of a dataset's description that its template stores."""
    texts = {name: getattr(dataset, name) for name in ("title", "description", "credit", "notice")}
    return texts | {"presets": [vars(preset) for preset in presets]}
