"""A sandbox, as the registry had it at one moment."""

from dataclasses import dataclass

from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.sandbox import log
from forkyard.sandbox.digest import digest
from forkyard.sandbox.store import Store
from forkyard.sandbox.templates import Template

_KEEP_DIGEST = Statement(
    "sandboxes.keep_digest",
    "MATCH (s:Sandbox {id: $id}) SET s.digest = $digest, s.digest_revision = $revision",
)


@dataclass(frozen=True)
class Sandbox:
    id: str
    owner: str
    template: Template
    graph: Graph
    base: int
    """The revision is this plus the length of the graph's log, so a write never touches the
    registry, and a reset can raise the revision without a write to the new graph."""
    era: int
    """Names one line of history. A reset starts another."""
    created_at: int
    expires_at: int
    """The sooner of the idle limit and `ends_at`."""
    ends_at: int
    known_digest: str
    known_digest_revision: int

    @classmethod
    def from_row(cls, store: Store, row: Row) -> "Sandbox":
        stored = row["sandbox"]
        return cls(
            id=stored["id"],
            owner=stored["owner"],
            template=Template.from_properties(store, row["template"]),
            graph=store.server.graph(stored["graph"]),
            base=stored["base"],
            era=stored["era"],
            created_at=stored["created_at"],
            expires_at=stored["expires_at"],
            ends_at=stored["ends_at"],
            known_digest=stored["digest"],
            known_digest_revision=stored["digest_revision"],
        )

    def revision(self) -> int:
        return self.base + log.head(self.graph)


def revision_and_digest(store: Store, sandbox: Sandbox) -> tuple[int, str]:
    """Hashing reads the whole graph, so the registry keeps the last digest with its revision."""
    revision = sandbox.revision()
    if revision == sandbox.known_digest_revision:
        return revision, sandbox.known_digest
    value, seq = digest(sandbox.graph)
    store.registry.write(_KEEP_DIGEST, id=sandbox.id, digest=value, revision=sandbox.base + seq)
    return sandbox.base + seq, value
