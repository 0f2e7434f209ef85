"""The LMSs that an admin has registered, and the keys with which this site signs for them."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

from mongoengine import DateTimeField, Document, IntField, ListField, NotUniqueError, StringField
from pydantic import AfterValidator, Field, StringConstraints
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from forkyard.errors import Conflict, NotFound
from forkyard.kit.models import Arguments, Text
from forkyard.settings.config import Config
from forkyard.storage.store import hashed
from tenants.connection import FORMAT_VERSION, accounts_database, now, stored_as

MAX_PLATFORMS = 100
KEYS_KEPT = 2
_LOOPBACK = "localhost", "127.0.0.1"


def origin_of(url: str) -> str:
    """Empty unless it is fit for a header: https, or http on loopback, with a plain host."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
        plain = host.isascii() and host.replace(".", "").replace("-", "").isalnum()
        safe = parts.scheme == "https" or (parts.scheme == "http" and host in _LOOPBACK)
        # Parsers disagree on where the host is in an address with a user name or a backslash.
        if plain and safe and not {"@", "\\"} & set(parts.netloc):
            usual = port in (None, 443 if parts.scheme == "https" else 80)
            return f"{parts.scheme}://{host}" + ("" if usual else f":{port}")
    return ""


def _checked(url: str) -> str:
    if not origin_of(url):
        raise ValueError("give a whole address that starts with https://")
    return url


Address = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_checked)
]


class PlatformSettings(Arguments):
    name: Text
    issuer: Text
    client_id: Text
    deployments: list[Text] = Field([], max_length=500, description="A launch must name one.")
    login_url: Address = Field(description="Its authorization endpoint.")
    token_url: Address
    keys_url: Address
    audience: Text | None = Field(None, description="Of token requests, if not `token_url`.")
    addresses: list[Address] = Field([], max_length=20, description="Its other hosts.")


class Platform(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    format = IntField(default=FORMAT_VERSION)
    name = StringField(required=True)
    issuer = StringField(required=True)
    client_id = StringField(required=True)
    deployments = ListField(StringField())
    login_url = StringField(required=True)
    token_url = StringField(required=True)
    keys_url = StringField(required=True)
    audience = StringField()
    addresses = ListField(StringField())

    meta = stored_as("lti_platforms")

    @property
    def origins(self) -> list[str]:
        """The only places that the server calls for it, and that may frame its pages."""
        return origins_of([self.login_url, self.token_url, self.keys_url, *self.addresses])


class ToolKey(Document):  # type: ignore[misc]
    id = IntField(primary_key=True)
    private = StringField(required=True)
    public = StringField(required=True)
    created_at = DateTimeField(default=now)

    meta = stored_as("lti_keys")


def origins_of(urls: Iterable[str]) -> list[str]:
    return sorted(set(map(origin_of, urls)) - {""})


def listed(config: Config, **wanted: str) -> list[Platform]:
    with accounts_database(config):
        return list(Platform.objects(**wanted).order_by("name", "id"))


def get(config: Config, platform_id: str) -> Platform:
    for platform in listed(config, id=platform_id):
        return platform
    raise NotFound("This platform is not registered here.", code="unknown_platform")


def id_of(issuer: str, client_id: str) -> str:
    """The same if it is registered again, so that its people keep their accounts and seats."""
    return hashed("platform", issuer, client_id)[:24]


def save(config: Config, settings: PlatformSettings) -> Platform:
    platform = Platform(id=id_of(settings.issuer, settings.client_id), **dict(settings))
    with accounts_database(config):
        if Platform.objects(id__ne=platform.id).count() >= MAX_PLATFORMS:
            detail = f"A site has at most {MAX_PLATFORMS} platforms."
            raise Conflict(detail, code="too_many_platforms")
        Platform._get_collection().replace_one(
            {"_id": platform.id}, platform.to_mongo(), upsert=True
        )
    return platform


def keys(config: Config) -> list[ToolKey]:
    """Newest first. The first signs, and the one before it is still published."""
    with accounts_database(config):
        found = list(ToolKey.objects.order_by("-id"))
    return found or rotate_key(config, after=0)


def rotate_key(config: Config, after: int) -> list[ToolKey]:
    """Make the key that follows this one, unless it exists. A repeat makes no other."""
    private, public = generate_key_pair(2048)
    with accounts_database(config):
        if after == max(ToolKey.objects.scalar("id"), default=0):
            with suppress(NotUniqueError):
                ToolKey(id=after + 1, private=private, public=public).save(force_insert=True)
            ToolKey.objects(id__lte=after + 1 - KEYS_KEPT).delete()
        return list(ToolKey.objects.order_by("-id"))


def registration_of(config: Config, platform: Platform) -> Registration:
    key, registration = keys(config)[0], Registration()
    registration.set_issuer(platform.issuer).set_client_id(platform.client_id)
    registration.set_auth_token_url(platform.token_url).set_auth_audience(platform.audience)
    return registration.set_tool_private_key(key.private).set_tool_public_key(key.public)
