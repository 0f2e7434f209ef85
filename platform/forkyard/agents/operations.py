"""What a person can do with agents, and how an agent asks them for approval."""

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.agents import claims
from forkyard.agents.records import Activity, Agent
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, NotFound
from forkyard.graph.errors import GraphMissing
from forkyard.runs import decisions, journal
from forkyard.runs.records import Decision
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.notifications import sandbox_group
from forkyard.storage.store import Store, moment


def connect_agent(caller: Caller, sandbox_id: str, key: str | None = None) -> Agent:
    store, connected = caller.store, _agent_grants(caller, sandbox_id)
    caller.count_action()
    if len(connected) >= store.config.agents_per_sandbox:
        detail = f"This sandbox has its limit of {len(connected)} agents. Disconnect one first."
        raise Conflict(detail, code="too_many_agents")
    return _agent(caller.store, grants.derive(store, caller.grant, "agent", sandbox_id, key))


def list_agents(caller: Caller, sandbox_id: str, skip: int, limit: int) -> list[Agent]:
    connected = _agent_grants(caller, sandbox_id)
    return [_agent(caller.store, grant) for grant in connected[skip : skip + limit]]


def disconnect_agent(caller: Caller, sandbox_id: str, agent_id: str) -> None:
    for grant in _agent_grants(caller, sandbox_id):
        if grant.id == agent_id:
            return grants.revoke(caller.store, grant)
    raise NotFound("This sandbox has no such agent.")


def claim_sandbox(caller: Caller, code: str) -> SandboxRecord:
    caller.count_action()
    return get_sandbox(caller, claims.claim(caller.store, code, caller.grant))


def request_approval(caller: Caller, sandbox_id: str, decision_id: str) -> Decision:
    def ask(sandbox: Sandbox) -> Decision:
        caller.count_action()
        return decisions.request(caller.services, sandbox, decision_id)

    decision = with_sandbox(caller, sandbox_id, Right.WRITE, ask, reads_journal=True)
    caller.services.notify(sandbox_group(sandbox_id))
    return decision


def get_activity(caller: Caller, sandbox_id: str) -> Activity | None:
    """The sandbox's activity, or None while it hibernates or is being swapped.

    This neither wakes nor renews it.
    """
    store = caller.store
    sandbox = authorise(store, caller.grant, sandbox_id, Right.READ, renew=False)
    latest = next(iter(journal.of_sandbox(store, sandbox_id, 0, 1)), None)
    try:
        return Activity(
            revision=sandbox.revision(),
            run_id=latest and latest.id,
            run_state=latest and latest.state,
            calls=latest.properties.get("calls", 0) if latest else 0,
            queue=decisions.queue(caller.services, sandbox),
        )
    except GraphMissing:
        return None


def _agent_grants(caller: Caller, sandbox_id: str) -> list[Grant]:
    authorise(caller.store, caller.grant, sandbox_id, Right.SHARE)
    # A seat may have several holders, and none gets another's token.
    connected = grants.of_sandbox(caller.store, sandbox_id, "agent")
    return [grant for grant in connected if grant.owner == caller.grant.owner]


def _agent(store: Store, grant: Grant) -> Agent:
    token = grants.token_for(store, grant)
    return Agent(id=grant.id, created_at=moment(grant.created_at), token=token)
