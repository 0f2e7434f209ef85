"""Checks a launch. It needs no cookie, so it works in a frame where those are blocked."""

import secrets
import time
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any

import jwt
from django.core import signing
from mongoengine import BooleanField, DateTimeField, Document, NotUniqueError, StringField
from pydantic import ValidationError
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration
from pylti1p3.utils import add_param_to_url

from forkyard.errors import Forbidden
from forkyard.settings.config import HOUR, Config
from forkyard.storage.store import hashed
from tenants.connection import accounts_database, ensure_indexes, now, stored_as
from tenants.lti import platforms
from tenants.lti.calling import PlatformSession, failures_explained
from tenants.lti.claims import LTI, Message
from tenants.lti.platforms import Platform

LOGIN_SECONDS = 600
KEYS_CACHED_SECONDS = 300
AGAIN = "Go back to your course, and open the link again."
ASK_ADMIN = "Ask this site's admin to check the LMS's registration."


class BadLaunch(Forbidden):
    code = "bad_launch"


class Launch(Document):  # type: ignore[misc]
    """A launch that has been checked. It stays for an hour, which also makes a replay known."""

    id = StringField(primary_key=True)
    """The hash of its nonce."""
    ticket = StringField(required=True)
    """The hash of the secret that its pages carry."""
    browser = StringField(required=True)
    """The hash of the cookie that its login set."""
    platform = StringField(required=True)
    claims = StringField(required=True)
    entered = BooleanField(default=False)
    expires_at = DateTimeField(required=True)

    meta = stored_as("lti_launches", "ticket", {"fields": ["expires_at"], "expireAfterSeconds": 0})

    @property
    def made_at(self) -> datetime:
        made: datetime = self.expires_at - timedelta(seconds=HOUR)
        return made

    @cached_property
    def message(self) -> Message:
        return Message.model_validate_json(self.claims)


class _Token(MessageLaunch[Any, Any, Any, Any]):
    """The library's checks of a token. Its own checks of state and nonce need a cookie."""

    def __init__(self, text: str, registration: Registration) -> None:
        unused: Any = object()
        super().__init__(unused, unused, session_service=unused, cookie_service=unused)
        self._text, self._registration = text, registration
        self.set_auto_validation(False)
        # An LMS's clock may be a moment ahead, so the time of issue isn't compared.
        self.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp"]})

    def _get_request_param(self, key: str) -> str:
        return self._text


def login_url(config: Config, asked: Mapping[str, str], launch_url: str, browser: str) -> str:
    """Where the LMS is asked who this is."""
    wanted = {"issuer": asked.get("iss", "")}
    found = platforms.listed(
        config, **wanted | ({"client_id": c} if (c := asked.get("client_id")) else {})
    )
    if len(found) != 1 or not asked.get("login_hint"):
        raise BadLaunch(f"This site doesn't know the LMS that sent you. {ASK_ADMIN}")
    nonce, (platform,) = secrets.token_urlsafe(24), found
    state = signing.dumps([platform.id, nonce, hashed(browser)], salt="lti login")
    sent = {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    sent |= {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
    sent |= {"prompt": "none", "client_id": platform.client_id, "redirect_uri": launch_url}
    url: str = platform.login_url
    for name, value in (sent | {"state": state, "nonce": nonce}).items():
        url = add_param_to_url(url, name, value)
    return url


def accept(config: Config, state: str, id_token: str) -> str:
    """Check a launch, and return the ticket that stands for it."""
    try:
        platform_id, nonce, browser = signing.loads(state, salt="lti login", max_age=LOGIN_SECONDS)
    except signing.BadSignature:
        raise BadLaunch(f"This launch has expired, or didn't start here. {AGAIN}") from None
    platform, ticket = platforms.get(config, platform_id), secrets.token_urlsafe(32)
    claims = _signed_claims(platform, id_token)
    if claims.get("nonce") != nonce:
        raise BadLaunch(f"This launch answers another request. {AGAIN}")
    _check_parties(platform, claims)
    try:
        message = Message.of(claims)
    except (AttributeError, ValidationError):
        detail = "This launch names no course, or is of a kind that this site doesn't take."
        raise BadLaunch(f"{detail} Open Forkyard from inside a course.") from None
    launch = Launch(id=hashed(nonce), ticket=hashed(ticket), browser=browser, platform=platform.id)
    launch.claims = message.model_dump_json(by_alias=True)
    launch.expires_at = now() + timedelta(seconds=HOUR)
    with accounts_database(config):
        ensure_indexes(Launch)
        try:
            launch.save(force_insert=True)
        except NotUniqueError:
            raise BadLaunch(f"This launch has been used already. {AGAIN}") from None
    return ticket


def with_ticket(config: Config, ticket: str) -> Launch:
    with accounts_database(config):
        found: Launch | None = Launch.objects(ticket=hashed(ticket), expires_at__gt=now()).first()
    if found is None:
        raise BadLaunch(f"This launch has expired. {AGAIN}")
    return found


def use_up(config: Config, launch: Launch) -> None:
    """A launch signs one browser in, once."""
    with accounts_database(config):
        if not Launch.objects(id=launch.id, entered=False).update_one(entered=True):
            raise BadLaunch(f"This launch has been used already. {AGAIN}")


def _signed_claims(platform: Platform, id_token: str) -> dict[str, Any]:
    try:
        key_id = str(jwt.get_unverified_header(id_token).get("kid"))
        period = int(time.time() // KEYS_CACHED_SECONDS)
        published = _key_set(platform.keys_url, tuple(platform.origins), key_id, period)
        token = _Token(id_token, Registration().set_key_set(published))
        token.validate_jwt_format().validate_jwt_signature().validate_message()
    except (LtiException, jwt.PyJWTError, AttributeError, KeyError) as error:
        if isinstance(error.__cause__, jwt.ExpiredSignatureError):
            raise BadLaunch(f"This launch has expired. {AGAIN}") from None
        cause = str(error)[:200]
        detail = f"This is no launch that the LMS has signed ({cause}). {AGAIN} If that fails too:"
        raise BadLaunch(f"{detail} {ASK_ADMIN}") from None
    return dict(token.get_launch_data())


@lru_cache(maxsize=200)
def _key_set(url: str, origins: tuple[str, ...], _key_id: str, _period: int) -> Any:
    """Fetched again for a key that is new, as after the LMS has rotated its own."""
    with failures_explained(), PlatformSession(origins) as session:
        return {"keys": list(session.get(url).json()["keys"])}


def _check_parties(platform: Platform, claims: Mapping[str, Any]) -> None:
    own, audience = platform.client_id, claims.get("aud")
    audiences = audience if isinstance(audience, list) else [audience]
    party = claims.get("azp", own if len(audiences) == 1 else None)
    if claims.get("iss") != platform.issuer or own not in audiences or party != own:
        raise BadLaunch(f"This launch is meant for another tool. {ASK_ADMIN}")
    if (deployment := claims.get(f"{LTI}/claim/deployment_id")) not in platform.deployments:
        detail = f"The deployment “{str(deployment)[:255]}” is not registered here."
        raise BadLaunch(f"{detail} Ask this site's admin to add it to {platform.name}.")
