"""Links that set a password: for signing up, for a forgotten one, and for invitations.

Only the mailbox learns whether an address has an account. A link is signed together with the
hash that it replaces, so it works once.
"""

from datetime import datetime, timedelta

from django.core import signing

from forkyard.errors import NotFound
from forkyard.sandbox import rates
from forkyard.sandbox.store import Store, hashed
from forkyard.settings.config import Config
from tenants import accounts, mail, sessions
from tenants.accounts import Account
from tenants.connection import now
from tenants.records import Link

_SALT = "password link"
_UNASKED = "If you didn't ask for this, ignore it: nothing has changed."


class BadLink(NotFound):
    def __init__(self) -> None:
        detail = "This link is incomplete, has expired or has been used. Ask for a new one."
        super().__init__(detail, code="bad_link")


def offer(store: Store, site: str, email: str, *, signing_up: bool) -> None:
    config, email = store.config, accounts.checked_email(email)
    rates.spend(store, "mails to one address", email, config.mails_per_minute)
    account = accounts.with_email(config, email)
    link = _link(config, site, email, account, config.password_link_seconds)
    if account:
        subject = "Set a new Forkyard password"
        lead = "This address has an account. To give it a new password, open:"
    elif signing_up:
        subject, lead = "Finish your Forkyard account", "To choose your password, open:"
    else:
        subject = "This address has no Forkyard account"
        lead = "There is no password to reset. To make an account instead, open:"
    mail.send(config, email, subject, f"{_text(lead, link)} {_UNASKED}")


def invite(config: Config, site: str, account: Account) -> Link:
    link = _link(config, site, account.email, account, config.invitation_seconds)
    lead = f"An admin has made you an account, as {account.role}. To choose your password, open:"
    mail.send(config, account.email, "Your Forkyard account", _text(lead, link))
    return link


def redeem(store: Store, code: str, password: str) -> Account:
    """Make the account, or give it a new password and shut out whoever knew the old one."""
    config = store.config
    try:
        email, stamp, expires_at = signing.loads(code, key=config.secret_key, salt=_SALT)
    except signing.BadSignature:
        raise BadLink from None
    account = accounts.with_email(config, email)
    if stamp != _stamp(account) or now() > datetime.fromisoformat(expires_at):
        raise BadLink
    new_hash = accounts.checked_hash(password, email)
    if account is None:
        if created := accounts.create(config, email, password_hash=new_hash):
            return created
    else:
        # Before as well as after, so that the graph's absence can't leave an old session alive.
        sessions.revoke_all(store, account.id)
        if accounts.replace_hash(config, account, new_hash):
            sessions.revoke_all(store, account.id)
            return account
    raise BadLink


def _link(config: Config, site: str, email: str, account: Account | None, seconds: int) -> Link:
    expires_at = now() + timedelta(seconds=seconds)
    signed = [email, _stamp(account), expires_at.isoformat()]
    code = signing.dumps(signed, key=config.secret_key, salt=_SALT)
    return Link.to(site, "password", code, expires_at)


def _stamp(account: Account | None) -> str:
    return hashed(account.password_hash)[:16] if account else ""


def _text(lead: str, link: Link) -> str:
    return f"{lead}\n\n{link.url}\n\nIt works once, until {link.expires_at:%d %B %Y, %H:%M} UTC."
