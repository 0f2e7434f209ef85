"""The only routes that need MongoDB. Signing out doesn't: it revokes a grant."""

from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import Forbidden
from forkyard.sandbox import grants, rates, registry
from forkyard.web import callers
from forkyard.web.api.visitors import IssuingEndpoint
from forkyard.web.endpoint import Endpoint, reply
from forkyard.web.openapi import operation
from forkyard.web.schemas import AccountRecord, Credentials, Token
from tenants import accounts


class PasswordEndpoint(IssuingEndpoint):
    def credentials(self) -> Credentials:
        store, credentials = self.yard.store, self.body(Credentials)
        rates.spend(store, "password checks", self.address, store.config.passwords_per_minute)
        return credentials

    def signed_in(self, account_id: str) -> Response:
        grant = grants.for_account(self.yard.store, account_id)
        registry.absorb(self.yard.store, self.known_grant, grant)
        return self.hand_out(grant)


class Accounts(PasswordEndpoint):
    @operation("sign_up", {201: Token}, body=Credentials, public=True)
    def post(self, request: Request) -> Response:
        """Make an account, and sign in to it."""
        given = self.credentials()
        return self.signed_in(accounts.sign_up(self.yard.store.config, given.email, given.password))


class Sessions(PasswordEndpoint):
    @operation("sign_in", {201: Token}, body=Credentials, public=True)
    def post(self, request: Request) -> Response:
        """Sign in. The caller's sandboxes join the account's, and the new token replaces theirs."""
        store, given = self.yard.store, self.credentials()
        email = accounts.normal_email(given.email)
        rates.spend(store, "sign-in attempts", email, store.config.sign_ins_per_minute)
        return self.signed_in(accounts.sign_in(store.config, email, given.password))


class CurrentSession(Endpoint):
    @operation("sign_out", {204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the caller's token, with its recovery links and the devices that used them."""
        if self.desk.grant.kind == "share":
            raise Forbidden("Only its owner can revoke a share link.")
        grants.revoke(self.yard.store, self.desk.grant)
        response = Response(status=204)
        response.delete_cookie(callers.COOKIE, samesite="Lax")
        return response


class MyAccount(Endpoint):
    @operation("get_account", {200: AccountRecord})
    def get(self, request: Request) -> Response:
        """The account that the caller signed in to."""
        if self.desk.grant.account is None:
            raise Forbidden("You are not signed in.", code="not_signed_in")
        email = accounts.email_of(self.yard.store.config, self.desk.grant.account)
        return reply(AccountRecord(email=email))
