"""Who is asking: the grant of a request's token, with the checks of origin and CSRF."""

import ipaddress
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from rest_framework.authentication import CSRFCheck

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import Forbidden, Unauthenticated
from forkyard.sandboxes import permissions
from forkyard.storage.store import Store, hashed, is_id
from forkyard.web.common.request_token import COOKIE, RequestToken
from tenants.accounts import accounts
from tenants.accounts.accounts import Account

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


def identify(store: Store, request: HttpRequest, *, from_anywhere: bool = False) -> Grant:
    """`from_anywhere` lets a blocked address in, so that an admin behind it can lift the block."""
    address = "" if from_anywhere else address_of(store, request)
    return grants.authenticate(store, _token(request), address)


def caller_of(
    services: Services, request: HttpRequest, sandbox_id: str = "", *, from_anywhere: bool = False
) -> Caller:
    """`sandbox_id` names a sandbox that will be entered at once, to read it in the same trip."""
    store, address = services.store, address_of(services.store, request)
    if not is_id(sandbox_id):
        grant = grants.authenticate(store, _token(request), "" if from_anywhere else address)
        return Caller(services, grant, address)
    grant, found = permissions.authenticate_for(store, _token(request), address, sandbox_id)
    return Caller(services, grant, address, {sandbox_id: found})


def _token(request: HttpRequest) -> str:
    token = RequestToken.of(request)
    if token.value or token.is_bearer:
        return token.value
    raise Unauthenticated(
        "Send a token as “Authorization: Bearer”. POST /api/v1/visitors gives one."
    )


def signed_in(store: Store, grant: Grant) -> Account:
    if grant.account is None:
        raise Forbidden("You are not signed in.", code="not_signed_in")
    if account := accounts.find(store.config, grant.account):
        return account
    raise Forbidden(
        "This account no longer exists. Your sandboxes still work.", code="account_gone"
    )


def require_admin(account: Account) -> None:
    if account.role != "admin":
        raise Forbidden("Only an admin can do this.", code="admin_only")


def check_origin(request: HttpRequest) -> None:
    """Browsers name the page's origin on every write and socket, and scripts send none."""
    origin = request.headers.get("Origin")
    try:
        foreign = origin is not None and urlsplit(origin).netloc != request.get_host()
    except ValueError:
        foreign = True
    if foreign and not RequestToken.of(request).is_bearer:
        raise Forbidden("This request came from another site's page.", code="foreign_origin")


def check_csrf(request: HttpRequest) -> None:
    if request.method in SAFE_METHODS or RequestToken.of(request).is_bearer:
        return
    check = CSRFCheck(lambda _: HttpResponse())
    if reason := check.process_view(request, None, (), {}):  # type: ignore[arg-type]
        raise Forbidden(f"The CSRF check failed: {reason}", code="csrf_failed")


def set_token_cookie(
    store: Store, request: HttpRequest, response: HttpResponse, token: str
) -> None:
    get_token(request)
    response.set_cookie(
        COOKIE,
        token,
        max_age=store.config.grant_idle_seconds,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure() or store.config.public_url.startswith("https://"),
    )


def address_of(store: Store, request: HttpRequest) -> str:
    """A hash of the caller's network address. The address itself is never stored."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    # Each proxy appends the address that it saw. The caller may have made up the rest.
    if 0 < store.config.trusted_proxies <= len(forwarded):
        address = forwarded[-store.config.trusted_proxies].strip() or address
    return hash_address(store, address)


def hash_address(store: Store, address: str) -> str:
    return hashed(store.config.secret_key, _network(address))


def site_of(store: Store, request: HttpRequest) -> str:
    """The site's URL, for links."""
    return (store.config.public_url or request.build_absolute_uri("/")).rstrip("/")


def _network(address: str) -> str:
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    # One IPv6 customer holds a whole /64.
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
