"""Dynamic registration: an LMS opens a link that an admin made, and the two trade settings."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from django.core import signing
from mongoengine import Document, StringField
from pylti1p3.exception import LtiServiceException

from forkyard.errors import Forbidden
from forkyard.kit.models import parse
from forkyard.settings.config import HOUR, Config
from forkyard.storage.store import hashed, new_id
from tenants.connection import accounts_database, stored_as
from tenants.lti import platforms
from tenants.lti.calling import PlatformSession, failures_explained
from tenants.lti.claims import LTI
from tenants.lti.platforms import Platform, PlatformSettings, origin_of
from tenants.lti.scores import SCOPES

_TOOL = f"{LTI}-tool-configuration"
_ROSTER = f"{LTI}-nrps/scope/contextmembership.readonly"


class UsedLink(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)

    meta = stored_as("lti_registrations")


def link_for(site: str, address: str) -> str:
    code = signing.dumps([origin_of(address), new_id()], salt="lti registration")
    return f"{site}/lti/register?{urlencode({'code': code})}"


def origin_in(code: str) -> str:
    """The LMS that the admin named. No other host is called, and no other may frame the page."""
    try:
        return str(signing.loads(code, salt="lti registration", max_age=HOUR)[0])
    except signing.BadSignature:
        detail = "This link is incomplete, or over an hour old. An admin makes one under LMS."
        raise Forbidden(detail, code="bad_link") from None


def register(config: Config, site: str, code: str, configuration_url: str, token: str) -> Platform:
    origin = origin_in(code)
    with accounts_database(config):
        if UsedLink.objects(id=hashed(code)):
            raise Forbidden("This link has been used. An admin can make another.", code="bad_link")
    if origin_of(configuration_url) != origin:
        raise Forbidden(f"This link is for {origin}. Paste it into that LMS.", code="bad_link")
    headers = {"Accept": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    with failures_explained(), PlatformSession([origin]) as session:
        offered = _read(session.get(configuration_url, headers=headers))
        agreed = _read(
            session.post(offered["registration_endpoint"], json=_tool(site), headers=headers)
        )
        deployment = agreed[_TOOL].get("deployment_id") or agreed.get("deployment_id")
        settings = {
            "name": urlsplit(origin).hostname,
            "issuer": offered["issuer"],
            "client_id": agreed["client_id"],
            "deployments": [str(deployment)] if deployment else [],
            "login_url": offered["authorization_endpoint"],
            "token_url": offered["token_endpoint"],
            "keys_url": offered["jwks_uri"],
            "addresses": [origin],
        }
    parsed = parse(PlatformSettings, settings)
    # Or one LMS could claim another's name, and then sign in as any of its people.
    if platforms.listed(config, id=platforms.id_of(parsed.issuer, parsed.client_id)):
        raise Forbidden("A platform with this issuer and client id is registered already.")
    with accounts_database(config):
        UsedLink(id=hashed(code)).save()
    return platforms.save(config, parsed)


def _read(response: Any) -> Any:
    if not response.ok:
        raise LtiServiceException("The registration failed.", response)
    return response.json()


def _tool(site: str) -> dict[str, Any]:
    launch = f"{site}/lti/launch"
    picking = {"type": "LtiDeepLinkingRequest", "target_link_uri": launch, "label": "Forkyard"}
    return {
        "application_type": "web",
        "client_name": "Forkyard",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": f"{site}/lti/login",
        "redirect_uris": [launch],
        "jwks_uri": f"{site}/lti/jwks",
        "scope": " ".join([*SCOPES, _ROSTER]),
        _TOOL: {
            "domain": urlsplit(site).netloc,
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [picking | {"placements": ["assignment_selection", "link_selection"]}],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }
