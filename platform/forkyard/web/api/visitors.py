"""Becoming a visitor, and asking who one is."""

from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.access import blocks, controls, grants
from forkyard.access.grants import Grant
from forkyard.errors import BadInput
from forkyard.sandboxes import retention
from forkyard.storage import rates
from forkyard.storage.store import hashed
from forkyard.web.common import callers
from forkyard.web.common.endpoint import OpenEndpoint, reply
from forkyard.web.common.openapi import IDEMPOTENT, operation
from forkyard.web.common.schemas import Me, Token

MIN_KEY_LENGTH = 16


class IssuingEndpoint(OpenEndpoint):
    def check_new_visitor(self) -> None:
        blocks.check(self.store, self.address)
        rates.spend(self.store, "new visitors", self.address, self.store.config.visitors_per_minute)

    def token_response(self, grant: Grant, status: int = 201) -> Response:
        """The grant's token, in the body for scripts and in a cookie for browsers."""
        token = grants.token_for(self.store, grant)
        response = reply(Token(token=token), status)
        callers.set_token_cookie(self.store, self.request._request, response, token)
        return response


class Visitors(IssuingEndpoint):
    @operation("create_visitor", {200: Token, 201: Token}, parameters=IDEMPOTENT, public=True)
    def post(self, request: Request) -> Response:
        """A token for a new visitor. A browser that is one already stays that visitor."""
        from_a_page = "Origin" in request.headers or "X-CSRFToken" in request.headers
        if from_a_page and self.known_grant:
            return self.token_response(self.known_grant, 200)
        if self.key and len(self.key) < MIN_KEY_LENGTH:
            raise BadInput(
                f"Whoever repeats this Idempotency-Key becomes this visitor, so it needs "
                f"at least {MIN_KEY_LENGTH} random characters."
            )
        self.check_new_visitor()
        key = self.key and hashed(self.address, self.key)
        return self.token_response(grants.new_visitor(self.store, key, self.address))


class WhoAmI(OpenEndpoint):
    from_anywhere = True

    @operation("get_me", {200: Me}, public=True)
    def get(self, request: Request) -> Response:
        """What the caller's token or cookie amounts to."""
        grant, site = self.known_grant, controls.read(self.store)
        return reply(
            Me(
                visitor=grant is not None,
                signed_in=grant is not None and grant.account is not None,
                sandbox_limit=retention.sandbox_limit(site.config, grant.owner if grant else ""),
                maintenance=site.maintenance,
                sends_mail=bool(site.config.smtp_url),
                model=site.config.model or None,
                sign_on=site.config.sso_name if site.config.sso_issuer else None,
            )
        )
