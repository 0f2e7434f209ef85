"""Everything that a caller can do. REST, sockets and the command line are thin layers over it."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from forkyard.errors import NotFound
from forkyard.kit.calls import Caller, call_tool
from forkyard.kit.models import dump, parse
from forkyard.kit.scenario import Scenario
from forkyard.runs import decisions, endings, journal, steps
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import (
    Decision,
    Receipt,
    RunRecord,
    RunSummary,
    SandboxRecord,
    ToolAnswer,
)
from forkyard.runs.yard import Yard
from forkyard.sandbox import door, rates, registry, swap
from forkyard.sandbox.door import Right
from forkyard.sandbox.grants import Grant
from forkyard.sandbox.idempotency import Once
from forkyard.sandbox.opening import open_sandbox
from forkyard.sandbox.sandbox import Sandbox, revision_and_digest
from forkyard.sandbox.store import Store, moment

T = TypeVar("T")


@dataclass(frozen=True)
class Desk:
    """One caller's dealings with the yard. `key` is always an idempotency key."""

    yard: Yard
    grant: Grant
    address: str = "local"

    @property
    def store(self) -> Store:
        return self.yard.store

    def open(
        self,
        scenario: str,
        dataset: str | None = None,
        *,
        key: str | None = None,
        reuse: bool = False,
    ) -> tuple[SandboxRecord, bool]:
        """The sandbox, and whether it is new."""
        template = self.yard.template(self.yard.catalog[scenario], dataset)
        self._spend()
        sandbox_id, new = open_sandbox(
            self.store, self.grant, template, address=self.address, key=key, reuse=reuse
        )
        record = self.sandbox(sandbox_id)
        if new:
            self.yard.dispatcher.send_refill()
        return record, new

    def sandbox(self, sandbox_id: str, *, renew: bool = True) -> SandboxRecord:
        return door.inside(
            self.store, self.grant, sandbox_id, Right.READ, self._describe, renew=renew
        )

    def sandboxes(self, skip: int, limit: int) -> list[SandboxRecord]:
        records = []
        for sandbox_id in registry.owned(self.store, self.grant, skip, limit):
            with suppress(NotFound):
                records.append(self.sandbox(sandbox_id, renew=False))
        return records

    def reset(self, sandbox_id: str, *, key: str | None = None) -> SandboxRecord:
        sandbox = self._enter(sandbox_id, Right.MANAGE)
        self._spend()
        swap.reset(self.store, sandbox, Once.of(key))
        self._cancel_runs(sandbox_id, but_era=self._enter(sandbox_id, Right.MANAGE).era)
        record = self.sandbox(sandbox_id)
        self.yard.dispatcher.send_refill()
        return record

    def delete(self, sandbox_id: str) -> None:
        self._enter(sandbox_id, Right.MANAGE)
        self._cancel_runs(sandbox_id)
        registry.remove(self.store, sandbox_id)
        journal.forget(self.store, sandbox_id)

    def call(
        self, sandbox_id: str, tool_name: str, arguments: Any, *, key: str | None = None
    ) -> ToolAnswer:
        scenario = self._scenario(self._enter(sandbox_id, Right.READ))
        tool = scenario.tool(tool_name)
        parsed = parse(tool.arguments, arguments)
        self._spend()
        caller = Caller(self.grant.actor, _once(key, tool.name, dump(parsed)))
        answer = self._inside(
            sandbox_id,
            Right.READ if tool.kind == "read" else Right.WRITE,
            lambda sandbox: call_tool(self.store, scenario, sandbox, tool, parsed, caller),
        )
        return ToolAnswer.model_validate(dump(answer))

    def start_run(
        self,
        sandbox_id: str,
        procedure_name: str | None = None,
        arguments: Any = None,
        *,
        key: str | None = None,
    ) -> RunRecord:
        """Queue a run. With no procedure and no arguments, it is the headline run."""
        sandbox = self._enter(sandbox_id, Right.WRITE)
        procedure = self._scenario(sandbox).procedure(procedure_name)
        if arguments is None:
            arguments = dict(procedure.presets[0].arguments) if procedure.presets else {}
        parsed = parse(procedure.arguments, arguments)
        self._spend()
        once = _once(key, procedure.name, dump(parsed))
        run_id = journal.create(self.store, sandbox, procedure.name, parsed, once)
        self.yard.dispatcher.send_run(run_id)
        journal.forget(self.store, sandbox_id, kept=self.store.config.runs_per_sandbox)
        return self.run(run_id)

    def run_summary(self, run_id: str) -> RunSummary:
        run, sandbox = self._find_run(run_id, Right.READ)
        return journal.summarise(self.store, endings.settled(self.yard, run), sandbox)

    def run(self, run_id: str) -> RunRecord:
        # The run is read first, so that one shown as ended has all its steps.
        summary = self.run_summary(run_id)
        return RunRecord(**dict(summary), steps=steps.read(self.store, run_id))

    def runs(self, sandbox_id: str, skip: int, limit: int) -> list[RunSummary]:
        sandbox = self._enter(sandbox_id, Right.READ)
        return [
            journal.summarise(self.store, endings.settled(self.yard, run), sandbox)
            for run in journal.of_sandbox(self.store, sandbox_id, skip, limit)
        ]

    def cancel(self, run_id: str) -> RunRecord:
        self._find_run(run_id, Right.WRITE)
        endings.end(self.yard, run_id, "cancelled", "It was cancelled.")
        return self.run(run_id)

    def decisions(self, sandbox_id: str, skip: int, limit: int) -> list[Decision]:
        listed = partial(decisions.of_sandbox, self.store, skip=skip, limit=limit)
        return self._inside(sandbox_id, Right.READ, listed)

    def approve(self, sandbox_id: str, decision_id: str) -> Receipt:
        def commit(sandbox: Sandbox) -> Receipt:
            scenario = self._scenario(sandbox)
            return decisions.approve(self.store, scenario, sandbox, decision_id, self.grant.actor)

        return self._inside(sandbox_id, Right.APPROVE, commit)

    def reject(self, sandbox_id: str, decision_id: str, reason: str | None = None) -> Receipt:
        def refuse(sandbox: Sandbox) -> Receipt:
            return decisions.reject(self.store, sandbox, decision_id, self.grant.actor, reason)

        return self._inside(sandbox_id, Right.APPROVE, refuse)

    def _enter(self, sandbox_id: str, right: Right) -> Sandbox:
        return door.enter(self.store, self.grant, sandbox_id, right)

    def _inside(self, sandbox_id: str, right: Right, work: Callable[[Sandbox], T]) -> T:
        return door.inside(self.store, self.grant, sandbox_id, right, work)

    def _scenario(self, sandbox: Sandbox) -> Scenario:
        return self.yard.catalog[sandbox.template.scenario]

    def _spend(self) -> None:
        rates.spend(self.store, "actions", self.grant.owner, self.store.config.actions_per_minute)

    def _find_run(self, run_id: str, right: Right) -> tuple[StoredRun, Sandbox]:
        if run := journal.find(self.store, run_id):
            with suppress(NotFound):
                return run, self._enter(run.sandbox, right)
        raise NotFound("There is no such run. Its sandbox may have expired or been deleted.")

    def _cancel_runs(self, sandbox_id: str, but_era: int | None = None) -> None:
        for run in journal.active(self.store):
            if run.sandbox == sandbox_id and run.era != but_era:
                endings.end(self.yard, run.id, "cancelled", endings.REPLACED)

    def _describe(self, sandbox: Sandbox) -> SandboxRecord:
        revision, digest = revision_and_digest(self.store, sandbox)
        return SandboxRecord(
            id=sandbox.id,
            scenario=sandbox.template.scenario,
            dataset=sandbox.template.dataset,
            revision=revision,
            digest=digest,
            created_at=moment(sandbox.created_at),
            expires_at=moment(sandbox.expires_at),
            final_expires_at=moment(sandbox.ends_at),
            idle_seconds=self.store.config.sandbox_idle_seconds,
        )


def _once(key: str | None, name: str, arguments: dict[str, Any]) -> Once:
    return Once.of(key, name, json.dumps(arguments, sort_keys=True))
