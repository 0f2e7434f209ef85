"""Links that set a password: for signing up, for a forgotten one, and for invitations.

Only the mailbox learns whether an address has an account. A link is signed together with the
hash that it replaces, so it works once. A link for signing up replaces none, so deleting an
account leaves a note that ends every link that its address was sent before.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.contrib.auth.hashers import make_password
from django.core import signing
from mongoengine import DateTimeField, Document, StringField

from forkyard.errors import Conflict, NotFound, Unavailable
from forkyard.settings.config import Config
from forkyard.storage import rates
from forkyard.storage.store import Store, hashed
from tenants import deadlines, mail
from tenants.accounts import accounts, sessions
from tenants.accounts.accounts import Account
from tenants.accounts.records import AccountRecord, Invited, Link
from tenants.connection import accounts_database, now, stored_as

_SALT = "password link"
_IGNORE_THIS = "If you didn't ask for this, ignore it: nothing has changed."


class LinkCutoff(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    """A keyed hash of the address."""
    at = DateTimeField(required=True)

    meta = stored_as("link_cutoffs")


@dataclass(frozen=True)
class CheckedLink:
    id: str
    email: str
    account: Account | None
    resumed: bool
    """Whether the link has set the password already, in a request that was cut short."""


class BadLink(NotFound):
    code = "bad_link"
    detail = "This link is incomplete, expired, used or replaced. Ask for a new one."


def send_link(store: Store, site: str, email: str, *, signing_up: bool) -> None:
    config, email = store.config, accounts.checked_email(email)
    rates.spend(store, "mails to one address", email, config.mails_per_minute)
    account = accounts.with_email(config, email)
    link = link_for(config, site, email, account, config.password_link_seconds)
    if account:
        subject = "Set a new Forkyard password"
        lead = "This address has an account. To give it a new password, open:"
    elif signing_up:
        subject, lead = "Finish your Forkyard account", "To choose your password, open:"
    else:
        subject = "This address has no Forkyard account"
        lead = "There is no password to reset. To make an account instead, open:"
    mail.send(config, email, subject, f"{_text(lead, link)} {_IGNORE_THIS}")


def invite(config: Config, site: str, account: Account) -> Invited:
    """Mail an invitation. A new unusable hash makes every earlier link stop working."""
    if not account.invited or not accounts.replace_hash(config, account, make_password(None)):
        raise Conflict("This address has an account. Change its role.", code="email_taken")
    link = link_for(config, site, account.email, account, config.invitation_seconds)
    lead = f"An admin has made you an account, as {account.role}. To choose your password, open:"
    taken = False
    with suppress(Unavailable), mail.sender(config) as send:
        taken = send(account.email, "Your Forkyard account", _text(lead, link))
    outcome: Literal["sent", "printed"] = "sent" if config.smtp_url else "printed"
    return Invited(
        account=AccountRecord.of(account), link=link, mail=outcome if taken else "refused"
    )


def check(store: Store, code: str, password: str) -> CheckedLink:
    """Check a link without using it up."""
    config = store.config
    try:
        email, stamp, expires, *issued = signing.loads(code, key=config.secret_key, salt=_SALT)
    except signing.BadSignature:
        raise BadLink from None
    expires_at = datetime.fromisoformat(expires)
    # A link of format 1 doesn't say when it was made.
    lifetime = timedelta(seconds=config.password_link_seconds)
    issued_at = datetime.fromisoformat(issued[0]) if issued else expires_at - lifetime
    if deadlines.has_passed(store, issued_at, expires_at):
        raise BadLink
    account = accounts.with_email(config, email)
    resumed = account is not None and accounts.is_resuming(account, hashed(code), password)
    with accounts_database(config):
        ended = not stamp and LinkCutoff.objects(id=_key(config, email), at__gte=issued_at)
        if ended or not (resumed or stamp == _stamp(account)):
            raise BadLink
    return CheckedLink(hashed(code), email, account, resumed)


def redeem(store: Store, link: CheckedLink, password: str) -> Account:
    """Make the account, or give it a new password and shut out whoever knew the old one.

    Call `accounts.finish_link` once its owner is signed in.
    """
    config, account = store.config, link.account
    if account and link.resumed:
        sessions.revoke_all(store, account.id)
        return account
    new_hash = accounts.checked_hash(password, link.email)
    if account is None:
        made = accounts.create(config, link.email, password_hash=new_hash, unfinished_link=link.id)
        if made:
            return made
    else:
        # Before as well as after, so that the graph's absence can't leave an old session alive.
        sessions.revoke_all(store, account.id)
        if accounts.replace_hash(config, account, new_hash, unfinished_link=link.id):
            sessions.revoke_all(store, account.id)
            return account
    raise BadLink


def revoke_all(store: Store, email: str) -> None:
    """End every link that was sent to an address, when its account is deleted."""
    with accounts_database(store.config):
        LinkCutoff(id=_key(store.config, email), at=now()).save()
        lifetime = timedelta(seconds=store.config.password_link_seconds)
        for old in LinkCutoff.objects(at__lt=now() - lifetime):
            if deadlines.has_passed(store, old.at, old.at + lifetime):
                LinkCutoff.objects(id=old.id, at=old.at).delete()


def _key(config: Config, email: str) -> str:
    return hashed(config.secret_key, email)


def link_for(config: Config, site: str, email: str, account: Account | None, seconds: int) -> Link:
    issued_at = now()
    expires_at = issued_at + timedelta(seconds=seconds)
    signed = [email, _stamp(account), expires_at.isoformat(), issued_at.isoformat()]
    code = signing.dumps(signed, key=config.secret_key, salt=_SALT)
    return Link.to(site, "password", code, expires_at)


def _stamp(account: Account | None) -> str:
    return hashed(account.password_hash)[:16] if account else ""


def _text(lead: str, link: Link) -> str:
    return f"{lead}\n\n{link.url}\n\nIt works once, until {link.expires_at:%d %B %Y, %H:%M} UTC."
