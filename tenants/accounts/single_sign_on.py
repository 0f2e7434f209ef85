"""Signing in through the operator's OpenID Connect provider."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from joserfc.errors import JoseError
from mongoengine import Document, IntField, NotUniqueError, StringField

from forkyard.errors import Forbidden, NotFound, Unavailable
from forkyard.settings.config import Config
from forkyard.storage.store import hashed
from tenants.accounts import accounts
from tenants.accounts.accounts import Account
from tenants.connection import FORMAT_VERSION, accounts_database, ensure_indexes, stored_as

TIMEOUT_SECONDS = 10


class Identity(Document):  # type: ignore[misc]
    """A person as the provider knows them. Their address may change, and this doesn't."""

    id = StringField(primary_key=True)
    format = IntField(default=FORMAT_VERSION)
    issuer = StringField(required=True)
    account = StringField(required=True, unique_with="issuer")
    name = StringField(default="")
    email = StringField(default="")
    """Empty unless the provider has verified it."""

    meta = stored_as("identities")


class SignOnFailed(Forbidden):
    code = "sign_on_failed"


def begin(config: Config, callback_url: str) -> dict[str, str]:
    """The provider's `url`, and the secrets that the browser must bring back."""
    with _provider(config) as provider:
        return dict(provider.create_authorization_url(callback_url))


def finish(config: Config, callback_url: str, code: str, begun: Mapping[str, str]) -> Account:
    with _provider(config) as provider:
        token = provider.fetch_access_token(
            callback_url, code=code, code_verifier=begun["code_verifier"]
        )
        if "id_token" not in token:
            raise SignOnFailed("The provider didn't say who you are.")
        wanted = {
            "iss": {"essential": True, "value": provider.load_server_metadata()["issuer"]},
            "aud": {"essential": True, "value": config.sso_client_id},
        }
        claims = dict(provider.parse_id_token(token, begun["nonce"], claims_options=wanted))
        # A provider may keep the address out of the token.
        if "email" not in claims and "userinfo_endpoint" in provider.load_server_metadata():
            more = provider.userinfo(token=token)
            claims |= more if more.get("sub") == claims["sub"] else {}
    return _account_for(config, claims)


def identity_of(config: Config, account_id: str) -> Identity | None:
    with accounts_database(config):
        found: Identity | None = Identity.objects(
            account=account_id, issuer=config.sso_issuer
        ).first()
    return found


def forget(config: Config, account_id: str) -> None:
    with accounts_database(config):
        Identity.objects(account=account_id).delete()


def _account_for(config: Config, claims: Mapping[str, Any]) -> Account:
    verified = claims.get("email_verified") in (True, "true") and claims.get("email")
    email = accounts.checked_email(str(claims["email"])) if verified else ""
    domains = [each.lower().lstrip("@") for each in config.sso_domains]
    if domains and email.rpartition("@")[2] not in domains:
        raise SignOnFailed(f"This site admits only verified addresses at {', '.join(domains)}.")
    own_id = hashed("identity", config.sso_issuer, str(claims["sub"]))[:24]
    name = " ".join(str(claims.get("name") or "").split())[:80]
    with accounts_database(config):
        ensure_indexes(Identity)
        known = Identity.objects(id=own_id).first()
        account = accounts.find(config, known.account) if known else None
        if account is None and email:
            account = accounts.create(config, email) or accounts.with_email(config, email)
        account = account or accounts.without_address(config, own_id, name, "sso")
        try:
            Identity(
                id=own_id, issuer=config.sso_issuer, account=account.id, name=name, email=email
            ).save()
        except NotUniqueError:
            # An address can pass to a new person, who must not get the last one's account.
            detail = "This address belongs to the account of someone else at the provider."
            raise SignOnFailed(f"{detail} Ask this site's admin.") from None
    return account


@contextmanager
def _provider(config: Config) -> Iterator[Any]:
    if not config.sso_issuer:
        raise NotFound("This site has no single sign-on.")
    try:
        yield _client(config.sso_issuer, config.sso_client_id, config.sso_client_secret)
    except requests.RequestException as error:
        detail = "The sign-on provider can't be reached just now. Seats and sandboxes still work."
        raise Unavailable(detail, code="provider_down") from error
    except (AuthlibBaseError, JoseError, ValueError) as error:
        raise SignOnFailed(f"Signing on failed ({str(error)[:200]}). Try again.") from error


@cache
def _client(issuer: str, client_id: str, secret: str) -> Any:
    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret or None,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
