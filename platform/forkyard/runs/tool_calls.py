"""A tool call from a person or an agent, outside a run."""

from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from forkyard.core.caller import Caller
from forkyard.errors import BadInput
from forkyard.graph.errors import GraphMissing
from forkyard.graph.fair_lock import Count
from forkyard.kit.answers import Answer
from forkyard.kit.models import dump, parse
from forkyard.runs import agent_calls
from forkyard.runs.tool_execution import Invocation, execute
from forkyard.sandboxes import usage
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.permissions import Right, require
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey, key_for_request
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds import log

# A guess at what a tool logs besides its arguments. It only sets how often bytes are counted.
WRITE_BYTES = 4000


def call_tool(
    caller: Caller,
    sandbox_id: str,
    tool_name: str,
    arguments: Any,
    *,
    key: str | None = None,
    scenario_id: str | None = None,
) -> Answer[Any]:
    """Call one tool. `scenario_id` says whose tool is meant, since two may share a name."""
    entered = of_scenario(enter(caller, sandbox_id, Right.READ), scenario_id)
    scenario = caller.services.scenario_of(entered)
    tool = scenario.tool(tool_name)
    parsed = parse(tool.arguments, arguments)
    require(caller.grant, entered, right := Right.READ if tool.kind == "read" else Right.WRITE)
    invocation = Invocation(
        entered.actor(caller.grant), key_for_request(key, tool.name, dump(parsed))
    )
    counts = [caller.one_action(entered.actions_per_minute)]
    if tool.kind == "write":
        counts.append(_charge_for_write(caller.store, entered, parsed, invocation.idempotency))
    ask = agent_calls.recorded(
        caller, tool, parsed, lambda at: execute(caller.services, at, tool, parsed, invocation)
    )

    def count_and_ask(sandbox: Sandbox) -> Answer[Any]:
        # A retry on a new graph is not counted again.
        uncounted, counts[:] = counts.copy(), []
        with tenant_lock(caller.store, sandbox.owner, uncounted):
            return ask(sandbox)

    return with_sandbox(caller, sandbox_id, right, count_and_ask, entered=entered)


def _charge_for_write(
    store: Store, sandbox: Sandbox, arguments: BaseModel, idempotency: IdempotencyKey
) -> Count:
    size = WRITE_BYTES + usage.log_bytes(1, len(arguments.model_dump_json()))
    charge = usage.charge(store, sandbox, size)

    def check_unless_repeated(total: int, seconds_left: int) -> None:
        try:
            charge.check(total, seconds_left)
        except usage.StorageFull:
            with suppress(GraphMissing):
                if log.find(sandbox.graph, idempotency.nth(0)):
                    return
            raise

    return charge._replace(check=check_unless_repeated)


def of_scenario(sandbox: Sandbox, scenario_id: str | None) -> Sandbox:
    """Return the sandbox, or refuse if it is not of that scenario."""
    if scenario_id not in (None, has := sandbox.template.scenario):
        detail = f"That tool is for {scenario_id}, and this sandbox is of {has}."
        raise BadInput(detail, code="wrong_scenario")
    return sandbox
