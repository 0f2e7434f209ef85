"""A caller's dealings with the past: the timeline, diffs, reset, rewind, undo and rebuild."""

from collections.abc import Callable
from typing import Any, TypeVar

from forkyard.errors import BadInput
from forkyard.kit.calls import ask_past, call_on, steadily
from forkyard.kit.facts import Survey, changes
from forkyard.kit.models import dump, parse
from forkyard.kit.scenario import Scenario
from forkyard.runs import endings, journal, own
from forkyard.runs.classes.obeying import start_of
from forkyard.runs.counter import Counter
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import (
    IMPORTED,
    Comparison,
    Diff,
    EventRecord,
    Figure,
    RebuiltSandbox,
    RunSummary,
    SandboxRecord,
    ToolAnswer,
)
from forkyard.sandbox import shelf
from forkyard.sandbox.door import Right
from forkyard.sandbox.rewind import Rewinder
from forkyard.sandbox.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import moment
from forkyard.worlds import log
from forkyard.worlds.replay import past_world

T = TypeVar("T")


class HistoryDesk(Counter):
    def events(self, sandbox_id: str, skip: int, limit: int) -> list[EventRecord]:
        def read(sandbox: Sandbox) -> list[EventRecord]:
            scenario = self.services.scenario_of(sandbox)
            found = log.events(sandbox.graph, skip, limit)
            return [event_record(scenario, sandbox.base, event) for event in found]

        return self._inside(sandbox_id, Right.READ, read)

    def call_as_of(
        self, sandbox_id: str, revision: int, tool_name: str, arguments: Any
    ) -> ToolAnswer:
        """What a read tool or a what-if would have answered at that revision."""
        scenario = self.services.scenario_of(self._enter(sandbox_id, Right.READ))
        tool = scenario.tool(tool_name)
        if tool.kind == "write":
            raise BadInput(
                f"{tool.name} writes, and the past can't be changed. Rewind to it first."
            )
        parsed = parse(tool.arguments, arguments)
        self.count_action()

        def ask(sandbox: Sandbox) -> ToolAnswer:
            _, events = shelf.events_at(self.store, sandbox, revision)
            answer = ask_past(
                self.store, scenario, sandbox.template, events, tool, parsed, revision
            )
            return ToolAnswer.model_validate(dump(answer))

        return self._in_turn(sandbox_id, Right.READ, ask)

    def diff(self, sandbox_id: str, start: int | None = None, end: int | None = None) -> Diff:
        """From the template to the present, unless revisions are given."""

        def compare(sandbox: Sandbox) -> Diff:
            self.count_action()
            scenario = self.services.scenario_of(sandbox)
            call = call_on(self.store, scenario, sandbox)

            def then(revision: int | None) -> Survey:
                events = (
                    [] if revision is None else shelf.events_at(self.store, sandbox, revision)[1]
                )
                with past_world(self.store, sandbox.template, scenario.write, events) as graph:
                    return Survey.of(call, graph, scenario.facts)

            def now(revision: int) -> tuple[int, Survey]:
                return revision, Survey.of(call, sandbox.graph, scenario.facts)

            revision, after = steadily(sandbox, now) if end is None else (end, then(end))
            found = changes(then(start), after)
            return Diff(from_revision=start, to_revision=revision, changes=found)

        return self._in_turn(sandbox_id, Right.READ, compare)

    def compare(self, first_id: str, second_id: str) -> Comparison:
        """Two runs side by side. They may be in different sandboxes."""

        def describe(sandbox: Sandbox, run: StoredRun) -> tuple[RunSummary, dict[str, str]]:
            fields = own.procedure_of(
                self.services.scenario_of(sandbox), run.procedure
            ).result.model_fields
            titles = {field.alias or name: field.title or "" for name, field in fields.items()}
            return journal.summarise(self.store, run, sandbox.line), titles

        first, titles = self._with_run(first_id, Right.READ, describe)
        second, other_titles = self._with_run(second_id, Right.READ, describe)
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
        writes = self.services.scenario_of(self._enter(sandbox_id, Right.MANAGE)).write
        spend()
        outcome = self._in_turn(
            sandbox_id, Right.MANAGE, lambda sandbox: change(Rewinder(self.store, sandbox, writes))
        )
        base = self._enter(sandbox_id, Right.READ).base
        endings.cancel_where(
            self.services,
            endings.REPLACED,
            lambda run: run.sandbox == sandbox_id and run.base != base,
        )
        record = self.sandbox(sandbox_id)
        self.services.dispatcher.send_refill()
        return record, outcome


def event_record(scenario: Scenario, base: int, event: log.Event) -> EventRecord:
    write = scenario.write(event.statement, event.version)
    said = write.says and write.says(parse(write.parameters, event.parameters), event.result)
    return EventRecord(
        number=event.seq,
        revision=base + event.seq,
        summary=said or event.statement,
        statement=event.statement,
        version=event.version,
        parameters=event.parameters,
        result=event.result,
        at=moment(event.at),
        actor=event.actor.removeprefix(IMPORTED),
        imported=event.actor.startswith(IMPORTED),
    )


def _numbers(run: RunSummary) -> dict[str, int | float]:
    return {
        name: value for name, value in (run.result or {}).items() if type(value) in (int, float)
    }
