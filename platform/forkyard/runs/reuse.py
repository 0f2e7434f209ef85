"""Within a class, a reusable step is computed once for all learners whose worlds are the same.

The step that computes it holds a key in the journal, and the others read their answer from it.
"""

import hashlib
import inspect
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from forkyard import kit
from forkyard.graph.statement import Statement
from forkyard.kit.answers import Answer, Query
from forkyard.kit.models import dump
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool
from forkyard.runs.journal import StoredRun
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.packing import unpack
from forkyard.storage.store import Store, hashed
from forkyard.worlds import log

# A longer log is unlikely to be a classmate's too, and every step would have to read it.
MAX_EVENTS = 200

_USES_TIME = re.compile(r"\bnow\b")
_HOLDS_KEY = (
    "(s.state = 'finished' OR (s.state IN ['queued', 'running'] AND r.lease_until > timestamp()))"
)
_CLAIM = Statement(
    "steps.claim_key",
    f"""
    UNWIND $steps AS step
    OPTIONAL MATCH (s:Step {{reuse_key: step.key}})
    WITH step, s
    OPTIONAL MATCH (r:Run {{id: s.run}})
    WITH step, sum(CASE WHEN {_HOLDS_KEY} THEN 1 ELSE 0 END) AS holders WHERE holders = 0
    MATCH (own:Step {{run: $run}})
    WITH own, step WHERE own.number = step.number
    SET own.reuse_key = step.key, own.reuse_revision = $revision
    RETURN own.number AS number
    """,
)
READ = Statement(
    "reused_step",
    f"""
    MATCH (s:Step {{reuse_key: $key}})
    WITH s
    MATCH (r:Run {{id: s.run}})
    WITH s, r WHERE {_HOLDS_KEY}
    RETURN s.answer AS answer ORDER BY answer IS NULL LIMIT 1
    """,
)


class SameWorld:
    """One state of a learner's world, and its steps that a classmate may compute."""

    def __init__(self, store: Store, run_id: str, identity: str, revision: int) -> None:
        self._store = store
        self._run_id = run_id
        self._identity = identity
        self._revision = revision

    def key(self, tool: Tool[Any, Any], arguments: BaseModel) -> str:
        return hashed(self._identity, tool.name, json.dumps(dump(arguments), sort_keys=True))

    def settle(self, keys: Mapping[int, str]) -> dict[int, Answer[Any] | None]:
        """Each step's reused answer, or None where this run must compute it.

        A step is left out while a classmate's run is computing it.
        """
        settled, unheld = dict[int, Answer[Any] | None](), []
        for number, key in keys.items():
            found = self._store.journal.read(READ, key=key)
            if found.first is None:
                unheld.append({"number": number, "key": key})
            elif found.first["answer"]:
                evidence = Query.of(READ, "journal", {"key": key}, found)
                own = {"queries": [evidence], "revision": self._revision}
                settled[number] = Answer[Any].model_validate(unpack(found.first["answer"]) | own)
        if unheld:
            claimed = self._store.journal.write(
                _CLAIM, steps=unheld, run=self._run_id, revision=self._revision
            )
            settled |= dict.fromkeys(row["number"] for row in claimed.rows)
        return settled


def same_world(
    store: Store, run: StoredRun, scenario: Scenario, sandbox: Sandbox
) -> SameWorld | None:
    """Identify the world by all that a reusable tool's answer depends on."""
    events = log.events(sandbox.graph, limit=MAX_EVENTS + 1)
    if len(events) > MAX_EVENTS:
        return None
    history = [
        (
            event.statement,
            event.version,
            event.parameters,
            event.at
            if _USES_TIME.search(scenario.write(event.statement, event.version).cypher)
            else None,
        )
        for event in events
    ]
    identity = hashed(
        run.properties["classroom"],
        sandbox.template.id,
        _source_hash(Path(inspect.getfile(kit)).parent, scenario.folder),
        json.dumps(history, sort_keys=True),
        str(scenario.memory.windows_passed(sandbox.graph) if scenario.memory else 0),
    )
    return SameWorld(store, run.id, identity, sandbox.base + len(events))


@cache
def _source_hash(*folders: Path) -> str:
    """An upgrade may change an answer, so nothing is reused across one."""
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()
