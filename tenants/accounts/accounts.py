"""Accounts: an email address, a password hash and a role. Access to sandboxes is by grants."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal

from django.contrib.auth.hashers import check_password, is_password_usable, make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.text import slugify
from mongoengine import DateTimeField, Document, IntField, NotUniqueError, Q, StringField

from forkyard.errors import BadInput, Conflict, Unauthenticated
from forkyard.settings.config import Config
from forkyard.storage.store import new_id
from tenants.connection import FORMAT_VERSION, accounts_database, ensure_indexes, now, stored_as

Role = Literal["member", "instructor", "admin"]


class Account(Document):  # type: ignore[misc]
    id = StringField(primary_key=True, default=new_id)
    format = IntField(default=FORMAT_VERSION)
    email = StringField(required=True, unique=True)
    password_hash = StringField(default=lambda: make_password(None))
    role = StringField(default="member")
    created_at = DateTimeField(default=now)
    unfinished_link = StringField()
    """The hash of the link that set its password, until that request has signed its owner in."""

    meta = stored_as("accounts")

    @property
    def invited(self) -> bool:
        """Whether its owner has yet to choose a password."""
        return not is_password_usable(self.password_hash)

    @property
    def teaches(self) -> bool:
        return self.role in ("instructor", "admin")


class WrongCredentials(Unauthenticated):
    code = "wrong_credentials"
    detail = "The email address or the password is wrong."


def normal_email(email: str) -> str:
    return unicodedata.normalize("NFKC", email).strip().lower()


def checked_email(email: str) -> str:
    email = normal_email(email)
    _check("email", lambda: validate_email(email))
    return email


def checked_hash(password: str, email: str, field: str = "password") -> str:
    """The hash of a password that the validators accept for this address."""
    _check(field, lambda: validate_password(password, _Owner(email)))  # type: ignore[arg-type]
    return make_password(password)


def find(config: Config, account_id: str) -> Account | None:
    with accounts_database(config):
        account: Account | None = Account.objects(id=account_id).first()
    return account


def with_email(config: Config, email: str) -> Account | None:
    with accounts_database(config):
        account: Account | None = Account.objects(email=email).first()
    return account


def emails_of(config: Config, ids: Iterable[str]) -> dict[str, str]:
    with accounts_database(config):
        return dict(Account.objects(id__in=list(ids)).scalar("id", "email"))


def search(config: Config, text: str, skip: int, limit: int) -> list[Account]:
    """Find accounts by part of an address, or by id or role."""
    text = normal_email(text)
    with accounts_database(config):
        found = Account.objects(Q(email__contains=text) | Q(id=text) | Q(role=text))
        return list(found.order_by("email").skip(skip).limit(limit))


def create(config: Config, email: str, **fields: str) -> Account | None:
    """Create an account. Returns None if the address has one already."""
    with accounts_database(config):
        ensure_indexes(Account)
        try:
            account: Account = Account(email=email, **fields).save(force_insert=True)
        except NotUniqueError:
            return None
    return account


def without_address(config: Config, account_id: str, name: str, source: str) -> Account:
    """The account of someone whose address is unproven, made if need be. No mail can reach it."""
    email = f"{slugify(name)[:40] or 'person'}.{account_id}@{source}.invalid"
    account = (
        find(config, account_id) or create(config, email, id=account_id) or find(config, account_id)
    )
    if account is None:
        raise Conflict("This account has just been deleted. Try again.")
    return account


def replace_hash(config: Config, account: Account, new_hash: str, **fields: str) -> bool:
    """Set the password's hash. Returns False if it has changed since the account was read."""
    with accounts_database(config):
        unchanged = {"password_hash": account.password_hash}
        return bool(account.modify(unchanged, password_hash=new_hash, **fields))


def is_resuming(account: Account, link: str, password: str) -> bool:
    """Whether this repeats a request that set the password and was then cut short."""
    return account.unfinished_link == link and check_password(password, account.password_hash)


def finish_link(config: Config, account: Account) -> None:
    with accounts_database(config):
        Account.objects(id=account.id).update_one(unset__unfinished_link=True)


def authenticate(config: Config, email: str, password: str) -> Account:
    """An unknown address takes as long to refuse as a wrong password."""
    account = with_email(config, email)
    if account is None or account.invited:
        make_password(password)
        raise WrongCredentials

    def upgrade_hash(raw: str) -> None:
        replace_hash(config, account, make_password(raw))

    if not check_password(password, account.password_hash, upgrade_hash):
        raise WrongCredentials
    return account


def has_admin(config: Config, *, besides: Account | None = None) -> bool:
    with accounts_database(config):
        return any(each != besides and not each.invited for each in Account.objects(role="admin"))


def set_role(config: Config, account: Account, role: Role) -> None:
    """Change the role. It checks twice, so two admins who demote each other can't both succeed."""
    before = account.role
    demotes = before == "admin" and role != "admin"
    last = Conflict("This is the only admin. Make another first.", code="last_admin")
    with accounts_database(config):
        if demotes and not has_admin(config, besides=account):
            raise last
        account.modify(role=role)
        if demotes and not has_admin(config):
            account.modify(role=before)
            raise last


class _Owner:
    """As much of a user as Django's similarity validator looks at."""

    def __init__(self, email: str) -> None:
        self.email = email
        self._meta = self

    def get_field(self, _name: str) -> "_Owner":
        return self

    verbose_name = "email address"


def _check(field: str, validate: Callable[[], None]) -> None:
    try:
        validate()
    except ValidationError as error:
        detail = " ".join(error.messages)
        raise BadInput(detail, errors=[{"field": field, "detail": detail}]) from None
