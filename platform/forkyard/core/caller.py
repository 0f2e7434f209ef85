"""Who is asking. Every operation that a visitor, an agent or a command can ask for takes one."""

from dataclasses import dataclass, field

from forkyard.access import controls
from forkyard.access.grants import Grant
from forkyard.access.load_test_tenants import NO_LIMIT, is_load_test_tenant
from forkyard.core.services import Services
from forkyard.errors import Forbidden
from forkyard.graph.fair_lock import Count
from forkyard.graph.statement import Row
from forkyard.storage import rates
from forkyard.storage.store import Store


@dataclass(frozen=True)
class Caller:
    services: Services
    grant: Grant
    address: str = "local"
    """The hash of the caller's network address."""
    just_read: dict[str, Row | None] = field(default_factory=dict, compare=False)
    """A sandbox's record that came with the token, by its id. Entering it uses this, once."""

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def person(self) -> str:
        """The caller's owner, if they are a person. An agent or a link can't hold a seat."""
        if self.grant.kind != "visitor" or self.grant.sandbox:
            raise Forbidden(f"This {self.grant.kind} token can't take a seat in a class.")
        return self.grant.owner

    def count_action(self, limit: int | None = None) -> None:
        """Count one action against the rate limit. Passing the `limit` saves reading it."""
        self.store.fair_locks.count([self.one_action(limit)])

    def one_action(self, limit: int | None = None) -> Count:
        limit, owner = limit or controls.limits(self.store).actions_per_minute, self.grant.owner
        return rates.one(
            self.store, "actions", owner, NO_LIMIT if is_load_test_tenant(owner) else limit
        )

    def count_bundle(self) -> None:
        """Count one import, export, share or rebuild against their rate limit."""
        limit = self.store.config.bundles_per_minute
        rates.spend(self.store, "imports, exports, shares and rebuilds", self.grant.owner, limit)
