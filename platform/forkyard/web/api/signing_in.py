"""Ways into an account, and out. None of them tells whether an address has one."""

from typing import Annotated

from pydantic import StringConstraints
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import Forbidden
from forkyard.kit.models import Arguments, Data
from forkyard.sandbox import blocks, grants, rates, registry
from forkyard.sandbox.store import Store
from forkyard.web import callers
from forkyard.web.api.visitors import IssuingEndpoint
from forkyard.web.endpoint import Endpoint, reply
from forkyard.web.openapi import operation
from forkyard.web.schemas import Token
from tenants import accounts, first_admin, password_links, sessions
from tenants.accounts import Account, WrongCredentials
from tenants.records import Credentials, EmailAddress, Password

LinkCode = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4096)]


class NewPassword(Arguments):
    code: LinkCode
    password: Password


class FirstAdmin(Credentials):
    code: LinkCode


class Mailed(Data):
    detail: str = "A message is on its way to that address."


def checked_password(store: Store, email: str, password: str) -> Account:
    limit = store.config.sign_ins_per_minute
    with rates.failures(store, "wrong passwords", email, limit, WrongCredentials):
        return accounts.authenticate(store.config, email, password)


def signed_out() -> Response:
    response = Response(status=204)
    response.delete_cookie(callers.COOKIE, samesite="Lax")
    return response


class PasswordEndpoint(IssuingEndpoint):
    from_anywhere = True

    def spend(self) -> None:
        """It also asks the graph, so that a link is never used up for want of a session."""
        rates.spend(
            self.store, "password checks", self.address, self.store.config.passwords_per_minute
        )
        self.store.server.now()

    def mail_link(self, *, signing_up: bool) -> Response:
        email = self.body(EmailAddress).email
        self.spend()
        blocks.check(self.store, self.address)
        password_links.offer(self.store, self.site, email, signing_up=signing_up)
        return reply(Mailed(), 202)

    def signed_in(self, account: Account) -> Response:
        blocks.check(self.store, grants.owner_of(account.id))
        label = sessions.device_label(self.request.headers.get("User-Agent", ""))
        before, grant = self.known_grant, grants.for_account(self.store, account.id, label)
        # An API token that a script sent along is not a session to be replaced.
        registry.absorb(self.store, None if before and before.secret else before, grant)
        return self.hand_out(grant)


class SignUp(PasswordEndpoint):
    @operation("sign_up", {202: Mailed}, body=EmailAddress, public=True)
    def post(self, request: Request) -> Response:
        """Mail a link to `/password#CODE`, where the account is made."""
        return self.mail_link(signing_up=True)


class PasswordResets(PasswordEndpoint):
    @operation("request_password_reset", {202: Mailed}, body=EmailAddress, public=True)
    def post(self, request: Request) -> Response:
        """Mail a link to `/password#CODE`, where a new password is set."""
        return self.mail_link(signing_up=False)


class Passwords(PasswordEndpoint):
    @operation("set_password", {201: Token}, body=NewPassword, public=True)
    def post(self, request: Request) -> Response:
        """Use a mailed link, and sign in. The account's other sessions and API tokens end."""
        given = self.body(NewPassword)
        self.spend()
        return self.signed_in(password_links.redeem(self.store, given.code, given.password))


class FirstAdmins(PasswordEndpoint):
    @operation("create_first_admin", {201: Token}, body=FirstAdmin, public=True)
    def post(self, request: Request) -> Response:
        """Use the link that `serve` prints while the site has no admin, and sign in."""
        given = self.body(FirstAdmin)
        self.spend()
        return self.signed_in(
            first_admin.redeem(self.store, given.code, given.email, given.password)
        )


class Sessions(PasswordEndpoint):
    @operation("sign_in", {201: Token}, body=Credentials, public=True)
    def post(self, request: Request) -> Response:
        """Sign in. The caller's sandboxes and seats join the account's, under a new token."""
        given = self.body(Credentials)
        self.spend()
        email = accounts.normal_email(given.email)
        return self.signed_in(checked_password(self.store, email, given.password))


class CurrentSession(Endpoint):
    from_anywhere = True

    @operation("sign_out", {204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the caller's token, with its recovery links and the devices that used them."""
        if self.desk.grant.kind == "share":
            raise Forbidden("Only its owner can revoke a share link.")
        grants.revoke(self.store, self.desk.grant)
        return signed_out()
