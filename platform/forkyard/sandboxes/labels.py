"""What tells one sandbox from another in a list: its name, and what was last done in it."""

from contextlib import suppress

from forkyard.core.services import Services
from forkyard.errors import NotFound
from forkyard.graph.errors import GraphFull, GraphMissing
from forkyard.graph.statement import Statement
from forkyard.sandboxes.permissions import as_worker
from forkyard.sandboxes.records import event_record
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.store import Store
from forkyard.worlds import log

MAX_NAME_LENGTH = 80
EVENTS_SHOWN = 3
MAX_SUMMARY_LENGTH = 200

_RENAME = Statement("labels.rename", "MATCH (s:Sandbox {id: $id}) SET s.name = $name")
_KEEP = Statement(
    "labels.keep", "MATCH (s:Sandbox {id: $id}) SET s.recent = $recent, s.recent_at = $revision"
)


def set_name(store: Store, sandbox_id: str, name: str | None) -> None:
    store.registry.write(_RENAME, id=sandbox_id, name=name or None)


def recent(services: Services, sandbox: Sandbox, revision: int) -> list[str]:
    """The latest events, in words. For a hibernating sandbox, those that were stored."""
    if sandbox.bundle or sandbox.recent_at == revision:
        return list(sandbox.recent) if sandbox.recent_at == revision else []
    skip, scenario = max(revision - sandbox.base - EVENTS_SHOWN, 0), services.scenario_of(sandbox)
    events = log.events(sandbox.graph, skip, EVENTS_SHOWN) if revision > sandbox.base else []
    return [event_record(scenario, 0, each).summary[:MAX_SUMMARY_LENGTH] for each in events]


def store_recent(services: Services, sandbox_id: str) -> None:
    """Store the latest events' summaries before hibernation, since a list wakes nothing."""
    with suppress(NotFound, GraphMissing, GraphFull):
        sandbox = as_worker(services.store, sandbox_id)
        if (revision := sandbox.revision()) > sandbox.base:
            said = recent(services, sandbox, revision)
            services.store.registry.write(_KEEP, id=sandbox_id, recent=said, revision=revision)
