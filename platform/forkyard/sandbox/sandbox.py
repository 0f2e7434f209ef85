"""A sandbox, as the registry had it at one moment."""

from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter

from forkyard.access.load_test_tenants import limits_for
from forkyard.graph.errors import GraphFull, GraphMissing
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.sandbox.line import Kept, Line
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import log
from forkyard.worlds.digest import digest
from forkyard.worlds.templates import Template

FOREVER = 70_000_000_000_000
"""The deadline of a sandbox that never expires: in the year 4188."""
KEPT_LINES = TypeAdapter(tuple[Kept, ...])

_KEEP_DIGEST = Statement(
    "sandboxes.keep_digest",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s WHERE s.graph = $graph
    SET s.digest = $digest, s.digest_revision = $revision
    """,
)


@dataclass(frozen=True)
class Seating:
    """A sandbox's place in a class."""

    seat: str
    classroom: str
    obeyed: int
    """The number of the last order that it has carried out."""
    blank: bool
    """It is new, and has yet to be given the class's starting point."""
    orders: int
    """The number of the class's last order."""


@dataclass(frozen=True)
class Sandbox:
    id: str
    owner: str
    address: str
    template: Template
    live_graph: Graph | None
    bundle: str | None
    """The file that holds it while it hibernates, and has no graph."""
    naps: int
    line: Line
    kept: tuple[Kept, ...]
    """Newest first."""
    swap_keys: tuple[str, ...]
    imported: bool
    created_at: int
    used_at: int
    expires_at: int
    """The sooner of the idle limit and `ends_at`."""
    ends_at: int
    lasting: bool
    """It is kept for as long as its account or its class."""
    world_bytes: int
    """Its log and runs, when they were last counted."""
    known_digest: str
    known_digest_revision: int
    idle_ms: int
    seating: Seating | None
    watching: bool
    """Whoever asked for it is staff, and may only look."""
    name: str | None
    recent: tuple[str, ...]
    recent_at: int | None
    """The revision at which `recent` were its latest events."""
    actions_per_minute: int | None = None
    """The site's limit, which comes with the record to save a read."""

    @classmethod
    def from_row(cls, store: Store, row: Row) -> "Sandbox":
        stored = row["sandbox"]
        kept = KEPT_LINES.validate_json(stored.get("kept", "[]"))
        graph = store.server.graph(stored["graph"]) if "graph" in stored else None
        return cls(
            id=stored["id"],
            owner=stored["owner"],
            address=stored["address"],
            template=Template.from_properties(store, row["template"]).on_shard_of(graph),
            live_graph=graph,
            bundle=stored.get("bundle"),
            naps=stored.get("naps", 0),
            line=Line.model_validate_json(stored["line"]),
            kept=tuple(each for each in kept if each.until > row["now"]),
            swap_keys=tuple(stored.get("swap_keys", ())),
            imported=stored.get("imported", False),
            created_at=stored["created_at"],
            used_at=stored["used_at"],
            expires_at=stored["expires_at"],
            ends_at=stored["ends_at"],
            lasting=stored.get("lasting", False),
            world_bytes=stored.get("world_bytes", 0),
            known_digest=stored["digest"],
            known_digest_revision=stored["digest_revision"],
            idle_ms=idle_ms_of(store, stored),
            seating=_seating(stored, row.get("orders", 0)),
            name=stored.get("name"),
            recent=tuple(stored.get("recent", ())),
            recent_at=stored.get("recent_at"),
            watching=row.get("role") == "watcher",
            actions_per_minute=row.get("actions_per_minute") or store.config.actions_per_minute,
        )

    @property
    def graph(self) -> Graph:
        if self.live_graph is None:
            raise GraphMissing(f"Sandbox {self.id} is hibernating")
        return self.live_graph

    @property
    def base(self) -> int:
        return self.line.base

    @property
    def behind(self) -> bool:
        """Its class has given an order that it has yet to carry out."""
        seating = self.seating
        return seating is not None and (seating.blank or seating.obeyed < seating.orders)

    @property
    def undoable(self) -> Kept | None:
        return next((each for each in self.kept if each.reason != "undo"), None)

    def revision(self) -> int:
        return self.base + log.length(self.graph)


def idle_ms_of(store: Store, stored: Row) -> int:
    if stored.get("lasting"):
        return FOREVER
    return 1000 * limits_for(stored["owner"], store.config).sandbox_idle_seconds


def _seating(stored: Row, orders: int) -> Seating | None:
    if "seat" not in stored:
        return None
    blank = stored.get("blank", False)
    return Seating(stored["seat"], stored["classroom"], stored["obeyed"], blank, orders)


def revision_and_digest(store: Store, sandbox: Sandbox) -> tuple[int, str]:
    """Hashing reads the whole graph, so the registry keeps the last digest with its revision."""
    if sandbox.bundle or sandbox.revision() == sandbox.known_digest_revision:
        return sandbox.known_digest_revision, sandbox.known_digest
    with tenant_lock(store, sandbox.owner):
        value, seq = digest(sandbox.graph)
    revision = sandbox.base + seq
    with suppress(GraphFull):
        store.registry.write(
            _KEEP_DIGEST, id=sandbox.id, graph=sandbox.graph.name, digest=value, revision=revision
        )
    return revision, value
