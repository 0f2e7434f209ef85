"""One query, from its text to its answer."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import lru_cache, partial

from forkyard.console.isolated_engine import isolated_engine
from forkyard.console.records import Cypher, Rows, RowsAnswer
from forkyard.console.slots import slot_for
from forkyard.console.values import Names
from forkyard.core.services import Services
from forkyard.errors import BadInput, SetupFailed, Unavailable
from forkyard.graph.bounded_connection import Table, TooDeep, TooLong
from forkyard.graph.errors import StatementFailed
from forkyard.graph.images import Image
from forkyard.graph.parameters import check_parameters
from forkyard.graph.server import Graph
from forkyard.kit.answers import Answer, Query
from forkyard.sandboxes import sandbox_forks
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.settings.config import Config
from forkyard.worlds.forks import Forked

logger = logging.getLogger(__name__)

CAUSE_LENGTH = 400
DUMPS_KEPT = 32
_SYNTAX = re.compile(r"errMsg: (.*?) line: (\d+), column: (\d+), offset: \d+ errCtx: (.*) errCtx")


def run_query(services: Services, sandbox: Sandbox, asked: Cypher) -> Answer[Rows]:
    """Run a query on a copy of the sandbox. Don't hold the tenant lock, or writes will wait."""
    config, cypher = services.store.config, asked.cypher.strip()
    _check_text(config, cypher)
    with slot_for(services.store, sandbox.owner):
        started = time.perf_counter()
        table, names, seq = _run(services, sandbox, cypher)
    rows = _rows(config, table, names)
    total_ms = round((time.perf_counter() - started) * 1000, 2)
    evidence = Query(
        statement="console",
        graph="sandbox",
        cypher=cypher,
        parameters={},
        rows=len(rows.rows),
        engine_ms=total_ms if table.engine_ms is None else round(table.engine_ms, 2),
        total_ms=total_ms,
    )
    return RowsAnswer(
        shape="answered",
        summary=_summary(config, rows),
        data=rows,
        queries=[evidence],
        revision=sandbox.base + seq,
    )


def _check_text(config: Config, cypher: str) -> None:
    check_parameters({"The query": cypher})
    if not config.console_at_once:
        raise Unavailable("This site's console is turned off.", code="console_unavailable")
    if not cypher:
        raise BadInput("Write a query, such as MATCH (n) RETURN n LIMIT 5.", code="bad_cypher")
    if len(cypher) > (most := config.console_characters):
        detail = f"The query has {len(cypher):,} characters, and the limit is {most:,}."
        raise BadInput(detail, code="query_too_long")


@dataclass(frozen=True)
class _AtRevision:
    """A sandbox as a key of the cache."""

    graph: Graph
    revision: int
    fork: Callable[[], AbstractContextManager[Forked]] = field(compare=False)


@lru_cache(DUMPS_KEPT)
def _dump(sandbox: _AtRevision) -> Image:
    """Dump a fork of the sandbox, since dumping a graph that is in use can crash the engine."""
    with sandbox.fork() as (fork, _):
        return Image.of(fork)


def _run(services: Services, sandbox: Sandbox, cypher: str) -> tuple[Table, Names, int]:
    store = services.store
    fork = partial(sandbox_forks.fork, store, sandbox, services.scenario_of(sandbox).write)
    name, dumped = _dump(_AtRevision(sandbox.graph, sandbox.revision(), fork))
    try:
        with isolated_engine(store.config, name, dumped) as (engine, names):
            return engine.run(cypher), names, engine.seq
    except StatementFailed as error:
        raise BadInput(_cause(str(error)), code="bad_cypher") from None
    except TooDeep:
        detail = "The result nests lists or maps too deeply. Return flatter values."
        raise BadInput(detail, code="query_too_heavy") from None
    except TooLong:
        raise _too_large(store.config) from None
    except SetupFailed as error:
        logger.error("The console can't run queries. %s", error)
        detail = "The console can't start an engine of its own here. The site's log says why."
        raise Unavailable(detail, code="console_unavailable") from error


def _cause(message: str) -> str:
    if found := _SYNTAX.match(message):
        message = f"{found[1]}, at line {found[2]}, column {found[3]}, in: {found[4]}"
    elif message.startswith("Missing parameters"):
        message = "a $parameter has no value. Begin with CYPHER name=value, or write the value in"
    return f"FalkorDB can't run this query: {message[:CAUSE_LENGTH].rstrip('. ')}."


def _too_large(config: Config) -> BadInput:
    return BadInput(
        f"One row alone is larger than a reply's {config.console_bytes:,} bytes. "
        "Return fewer properties, or rows in place of one long list.",
        code="query_too_heavy",
    )


def _rows(config: Config, table: Table, names: Names) -> Rows:
    shown = [names.values(row) for row in table.rows[: config.console_rows]]
    if len(table.rows) > config.console_rows:
        return Rows(columns=table.columns, rows=shown, cut=True, cut_by="rows")
    if table.engine_ms is not None:
        return Rows(columns=table.columns, rows=shown)
    if not shown:
        raise _too_large(config)
    return Rows(columns=table.columns, rows=shown, cut=True, cut_by="size")


def _summary(config: Config, rows: Rows) -> str:
    count = f"{len(rows.rows):,} row{'s' * (len(rows.rows) != 1)}"
    if rows.cut_by == "size":
        return f"The first {count}. The rest were cut at {config.console_bytes:,} bytes."
    if rows.cut:
        return f"The first {count}. The rest were cut."
    return f"{count}." if rows.rows else "No rows."
