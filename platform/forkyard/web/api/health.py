"""Probes for whatever watches the site."""

import redis
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import Unavailable
from forkyard.web.endpoint import OpenEndpoint, reply
from forkyard.web.openapi import operation
from forkyard.web.schemas import Health


class Alive(OpenEndpoint):
    @operation("check_alive", {200: Health}, public=True)
    def get(self, request: Request) -> Response:
        """200 while the web process runs."""
        return reply(Health())


class Ready(OpenEndpoint):
    @operation("check_ready", {200: Health}, public=True)
    def get(self, request: Request) -> Response:
        """200 when visitors can be served. They don't need MongoDB, so it isn't asked."""
        loaded = {template.scenario for template in self.yard.templates()}
        if any(scenario.id not in loaded for scenario in self.yard.catalog):
            raise Unavailable("The datasets are still loading.", code="starting")
        try:
            self.yard.store.redis.ping()
        except redis.RedisError as error:
            raise Unavailable("Redis is not answering.", code="redis_down") from error
        return reply(Health())
