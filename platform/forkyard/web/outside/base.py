"""The base of pages that are rendered here, since they must work in a frame and with no cookie."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views import View
from django.views.decorators.csrf import csrf_exempt

from forkyard.access import blocks, grants
from forkyard.access.grants import Grant
from forkyard.errors import Refusal, Unauthenticated
from forkyard.sandboxes import registry
from forkyard.web.common import callers
from tenants.accounts import admin_cache, sessions
from tenants.accounts.accounts import Account
from workers.wiring import current_services

FILES = {"style.css": "text/css", "close.js": "text/javascript"}


class OutsidePage(View):
    heading = "That didn't work"
    """Of a refusal."""
    partners: Sequence[str] = ()
    """The origins that may frame it, and that its forms may go to."""

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        return csrf_exempt(super().as_view(**options))

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.services, self.store = (services := current_services()), services.store
        self.config, self.site = self.store.config, callers.site_of(self.store, request)
        self.address = callers.address_of(self.store, request)
        try:
            blocks.check(self.store, self.address)
            self.prepare()
            response = super().dispatch(request, *args, **kwargs)
        except Refusal as refusal:
            response = self.page(
                "message", refusal.status, heading=self.heading, text=refusal.detail
            )
        allowed = " ".join(self.partners)
        response["Content-Security-Policy"] = (
            f"default-src 'self'; base-uri 'none'; form-action 'self' {allowed}; "
            f"frame-ancestors {allowed or repr('none')}"
        )
        response.xframe_options_exempt = bool(allowed)  # type: ignore[attr-defined]
        return response

    def prepare(self) -> None:
        """Read what the handlers need. A refusal here is shown as theirs are."""

    def page(self, name: str, status: int = 200, /, **context: Any) -> HttpResponse:
        return render(self.request, f"{name}.html", context, status=status)

    def set_cookie(self, response: HttpResponse, name: str, value: str, seconds: int) -> None:
        path, secure = "/".join(self.request.path.split("/")[:2]), self.site.startswith("https://")
        response.set_cookie(
            name, value, seconds, path=path, httponly=True, samesite="Lax", secure=secure
        )

    def present_grant(self) -> Grant | None:
        try:
            return callers.identify(self.store, self.request)
        except Unauthenticated:
            return None

    def sign_in(self, account: Account) -> Grant:
        """As with a password. A visitor's sandboxes come along. Seats need `held_seats`."""
        blocks.check(self.store, grants.owner_of(account.id))
        before = self.present_grant()
        if before and before.account == account.id and not before.secret:
            return before
        label = sessions.device_label(self.request.headers.get("User-Agent", ""))
        grant = grants.for_account(self.store, account.id, label)
        registry.transfer_visitor(self.store, None if before and before.secret else before, grant)
        admin_cache.update(self.store, account)
        return grant

    def go_in(self, grant: Grant, path: str) -> HttpResponse:
        response = HttpResponseRedirect(path, status=303)
        token = grants.token_for(self.store, grant)
        callers.set_token_cookie(self.store, self.request, response, token)
        return response


def file(request: HttpRequest, name: str) -> HttpResponse:
    content = (Path(__file__).with_name("templates") / name).read_bytes()
    return HttpResponse(content, content_type=FILES[name])
