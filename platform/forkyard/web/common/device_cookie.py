"""The cookie that marks a browser as one that has signed in to an account. It grants nothing.

A mark names nobody. It is signed together with the password's hash, so a new password ends it.
"""

import hmac
import re

from django.http import HttpRequest, HttpResponse

from forkyard.settings.config import Config
from forkyard.storage.store import hashed, new_id
from tenants.accounts.accounts import Account

COOKIE = "forkyard_device"
# A shared computer is known to its latest few users.
MARKS_KEPT = 10

_MARK = re.compile(r"[0-9a-f]{24}\.[0-9a-f]{32}")


def known_to(config: Config, request: HttpRequest, account: Account) -> str | None:
    """The browser's mark for this account, if it has one."""
    for mark in _marks(request):
        if hmac.compare_digest(mark, _mark(config, account, mark.partition(".")[0])):
            return mark
    return None


def remember(
    config: Config, request: HttpRequest, response: HttpResponse, account: Account
) -> None:
    own = known_to(config, request, account) or _mark(config, account, new_id())
    marks = list(dict.fromkeys([own, *_marks(request)]))[:MARKS_KEPT]
    response.set_cookie(
        COOKIE,
        "|".join(marks),
        max_age=config.known_device_seconds,
        path="/api/v1/",
        httponly=True,
        samesite="Strict",
        secure=request.is_secure() or config.public_url.startswith("https://"),
    )


def _marks(request: HttpRequest) -> list[str]:
    return _MARK.findall(request.COOKIES.get(COOKIE, ""))[:MARKS_KEPT]


def _mark(config: Config, account: Account, device: str) -> str:
    signed = hashed("known device", device, account.id, account.password_hash)
    mac = hmac.digest(config.secret_key.encode(), signed.encode(), "sha256")
    return f"{device}.{mac.hex()[:32]}"
