"""The route that Prometheus scrapes. It needs no grant, so it answers when the engines don't."""

import hmac
from functools import partial

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.request import Request

from forkyard.admin import metrics, overview
from forkyard.errors import NotFound, Unauthenticated
from forkyard.web.common.endpoint import OpenEndpoint
from tenants.connection import about_server


class Metrics(OpenEndpoint):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        config = self.store.config
        if not config.metrics_token:
            raise NotFound("Metrics are off. Set FORKYARD_METRICS_TOKEN.", code="metrics_off")
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        genuine = hmac.compare_digest(token.strip().encode(), config.metrics_token.encode())
        if scheme.lower() != "bearer" or not genuine:
            raise Unauthenticated("Send FORKYARD_METRICS_TOKEN as “Authorization: Bearer”.")
        mongodb = overview.probe("MongoDB", partial(about_server, config))
        text = metrics.exposition(self.services, mongodb)
        return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)
