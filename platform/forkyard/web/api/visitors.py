"""Becoming a visitor, and becoming the same visitor on another device."""

from datetime import UTC, datetime, timedelta

from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import BadInput
from forkyard.kit.models import NoArguments
from forkyard.sandbox import grants, rates, recovery
from forkyard.sandbox.grants import Grant
from forkyard.sandbox.store import hashed
from forkyard.web import callers
from forkyard.web.endpoint import Endpoint, OpenEndpoint, reply
from forkyard.web.openapi import IDEMPOTENT, operation
from forkyard.web.schemas import Me, Recover, RecoveryLink, Token

LEAST_KEY_LENGTH = 16


class IssuingEndpoint(OpenEndpoint):
    def hand_out(self, grant: Grant, status: int = 201) -> Response:
        """The grant's token, in the body for scripts and in a cookie for browsers."""
        token = grants.token_for(self.yard.store, grant)
        response = reply(Token(token=token), status)
        callers.remember(self.yard.store, self.request._request, response, token)
        return response


class Visitors(IssuingEndpoint):
    @operation("create_visitor", {200: Token, 201: Token}, parameters=IDEMPOTENT, public=True)
    def post(self, request: Request) -> Response:
        """A token for a new visitor. A browser that is one already stays that visitor."""
        store = self.yard.store
        self.body(NoArguments)
        from_a_page = "Origin" in request.headers or "X-CSRFToken" in request.headers
        if from_a_page and self.known_grant:
            return self.hand_out(self.known_grant, 200)
        if self.key and len(self.key) < LEAST_KEY_LENGTH:
            raise BadInput(
                f"Whoever repeats this Idempotency-Key becomes this visitor, so it needs "
                f"at least {LEAST_KEY_LENGTH} random characters."
            )
        rates.spend(store, "new visitors", self.address, store.config.visitors_per_minute)
        return self.hand_out(grants.new_visitor(store, self.key and hashed(self.address, self.key)))


class WhoAmI(OpenEndpoint):
    @operation("get_me", {200: Me}, public=True)
    def get(self, request: Request) -> Response:
        """What the caller's token or cookie amounts to."""
        grant = self.known_grant
        return reply(
            Me(
                visitor=grant is not None,
                signed_in=grant is not None and grant.account is not None,
                sandbox_limit=self.yard.store.config.sandboxes_per_visitor,
            )
        )


class RecoveryLinks(Endpoint):
    @operation("create_recovery_link", {201: RecoveryLink})
    def post(self, request: Request) -> Response:
        """A link that opens the caller's sandboxes on another device. Signing out revokes it."""
        store = self.yard.store
        self.body(NoArguments)
        expires_at = datetime.now(UTC) + timedelta(seconds=store.config.recovery_link_seconds)
        code = recovery.make_code(store, self.desk.grant, int(expires_at.timestamp()))
        # A fragment never reaches a server's log or a Referer header.
        url = f"{request.build_absolute_uri('/recover')}#{code}"
        return reply(RecoveryLink(url=url, code=code, expires_at=expires_at), 201)


class Recoveries(IssuingEndpoint):
    @operation("recover", {201: Token}, body=Recover, public=True)
    def post(self, request: Request) -> Response:
        """Use a recovery link. The sandboxes of an anonymous caller join the recovered ones."""
        store, code = self.yard.store, self.body(Recover).code
        rates.spend(store, "new visitors", self.address, store.config.visitors_per_minute)
        return self.hand_out(recovery.redeem(store, code, self.known_grant))
