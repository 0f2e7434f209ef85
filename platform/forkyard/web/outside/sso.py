"""The two ends of a sign-on at the operator's provider."""

import hmac
from urllib.parse import urlencode

from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme

from forkyard.access import grants
from forkyard.storage import rates
from forkyard.web.outside.base import OutsidePage
from tenants.accounts import single_sign_on
from tenants.accounts.single_sign_on import SignOnFailed
from tenants.classes import held_seats

COOKIE = "forkyard_sign_on"
SECONDS = 900


class SignOnPage(OutsidePage):
    heading = "You are not signed in"

    def prepare(self) -> None:
        self.callback_url = f"{self.site}/sso/callback"


class Login(SignOnPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        wanted, answer = request.GET.get("next", ""), request.GET.get("bring_seats")
        is_here = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
        wanted = wanted if is_here and len(wanted) < 1000 else "/sandboxes"
        begun = single_sign_on.begin(self.config, self.callback_url)
        if answer is None and (seats := held_seats.movable(self.store, self.present_grant())):
            address = f"{request.path}?{urlencode({'next': wanted})}"
            return self.page("bring_seats", seats=seats, address=address)
        response = HttpResponseRedirect(begun.pop("url"))
        kept = begun | {"next": wanted, "bring_seats": answer == "yes"}
        self.set_cookie(response, COOKIE, signing.dumps(kept, salt="sign on"), SECONDS)
        return response


class Callback(SignOnPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        try:
            begun = signing.loads(request.COOKIES.get(COOKIE, ""), salt="sign on", max_age=SECONDS)
        except signing.BadSignature:
            begun = None
        if not begun or not hmac.compare_digest(
            begun["state"].encode(), request.GET.get("state", "").encode()
        ):
            raise SignOnFailed("This sign-on has expired, or began in another browser. Try again.")
        if error := request.GET.get("error"):
            raise SignOnFailed(f"The provider didn't sign you in ({error[:100]}).")
        limit = self.config.wrong_codes_per_minute
        with rates.failures(self.store, "refused sign-ons", self.address, limit, SignOnFailed):
            code = request.GET.get("code", "")
            account = single_sign_on.finish(self.config, self.callback_url, code, begun)
        before, owner = self.present_grant(), grants.owner_of(account.id)
        claimed = held_seats.movable(self.store, before) if begun["bring_seats"] else []
        held_seats.bring(self.services, [seat.id for seat in claimed], before, owner)
        response = self.go_in(self.sign_in(account), begun["next"])
        self.set_cookie(response, COOKIE, "", 0)
        return response
