"""The token that a request carries, as a bearer or in the cookie. It is parsed once."""

from typing import NamedTuple

from django.http import HttpRequest, parse_cookie

COOKIE = "forkyard"
TOKEN_KEY = "forkyard.token"
"""Where the parsed token is kept, in the ASGI scope and then in `request.META`."""


class RequestToken(NamedTuple):
    value: str
    is_bearer: bool

    @classmethod
    def parse(cls, authorization: str, cookies: str) -> "RequestToken":
        # Another scheme, such as a proxy's Basic, is not ours, and leaves the cookie in force.
        if authorization.lower().startswith("bearer "):
            return cls(authorization.partition(" ")[2].strip(), is_bearer=True)
        return cls(parse_cookie(cookies).get(COOKIE, ""), is_bearer=False)

    @classmethod
    def of(cls, request: HttpRequest) -> "RequestToken":
        meta = request.META
        if TOKEN_KEY not in meta:
            sent = (meta.get(name, "") for name in ("HTTP_AUTHORIZATION", "HTTP_COOKIE"))
            meta[TOKEN_KEY] = cls.parse(*sent)
        token: RequestToken = meta[TOKEN_KEY]
        return token
