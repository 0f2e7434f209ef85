"""Everything that a caller can do. REST, sockets and the command line are thin layers over it."""

from typing import Any

from pydantic import BaseModel

from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.kit.calls import Invocation, call_tool
from forkyard.kit.models import NoArguments, dump, parse
from forkyard.runs import decisions, endings, journal, own, steps
from forkyard.runs.agents import calls
from forkyard.runs.agents.desk import AgentDesk
from forkyard.runs.classes.learning import LearnerDesk
from forkyard.runs.console.desk import ConsoleDesk
from forkyard.runs.counter import key_for_request
from forkyard.runs.history import HistoryDesk
from forkyard.runs.journal import StoredRun
from forkyard.runs.proofs import ProofDesk
from forkyard.runs.records import Decision, Mode, Receipt, RunRecord, RunSummary, Step, ToolAnswer
from forkyard.runs.remembering import MemoryDesk
from forkyard.runs.sharing import SharingDesk
from forkyard.runs.talk.conductor import NO_MODEL
from forkyard.runs.talk.records import Talk
from forkyard.sandboxes import usage
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import DatasetInfo
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.settings.layer import sandbox_group
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import log

# A guess at what a tool logs besides its arguments. It only sets how often bytes are counted.
WRITE_BYTES = 4000


class Desk(HistoryDesk, SharingDesk, LearnerDesk, MemoryDesk, ProofDesk, ConsoleDesk, AgentDesk):
    """One caller's dealings with the yard."""

    def call(
        self,
        sandbox_id: str,
        tool_name: str,
        arguments: Any,
        *,
        key: str | None = None,
        scenario_id: str | None = None,
    ) -> ToolAnswer:
        """`scenario_id` says whose tool is meant, since two may have tools of one name."""
        entered = _of_scenario(enter(self, sandbox_id, Right.READ), scenario_id)
        scenario = self.services.scenario_of(entered)
        tool = scenario.tool(tool_name)
        parsed = parse(tool.arguments, arguments)
        self.count_action(entered.actions_per_minute)
        invocation = Invocation(self.grant.actor, key_for_request(key, tool.name, dump(parsed)))

        def ask(sandbox: Sandbox) -> ToolAnswer:
            if tool.kind == "write":
                self._charge_for_write(sandbox, parsed, invocation.idempotency)
            answer = call_tool(self.store, scenario, sandbox, tool, parsed, invocation)
            return ToolAnswer.model_validate(dump(answer))

        return with_sandbox(
            self,
            sandbox_id,
            Right.READ if tool.kind == "read" else Right.WRITE,
            calls.seen(self.services, self.grant, tool, parsed, ask),
            entered=entered if tool.kind == "read" else None,
        )

    def _charge_for_write(
        self, sandbox: Sandbox, arguments: BaseModel, idempotency: IdempotencyKey
    ) -> None:
        size = WRITE_BYTES + usage.log_bytes(1, len(arguments.model_dump_json()))
        try:
            usage.charge(self.store, sandbox, size)
        except usage.StorageFull:
            if log.find(sandbox.graph, idempotency.nth(0)) is None:
                raise

    def start_run(
        self,
        sandbox_id: str,
        procedure_name: str | None = None,
        arguments: Any = None,
        *,
        key: str | None = None,
        mode: Mode = "scripted",
        question: str | None = None,
        scenario_id: str | None = None,
    ) -> RunRecord:
        """Queue a run. With no procedure, arguments or question, it is the headline run.

        A question is for a model. A procedure beside it is the script that may take over.
        """
        sandbox = _of_scenario(enter(self, sandbox_id, Right.WRITE), scenario_id)
        name, parsed = self._script(sandbox, procedure_name, arguments, question)
        talk = Talk(question=question) if question or mode == "model" else None
        self.count_action()
        idempotency = key_for_request(key, name, dump(parsed) | ({"": dump(talk)} if talk else {}))
        self._make_room_for_run(sandbox, idempotency)
        run_id = with_sandbox(
            self,
            sandbox_id,
            Right.WRITE,
            lambda sandbox: journal.create(self.store, sandbox, name, parsed, idempotency, talk),
        )
        self.services.dispatcher.send_run()
        journal.forget(self.store, sandbox_id, kept=self.store.config.runs_per_sandbox)
        if sandbox.enrolment:
            self.services.notify_run(run_id, sandbox.enrolment.classroom)
        if self.grant.kind == "agent":
            self.services.dispatcher.notify(sandbox_group(sandbox_id))
        return self.run(run_id)

    def _make_room_for_run(self, sandbox: Sandbox, idempotency: IdempotencyKey) -> None:
        store = self.store
        try:
            usage.require_room(store, usage.QuotaScope.of(sandbox))
        except usage.StorageFull as refusal:
            if journal.has_key(store, sandbox.id, idempotency):
                return
            # A learner can't delete a sandbox, so their oldest runs make way instead.
            if not (sandbox.enrolment and journal.forget_bytes(store, sandbox.id, refusal.excess)):
                raise
            usage.recount(store, sandbox.id)

    def _script(
        self, sandbox: Sandbox, name: str | None, arguments: Any, question: str | None
    ) -> tuple[str, BaseModel]:
        if question and arguments is None and name in (None, own.ASK.name, own.ANALYST.name):
            if not self.store.config.model:
                raise Conflict(
                    f"{NO_MODEL} Choose a procedure, which is scripted.", code="no_model"
                )
            return name or own.ASK.name, NoArguments()
        scenario = self.services.scenario_of(sandbox)
        procedure = scenario.procedure(name)
        if arguments is None:
            theirs = DatasetInfo.of(sandbox.template).presets
            presets = (
                theirs if theirs and procedure is scenario.procedures[0] else procedure.presets
            )
            arguments = dict(presets[0].arguments) if presets else {}
        return procedure.name, parse(procedure.arguments, arguments)

    def progress(self, run_id: str, after: int, but: set[int]) -> tuple[RunSummary, list[Step]]:
        """The run, and its steps after a number but for those known already."""

        def read(sandbox: Sandbox, run: StoredRun) -> tuple[RunSummary, list[Step]]:
            # The run was read first, so one that is shown as ended has all its steps.
            summary = journal.summarise(self.store, run, sandbox.branch)
            return summary, steps.read(self.store, run_id, after, but)

        return self._with_run(run_id, Right.READ, read)

    def run(self, run_id: str) -> RunRecord:
        summary, found = self.progress(run_id, 0, set())
        return RunRecord(**dict(summary), steps=found)

    def step(self, run_id: str, number: int) -> Step:
        for step in self.progress(run_id, number - 1, set())[1][:1]:
            return step
        raise NotFound("This run has no such step.")

    def runs(self, sandbox_id: str, skip: int, limit: int) -> list[RunSummary]:
        def read(sandbox: Sandbox) -> list[RunSummary]:
            return [
                journal.summarise(self.store, endings.settled(self.services, run), sandbox.branch)
                for run in journal.of_sandbox(self.store, sandbox_id, skip, limit)
            ]

        return with_sandbox(self, sandbox_id, Right.READ, read, reads_journal=True)

    def cancel(self, run_id: str) -> RunRecord:
        self._with_run(run_id, Right.CANCEL, lambda _, run: endings.cancel(self.services, run))
        return self.run(run_id)

    def decisions(self, sandbox_id: str, skip: int, limit: int) -> list[Decision]:
        def listed(sandbox: Sandbox) -> list[Decision]:
            scenario = self.services.scenario_of(sandbox)
            return decisions.of_sandbox(self.store, scenario, sandbox, skip, limit)

        return with_sandbox(self, sandbox_id, Right.READ, listed, reads_journal=True)

    def approve(self, sandbox_id: str, decision_id: str) -> Receipt:
        def commit(sandbox: Sandbox) -> Receipt:
            scenario = self.services.scenario_of(sandbox)
            with tenant_lock(self.store, sandbox.owner):
                actor = self.grant.actor
                return decisions.approve(self.store, scenario, sandbox, decision_id, actor)

        return self._announced(
            with_sandbox(self, sandbox_id, Right.APPROVE, commit, reads_journal=True)
        )

    def reject(self, sandbox_id: str, decision_id: str, reason: str | None = None) -> Receipt:
        def refuse(sandbox: Sandbox) -> Receipt:
            scenario, actor = self.services.scenario_of(sandbox), self.grant.actor
            with tenant_lock(self.store, sandbox.owner):
                return decisions.reject(self.store, scenario, sandbox, decision_id, actor, reason)

        return self._announced(
            with_sandbox(self, sandbox_id, Right.APPROVE, refuse, reads_journal=True)
        )

    def _announced(self, receipt: Receipt) -> Receipt:
        """A verdict may take an agent's other requests out of the approval queue too."""
        self.services.dispatcher.notify(sandbox_group(receipt.sandbox_id))
        return receipt


def _of_scenario(sandbox: Sandbox, scenario_id: str | None) -> Sandbox:
    if scenario_id not in (None, has := sandbox.template.scenario):
        detail = f"That tool is for {scenario_id}, and this sandbox is of {has}."
        raise BadInput(detail, code="wrong_scenario")
    return sandbox
