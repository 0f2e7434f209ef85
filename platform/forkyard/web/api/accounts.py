"""The caller's own account: its password, sessions, API tokens and data."""

from typing import ClassVar

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.access import controls
from forkyard.errors import BadInput, Conflict, Forbidden, Refusal
from forkyard.kit.models import Arguments
from forkyard.web.api.signing_in import signed_out
from forkyard.web.common import device_cookie
from forkyard.web.common.endpoint import as_download, reply
from forkyard.web.common.openapi import FILE, IDEMPOTENT, operation
from forkyard.web.common.privileged import AccountEndpoint, SessionEndpoint
from forkyard.web.common.schemas import Name
from tenants.accounts import accounts, password_attempts, sessions
from tenants.accounts.accounts import Account, WrongCredentials
from tenants.accounts.records import AccountRecord, NewApiToken, Password, SessionRecord
from tenants.privacy import personal_data


class Confirmation(Arguments):
    password: Password


class PasswordChange(Confirmation):
    new_password: Password


class TokenName(Arguments):
    name: Name


class MyAccount(AccountEndpoint):
    from_anywhere = True

    @operation("get_account", {200: AccountRecord})
    def get(self, request: Request) -> Response:
        """The account that the caller signed in to."""
        return reply(AccountRecord.of(self.account))


class ConfirmedEndpoint(SessionEndpoint):
    def confirm(self, given: Confirmation) -> Account:
        mark = device_cookie.known_to(self.store.config, self.request._request, self.account)
        email, device = self.account.email, mark or password_attempts.SIGNED_IN
        try:
            return password_attempts.authenticate(
                self.store, email, given.password, self.address, device
            )
        except WrongCredentials:
            # Not 401, which would say that the session has ended.
            detail = "That is not your current password."
            faults = [{"field": "password", "detail": detail}]
            raise BadInput(detail, code="wrong_password", errors=faults) from None


class MyPassword(ConfirmedEndpoint):
    @operation("change_password", {204: None}, body=PasswordChange)
    def post(self, request: Request) -> Response:
        """Change the password. Other sessions end; API tokens go on working."""
        given = self.body(PasswordChange)
        account = self.confirm(given)
        new_hash = accounts.checked_hash(given.new_password, account.email, "new_password")
        # Before as well as after: once the password has changed, a repeat is refused.
        sessions.revoke_other_sessions(self.store, account.id, self.caller.grant)
        if not accounts.replace_hash(self.store.config, account, new_hash):
            raise Conflict("The password was changed meanwhile. Try again.")
        sessions.revoke_other_sessions(self.store, account.id, self.caller.grant)
        response = Response(status=204)
        device_cookie.remember(self.store.config, request._request, response, account)
        return response


class MyData(SessionEndpoint):
    @operation("export_account", {200: FILE})
    def get(self, request: Request) -> HttpResponse:
        """A zip of all that is kept about the account, with a bundle of each sandbox."""
        content = personal_data.export(self.caller, self.account)
        return as_download(HttpResponse(content, content_type="application/zip"), "forkyard.zip")


class MyDeletion(ConfirmedEndpoint):
    def handle_exception(self, exc: Exception) -> Response:
        """Finish a deletion that was cut short, if the session has outlived its account."""
        gone = isinstance(exc, Forbidden) and exc.code == "account_gone"
        if gone and self.request.method == "POST" and not self.caller.grant.secret:
            try:
                personal_data.finish_erasing(self.services, str(self.caller.grant.account))
            except Refusal as refusal:
                return super().handle_exception(refusal)
            return signed_out()
        return super().handle_exception(exc)

    @operation("delete_own_account", {204: None}, body=Confirmation)
    def post(self, request: Request) -> Response:
        """Delete the account and its sandboxes, for good."""
        account = self.confirm(self.body(Confirmation))
        controls.read(self.store).require_open()
        personal_data.erase(self.services, account, self.caller.grant)
        return signed_out()


class GrantsEndpoint(SessionEndpoint):
    api: ClassVar[bool] = False

    def listed(self) -> Response:
        found = sessions.listed(self.store, self.caller.grant, self.account.id, api=self.api)
        return Response(found)

    def revoked(self, grant_id: str) -> Response:
        sessions.revoke(self.store, self.account.id, grant_id, api=self.api)
        return Response(status=204)


class MySessions(GrantsEndpoint):
    @operation("list_sessions", {200: [SessionRecord]})
    def get(self, request: Request) -> Response:
        """Where the account is signed in, newest first."""
        return self.listed()


class OneSession(GrantsEndpoint):
    @operation("revoke_session", {204: None})
    def delete(self, request: Request, session: str) -> Response:
        """Sign a device out."""
        return self.revoked(session)


class MyTokens(GrantsEndpoint):
    api = True

    @operation("list_api_tokens", {200: [SessionRecord]})
    def get(self, request: Request) -> Response:
        """The account's API tokens, newest first, without their secrets."""
        return self.listed()

    @operation("create_api_token", {201: NewApiToken}, body=TokenName, parameters=IDEMPOTENT)
    def post(self, request: Request) -> Response:
        """A token for scripts, with the account's role. Only its hash is kept."""
        name = self.body(TokenName).name
        return reply(sessions.new_api_token(self.store, self.account.id, name, self.key), 201)


class OneToken(GrantsEndpoint):
    api = True

    @operation("revoke_api_token", {204: None})
    def delete(self, request: Request, api_token: str) -> Response:
        """Revoke an API token."""
        return self.revoked(api_token)
