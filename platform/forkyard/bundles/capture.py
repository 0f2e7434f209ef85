"""Makes a bundle from a live sandbox and its runs in the journal."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from forkyard.bundles import texts
from forkyard.bundles.format import (
    Bundle,
    BundledAlternative,
    BundledDecision,
    BundledEvent,
    BundledRun,
    BundledStep,
)
from forkyard.graph.statement import Row
from forkyard.runs import decisions, journal, steps
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import UNENDED
from forkyard.sandboxes import alternatives
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.sandbox import Sandbox, revision_and_digest
from forkyard.storage.packing import unpack
from forkyard.storage.store import Store, hashed
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import log
from forkyard.worlds.log import Entry

PACKED = ("arguments", "result", "answer", "parameters", "receipt", "talk")
"""The properties that the journal holds as packed JSON."""


def capture(store: Store, sandbox: Sandbox) -> Bundle:
    """The sandbox as it is now, with every run that has ended."""
    # Runs are read first, so that none speaks of a revision later than the log's last.
    ended = [run for run in journal.of_sandbox(store, sandbox.id) if run.state not in UNENDED]
    runs = [capture_run(store, run) for run in reversed(ended)]
    with tenant_lock(store, sandbox.owner):
        revision, digest = revision_and_digest(store, sandbox)
        events = log.events(sandbox.graph, limit=revision - sandbox.base)
    return assemble(sandbox, sandbox.branch, events, digest, runs)


def capture_for_export(store: Store, sandbox: Sandbox) -> Bundle:
    """With its alternatives too."""
    bundled = [
        BundledAlternative(
            **each.model_dump(include={"name", "saved_at", "saved_by", "digest"}),
            line=saved.line,
            events=list(map(BundledEvent.of, saved.entries)),
        )
        for each in alternatives.of_sandbox(sandbox)
        for saved in [alternatives.read_log(store, each)]
    ]
    return capture(store, sandbox).model_copy(update={"alternatives": bundled})


def assemble(
    sandbox: Sandbox, branch: Branch, events: Sequence[Entry], digest: str, runs: list[BundledRun]
) -> Bundle:
    template = sandbox.template
    return Bundle(
        scenario=template.scenario,
        dataset=template.dataset,
        template=template.id,
        digest=digest,
        line=branch,
        events=[BundledEvent.of(event) for event in events],
        runs=runs,
    )


def capture_run(store: Store, run: StoredRun) -> BundledRun:
    stored_steps = [_fields(BundledStep, step) for step in steps.stored(store, run.id)]
    queries = [q for step in stored_steps if "answer" in step for q in step["answer"]["queries"]]
    texts.remember(store, {query["cypher"] for query in queries} - {texts.UNKNOWN})
    for query in queries:
        query["text"] = hashed(query.pop("cypher"))
    proposed = [_fields(BundledDecision, each) for each in decisions.of_run(store, run.id)]
    parts = {"id": run.id.removeprefix(run.sandbox), "steps": stored_steps, "decisions": proposed}
    return BundledRun.model_validate(_fields(BundledRun, run.properties) | parts)


def _fields(model: type[BaseModel], stored: Row) -> dict[str, Any]:
    return {
        name: unpack(value) if name in PACKED else value
        for name, value in stored.items()
        if name in model.model_fields
    }
