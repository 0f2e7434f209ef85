"""Connecting an agent to a sandbox, and claiming one that an agent opened."""

from functools import partial

from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.agents.operations import claim_sandbox, connect_agent, disconnect_agent, list_agents
from forkyard.agents.records import Agent
from forkyard.sandboxes.records import SandboxRecord
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import IDEMPOTENT, PAGED, operation
from forkyard.web.common.schemas import AgentPage, Code


class Agents(Endpoint):
    @operation("list_agents", {200: AgentPage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """The agents that the caller has connected to the sandbox."""
        return self.page(AgentPage, partial(list_agents, self.caller, id))

    @operation("connect_agent", {201: Agent}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """A token for `/mcp` and this API, for this sandbox alone. Signing out revokes it."""
        return reply(connect_agent(self.caller, id, self.key), 201)


class OneAgent(Endpoint):
    @operation("disconnect_agent", {204: None})
    def delete(self, request: Request, id: str, agent: str) -> Response:
        """Revoke the agent's token."""
        disconnect_agent(self.caller, id, agent)
        return Response(status=204)


class Claims(Endpoint):
    @operation("claim_sandbox", {200: SandboxRecord}, body=Code)
    def post(self, request: Request) -> Response:
        """Take the sandbox that an agent opened, by the code in its link. The agent stays on."""
        return reply(claim_sandbox(self.caller, self.body(Code).code))
