"""The states of a sandbox that can be looked at: its start, its present and its alternatives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from forkyard.core.caller import Caller
from forkyard.errors import NotFound
from forkyard.graph.server import Graph
from forkyard.kit.world import Call
from forkyard.runs.tool_execution import call_for, read_at_one_revision
from forkyard.sandboxes import alternatives
from forkyard.sandboxes.alternatives import BUILT_IN, NOW, START, SavedLog, StoredAlternative
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.worlds.replay import past_world

T = TypeVar("T")


@dataclass(frozen=True)
class State:
    id: str
    name: str
    imported: bool
    sandbox: Sandbox
    graph: Graph
    role: str
    """How evidence names the graph."""
    revision: int
    new_call: Callable[[], Call]


def find(sandbox: Sandbox, id_or_name: str) -> StoredAlternative:
    saved = alternatives.of_sandbox(sandbox)
    found = [each for each in saved if each.id == id_or_name] or [
        each for each in saved if each.name.casefold() == id_or_name.strip().casefold()
    ]
    if not found:
        detail = f"This sandbox has no alternative “{id_or_name[:80]}”."
        raise NotFound(detail, code="unknown_alternative")
    return found[0]


def read_state(caller: Caller, sandbox_id: str, which: str, read: Callable[[State], T]) -> T:
    """Read `start`, `now` or an alternative, whose log is replayed on a fork for it."""
    services, store = caller.services, caller.store

    def present(sandbox: Sandbox) -> T:
        def at(revision: int) -> T:
            about = NOW, BUILT_IN[NOW], sandbox.imported, sandbox, sandbox.graph, "sandbox"
            return read(State(*about, revision, lambda: call_for(services, sandbox)))

        return read_at_one_revision(sandbox, at)

    def replayed(sandbox: Sandbox) -> T:
        about, saved = (START, BUILT_IN[START], False), SavedLog(line=Branch(), entries=[])
        if which != START:
            found = find(sandbox, which)
            about, saved = (
                (found.id, found.name, found.imported),
                alternatives.read_log(store, found),
            )
        template, role = sandbox.template, "past" if saved.entries else "template"
        revision = saved.line.base + len(saved.entries)
        with past_world(
            store, template, services.scenario_of(sandbox).write, saved.entries
        ) as graph:
            return read(
                State(*about, sandbox, graph, role, revision, lambda: Call(template, store))
            )

    def work(sandbox: Sandbox) -> T:
        caller.count_action(sandbox.actions_per_minute)
        return present(sandbox) if which == NOW else replayed(sandbox)

    return with_sandbox(caller, sandbox_id, Right.READ, work, locked=True)
