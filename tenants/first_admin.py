"""The operator's two ways to make an admin: a link that `serve` prints, and `createadmin`."""

import secrets
from http import HTTPStatus

from mongoengine import Document, StringField

from forkyard.errors import NotFound
from forkyard.sandbox.store import Store, hashed
from forkyard.settings.config import Config
from tenants import accounts, audit, sessions
from tenants.accounts import Account
from tenants.connection import accounts_database, stored_as


class SetupCode(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    """The code's hash."""

    meta = stored_as("setup_codes")


def offer(config: Config) -> str | None:
    """A code in place of any earlier one, unless the site has an admin."""
    code = secrets.token_urlsafe(24)
    with accounts_database(config):
        SetupCode.objects.delete()
        if accounts.has_admin(config):
            return None
        SetupCode(id=hashed(code)).save()
    return code


def redeem(store: Store, code: str, email: str, password: str) -> Account:
    email = accounts.checked_email(email)
    password_hash = accounts.checked_hash(password, email)
    with accounts_database(store.config):
        if accounts.has_admin(store.config) or not SetupCode.objects(id=hashed(code)).delete():
            detail = "This link has been used or replaced. `./run createadmin` also makes an admin."
            raise NotFound(detail, code="bad_link")
    return make_admin(store, email, password_hash, "create_first_admin")


def make_admin(store: Store, email: str, password_hash: str, action: str) -> Account:
    """An account that exists is promoted, gets this password, and is signed out everywhere."""
    config = store.config
    entry = audit.begin(config, audit.OPERATOR, action, "accounts")
    accounts.create(config, email)
    account = accounts.with_email(config, email)
    assert account is not None
    sessions.revoke_all(store, account.id)
    with accounts_database(config):
        account.modify(role="admin", password_hash=password_hash)
    audit.finish(config, entry, HTTPStatus.CREATED, {"account": account.id})
    return account
