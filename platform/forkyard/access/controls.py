"""What an admin can change while the site runs: some limits, and maintenance."""

from collections.abc import Mapping
from dataclasses import dataclass

from forkyard.errors import Unavailable
from forkyard.graph.statement import Statement
from forkyard.settings.config import Config
from forkyard.storage.store import Store

ADJUSTABLE = (
    "pool_size",
    "sandboxes_per_visitor",
    "sandboxes_per_account",
    "sandboxes_per_address",
    "max_awake",
    "max_sandboxes",
    "actions_per_minute",
    "classes_per_instructor",
    "seats_per_class",
)

_READ = Statement("controls.read", "MATCH (c:Controls) RETURN properties(c) AS controls")
_SET = Statement("controls.set", "MERGE (c:Controls) SET c += $changes")


class UnderMaintenance(Unavailable):
    def __init__(self, message: str) -> None:
        detail = f"The site is in maintenance, so you can look but not change anything. {message}"
        super().__init__(detail.strip(), code="maintenance", retry_after=60)


@dataclass(frozen=True)
class Controls:
    config: Config
    """The settings, with the admin's limits in place of the operator's."""
    maintenance: str | None
    """The admin's message, which may be empty. None while the site is open."""

    def require_open(self) -> None:
        if self.maintenance is not None:
            raise UnderMaintenance(self.maintenance)


def read(store: Store) -> Controls:
    row = store.registry.read(_READ).first
    stored = row["controls"] if row else {}
    overrides = {name: stored[name] for name in ADJUSTABLE if name in stored}
    config = store.config.model_copy(update=overrides) if overrides else store.config
    return Controls(config, stored.get("maintenance"))


def limits(store: Store) -> Config:
    """The settings with the admin's changes. Read every `ADJUSTABLE` setting from here."""
    return read(store).config


def override(store: Store, changes: Mapping[str, int | None]) -> None:
    """Change limits. A value of None restores the operator's setting."""
    store.registry.write(_SET, changes=dict(changes))


def set_maintenance(store: Store, message: str | None) -> None:
    store.registry.write(_SET, changes={"maintenance": message})
