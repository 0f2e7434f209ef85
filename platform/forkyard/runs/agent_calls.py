"""Stores an agent's calls as the steps of a run, so that rooms and bundles show them as usual."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import Any, TypeVar

from pydantic import BaseModel

from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import BadInput
from forkyard.graph.errors import GraphFull
from forkyard.graph.statement import Statement
from forkyard.kit.answers import Answer
from forkyard.kit.models import dump
from forkyard.runs import builtin, journal, pruning
from forkyard.runs.records import clipped
from forkyard.runs.steps import NewStep, ToolLike
from forkyard.sandboxes import usage
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.notifications import sandbox_group
from forkyard.storage.packing import pack

T = TypeVar("T", bound=Answer[Any])

CALLS_PER_RUN = 25
RUNS_KEPT = 4

# A call joins the sandbox's latest run, if that is one of calls in the same world with room left.
_RECORD = Statement(
    "agents.keep_call",
    """
    OPTIONAL MATCH (last:Run {sandbox: $new.sandbox})
    WITH last ORDER BY last.created_at DESC, last.id LIMIT 1
    WITH timestamp() AS now, coalesce(last.created_at, 0) AS latest,
         CASE WHEN last.base = $new.base AND last.calls < $most THEN last.id ELSE $new.id END AS id
    MERGE (r:Run {id: id})
      ON CREATE SET r += $new, r.calls = 0, r.started_at = now,
                    r.created_at = CASE WHEN now > latest THEN now ELSE latest + 1 END
    SET r.calls = r.calls + 1, r.ended_at = now, r.revision = $new.revision,
        r.bytes = coalesce(r.bytes, 0) + $bytes
    CREATE (s:Step) SET s += $step, s.run = id, s.number = r.calls
    RETURN r.calls AS number
    """,
)
_CONSTANT: dict[str, Any] = {
    "state": "finished",
    "mode": "model",
    "procedure": builtin.AGENT.name,
    "arguments": pack({}),
    "result": pack(dump(builtin.Summary(summary="Calls made by an agent."))),
}


def recorded(
    caller: Caller,
    tool: ToolLike,
    arguments: BaseModel,
    call: Callable[[Sandbox], T],
) -> Callable[[Sandbox], T]:
    """Wrap a call so that its answer or refusal is stored, if the caller is an agent."""
    if caller.grant.kind != "agent":
        return call
    return partial(_call_and_record, caller.services, tool, arguments, call)


def _call_and_record(
    services: Services,
    tool: ToolLike,
    arguments: BaseModel,
    call: Callable[[Sandbox], T],
    sandbox: Sandbox,
) -> T:
    started, step = perf_counter(), NewStep(0, tool, arguments, "").row

    def keep(revision: int, **ending: Any) -> None:
        idempotency = IdempotencyKey.of(None)
        new = _CONSTANT | {"id": journal.new_id(sandbox), "sandbox": sandbox.id}
        new |= {
            "base": sandbox.base,
            "revision": revision,
            "key": idempotency.key,
            "request": idempotency.request,
        }
        ended = step | ending | {"duration_ms": round((perf_counter() - started) * 1000)}
        size = usage.bytes_of(ended)
        with suppress(GraphFull, usage.StorageFull):
            services.store.fair_locks.count([usage.charge(services.store, sandbox, size)])
            (row,) = services.store.journal.write(
                _RECORD, new=new, step=ended, bytes=size, most=CALLS_PER_RUN
            ).rows
            if row["number"] == 1:
                pruning.forget(services.store, sandbox.id, RUNS_KEPT, only=builtin.AGENT.name)
        services.notify(sandbox_group(sandbox.id))

    try:
        answer = call(sandbox)
    except BadInput as refusal:
        keep(sandbox.revision(), state="failed", reason=clipped(refusal.detail))
        raise
    keep(answer.revision, state="finished", answer=pack(dump(answer)))
    return answer
