"""Checks an untrusted bundle, and makes a new sandbox from it."""

from typing import Any

from forkyard.bundles import hibernation, imported_logs, restore, texts
from forkyard.bundles.format import (
    UNPACKED_FACTOR,
    Bundle,
    BundledDecision,
    BundledRun,
    BundledStep,
    Damaged,
)
from forkyard.bundles.imported_logs import checked_events, reported_as_damage, shaped
from forkyard.bundles.restore import RunRows
from forkyard.console.tool import tool_of
from forkyard.core.caller import Caller
from forkyard.core.services import Services, describe_dataset
from forkyard.datasets import library
from forkyard.errors import BadInput, Forbidden, Refusal, TooLarge
from forkyard.graph.server import Graph
from forkyard.kit.answers import UnknownNameData
from forkyard.kit.scenario import Scenario
from forkyard.runs import builtin, pruning
from forkyard.sandboxes import capacity, placement, registry
from forkyard.sandboxes.alternatives import StoredAlternative
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.opening import ImportedStart, create_sandbox
from forkyard.sandboxes.permissions import as_worker
from forkyard.sandboxes.pool import take_and_replay
from forkyard.storage import file_holds, headroom
from forkyard.storage.store import Store, new_id
from forkyard.worlds import templates
from forkyard.worlds.digest import digest
from forkyard.worlds.replay import ReplayFailed
from forkyard.worlds.templates import Template


def import_bundle(caller: Caller, bundle: Bundle, key: str | None) -> str:
    """Returns the new sandbox's id. Everything is checked first, so a refusal changes nothing.

    The sandbox is created hibernating, so after a crash it is either absent or wakes whole.
    """
    services, grant = caller.services, caller.grant
    store, template = services.store, template_of(services, bundle, grant.owner)
    if not template.is_open_to(grant.owner):
        detail = f"The dataset “{bundle.dataset}” is private: only its owner can open a copy."
        raise Forbidden(detail, code="private_dataset")
    scenario, sandbox_id = services.catalog[bundle.scenario], new_id()
    checked, runs = _checked(store, scenario, bundle, sandbox_id)
    size, built = restore.size_of(checked, runs), list[Graph]()
    alternatives = imported_logs.checked_alternatives(store, scenario, bundle)

    def save() -> tuple[str, list[StoredAlternative]]:
        built.append(_verified(store, scenario, template, checked))
        imported_logs.verify_alternatives(store, scenario, template, alternatives)
        stored = [imported_logs.store_alternative(store, each) for each in alternatives]
        return hibernation.save(store, sandbox_id, checked), stored

    file_bytes = sum(len(each.content) for each in alternatives)
    start = ImportedStart(checked.line, len(checked.events), checked.digest, size, file_bytes, save)
    with hibernation.wake_lock(store, sandbox_id, 0), capacity.loading(store, size):
        try:
            opened, new = create_sandbox(
                store, grant, template, address=caller.address, key=key, imported=start,
                sandbox_id=sandbox_id,
            )  # fmt: skip
            if new:
                _wake_or_remove(store, opened, checked, built.pop(), runs)
        finally:
            file_holds.release(store, graphs=[graph.name for graph in built])
    return opened


def _checked(
    store: Store, scenario: Scenario, bundle: Bundle, sandbox_id: str
) -> tuple[Bundle, list[RunRows]]:
    """The bundle as the new sandbox has it, and its runs as the journal will."""
    events, runs, rows = checked_events(store, scenario, bundle.events), [], []
    if bundle.revision >= 2**47:
        raise Damaged("its revision is out of range.")
    if len({run.id for run in bundle.runs}) < len(bundle.runs):
        raise Damaged("two runs have one id.")
    newest = bundle.runs[-store.config.runs_per_sandbox :]
    _check_growth(store, newest)
    for number, run in enumerate(newest, start=1):
        with reported_as_damage(f"run {number}"):
            runs.append(_checked_run(scenario, bundle, run))
            rows.append(restore.rows_of(store, sandbox_id, runs[-1]))
    # A new branch leaves every open decision stale: none of them was verified here.
    branch = Branch(base=bundle.revision + 1, ancestors=bundle.line.inherited(len(events)))
    changes = {"line": branch, "events": events, "runs": runs, "alternatives": []}
    return bundle.model_copy(update=changes), rows


def _check_growth(store: Store, runs: list[BundledRun]) -> None:
    """Refuse what is small in a file and large here: text that is stored unpacked, and Cypher."""
    steps = [step for run in runs for step in run.steps]
    words = [run.reason for run in runs] + [w for s in steps for w in (s.title, s.reason)]
    words += [w for run in runs for each in run.decisions for w in (each.title, each.summary)]
    most = store.config.bundle_text_bytes
    if sum(len(text.encode()) for text in words if text) > most:
        detail = f"The titles, summaries and reasons of a bundle's runs may take {most:,} bytes."
        raise TooLarge(detail, code="bundle_too_large")
    named = [query.text for step in steps if step.answer for query in step.answer.queries]
    known, most = texts.recall(store, named), store.config.bundle_bytes * UNPACKED_FACTOR
    if sum(len(known.get(name, "")) for name in named) > most:
        detail = f"The statements that a bundle's evidence names may take {most:,} bytes."
        raise TooLarge(detail, code="bundle_too_large")


def _verified(store: Store, scenario: Scenario, template: Template, bundle: Bundle) -> Graph:
    build = placement.place(store, template) or template
    try:
        graph = take_and_replay(store, build, scenario.write, bundle.entries)
    except ReplayFailed as error:
        raise Damaged(str(error)) from error
    if digest(graph)[0] != bundle.digest:
        graph.delete()
        raise Damaged("its events don't make the world that its digest names.")
    return graph


def _wake_or_remove(
    store: Store, sandbox_id: str, bundle: Bundle, graph: Graph, runs: list[RunRows]
) -> None:
    sandbox = as_worker(store, sandbox_id)
    try:
        hibernation.install(store, sandbox, bundle, graph, runs)
    except Refusal:
        with headroom.extra_memory(store):
            registry.remove(store, sandbox_id)
            pruning.erase(store, sandbox_id)
        raise


def template_of(services: Services, bundle: Bundle, owner: str | None = None) -> Template:
    template = templates.find(services.store, bundle.template) or _earlier(services, bundle)
    names = (bundle.scenario, bundle.dataset)
    if template and (template.scenario, template.dataset) == names and names[0] in services.catalog:
        return template
    detail = library.missing_version(services, *names, bundle.template, owner)
    raise BadInput(detail, code="wrong_template")


def _earlier(services: Services, bundle: Bundle) -> Template | None:
    """Build a bundled dataset's earlier template, if the bundle was made on one."""
    if bundle.scenario not in services.catalog:
        return None
    scenario, wanted = services.catalog[bundle.scenario], bundle.template
    for dataset in scenario.datasets:
        if dataset.name == bundle.dataset and wanted in {*dataset.earlier, *dataset.earlier_files}:
            make = dataset.earlier.get(wanted, scenario.blueprint)
            blueprint, about = make(dataset.as_of(wanted)), describe_dataset(dataset)
            return templates.ensure(services.store, bundle.scenario, dataset.name, blueprint, about)
    return None


def _checked_run(scenario: Scenario, bundle: Bundle, run: BundledRun) -> BundledRun:
    """A room draws a run's data, so it must have the shapes that the scenario declares."""
    procedure = builtin.procedure_of(scenario, run.procedure)
    if max([run.revision, *(each.revision for each in run.decisions)]) > bundle.revision:
        raise BadInput("It speaks of a revision later than the log's last.")
    numbers, ids = [step.number for step in run.steps], [each.id for each in run.decisions]
    if numbers != list(range(1, len(numbers) + 1)) or len(set(ids)) < len(ids):
        raise BadInput("Its steps are out of order, or two decisions have one id.")
    finished = run.state == "finished"
    checked = {
        "arguments": shaped(procedure.arguments, run.arguments),
        "result": shaped(procedure.result, run.result) if finished else None,
        "steps": [_checked_step(scenario, step) for step in run.steps],
        "decisions": [_checked_decision(each) for each in run.decisions],
        "imported": True,
    }
    return run.model_copy(update=checked)


def _checked_step(scenario: Scenario, step: BundledStep) -> BundledStep:
    tool = tool_of(scenario, step.tool)
    if (step.state == "finished") != (step.answer is not None):
        raise BadInput(f"Step {step.number} has an answer but didn't finish, or the reverse.")
    checked: dict[str, Any] = {
        "kind": tool.kind,
        "arguments": shaped(tool.arguments, step.arguments),
    }
    if step.answer and step.answer.shape != "not_in_graph":
        model = UnknownNameData if step.answer.shape == "unknown_name" else tool.data
        checked["answer"] = step.answer.model_copy(update={"data": shaped(model, step.answer.data)})
    return step.model_copy(update=checked)


def _checked_decision(decision: BundledDecision) -> BundledDecision:
    outcome = decision.receipt.outcome if decision.receipt else "proposed"
    return decision.model_copy(update={"state": outcome, "imported": True})
