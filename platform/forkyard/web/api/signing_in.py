"""Signing up, in and out. No route tells whether an address has an account."""

from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import timedelta
from typing import Annotated

from pydantic import StringConstraints
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.access import blocks, grants
from forkyard.access.grants import Grant
from forkyard.errors import Forbidden
from forkyard.kit.models import Data
from forkyard.sandboxes import recovery, registry
from forkyard.storage import headroom, rates
from forkyard.web.api.visitors import IssuingEndpoint
from forkyard.web.common import device_cookie
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import operation
from forkyard.web.common.request_token import COOKIE
from forkyard.web.common.schemas import Code, SeatChoice, Token
from tenants.accounts import accounts, admin_cache, password_attempts, password_links, sessions
from tenants.accounts.accounts import Account
from tenants.accounts.records import Credentials, EmailAddress, Link, Password
from tenants.admin import first_admin
from tenants.classes import held_seats
from tenants.connection import AccountsDown, now

LinkCode = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4096)]


class SignIn(Credentials, SeatChoice):
    pass


class NewPassword(SeatChoice):
    code: LinkCode
    password: Password


class FirstAdmin(SignIn):
    code: LinkCode


class Recovery(Code, SeatChoice):
    pass


class Mailed(Data):
    detail: str = "A message is on its way to that address."


def signed_out() -> Response:
    response = Response(status=204)
    response.delete_cookie(COOKIE, samesite="Lax")
    return response


class PasswordEndpoint(IssuingEndpoint):
    from_anywhere = True

    def count_attempt(self) -> None:
        """Apply the rate limit. Check the graph too, so no link is used up while it is down."""
        limit = self.store.config.passwords_per_minute
        rates.spend(self.store, "password checks", self.address, limit)
        self.store.server.now()

    def mail_link(self, *, signing_up: bool) -> Response:
        email = self.body(EmailAddress).email
        self.count_attempt()
        blocks.check(self.store, self.address)
        password_links.send_link(self.store, self.site, email, signing_up=signing_up)
        return reply(Mailed(), 202)

    @property
    def replaced_grant(self) -> Grant | None:
        """The grant that signing in replaces. An API token is never replaced."""
        return None if self.known_grant and self.known_grant.secret else self.known_grant

    def seats_to_bring(self, given: SeatChoice, email: str, account: Account | None) -> list[str]:
        """Call this before changing anything, so that the link still works if it must ask."""
        owner = grants.owner_of(account.id) if account else None
        return held_seats.choose(self.store, self.replaced_grant, given.bring_seats, owner, email)

    def memory_for(self, account: Account | None) -> AbstractContextManager[None]:
        """An admin gets in even while the engine is out of memory."""
        is_admin = account is not None and account.role == "admin"
        return headroom.extra_memory(self.store) if is_admin else nullcontext()

    def signed_in(self, account: Account, seat_ids: list[str]) -> Response:
        owner, before = grants.owner_of(account.id), self.replaced_grant
        blocks.check(self.store, owner)
        label = sessions.device_label(self.request.headers.get("User-Agent", ""))
        with self.memory_for(account):
            held_seats.bring(self.services, seat_ids, before, owner)
            grant = grants.for_account(self.store, account.id, label)
            registry.transfer_visitor(self.store, before, grant)
        admin_cache.update(self.store, account)
        if account.unfinished_link:
            accounts.finish_link(self.store.config, account)
        response = self.token_response(grant)
        device_cookie.remember(self.store.config, self.request._request, response, account)
        return response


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
        self.count_attempt()
        link = password_links.check(self.store, given.code, given.password)
        seat_ids = self.seats_to_bring(given, link.email, link.account)
        with self.memory_for(link.account):
            account = password_links.redeem(self.store, link, given.password)
        return self.signed_in(account, seat_ids)


class FirstAdmins(PasswordEndpoint):
    @operation("create_first_admin", {201: Token}, body=FirstAdmin, public=True)
    def post(self, request: Request) -> Response:
        """Use the link that `serve` prints while the site has no admin, and sign in."""
        given = self.body(FirstAdmin)
        self.count_attempt()
        config, email = self.store.config, accounts.checked_email(given.email)
        first_admin.check(config, given.code, email, given.password)
        seat_ids = self.seats_to_bring(given, email, accounts.with_email(config, email))
        account = first_admin.redeem(self.store, given.code, email, given.password)
        return self.signed_in(account, seat_ids)


class Sessions(PasswordEndpoint):
    @operation("sign_in", {201: Token}, body=SignIn, public=True)
    def post(self, request: Request) -> Response:
        """Sign in. The caller's sandboxes join the account's, under a new token."""
        given = self.body(SignIn)
        email = accounts.normal_email(given.email)
        # Strangers on the same network can use up its allowance, so a known device has its own.
        if (device := self._known_device(email)) is None:
            self.count_attempt()
        account = password_attempts.authenticate(
            self.store, email, given.password, self.address, device
        )
        return self.signed_in(account, self.seats_to_bring(given, email, account))

    def _known_device(self, email: str) -> str | None:
        """The device's mark, if it has signed in to this account before or holds its token."""
        config, grant = self.store.config, self.known_grant
        if (account := accounts.with_email(config, email)) is None:
            return None
        mark = device_cookie.known_to(config, self.request._request, account)
        return mark or (
            password_attempts.SIGNED_IN if grant and grant.account == account.id else None
        )


class RecoveryLinks(Endpoint):
    @operation("create_recovery_link", {201: Link}, body=SeatChoice)
    def post(self, request: Request) -> Response:
        """A link that opens the caller's sandboxes on another device. Signing out revokes it."""
        store, grant, given = self.store, self.caller.grant, self.body(SeatChoice)
        expires_at = now() + timedelta(seconds=store.config.recovery_link_seconds)
        code = recovery.make_code(store, grant, int(expires_at.timestamp()))
        held_seats.leave_others(self.caller, given.bring_seats)
        return reply(Link.to(self.site, "recover", code, expires_at), 201)


class Recoveries(IssuingEndpoint):
    @operation("recover", {201: Token}, body=Recovery, public=True)
    def post(self, request: Request) -> Response:
        """Use a recovery link. The sandboxes of an anonymous caller join the recovered ones."""
        store, given, visitor = self.store, self.body(Recovery), self.known_grant
        self.check_new_visitor()
        owner = recovery.issuer_of(store, given.code).owner
        seat_ids = held_seats.choose(store, visitor, given.bring_seats, owner)
        held_seats.bring(self.services, seat_ids, visitor, owner)
        return self.token_response(recovery.redeem(store, given.code, visitor))


class CurrentSession(Endpoint):
    from_anywhere = True

    @operation("sign_out", {204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the caller's token, with its recovery links and the devices that used them."""
        if self.caller.grant.kind == "share":
            raise Forbidden("Only its owner can revoke a share link.")
        config, grant, response = self.store.config, self.caller.grant, signed_out()
        grants.revoke(self.store, grant)
        # A session can outlast the cookie that its sign-in set.
        with suppress(AccountsDown):
            if grant.account and not grant.secret and (own := accounts.find(config, grant.account)):
                device_cookie.remember(config, request._request, response, own)
        return response
