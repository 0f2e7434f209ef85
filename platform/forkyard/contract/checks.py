"""The checks, in order. Each docstring says what must hold, and each yields what doesn't."""

import logging
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from inspect import getdoc
from typing import Any, Literal

from forkyard.bundles.operations import export_sandbox, import_sandbox
from forkyard.classes import exercise_variants
from forkyard.contract import lint
from forkyard.contract.subject import Json, Subject, example_of
from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.errors import Refusal
from forkyard.graph.errors import GraphDown
from forkyard.graph.indexes import indexes_of
from forkyard.graph.server import GraphServer
from forkyard.graph.statement import Statement
from forkyard.history.rewinding import rebuild_sandbox, reset_sandbox
from forkyard.history.timeline import diff_sandbox
from forkyard.kit.exercises import Exercise
from forkyard.kit.models import Data, parse
from forkyard.kit.oracle import Case, compare
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool
from forkyard.runs import decisions
from forkyard.runs.tool_execution import call_for, execute_read, grade
from forkyard.sandboxes.operations import delete_sandbox, get_sandbox
from forkyard.worlds.templates import Template

logger = logging.getLogger(__name__)

# In a list, so that the index is not asked.
_ZEROS = Statement(
    "contract.zeros", "MATCH (n:`0`) WHERE [n.`1`] IN [[0], [false]] RETURN 1 AS found LIMIT 1"
)
_OPTIONAL = {
    "exercises": "a class has nothing to be graded on",
    "oracle": "`verify` and the proof page can't check its figures",
    "examples": "the console offers no query",
    "facts": "a diff only counts nodes and edges",
    "importer": "people can't bring their own data",
    "random_move": "`bench` can't time its log",
    "workload": "load tests can't use it",
}


class Finding(Data):
    check: str
    outcome: Literal["passed", "failed", "missing"]
    faults: list[str]


def _writes(subject: Subject) -> Iterator[str]:
    """Each write can be replayed, and finds its nodes by an index"""
    graph = subject.services.template(subject.scenario, None).graph
    for write in subject.scenario.writes:
        yield from (f"{write.name} {fault}." for fault in lint.faults(write, graph))


def _indexes(subject: Subject) -> Iterator[str]:
    """No indexed property of its world is 0 or false, which an index loses in a fork"""
    graph = subject.services.template(subject.scenario, None).graph
    for index in indexes_of(graph):
        if graph.read(_ZEROS.with_names([index.label, index.key])).rows:
            yield f"A {index.label} has such an `{index.key}`. Number from 1, or use text."


def _headline(subject: Subject) -> Iterator[str]:
    """The headline run finishes, and quotes only Cypher from `queries`"""
    run, known = subject.headline, {each.cypher for each in subject.scenario.statements}
    if run["state"] != "finished":
        yield f"It ended as {run['state']}. {run['reason']}"
    quoted = (q for step in run["steps"] if step["answer"] for q in step["answer"]["queries"])
    for name in sorted({query["statement"] for query in quoted if query["cypher"] not in known}):
        yield f"{name} is not a constant of its `queries`, so bundles lose its text."


def _oracle(subject: Subject) -> Iterator[str]:
    """Its oracle, if it has one, agrees with that run"""
    run, make = subject.headline, subject.scenario.oracle
    if make and run["state"] == "finished":
        with library.source_of(subject.services, subject.played.sandbox.template) as dataset:
            figures = compare(make(dataset), Case("", run["procedure"], run["arguments"]), run)
        if not figures:
            yield "It compares no figure."
        for each in figures:
            if not each.agrees:
                yield f"{each.figure} is {each.graph!r:.80}, and by the oracle {each.oracle!r:.80}."


def _decision(subject: Subject) -> Iterator[str]:
    """That run ends at a decision, which only a person's approval commits"""
    run, visit = subject.headline, subject.played
    if not (decision_id := (run["result"] or {}).get("decision_id")):
        yield "Give its result a `decision_id`, from `run.propose`."
        return
    proposed = {
        (d["write"], d["version"]) for d in decisions.of_run(subject.services.store, run["id"])
    }
    for name, version in sorted(proposed):
        if not subject.scenario.write(name, version).for_approval:
            yield f"Give {name} `for_approval=True`."
    before = get_sandbox(visit.caller, visit.id).digest
    visit.approve(decision_id)
    if get_sandbox(visit.caller, visit.id).digest == before:
        yield "Approving it changed nothing."


def _answer_of(subject: Subject, tool: Tool[Any, Any]) -> Json:
    def ask(arguments: Json) -> Json:
        answer = subject.played.tool(tool.name, arguments)
        if answer["shape"] in ("unknown_name", "not_in_graph"):
            raise Refusal(answer["summary"])
        return answer

    # The approved plan may have left no room for what the run tried.
    if (used := subject.arguments_for(tool)) != example_of(tool):
        with suppress(Refusal):
            return ask(used)
    return ask(example_of(tool))


def _tools(subject: Subject) -> Iterator[str]:
    """Each tool answers from the graph, with its data in its schema's shape"""
    for tool in subject.scenario.tools:
        try:
            answer = _answer_of(subject, tool)
        except Refusal as refusal:
            yield f"{tool.name}: {refusal.detail} Give its arguments `examples` that work."
            continue
        tool.data.model_validate(answer["data"])
        if not answer["queries"]:
            yield f"{tool.name} ran no statement."


def _graph_off(subject: Subject) -> Iterator[str]:
    """With the graph out of reach, no tool answers from memory"""
    template = subject.played.sandbox.template
    with socket.socket() as silent:
        # Bound and not listening, so it refuses every connection.
        silent.bind(("127.0.0.1", 0))
        down = GraphServer(f"redis://127.0.0.1:{silent.getsockname()[1]}", 1)
        shared = {name: down.graph(name) for name in template.shared}
        gone = replace(template, graph=down.graph("template"), shared=shared)
        sandbox = replace(subject.played.sandbox, template=gone, live_graph=down.graph("sandbox"))
        call = replace(call_for(subject.services, sandbox), lessons=down.graph("lessons"))
        for tool in subject.scenario.tools:
            if tool.kind == "read":
                sent = parse(tool.arguments, subject.arguments_for(tool))
                with suppress(GraphDown):
                    execute_read(call, sandbox.graph, "sandbox", tool, sent, 0)
                    yield f"{tool.name} answered. Keep no answer between calls."


def _log(subject: Subject) -> Iterator[str]:
    """After all that, its log gives the same world again, and its bundle opens"""
    visit, caller = subject.played, subject.played.caller
    rebuild_sandbox(caller, visit.id)
    delete_sandbox(caller, import_sandbox(caller, export_sandbox(caller, visit.id)).id)
    diff_sandbox(caller, visit.id)
    if reset_sandbox(caller, visit.id).digest != visit.sandbox.template.digest:
        yield "A reset doesn't give the template."


def _as_set(subject: Subject, template: Template) -> Iterator[Exercise[Any]]:
    """Each exercise as it is written, and its first variant."""
    for exercise in subject.scenario.exercises_on(template.dataset):
        if not exercise.is_drawn(template.dataset, varied=False):
            yield exercise
        if exercise.variants:
            yield exercise_variants.drawn(subject.services.store, template, exercise, 0)


def _exercises(subject: Subject) -> Iterator[str]:
    """Each exercise scores nothing on a fresh sandbox, and passes after its solution"""
    loaded = {t.dataset for t in subject.services.templates() if t.scenario == subject.scenario.id}
    for dataset in (each.name for each in subject.scenario.datasets if each.name in loaded):
        with subject.fresh(dataset) as untouched:
            for exercise in _as_set(subject, untouched.sandbox.template):
                with subject.fresh(dataset) as solved:
                    response = parse(exercise.response, exercise.solution(solved) or {})
                    after = grade(subject.services, solved.sandbox, exercise, response)
                before = grade(subject.services, untouched.sandbox, exercise, response)
                if before.score or not all(before.reasons):
                    yield f"{exercise.id} gives points, or no reason, on a fresh {dataset}."
                if not after.passed:
                    yield f"{exercise.id} fails after its solution. {' '.join(after.reasons)}"


_CHECKS: list[Callable[[Subject], Iterable[str]]] = [
    *(_writes, _indexes, _headline, _oracle, _decision, _tools, _graph_off, _log, _exercises)
]


def check(services: Services, scenario: Scenario) -> Iterator[Finding]:
    """Run every check. The services need the inline dispatcher, and the datasets loaded."""
    subject = Subject(services, scenario)
    for each in _CHECKS:
        faults: list[str] = []
        try:
            faults.extend(each(subject))
        except Refusal as refusal:
            faults.append(refusal.detail)
        except Exception as error:
            logger.exception("The scenario's code failed")
            faults.append(f"{type(error).__name__}: {error}")
        yield Finding(
            check=getdoc(each) or "", outcome="failed" if faults else "passed", faults=faults
        )
    delete_sandbox(subject.played.caller, subject.played.id)
    for member, loss in _OPTIONAL.items():
        if not getattr(scenario, member):
            yield Finding(check=f"It has `{member}`", outcome="missing", faults=[f"So {loss}."])
