"""A sandbox's record, as the registry had it at one moment."""

from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter

from forkyard.access.grants import Grant
from forkyard.access.load_test_tenants import limits_for
from forkyard.graph.errors import GraphFull, GraphMissing
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes.branch import Branch, ReplacedLog
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import log
from forkyard.worlds.digest import digest
from forkyard.worlds.templates import Template

FOREVER = 70_000_000_000_000
"""The deadline of a sandbox that never expires: in the year 4188."""
REPLACED_LOGS = TypeAdapter(tuple[ReplacedLog, ...])

_KEEP_DIGEST = Statement(
    "sandboxes.keep_digest",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s WHERE s.graph = $graph
    SET s.digest = $digest, s.digest_revision = $revision
    """,
)


@dataclass(frozen=True)
class Enrolment:
    """The seat and class that a sandbox belongs to."""

    seat: str
    classroom: str
    last_order: int
    """The number of the last order that was applied to it."""
    blank: bool
    """Whether it is new, and still needs the class's starting point."""
    orders: int
    """The number of the class's last order."""
    team: str | None = None
    """The team's name, if `seat` is a team."""
    member: str | None = None
    """The seat through which the caller reaches a team's sandbox."""

    @property
    def own_seat(self) -> str:
        return self.member or self.seat


@dataclass(frozen=True)
class Sandbox:
    id: str
    owner: str
    address: str
    template: Template
    live_graph: Graph | None
    bundle: str | None
    """The file that holds it while it hibernates, and has no graph."""
    hibernation_count: int
    branch: Branch
    kept: tuple[ReplacedLog, ...]
    """The logs that resets, rewinds and undos replaced, newest first."""
    swap_keys: tuple[str, ...]
    imported: bool
    created_at: int
    used_at: int
    expires_at: int
    """The sooner of the idle limit and `ends_at`."""
    ends_at: int
    lasting: bool
    """Whether it is kept for as long as its account or its class."""
    world_bytes: int
    """The size of its log and its runs, when they were last counted."""
    known_digest: str
    known_digest_revision: int
    idle_ms: int
    enrolment: Enrolment | None
    role: str | None
    """The caller's place in its seat: `learner` or `watcher`."""
    paused: bool
    maintenance: str | None
    name: str | None
    recent: tuple[str, ...]
    recent_at: int | None
    """The revision at which `recent` were its latest events."""
    alternatives_json: str
    """Few requests need them, so `alternatives.of_sandbox` parses it."""
    actions_per_minute: int | None = None
    """The site's limit, which comes with the record to save a read."""

    @classmethod
    def from_row(cls, store: Store, row: Row) -> "Sandbox":
        stored = row["sandbox"]
        kept = REPLACED_LOGS.validate_json(stored.get("kept", "[]"))
        graph = store.server.graph(stored["graph"]) if "graph" in stored else None
        return cls(
            id=stored["id"],
            owner=stored["owner"],
            address=stored["address"],
            template=Template.from_properties(store, row["template"]).on_shard_of(graph),
            live_graph=graph,
            bundle=stored.get("bundle"),
            hibernation_count=stored.get("naps", 0),
            branch=Branch.model_validate_json(stored["line"]),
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
            enrolment=_enrolment(stored, row),
            name=stored.get("name"),
            recent=tuple(stored.get("recent", ())),
            recent_at=stored.get("recent_at"),
            alternatives_json=stored.get("alternatives", "[]"),
            role=row["role"],
            paused=bool(row["paused"]),
            maintenance=row["maintenance"],
            actions_per_minute=row["actions_per_minute"] or store.config.actions_per_minute,
        )

    @property
    def graph(self) -> Graph:
        if self.live_graph is None:
            raise GraphMissing(f"Sandbox {self.id} is hibernating")
        return self.live_graph

    @property
    def watching(self) -> bool:
        """Whether the caller is staff of its class, who may only read it."""
        return self.role == "watcher"

    @property
    def base(self) -> int:
        return self.branch.base

    @property
    def has_pending_orders(self) -> bool:
        enrolment = self.enrolment
        return enrolment is not None and (
            enrolment.blank or enrolment.last_order < enrolment.orders
        )

    @property
    def undoable(self) -> ReplacedLog | None:
        return next((each for each in self.kept if each.reason != "undo"), None)

    def actor(self, grant: Grant) -> str:
        """How an event names its author. In a team, that is the member's seat."""
        member = self.enrolment and self.enrolment.member
        return seat_actor(member) if member and grant.kind == "visitor" else grant.actor

    def revision(self) -> int:
        return self.base + log.length(self.graph)


def idle_ms_of(store: Store, stored: Row) -> int:
    if stored.get("lasting"):
        return FOREVER
    return 1000 * limits_for(stored["owner"], store.config).sandbox_idle_seconds


def seat_actor(seat_id: str) -> str:
    return f"seat:{seat_id[:8]}"


def _enrolment(stored: Row, row: Row) -> Enrolment | None:
    if "seat" not in stored:
        return None
    blank, team = stored.get("blank", False), row.get("team")
    member = row["held"] if team and row["role"] else None
    seat, classroom = stored["seat"], stored["classroom"]
    return Enrolment(seat, classroom, stored["obeyed"], blank, row["orders"], team, member)


def revision_and_digest(store: Store, sandbox: Sandbox) -> tuple[int, str]:
    """The present revision and digest. Hashing is slow, so the registry keeps the latest."""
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
