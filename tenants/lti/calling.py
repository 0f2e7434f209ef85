"""Calls to an LMS. Each goes to a registered host, whatever a message or a redirect says."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import requests
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from requests.utils import parse_header_links

from forkyard.errors import Unavailable
from tenants.lti.platforms import origin_of

TIMEOUT_SECONDS = 10
MAX_PAGES = 500
_WORTH_REPEATING = 401, 408, 409, 425, 429


class PlatformFailed(Unavailable):
    code = "platform_failed"

    def __init__(self, detail: str, *, refused: bool) -> None:
        super().__init__(detail)
        self.refused = refused
        """It answered, and would answer the same again."""


class PlatformSession(requests.Session):
    def __init__(self, origins: Collection[str]) -> None:
        super().__init__()
        self._origins = origins
        self.headers["User-Agent"] = "Forkyard"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if (origin := origin_of(request.url or "")) not in self._origins:
            raise PlatformFailed(
                f"{origin or 'An address without https'} is not registered for this LMS. An admin "
                "can add it to the platform's other hosts.",
                refused=True,
            )
        return super().send(request, **options | {"timeout": TIMEOUT_SECONDS})


class Connector(ServiceConnector):
    def __init__(self, registration: Registration, session: PlatformSession) -> None:
        super().__init__(registration, session)
        self._tokens: dict[str, tuple[str, float]] = {}
        self._pages = 0

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, until = self._tokens.get(scope_key, (None, 0))
        return token if time.monotonic() < until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in) - 30

    def make_service_request(
        self, scopes: Sequence[str], url: str, **options: Any
    ) -> TServiceConnectorResponse:
        options["case_insensitive_headers"] = True
        reply = super().make_service_request(scopes, url, **options)
        # The library misses rel=next without quotes, and a roster cut short would drop people.
        links = parse_header_links(reply["headers"].get("link", ""))
        reply["next_page_url"] = next((k["url"] for k in links if k.get("rel") == "next"), None)
        self._pages += bool(reply["next_page_url"])
        if self._pages > MAX_PAGES:
            raise PlatformFailed(f"The LMS gave over {MAX_PAGES} pages.", refused=True)
        return reply


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        yield
    except LtiServiceException as error:
        status, said = error.response.status_code, " ".join(error.response.text.split())[:200]
        refused = 400 <= status < 500 and status not in _WORTH_REPEATING
        raise PlatformFailed(f"The LMS answered {status}: {said}", refused=refused) from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise PlatformFailed("The LMS could not be reached.", refused=False) from error
    except LtiException as error:
        raise PlatformFailed(f"The LMS doesn't allow it: {error}", refused=True) from error
    except (requests.RequestException, AttributeError, LookupError, TypeError, ValueError) as error:
        raise PlatformFailed("The LMS's answer could not be read.", refused=False) from error
