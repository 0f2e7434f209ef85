"""Liveness and readiness probes."""

import redis
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import Unavailable
from forkyard.graph.errors import GraphFull
from forkyard.storage import headroom
from forkyard.web.common.endpoint import OpenEndpoint, reply
from forkyard.web.common.openapi import operation
from forkyard.web.common.schemas import Health


class Alive(OpenEndpoint):
    @operation("check_alive", {200: Health}, public=True)
    def get(self, request: Request) -> Response:
        """200 while the web process runs."""
        return reply(Health())


class Readiness(Health):
    has_room: bool = Field(description="False while memory is too short to open or wake a sandbox.")


class Ready(OpenEndpoint):
    @operation("check_ready", {200: Readiness}, public=True)
    def get(self, request: Request) -> Response:
        """200 when visitors can be served. They don't need MongoDB, so it isn't asked."""
        loaded = {template.scenario for template in self.services.templates()}
        if any(scenario.id not in loaded for scenario in self.services.catalog):
            raise Unavailable("The datasets are still loading.", code="starting")
        try:
            self.store.redis.ping()
        except redis.RedisError as error:
            raise Unavailable("Redis is not answering.", code="redis_down") from error
        if headroom.is_exhausted(self.store):
            raise GraphFull
        memories = [memory for _, memory in headroom.memory_by_shard(self.store)]
        return reply(Readiness(has_room=not (memories and all(each.full for each in memories))))
