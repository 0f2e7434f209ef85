"""Calling a tool on a sandbox, and stamping its answer with the evidence and the revision."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from forkyard.errors import SandboxMoved
from forkyard.kit.answers import Answer, NoAnswer
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool
from forkyard.kit.world import Call, Reader, World
from forkyard.sandbox import log
from forkyard.sandbox.idempotency import Once
from forkyard.sandbox.sandbox import Sandbox
from forkyard.sandbox.store import Store
from forkyard.sandbox.templates import Template

READ_ATTEMPTS = 3


@dataclass(frozen=True)
class Caller:
    actor: str
    once: Once
    run_id: str = ""
    checkpoint: Callable[[], None] = lambda: None


def call_tool(
    store: Store,
    scenario: Scenario,
    sandbox: Sandbox,
    tool: Tool[Any, Any],
    arguments: BaseModel,
    caller: Caller,
) -> Answer[Any]:
    def new_call() -> Call:
        return Call(sandbox.template, store.copier, caller.run_id, caller.checkpoint)

    if tool.kind == "write":
        call, written = new_call(), list[int]()

        def append(write: log.Write[Any], parameters: BaseModel) -> log.Appended:
            appended = log.append(
                sandbox.graph,
                scenario.write(write.name, write.version),
                parameters,
                once=caller.once.nth(len(written)),
                actor=caller.actor,
                limit=store.config.events_per_sandbox,
            )
            written.append(appended.seq)
            return appended

        answer = _answer(tool, World(call, sandbox.graph, "sandbox", append), arguments)
        return _stamp(answer, call, sandbox.base + written[-1] if written else sandbox.revision())

    # A tool reads with many statements. If a write lands between them, they may disagree.
    for _ in range(READ_ATTEMPTS):
        call, revision = new_call(), sandbox.revision()
        reader = Reader(call, sandbox.graph, "sandbox")
        if tool.kind == "what_if":
            with reader.fork() as fork:
                answer = _answer(tool, fork, arguments)
        else:
            answer = _answer(tool, reader, arguments)
        if sandbox.revision() == revision:
            return _stamp(answer, call, revision)
    raise SandboxMoved("The sandbox kept changing while it was being read. Ask again.")


def draw_template(store: Store, scenario: Scenario, template: Template) -> Answer[Any]:
    """The scenario's picture of an untouched world."""
    call, tool = Call(template, store.copier), scenario.picture
    return _stamp(
        _answer(tool, Reader(call, template.graph, "template"), tool.arguments()), call, 0
    )


def _answer(tool: Tool[Any, Any], graph: Reader, arguments: BaseModel) -> Answer[Any]:
    try:
        return tool(graph, arguments)
    except NoAnswer as instead:
        return instead.answer


def _stamp(answer: Answer[Any], call: Call, revision: int) -> Answer[Any]:
    return answer.model_copy(update={"queries": call.queries, "revision": revision})
