"""A caller's dealings with agents, and an agent's with the person who decides."""

from datetime import datetime

from pydantic import Field

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, NotFound
from forkyard.graph.errors import GraphMissing
from forkyard.kit.models import Data
from forkyard.runs import decisions, journal
from forkyard.runs.records import Decision, RunState
from forkyard.sandbox import claims
from forkyard.sandboxes import permissions
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.settings.layer import sandbox_group
from forkyard.storage.store import moment


class Agent(Data):
    id: str
    created_at: datetime
    token: str = Field(description="Uses this sandbox's tools. Never approves, rejects or grades.")


class Activity(Data):
    """What a room watches while an agent may be at work in its sandbox."""

    revision: int
    run_id: str | None = Field(description="The latest run.")
    run_state: RunState | None
    calls: int = Field(description="Its steps, if it is an agent's calls. Otherwise 0.")
    queue: list[Decision] = Field(description="Open decisions that an agent wants approved.")


class AgentDesk(Caller):
    def connect_agent(self, sandbox_id: str, key: str | None = None) -> Agent:
        store, connected = self.store, self.agents(sandbox_id, 0, 2**31)
        self.count_action()
        if len(connected) >= store.config.agents_per_sandbox:
            detail = f"This sandbox has its limit of {len(connected)} agents. Disconnect one first."
            raise Conflict(detail, code="too_many_agents")
        return self._agent(grants.derive(store, self.grant, "agent", sandbox_id, key))

    def agents(self, sandbox_id: str, skip: int, limit: int) -> list[Agent]:
        return list(map(self._agent, self._agent_grants(sandbox_id)[skip : skip + limit]))

    def disconnect_agent(self, sandbox_id: str, agent_id: str) -> None:
        for grant in self._agent_grants(sandbox_id):
            if grant.id == agent_id:
                return grants.revoke(self.store, grant)
        raise NotFound("This sandbox has no such agent.")

    def claim(self, code: str) -> SandboxRecord:
        self.count_action()
        return get_sandbox(self, claims.claim(self.store, code, self.grant))

    def request_approval(self, sandbox_id: str, decision_id: str) -> Decision:
        def ask(sandbox: Sandbox) -> Decision:
            self.count_action()
            return decisions.request(
                self.store, self.services.scenario_of(sandbox), sandbox, decision_id
            )

        decision = with_sandbox(self, sandbox_id, Right.WRITE, ask, reads_journal=True)
        self.services.dispatcher.notify(sandbox_group(sandbox_id))
        return decision

    def activity(self, sandbox_id: str) -> Activity | None:
        """None while it sleeps or is being swapped. Looking neither wakes it nor keeps it alive."""
        store = self.store
        sandbox = permissions.authorise(self.store, self.grant, sandbox_id, Right.READ, renew=False)
        latest = next(iter(journal.of_sandbox(store, sandbox_id, 0, 1)), None)
        try:
            return Activity(
                revision=sandbox.revision(),
                run_id=latest and latest.id,
                run_state=latest and latest.state,
                calls=latest.properties.get("calls", 0) if latest else 0,
                queue=decisions.queue(store, self.services.scenario_of(sandbox), sandbox),
            )
        except GraphMissing:
            return None

    def _agent_grants(self, sandbox_id: str) -> list[Grant]:
        permissions.authorise(self.store, self.grant, sandbox_id, Right.SHARE)
        # A seat may have several holders, and none gets another's token.
        connected = grants.of_sandbox(self.store, sandbox_id, "agent")
        return [grant for grant in connected if grant.owner == self.grant.owner]

    def _agent(self, grant: Grant) -> Agent:
        token = grants.token_for(self.store, grant)
        return Agent(id=grant.id, created_at=moment(grant.created_at), token=token)
