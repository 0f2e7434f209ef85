"""What a caller can do in the console."""

from functools import partial
from typing import Any

from forkyard.console.queries import SANDBOX, run_query
from forkyard.console.records import Cypher, Schema
from forkyard.console.schema import describe_schema
from forkyard.console.tool import QUERY
from forkyard.core.caller import Caller
from forkyard.kit.answers import Answer
from forkyard.kit.models import parse
from forkyard.kit.rows import Rows
from forkyard.runs import agent_calls
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.permissions import Right


def query_sandbox(caller: Caller, sandbox_id: str, arguments: Any) -> Answer[Rows]:
    entered = enter(caller, sandbox_id, Right.READ)
    asked = parse(Cypher, arguments)
    read = partial(run_query, caller.services, asked=asked)
    ask = agent_calls.recorded(caller, QUERY, asked, read)
    caller.count_action(entered.actions_per_minute)
    return with_sandbox(caller, sandbox_id, Right.READ, ask, entered=entered)


def get_sandbox_schema(caller: Caller, sandbox_id: str, graph: str = SANDBOX) -> Schema:
    entered = enter(caller, sandbox_id, Right.READ)
    read = partial(describe_schema, caller.services, name=graph)
    caller.count_action(entered.actions_per_minute)
    return with_sandbox(caller, sandbox_id, Right.READ, read, entered=entered)
