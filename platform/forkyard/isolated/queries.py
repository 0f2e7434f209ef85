"""One query, from its text to its rows, its plan or its changes."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

from forkyard.errors import BadInput, SetupFailed, Unavailable
from forkyard.graph.bounded_connection import Table, TooDeep, TooLong
from forkyard.graph.errors import GraphDown, StatementFailed
from forkyard.graph.images import Image
from forkyard.graph.parameters import check_parameters
from forkyard.isolated.changes import ChangeRefused, Changes, with_replaced_apart
from forkyard.isolated.engine import IsolatedEngine, isolated_engine
from forkyard.isolated.errors import refusal_for
from forkyard.isolated.floats import restore_digits
from forkyard.isolated.plans import Operator
from forkyard.isolated.slots import slot_for
from forkyard.isolated.values import Names
from forkyard.settings.config import Config
from forkyard.storage.store import Store

logger = logging.getLogger(__name__)

# EXPLAIN and PROFILE are commands to FalkorDB, and no part of its Cypher.
_START = re.compile(r"(?:(?:\s|//[^\n]*+|/\*(?>.*?\*/))*+(EXPLAIN|PROFILE)\b)?\s*", re.I | re.S)
# After parameters, the engine would pass over the word, and run the query.
_AFTER_PARAMETERS = re.compile(
    r"""CYPHER\b(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|(?!\b(?:MATCH|CREATE|MERGE|UNWIND|WITH"""
    r"""|RETURN|CALL|FOREACH)\b(?!\s*[=:]))[^'"])*?\b(EXPLAIN|PROFILE)\b(?!\s*[=:])""",
    re.I | re.S,
)


@dataclass(frozen=True)
class Outcome:
    columns: list[str]
    rows: list[list[Any]]
    cut_by: Literal["rows", "size"] | None = None
    plan: list[Operator] | None = None
    changes: Changes | None = None
    seq: int | None = None
    """The length of the log that the query saw."""
    engine_ms: float | None = None
    total_ms: float = 0


def run_isolated(
    store: Store, owner: str, dump: Callable[[], Image], cypher: str, *, may_write: bool = False
) -> Outcome:
    """Run a query on the graph that `dump` gives, once it is the owner's turn."""
    config, start = store.config, _START.match(cypher)
    assert start
    _check_text(config, cypher, text := cypher[start.end() :])
    asked = start[1]
    if not asked and (late := _AFTER_PARAMETERS.match(text)):
        asked, text = late[1], text[: late.start(1)] + " " * len(late[1]) + text[late.end() :]
    with slot_for(store, owner):
        started, image = time.perf_counter(), dump()
        with isolated_session(config, image) as session, _explained(config, cypher, start.end()):
            engine = session.engine
            if asked:
                lines = engine.plan(text, profile=asked.upper() == "PROFILE")
                outcome = Outcome(
                    ["plan"], [[line] for line in lines], plan=list(map(Operator.of, lines))
                )
            else:
                outcome = _write(engine, text) if may_write else _read(engine, text)
    return replace(outcome, seq=engine.seq, total_ms=(time.perf_counter() - started) * 1000)


@dataclass(frozen=True)
class Session:
    """Several queries on one copy, each under the console's limits. Writes stay in the copy."""

    engine: IsolatedEngine

    def read(self, cypher: str) -> Outcome:
        with _explained(self.engine.config, cypher, 0):
            return _read(self.engine, cypher)

    def write(self, cypher: str) -> None:
        with _explained(self.engine.config, cypher, 0):
            self.engine.write(cypher)


@contextmanager
def isolated_session(config: Config, image: Image) -> Iterator[Session]:
    """The caller must hold a slot."""
    _check_on(config)
    try:
        with isolated_engine(config, *image) as engine:
            yield Session(engine)
    except SetupFailed as error:
        logger.error("The console can't run queries. %s", error)
        detail = "The console can't start an engine of its own here. The site's log says why."
        raise Unavailable(detail, code="console_unavailable") from error


@contextmanager
def _explained(config: Config, cypher: str, start: int) -> Iterator[None]:
    try:
        yield
    except StatementFailed as error:
        raise refusal_for(str(error), cypher, start) from None
    except TooDeep:
        detail = "The result nests lists or maps too deeply. Return flatter values."
        raise BadInput(detail, code="query_too_heavy") from None
    except TooLong:
        raise _too_large(config) from None


def _check_on(config: Config) -> None:
    if not config.console_at_once:
        raise Unavailable("This site's console is turned off.", code="console_unavailable")


def _check_text(config: Config, cypher: str, without_prefix: str) -> None:
    check_parameters({"The query": cypher})
    _check_on(config)
    if not without_prefix:
        raise BadInput("Write a query, such as MATCH (n) RETURN n LIMIT 5.", code="bad_cypher")
    if (length := len(cypher.strip())) > (most := config.console_characters):
        detail = f"The query has {length:,} characters, and the limit is {most:,}."
        raise BadInput(detail, code="query_too_long")


def _read(engine: IsolatedEngine, cypher: str) -> Outcome:
    names = engine.names()
    outcome = _rows(engine.config, engine.run(cypher), names)
    if outcome.cut_by and not outcome.rows:
        raise TooLong
    return outcome


def _write(engine: IsolatedEngine, cypher: str) -> Outcome:
    before, table = engine.snapshot(), engine.write(cypher)
    try:
        after, names = engine.snapshot(), engine.names()
        if engine.deleted_and_created:
            after = with_replaced_apart(before, after, names)
        changes = Changes(before, after, names)
        restore_digits(changes.written, lambda query: names.values(engine.collected(query)))
    except (TooLong, GraphDown, RecursionError):
        raise ChangeRefused("What it made is too large to be read.", "change_too_large") from None
    return replace(_rows(engine.config, table, names), changes=changes)


def _rows(config: Config, table: Table, names: Names) -> Outcome:
    shown = [names.values(row) for row in table.rows[: config.console_rows]]
    outcome = Outcome(table.columns, shown, engine_ms=table.engine_ms)
    if len(table.rows) > config.console_rows:
        return replace(outcome, cut_by="rows")
    return replace(outcome, cut_by="size") if table.engine_ms is None else outcome


def _too_large(config: Config) -> BadInput:
    return BadInput(
        f"One row alone is larger than a reply's {config.console_bytes:,} bytes. "
        "Return fewer properties, or rows in place of one long list.",
        code="query_too_heavy",
    )
