"""The admin's search through everyone's sandboxes."""

from datetime import datetime

from pydantic import Field

from forkyard.access import blocks
from forkyard.graph.statement import Statement
from forkyard.kit.models import Data
from forkyard.storage.store import Store, moment


class SandboxEntry(Data):
    id: str
    scenario: str
    dataset: str
    owner: str = Field(description="A visitor, an account or a seat, by its prefix.")
    email: str | None = Field(None, description="The account's.")
    address: str | None = Field(description="A stand-in for the network that it was opened from.")
    class_id: str | None
    class_name: str | None = None
    learner: str | None = None
    name: str | None
    hibernating: bool
    blocked: bool
    created_at: datetime
    used_at: datetime


_SEARCH = Statement(
    "oversight.search",
    """
    MATCH (s:Sandbox)
    WITH s WHERE s.expires_at > timestamp() AND (s.owner IN $owners OR s.classroom IN $owners OR
      s.address = $address OR
      any(field IN [s.id, s.owner, s.address, s.scenario, s.dataset, s.classroom, s.name]
          WHERE toLower(field) CONTAINS $text))
    RETURN s.id AS id, s.name AS name, s.scenario AS scenario, s.dataset AS dataset,
           s.owner AS owner,
           CASE WHEN s.seat IS NULL THEN s.address END AS address, s.classroom AS class_id,
           s.bundle IS NOT NULL AS hibernating, s.created_at AS created_at, s.used_at AS used_at
    ORDER BY s.used_at DESC, id SKIP $skip LIMIT $limit
    """,
)


def search(
    store: Store, text: str, owners: list[str], address: str, skip: int, limit: int
) -> list[SandboxEntry]:
    """Sandboxes whose ids or names hold the text, or with one of these owners or that address."""
    rows = store.registry.read(
        _SEARCH, text=text, owners=owners, address=address, skip=skip, limit=limit
    ).rows
    blocked = blocks.blocked_keys(
        store, [row[key] or "none" for row in rows for key in ("owner", "address")]
    )
    return [
        SandboxEntry(
            **row | {name: moment(row[name]) for name in ("created_at", "used_at")},
            blocked=bool({row["owner"], row["address"]} & blocked),
        )
        for row in rows
    ]
