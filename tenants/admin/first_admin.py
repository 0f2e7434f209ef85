"""The operator's two ways to make an admin: a link that `serve` prints, and `createadmin`."""

import secrets
from http import HTTPStatus

from mongoengine import Document, QuerySet, StringField

from forkyard.errors import NotFound
from forkyard.settings.config import Config
from forkyard.storage.store import Store, hashed
from tenants.accounts import accounts, sessions
from tenants.accounts.accounts import Account
from tenants.admin import audit
from tenants.connection import accounts_database, stored_as


class SetupCode(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    """The code's hash."""
    used_for = StringField()
    """A hash of the address that it was used with, so that the request can be repeated."""

    meta = stored_as("setup_codes")


class BadSetupLink(NotFound):
    code = "bad_link"
    detail = "This link has been used or replaced. `./run createadmin` also makes an admin."


def new_setup_code(config: Config) -> str | None:
    """Make a code that replaces any earlier one. Returns None if the site has an admin."""
    code = secrets.token_urlsafe(24)
    with accounts_database(config):
        SetupCode.objects.delete()
        if accounts.has_admin(config):
            return None
        SetupCode(id=hashed(code)).save()
    return code


def check(config: Config, code: str, email: str, password: str) -> None:
    """Refuse what `redeem` would, and use nothing up."""
    if _resumed(config, code, email, password):
        return
    with accounts_database(config):
        if accounts.has_admin(config) or not _usable(code, email):
            raise BadSetupLink


def redeem(store: Store, code: str, email: str, password: str) -> Account:
    """Call `accounts.finish_link` once the admin is signed in."""
    if account := _resumed(store.config, code, email, password):
        return account
    password_hash = accounts.checked_hash(password, email)
    with accounts_database(store.config):
        usable = _usable(code, email)
        if accounts.has_admin(store.config) or not usable.update_one(used_for=hashed(code, email)):
            raise BadSetupLink
    return make_admin(store, email, password_hash, "create_first_admin", link=hashed(code))


def _usable(code: str, email: str) -> QuerySet:
    return SetupCode.objects(id=hashed(code), used_for__in=[None, hashed(code, email)])


def _resumed(config: Config, code: str, email: str, password: str) -> Account | None:
    account = accounts.with_email(config, email)
    return account if account and accounts.is_resuming(account, hashed(code), password) else None


def make_admin(
    store: Store, email: str, password_hash: str, action: str, *, link: str | None = None
) -> Account:
    """An account that exists is promoted, gets this password, and is signed out everywhere."""
    config = store.config
    entry = audit.begin(config, audit.OPERATOR, action, "accounts")
    accounts.create(config, email)
    account = accounts.with_email(config, email)
    assert account is not None
    sessions.revoke_all(store, account.id)
    with accounts_database(config):
        account.modify(role="admin", password_hash=password_hash, unfinished_link=link)
    audit.finish(config, entry, HTTPStatus.CREATED, {"account": account.id})
    return account
