"""What the site keeps, and for how long."""

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.access import controls
from forkyard.kit.models import Data
from forkyard.web.common.endpoint import OpenEndpoint, reply
from forkyard.web.common.openapi import operation


class Retention(Data):
    """Each is the setting of the same name."""

    sandbox_idle_seconds: int
    sandbox_max_seconds: int
    hibernate_seconds: int
    undo_seconds: int
    grant_idle_seconds: int
    unused_visitor_seconds: int
    sandboxes_per_account: int
    bytes_per_account: int
    known_device_seconds: int
    audit_seconds: int = Field(description="For what instructors and admins do.")


class Privacy(OpenEndpoint):
    @operation("get_retention", {200: Retention}, public=True)
    def get(self, request: Request) -> Response:
        """How long this site keeps each kind of data. The page `/privacy` says it in words."""
        return reply(Retention.model_validate(controls.limits(self.store), from_attributes=True))
