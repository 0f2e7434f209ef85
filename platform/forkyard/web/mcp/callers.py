"""Who calls a tool. A general tool says which it takes, by the type of its first parameter."""

from typing import NamedTuple

from forkyard.access import grants
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import Forbidden, Unauthenticated


class Anonymous(NamedTuple):
    services: Services
    address: str
    site: str


class Agent(NamedTuple):
    caller: Caller
    sandbox: str


class Unverified(NamedTuple):
    """A caller whose token, if any, hasn't been checked yet."""

    anonymous: Anonymous
    token: str

    def authenticate(self) -> Agent:
        services, address, _ = self.anonymous
        if not self.token:
            raise Unauthenticated("Call open_sandbox first, and pass its token to this tool.")
        grant = grants.authenticate(services.store, self.token, address)
        if grant.kind != "agent" or grant.sandbox is None:
            raise Forbidden(
                "That is not an agent's token. “Connect your agent” in a room gives one."
            )
        return Agent(Caller(services, grant, address), grant.sandbox)
