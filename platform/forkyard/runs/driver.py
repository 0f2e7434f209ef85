"""Carries out the steps that a procedure or a model asks for, and stores each in the journal."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from pydantic import BaseModel

from forkyard.core.services import Services
from forkyard.errors import BadInput, OverQuota, SandboxMoved
from forkyard.kit.answers import Answer
from forkyard.kit.models import NoArguments, parse
from forkyard.kit.procedures import Done, Procedure, R
from forkyard.kit.tools import A, D, Tool
from forkyard.runs import decisions, lifecycle, reuse, steps
from forkyard.runs.entering import call_in_sandbox, in_run_sandbox
from forkyard.runs.journal import StoredRun
from forkyard.runs.lease import Abandoned
from forkyard.runs.lifecycle import StepFailed
from forkyard.runs.steps import NewStep, ToolLike
from forkyard.runs.tool_execution import Invocation
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import run_group
from forkyard.worlds.log import P, Write

POLL_SECONDS = 0.025
MAX_POLL_SECONDS = 0.4
WHAT_IF_ATTEMPTS = 2
_NO_ANSWER = "unknown_name", "not_in_graph"


class Adviser(Protocol):
    def consult(
        self, task: str, briefs: Sequence[Mapping[str, Any]], reply: type[R]
    ) -> list[R | None]: ...

    def say(self, text: str, sources: Mapping[int, Any], speaker: str) -> None: ...


class Driver:
    """The implementation of the kit's `Run`."""

    def __init__(self, services: Services, run: StoredRun, checkpoint: Callable[[], None]) -> None:
        self._services = services
        self._store = services.store
        self._run = run
        self._checkpoint = checkpoint
        self.scenario, self._revision = in_run_sandbox(
            services, run, lambda sandbox: (services.scenario_of(sandbox), sandbox.revision())
        )
        self.steps = 0
        self._forks = 0
        self.adviser: Adviser | None = None

    def follow(self, procedure: Procedure[Any, R], arguments: Mapping[str, Any]) -> R:
        """Run a procedure on the sandbox as it is now, after any steps that a model has made."""
        parsed = parse(procedure.arguments, arguments)
        if self.steps:
            self._revision = in_run_sandbox(self._services, self._run, Sandbox.revision)
        return procedure.function(self, parsed)

    def call(self, tool: Tool[Any, D], arguments: Any = None, *, title: str = "") -> Done[D]:
        number, answer = self.ask(tool, NoArguments() if arguments is None else arguments, title)
        self._check(answer)
        return Done(number, answer.summary, answer.data)

    def attempt(self, tool: Tool[A, D], arguments: A, *, title: str = "") -> Done[D] | None:
        try:
            number, answer = self.ask(tool, arguments, title)
        except StepFailed as failed:
            if isinstance(failed.__cause__, BadInput):
                return None
            raise
        if answer.shape in _NO_ANSWER:
            return None
        self._check(answer)
        return Done(number, answer.summary, answer.data)

    def ask(
        self, tool: Tool[Any, Any], arguments: BaseModel, title: str = ""
    ) -> tuple[int, Answer[Any]]:
        """Call a tool as the next step, and return its answer without checking it."""

        def call(invocation: Invocation) -> Answer[Any]:
            reused = self._reused(tool, arguments)
            return reused or call_in_sandbox(self._services, self._run, tool, arguments, invocation)

        return self.step(tool, arguments, title, call)

    def step(
        self,
        tool: ToolLike,
        arguments: BaseModel,
        title: str,
        call: Callable[[Invocation], Answer[Any]],
    ) -> tuple[int, Answer[Any]]:
        run_id, (number,) = self._run.id, self._add(tool, [(arguments, title)], queued=False)
        idempotency = IdempotencyKey.of(f"{run_id}:{number}", space="run")
        try:
            answer = call(Invocation(self._run.actor, idempotency, run_id, self._checkpoint))
        except (Abandoned, lifecycle.Replaced):
            raise
        except Exception as error:
            reason = lifecycle.explain(error, run_id)
            steps.fail(self._store, run_id, number, reason)
            raise StepFailed(f"Step {number} failed. {reason}") from error
        steps.finish(self._store, run_id, number, answer)
        self._services.notify(run_group(run_id))
        if tool.kind == "write":
            self._revision = answer.revision
        return number, answer

    @property
    def has_model(self) -> bool:
        return self.adviser is not None

    def consult(
        self, task: str, briefs: Sequence[Mapping[str, Any]], reply: type[R]
    ) -> list[R | None]:
        return self.adviser.consult(task, briefs, reply) if self.adviser else [None] * len(briefs)

    def say(self, text: str, sources: Mapping[int, Any], *, speaker: str = "") -> None:
        if self.adviser:
            self.adviser.say(text, sources, speaker)

    def what_ifs(
        self, tool: Tool[A, D], plans: Sequence[A], *, title: Callable[[A], str] | None = None
    ) -> list[Done[D]]:
        if tool.kind != "what_if":
            raise TypeError(f"Declare {tool.name} with @what_if to run it on forks.")
        self._forks += len(plans)
        if self._forks > (most := self._store.config.forks_per_run):
            raise OverQuota(f"A run may test at most {most} what-ifs.")
        if not plans:
            return []
        after = self.steps
        titled = [(plan, title(plan) if title else "") for plan in plans]
        numbers, world = self._add(tool, titled, queued=True), self._same_world(tool)
        unsettled = {}
        for number, plan in zip(numbers, plans, strict=True):
            if world:
                unsettled[number] = world.key(tool, plan)
            else:
                self._services.dispatcher.send_what_if(self._run.id, number)
        self._wait_for_steps(after, world, unsettled)

        results = []
        for step in steps.read(self._store, self._run.id, after, brief=True):
            assert step.answer is not None
            self._check(step.answer)
            data = tool.data.model_validate(step.answer.data)
            results.append(Done(step.number, step.answer.summary, data))
        return results

    def propose(
        self, write: Write[P], parameters: P, *, title: str, summary: str, evidence: Done[Any]
    ) -> str:
        return decisions.propose(
            self._store,
            self._run,
            self.scenario.write(write.name, write.version),
            parameters,
            title=title,
            summary=summary,
            step=evidence.number,
            revision=self._revision,
        )

    def _add(
        self, tool: ToolLike, calls: Sequence[tuple[BaseModel, str]], *, queued: bool
    ) -> list[int]:
        new = [NewStep(n, tool, *call) for n, call in enumerate(calls, start=self.steps + 1)]
        if not steps.add(self._store, self._run.id, new, "queued" if queued else "running"):
            raise Abandoned
        self.steps += len(new)
        self._services.notify(run_group(self._run.id))
        return [step.number for step in new]

    def _check(self, answer: Answer[Any]) -> None:
        if answer.shape in _NO_ANSWER:
            raise StepFailed(answer.summary)
        if answer.revision != self._revision:
            raise SandboxMoved("The sandbox was changed during the run, so its steps disagree.")

    def _same_world(self, tool: Tool[Any, Any]) -> reuse.SameWorld | None:
        if not (tool.reusable and "classroom" in self._run.properties):
            return None
        return in_run_sandbox(
            self._services,
            self._run,
            lambda sandbox: reuse.same_world(self._store, self._run, self.scenario, sandbox),
        )

    def _reused(self, tool: Tool[Any, Any], arguments: BaseModel) -> Answer[Any] | None:
        """A classmate's answer for the latest step, or None if this run must compute it."""
        if (world := self._same_world(tool)) is None:
            return None
        keys, pauses = {self.steps: world.key(tool, arguments)}, _pauses()
        while not (settled := world.settle(keys)):
            self._checkpoint()
            time.sleep(next(pauses))
        answer = settled[self.steps]
        if answer is None or answer.shape in _NO_ANSWER:
            return answer
        return answer.model_copy(update={"data": tool.data.model_validate(answer.data)})

    def _settle(self, world: reuse.SameWorld, unsettled: dict[int, str]) -> None:
        """Finish the what-ifs that a classmate has tested, and send those that nobody has."""
        settled = world.settle(unsettled)
        for number, answer in settled.items():
            del unsettled[number]
            if answer:
                steps.finish(self._store, self._run.id, number, answer)
            else:
                self._services.dispatcher.send_what_if(self._run.id, number)
        if any(settled.values()):
            self._services.notify(run_group(self._run.id))

    def _wait_for_steps(
        self, after: int, world: reuse.SameWorld | None, unsettled: dict[int, str]
    ) -> None:
        run_id, lease_seconds = self._run.id, self._store.config.lease_seconds
        resend_at = time.monotonic() + lease_seconds
        for pause in _pauses():
            if world and unsettled:
                self._settle(world, unsettled)
            progress = steps.progress(self._store, run_id, after)
            if not (waiting := [step for step in progress if step.state != "finished"]):
                return
            self._checkpoint()
            for step in waiting:
                if step.lapsed and step.attempts >= WHAT_IF_ATTEMPTS:
                    steps.fail(self._store, run_id, step.number, "Its worker was lost twice.")
                elif step.state == "failed":
                    reason = steps.read(self._store, run_id, step.number - 1)[0].reason
                    raise StepFailed(f"Step {step.number} failed. {reason}")
                elif step.state == "stopped":
                    raise Abandoned
                elif step.number in unsettled:
                    continue
                # A message goes missing when Redis restarts, or a worker dies holding it.
                elif time.monotonic() > resend_at and (step.lapsed or step.state == "queued"):
                    self._services.dispatcher.send_what_if(run_id, step.number)
            if time.monotonic() > resend_at:
                resend_at = time.monotonic() + lease_seconds / 2
            time.sleep(pause)


def _pauses() -> Iterator[float]:
    """A long wait means busy workers, and asking often would slow them."""
    began = time.monotonic()
    while True:
        yield min(max(POLL_SECONDS, (time.monotonic() - began) / 25), MAX_POLL_SECONDS)
