"""A tool's view of its graphs. Every statement that it runs is kept as evidence."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from forkyard.graph.errors import GraphMissing
from forkyard.graph.images import Image
from forkyard.graph.server import Graph, is_fork
from forkyard.graph.statement import Result, Row, Statement
from forkyard.isolated.queries import Outcome, run_isolated
from forkyard.kit.answers import Query
from forkyard.kit.models import Data, dump
from forkyard.kit.rows import evidence_of
from forkyard.recent import Recent
from forkyard.storage.store import Store
from forkyard.worlds import forks, lessons
from forkyard.worlds.forks import Forked
from forkyard.worlds.log import Appended, Event, LengthWatch, P, Write
from forkyard.worlds.templates import Template

T = TypeVar("T")

FORKING = {command: Statement("fork", command) for command in ("GRAPH.COPY", "RESTORE")}

Appender = Callable[[Write[Any], Any, bool, int | None], Appended]
"""It is told whether the request's idempotency key covers the write, and the log's due length."""


class _Computed(NamedTuple):
    value: Any
    evidence: list[Query]


_of_templates = Recent[_Computed](48)
_of_runs = Recent[_Computed](48)


class Lesson(Data):
    """Something that a visitor's own record taught, kept beyond their sandbox."""

    kind: str
    text: str
    value: int
    dataset: str


@dataclass(frozen=True)
class Call:
    """What the graphs of one tool call have in common."""

    template: Template
    store: Store
    run_id: str = ""
    checkpoint: Callable[[], None] = lambda: None
    """Called after each statement. It raises to stop work that nobody waits for."""
    queries: list[Query] = field(default_factory=list)
    lessons: Graph | None = None
    """The graph of the sandbox owner's lessons. A template and the past have none."""
    fork_sandbox: Callable[[str], AbstractContextManager[Forked]] | None = None
    """Forks the sandbox that is being read, for the run with the given id."""
    watch: LengthWatch | None = None
    """Where set, the sandbox is read through it."""

    def fork(self, graph: Graph) -> AbstractContextManager[Forked]:
        if graph in (self.template.graph, *self.template.shared.values()):
            return forks.of_template(self.store, self.template, self.run_id, graph)
        if is_fork(graph.name):
            return forks.of_fork(self.store, graph, self.run_id)
        if self.fork_sandbox is None:
            raise TypeError(f"To fork {graph.name}, give the call `fork_sandbox`.")
        if self.watch:
            self.watch.note_other_use()
        return self.fork_sandbox(self.run_id)


@dataclass(frozen=True)
class Reader:
    """A graph to read. Type a helper's parameter as this, and it takes a sandbox or a fork."""

    _call: Call
    _graph: Graph
    _role: str

    def read(self, statement: Statement, /, **parameters: Any) -> list[Row]:
        graph = (self._role == "sandbox" and self._call.watch) or self._graph
        return self._keep(statement, parameters, graph.read(statement, **parameters))

    def explain(self, statement: Statement, /, **parameters: Any) -> list[str]:
        """The engine's plan, one operator a line. Nothing is run."""
        return self._graph.explain(statement, parameters)

    def engine_ms(self, name: str) -> list[float]:
        """How long FalkorDB took, each time that this call has run the named statement."""
        return [query.engine_ms for query in self._call.queries if query.statement == name]

    def shared(self, name: str) -> "Reader":
        """One of the read-only graphs that the blueprint names."""
        return Reader(self._call, self._call.template.shared[name], name)

    def template(self) -> "Reader":
        """The world as it was loaded, before any write."""
        return Reader(self._call, self._call.template.graph, "template")

    def once_per_template(self, read: Callable[["Reader"], T]) -> T:
        """What `read` makes of the template, which never changes. This process keeps it.

        Every sandbox of the template is given the same object, so never change it.
        """
        key = self._call.template.id, read
        return self._once(_of_templates, key, lambda: read(self.template()))

    def once_per_run(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gave for this key in an earlier step of the run, if this process has it.

        The key must hold all that the result depends on. Never change the result.
        """
        run_id = self._call.run_id
        return self._once(_of_runs, (run_id, key), compute) if run_id else compute()

    def _once(self, kept: Recent["_Computed"], key: Hashable, compute: Callable[[], T]) -> T:
        queries = self._call.queries
        if (computed := kept.get(key)) is None:
            first, value = len(queries), compute()
            evidence = [query.model_copy(update={"earlier": True}) for query in queries[first:]]
            kept.put(key, computed := _Computed(value, evidence))
        else:
            listed = {(query.statement, query.graph) for query in queries}
            queries += (q for q in computed.evidence if (q.statement, q.graph) not in listed)
        result: T = computed.value
        return result

    def lessons(self) -> list[Lesson]:
        """What this scenario has taught the sandbox's owner, oldest first."""
        with suppress(GraphMissing):
            if graph := self._call.lessons:
                own = Reader(self._call, graph, "lessons")
                rows = own.read(lessons.RECALL, scenario=self._call.template.scenario)
                return list(map(Lesson.model_validate, rows))
        return []

    @contextmanager
    def fork(self) -> Iterator["Fork"]:
        """A temporary copy of this graph. Prefer `scratch` where an empty one will do."""
        started = time.perf_counter()
        with self._call.fork(self._graph) as (graph, command):
            elapsed_ms = (time.perf_counter() - started) * 1000
            self._keep(FORKING[command], {}, Result([], elapsed_ms, elapsed_ms))
            yield Fork(self._call, graph, "fork")

    @contextmanager
    def scratch(self) -> Iterator["Fork"]:
        """An empty temporary graph, for an algorithm that wants its input in another shape."""
        with self._call.store.copier.scratch(self._call.run_id, self._graph) as graph:
            yield Fork(self._call, graph, "scratch")

    def try_query(self, cypher: str) -> Outcome:
        """Run someone's own Cypher, which may write, on a copy in a FalkorDB of its own."""

        def dump() -> Image:
            with self.fork() as fork:
                return Image.of(fork._graph)

        outcome = run_isolated(self._call.store, self._graph.name, dump, cypher, may_write=True)
        self._call.queries.append(evidence_of(outcome, "own_query", "fork", cypher))
        return outcome

    def _keep(self, statement: Statement, parameters: dict[str, Any], result: Result) -> list[Row]:
        self._call.queries.append(Query.of(statement, self._role, parameters, result))
        self._call.checkpoint()
        return result.rows


@dataclass(frozen=True)
class World(Reader):
    """A visitor's sandbox, which changes only through its log."""

    _append: Appender
    _first_event: Callable[[], Event | None]

    def write(self, write: Write[P], parameters: P, *, after: int | None = None) -> Row | None:
        """The write's result, or None where its guards matched nothing.

        With `after`, it is refused unless the log has exactly that many events.
        """
        return self._log(write, parameters, keyed=True, after=after)

    def already_written(self) -> Event | None:
        """The first event of this very request, if it is a repeat."""
        return self._first_event()

    def catch_up(self, write: Write[P], parameters: P) -> Row | None:
        """A write whose own guards make it safe to repeat, such as moving a clock forward.

        A repeated request may need it where the first didn't, so the idempotency key skips it.
        """
        return self._log(write, parameters, keyed=False)

    def _log(
        self, write: Write[P], parameters: P, *, keyed: bool, after: int | None = None
    ) -> Row | None:
        appended = self._append(write, parameters, keyed, after)
        self._keep(write.statement_for(appended.parameters), appended.parameters, appended.timing)
        return appended.event.result if appended.event else None

    def keep_lessons(self, learnt: Sequence[Lesson]) -> None:
        """Store lessons outside the log, so that they outlive the sandbox. Repeats are ignored."""
        if learnt and (graph := self._call.lessons):
            rows = [dump(each) | {"scenario": self._call.template.scenario} for each in learnt]
            Fork(self._call, graph, "lessons").change(lessons.KEEP, lessons=rows)


@dataclass(frozen=True)
class Fork(Reader):
    """A temporary graph, to change freely."""

    def change(self, statement: Statement, /, **parameters: Any) -> list[Row]:
        return self._keep(statement, parameters, self._graph.write(statement, **parameters))

    def write(self, write: Write[P], parameters: P, *, after: int | None = None) -> Row | None:
        """Try a sandbox write here: the very statement that an approval would commit."""
        sent = parameters.model_dump(mode="json", by_alias=True)
        rows = self.change(write.rehearsal_for(sent), **sent)
        return dict(rows[0]["result"]) if rows else None

    catch_up = write

    def already_written(self) -> None:
        """A fork has no requests to repeat."""

    def keep_lessons(self, learnt: Sequence[Lesson]) -> None:
        """Nothing is kept of a write tool that is only rehearsed."""


class Fact(NamedTuple):
    """Something that is so in a world: Fact("The north tank", "10 litres")."""

    subject: str
    state: str


def template_reader(store: Store, template: Template) -> Reader:
    return Reader(Call(template, store), template.graph, "template")
