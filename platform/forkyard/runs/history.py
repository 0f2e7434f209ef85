"""A caller's dealings with the past: the timeline, diffs, reset, rewind, undo and rebuild."""

from collections.abc import Callable
from typing import Any, TypeVar

from forkyard.classes.apply_orders import start_of
from forkyard.core.caller import Caller
from forkyard.errors import BadInput
from forkyard.kit.facts import Survey, changes
from forkyard.kit.models import dump, parse
from forkyard.runs import builtin, journal, lifecycle
from forkyard.runs.entering import with_run
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import Comparison, Diff, Figure, RebuiltSandbox, RunSummary, ToolAnswer
from forkyard.runs.tool_execution import call_for, execute_in_past, read_at_one_revision
from forkyard.sandboxes import undo_store
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import EventRecord, SandboxRecord, event_record
from forkyard.sandboxes.rewinder import Rewinder
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.worlds import log
from forkyard.worlds.replay import past_world

T = TypeVar("T")


class HistoryDesk(Caller):
    def events(self, sandbox_id: str, skip: int, limit: int) -> list[EventRecord]:
        def read(sandbox: Sandbox) -> list[EventRecord]:
            scenario = self.services.scenario_of(sandbox)
            found = log.events(sandbox.graph, skip, limit)
            return [event_record(scenario, sandbox.base, event) for event in found]

        return with_sandbox(self, sandbox_id, Right.READ, read)

    def call_as_of(
        self, sandbox_id: str, revision: int, tool_name: str, arguments: Any
    ) -> ToolAnswer:
        """What a read tool or a what-if would have answered at that revision."""
        scenario = self.services.scenario_of(enter(self, sandbox_id, Right.READ))
        tool = scenario.tool(tool_name)
        if tool.kind == "write":
            raise BadInput(
                f"{tool.name} writes, and the past can't be changed. Rewind to it first."
            )
        parsed = parse(tool.arguments, arguments)
        self.count_action()

        def ask(sandbox: Sandbox) -> ToolAnswer:
            _, events = undo_store.events_at(self.store, sandbox, revision)
            answer = execute_in_past(
                self.store, scenario, sandbox.template, events, tool, parsed, revision
            )
            return ToolAnswer.model_validate(dump(answer))

        return with_sandbox(self, sandbox_id, Right.READ, ask, locked=True)

    def diff(self, sandbox_id: str, start: int | None = None, end: int | None = None) -> Diff:
        """From the template to the present, unless revisions are given."""

        def compare(sandbox: Sandbox) -> Diff:
            self.count_action()
            scenario = self.services.scenario_of(sandbox)
            call = call_for(self.store, scenario, sandbox)

            def then(revision: int | None) -> Survey:
                events = (
                    []
                    if revision is None
                    else undo_store.events_at(self.store, sandbox, revision)[1]
                )
                with past_world(self.store, sandbox.template, scenario.write, events) as graph:
                    return Survey.of(call, graph, scenario.facts)

            def now(revision: int) -> tuple[int, Survey]:
                return revision, Survey.of(call, sandbox.graph, scenario.facts)

            revision, after = (
                read_at_one_revision(sandbox, now) if end is None else (end, then(end))
            )
            found = changes(then(start), after)
            return Diff(from_revision=start, to_revision=revision, changes=found)

        return with_sandbox(self, sandbox_id, Right.READ, compare, locked=True)

    def compare(self, first_id: str, second_id: str) -> Comparison:
        """Two runs side by side. They may be in different sandboxes."""

        def describe(sandbox: Sandbox, run: StoredRun) -> tuple[RunSummary, dict[str, str]]:
            fields = builtin.procedure_of(
                self.services.scenario_of(sandbox), run.procedure
            ).result.model_fields
            titles = {field.alias or name: field.title or "" for name, field in fields.items()}
            return journal.summarise(self.store, run, sandbox.branch), titles

        first, titles = with_run(self, first_id, Right.READ, describe)
        second, other_titles = with_run(self, second_id, Right.READ, describe)
        before, after = _numbers(first), _numbers(second)
        figures = [
            Figure(
                name=name,
                title=(other_titles | titles).get(name) or name.replace("_", " ").capitalize(),
                first=before.get(name),
                second=after.get(name),
                change=after[name] - before[name] if name in before and name in after else None,
            )
            for name in {**before, **after}
        ]
        return Comparison(first=first, second=second, figures=figures)

    def reset(self, sandbox_id: str, *, key: str | None = None) -> SandboxRecord:
        idempotency = IdempotencyKey.of(key)

        def to_start(rewinder: Rewinder) -> None:
            rewinder.reset(idempotency, start_of(self.store, rewinder.sandbox))

        return self._replace(sandbox_id, self.count_action, to_start)[0]

    def undo(self, sandbox_id: str, *, key: str | None = None) -> SandboxRecord:
        idempotency = IdempotencyKey.of(key, space="undo")
        return self._replace(
            sandbox_id, self.count_action, lambda rewinder: rewinder.undo(idempotency)
        )[0]

    def rewind(self, sandbox_id: str, revision: int, *, key: str | None = None) -> SandboxRecord:
        idempotency = IdempotencyKey.of(key, space=f"rewind:{revision}")
        return self._replace(
            sandbox_id, self.count_action, lambda each: each.rewind(revision, idempotency)
        )[0]

    def rebuild(self, sandbox_id: str) -> RebuiltSandbox:
        sandbox, rebuild = self._replace(sandbox_id, self.count_bundle, Rewinder.rebuild)
        return RebuiltSandbox(**dict(sandbox), **vars(rebuild))

    def _replace(
        self, sandbox_id: str, spend: Callable[[], None], change: Callable[[Rewinder], T]
    ) -> tuple[SandboxRecord, T]:
        writes = self.services.scenario_of(enter(self, sandbox_id, Right.MANAGE)).write
        spend()
        outcome = with_sandbox(
            self,
            sandbox_id,
            Right.MANAGE,
            lambda sandbox: change(Rewinder(self.store, sandbox, writes)),
            locked=True,
        )
        base = enter(self, sandbox_id, Right.READ).base
        lifecycle.cancel_where(
            self.services,
            lifecycle.REPLACED,
            lambda run: run.sandbox == sandbox_id and run.base != base,
        )
        record = get_sandbox(self, sandbox_id)
        self.services.dispatcher.send_refill()
        return record, outcome


def _numbers(run: RunSummary) -> dict[str, int | float]:
    return {
        name: value for name, value in (run.result or {}).items() if type(value) in (int, float)
    }
