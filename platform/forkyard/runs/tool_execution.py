"""Executes a scenario's tools and exercises on a graph, and adds the evidence to their answers."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, TypeVar

from pydantic import BaseModel

from forkyard.access.load_test_tenants import limits_for
from forkyard.core.services import Services
from forkyard.errors import BadInput, Forbidden, SandboxMoved
from forkyard.graph.server import Graph
from forkyard.kit.answers import Answer, NoAnswer
from forkyard.kit.exercises import Exercise, Grade
from forkyard.kit.oracle import Study, Trial
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool
from forkyard.kit.world import Call, Reader, World, template_reader
from forkyard.sandboxes import sandbox_forks
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import sandbox_group
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import lessons, log
from forkyard.worlds.replay import past_world
from forkyard.worlds.templates import Template

T = TypeVar("T")

READ_ATTEMPTS = 3


class KeptChanging(SandboxMoved):
    detail = "The sandbox kept changing while it was being read. Ask again."


@dataclass(frozen=True)
class Invocation:
    """Who calls a tool, with which idempotency key, and in which run if any."""

    actor: str
    idempotency: IdempotencyKey
    run_id: str = ""
    checkpoint: Callable[[], None] = lambda: None


def call_for(services: Services, sandbox: Sandbox) -> Call:
    fork = partial(sandbox_forks.fork, services.store, sandbox, services.scenario_of(sandbox).write)
    return Call(sandbox.template, services.store, fork_sandbox=fork)


def execute(
    services: Services,
    sandbox: Sandbox,
    tool: Tool[Any, Any],
    arguments: BaseModel,
    invocation: Invocation,
) -> Answer[Any]:
    def new_call() -> Call:
        # A classmate may be given a reusable answer, and lessons are the owner's own.
        own = None if tool.reusable else lessons.graph_of(services.store, sandbox.owner)
        call = call_for(services, sandbox)
        return replace(
            call, run_id=invocation.run_id, checkpoint=invocation.checkpoint, lessons=own
        )

    # A run's what-ifs skip the lock and run in parallel, since each has a fork of its own.
    on_own_fork = tool.kind == "what_if" and invocation.run_id
    with nullcontext() if on_own_fork else tenant_lock(services.store, sandbox.owner):
        if tool.kind != "write":
            for _ in range(READ_ATTEMPTS):
                call = replace(new_call(), watch=(watch := log.LengthWatch(sandbox.graph)))
                answer = execute_read(call, sandbox.graph, "sandbox", tool, arguments, 0)
                if (length := watch.steady_length()) is not None:
                    return _stamp(answer, call, sandbox.base + length)
            raise KeptChanging
        call, written = new_call(), list[int]()
        world = _writable_world(
            services.scenario_of(sandbox), sandbox, call, invocation, written, decides=False
        )
        try:
            answer = _answer(tool, world, arguments)
        finally:
            if written:
                services.notify(sandbox_group(sandbox.id))
        return _stamp(answer, call, sandbox.base + max(written) if written else sandbox.revision())


def grade(
    services: Services, sandbox: Sandbox, exercise: Exercise[Any], response: BaseModel
) -> Grade:
    def read(revision: int) -> Grade:
        call = call_for(services, sandbox)
        given = exercise.grade(Reader(call, sandbox.graph, "sandbox"), response)
        return given.model_copy(update={"queries": call.queries, "revision": revision})

    with tenant_lock(services.store, sandbox.owner):
        return read_at_one_revision(sandbox, read)


def make_random_move(services: Services, sandbox: Sandbox, random: Random) -> None:
    scenario = services.scenario_of(sandbox)
    if scenario.random_move is None:
        raise BadInput(f"{scenario.id} declares no random_move.")
    call = call_for(services, sandbox)
    invocation = Invocation("random", IdempotencyKey.of(None))
    world = _writable_world(scenario, sandbox, call, invocation, [], decides=True)
    scenario.random_move(world, random)


def _writable_world(
    scenario: Scenario,
    sandbox: Sandbox,
    call: Call,
    invocation: Invocation,
    written: list[int],
    *,
    decides: bool,
) -> World:
    """A `World` whose writes are logged. `written` gets the log's length after each."""
    positions = itertools.count()

    def append(
        write: log.Write[Any], parameters: BaseModel, keyed: bool, after: int | None
    ) -> log.Appended:
        if write.for_approval and not decides:
            raise Forbidden(f"Only a person's decision commits {write.name}.")
        key = invocation.idempotency.nth(next(positions)) if keyed else IdempotencyKey.of(None)
        appended = log.append(
            sandbox.graph,
            scenario.write(write.name, write.version),
            parameters,
            idempotency=key,
            actor=invocation.actor,
            config=limits_for(sandbox.owner, call.store.config),
            after=after,
        )
        written.append(appended.seq)
        return appended

    def first_event() -> log.Event | None:
        if event := log.find(sandbox.graph, key := invocation.idempotency.nth(0)):
            key.check_same(event.idempotency.request)
            written.append(event.seq)
        return event

    return World(call, sandbox.graph, "sandbox", append, first_event)


def read_at_one_revision(sandbox: Sandbox, read: Callable[[int], T]) -> T:
    """Call `read`, and again if a write lands meanwhile, so that it sees one revision."""
    for _ in range(READ_ATTEMPTS):
        revision = sandbox.revision()
        result = read(revision)
        if sandbox.revision() == revision:
            return result
    raise KeptChanging


def execute_read(
    call: Call, graph: Graph, role: str, tool: Tool[Any, Any], arguments: BaseModel, revision: int
) -> Answer[Any]:
    """Call a read tool or a what-if on any graph of the template's kind."""
    reader = Reader(call, graph, role)
    with reader.fork() if tool.kind == "what_if" else nullcontext(reader) as given:
        return _stamp(_answer(tool, given, arguments), call, revision)


def execute_in_past(
    services: Services,
    template: Template,
    entries: Sequence[log.Entry],
    tool: Tool[Any, Any],
    arguments: BaseModel,
    revision: int,
) -> Answer[Any]:
    """The tool's answer in the world that these events make."""
    with past_world(
        services.store, template, services.catalog[template.scenario].write, entries
    ) as graph:
        role = "past" if entries else "template"
        return execute_read(Call(template, services.store), graph, role, tool, arguments, revision)


def rehearse(
    services: Services,
    template: Template,
    entries: Sequence[log.Entry],
    tool: Tool[Any, Any],
    arguments: BaseModel,
) -> Answer[Any]:
    """What a write tool would answer in the world that these events make. Nothing is kept."""
    with (
        past_world(
            services.store, template, services.catalog[template.scenario].write, entries
        ) as graph,
        Reader(Call(template, services.store), graph, "past").fork() as fork,
    ):
        return _answer(tool, fork, arguments)


def picture_of(
    services: Services,
    template: Template,
    entries: Sequence[log.Entry] = (),
    revision: int = 0,
) -> Answer[Any]:
    """The scenario's picture of a template, after these events."""
    tool = services.catalog[template.scenario].picture
    return execute_in_past(services, template, entries, tool, tool.arguments(), revision)


def studies(services: Services, template: Template) -> list[Study]:
    scenario = services.catalog[template.scenario]
    return (
        list(scenario.studies(template_reader(services.store, template)))
        if scenario.studies
        else []
    )


def trials(services: Services, template: Template, seed: int, count: int | None) -> Iterator[Trial]:
    if own := services.catalog[template.scenario].trials:
        for number in range(own.count if count is None else count):
            # A reader keeps every query as evidence, so each trial has its own.
            yield own.run(template_reader(services.store, template), f"{seed}-{number + 1}")


def _answer(tool: Tool[Any, Any], graph: Reader, arguments: BaseModel) -> Answer[Any]:
    try:
        return tool(graph, arguments)
    except NoAnswer as instead:
        return instead.answer


def _stamp(answer: Answer[Any], call: Call, revision: int) -> Answer[Any]:
    return answer.model_copy(update={"queries": call.queries, "revision": revision})
