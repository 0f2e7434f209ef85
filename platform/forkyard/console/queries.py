"""A read-only query on a sandbox, or on one of its template's shared graphs."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from forkyard.console.records import Cypher, RowsAnswer
from forkyard.core.services import Services
from forkyard.errors import BadInput
from forkyard.graph.images import MAX_IMAGE_BYTES, Image
from forkyard.graph.server import Graph
from forkyard.isolated.queries import run_isolated
from forkyard.kit.answers import Answer
from forkyard.kit.rows import Rows, evidence_of
from forkyard.kit.scenario import no_such
from forkyard.recent import Recent
from forkyard.sandboxes import sandbox_forks
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.worlds import forks
from forkyard.worlds.forks import Forked

SANDBOX = "sandbox"

_small_dumps, _large_dumps = Recent[Image](32), Recent[Image](3)


def graph_named(sandbox: Sandbox, name: str) -> Graph:
    graphs = {SANDBOX: sandbox.graph, **sandbox.template.shared}
    if name not in graphs:
        raise BadInput(no_such("graph", name, list(graphs)), code="unknown_graph")
    return graphs[name]


def run_query(services: Services, sandbox: Sandbox, asked: Cypher) -> Answer[Rows]:
    """Run a query on a copy of the graph. Don't hold the tenant lock, or writes will wait."""
    store, graph = services.store, graph_named(sandbox, asked.graph)

    def dump() -> Image:
        if asked.graph != SANDBOX:
            return _dump(graph, 0, partial(forks.of_template, store, sandbox.template, "", graph))
        fork = partial(sandbox_forks.fork, store, sandbox, services.scenario_of(sandbox).write)
        return _dump(graph, sandbox.revision(), fork)

    outcome = run_isolated(store, sandbox.owner, dump, asked.cypher)
    return RowsAnswer(
        shape="answered",
        summary=(rows := Rows.of(outcome)).summary,
        data=rows,
        queries=[evidence_of(outcome, "console", asked.graph, asked.cypher)],
        revision=sandbox.revision() if outcome.seq is None else sandbox.base + outcome.seq,
    )


def _dump(graph: Graph, revision: int, fork: Callable[[], AbstractContextManager[Forked]]) -> Image:
    """Dump a fork, since dumping a graph that is in use can crash the engine."""
    key = graph.name, revision
    if (image := _small_dumps.get(key) or _large_dumps.get(key)) is None:
        with fork() as (copy, _):
            image = Image.of(copy)
        (_large_dumps if len(image.content) > MAX_IMAGE_BYTES else _small_dumps).put(key, image)
    return image
