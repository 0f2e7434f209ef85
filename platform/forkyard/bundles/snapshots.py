"""One run and the world that it left, for a share link or a recording."""

from contextlib import suppress

from forkyard.bundles import restore
from forkyard.bundles.capture import assemble, capture_run
from forkyard.bundles.format import Bundle, BundledDecision
from forkyard.bundles.importing import template_of
from forkyard.bundles.records import RunView
from forkyard.core.services import Services
from forkyard.errors import Conflict, NotFound
from forkyard.kit.models import dump
from forkyard.runs import decisions, journal, steps
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import UNENDED, RunRecord, ToolAnswer
from forkyard.runs.tool_execution import picture_of
from forkyard.sandboxes import undo_store
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.records import DatasetInfo
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.worlds.digest import digest
from forkyard.worlds.replay import past_world

# Whoever sees a snapshot needn't learn which sandbox it came from.
_NO_SANDBOX = "0" * 24


def snapshot(services: Services, sandbox: Sandbox, run: StoredRun) -> Bundle:
    """The log up to the run's end, or up to its last logged decision. Later work is left out."""
    store = services.store
    if run.state in UNENDED:
        raise Conflict("This run hasn't ended yet.", code="run_active")
    bundled = capture_run(store, run)
    standing = [_as_it_stands(sandbox, each) for each in bundled.decisions]
    bundled = bundled.model_copy(update={"decisions": standing})
    receipts = (each.receipt for each in bundled.decisions if each.receipt)
    decided = sorted((receipt.revision for receipt in receipts if receipt.event), reverse=True)
    for revision in (*decided, bundled.revision):
        with suppress(NotFound):
            branch, events = undo_store.events_at(store, sandbox, revision)
            break
    else:
        if bundled.revision != run.base:
            raise Conflict(
                "The sandbox was reset or rewound after this run, and its world is no longer kept.",
                code="unknown_revision",
            )
        # An empty log isn't kept for an undo, and needn't be.
        branch, events = Branch(base=run.base), []
    with past_world(store, sandbox.template, services.scenario_of(sandbox).write, events) as graph:
        world, _ = digest(graph)
    # A branch of its own, above every revision that the run mentions.
    base = sandbox.revision() + 1
    own = Branch(base=base, ancestors=branch.inherited(len(events)))
    return assemble(sandbox, own, events, world, [bundled])


def _as_it_stands(sandbox: Sandbox, decision: BundledDecision) -> BundledDecision:
    """The decision, reopened if a rewind or a reset took its event out of the log."""
    receipt = decision.receipt
    if receipt is None or receipt.event is None:
        return decision
    if sandbox.branch.locate(receipt.revision) is not None:
        return decision
    return decision.model_copy(update={"state": "proposed", "receipt": None})


def view(services: Services, bundle: Bundle) -> RunView:
    """A snapshot as a room shows it. The picture is computed now, from its events."""
    store, scenario = services.store, services.catalog[bundle.scenario]
    template = template_of(services, bundle)
    rows = restore.rows_of(store, _NO_SANDBOX, bundle.runs[0])
    run = StoredRun.from_row({"run": rows.run, "now": 0})
    summary = journal.summarise(store, run, bundle.line)
    return RunView(
        scenario=scenario.id,
        title=scenario.title,
        dataset=DatasetInfo.of(template),
        picture=ToolAnswer.model_validate(
            dump(picture_of(services, template, bundle.entries, bundle.revision))
        ),
        run=RunRecord(**dict(summary), steps=[steps.record(step) for step in rows.steps]),
        decisions=[decisions.record(each, bundle.revision) for each in rows.decisions],
    )
