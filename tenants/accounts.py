"""Signing up and signing in. What an account may reach is a grant, kept in the graph."""

import secrets
import unicodedata
from datetime import UTC, datetime

from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from mongoengine import DateTimeField, Document, IntField, NotUniqueError, StringField

from forkyard.errors import BadInput, Conflict, NotFound, Unauthenticated
from forkyard.settings.config import Config
from tenants.connection import accounts_database

FORMAT_VERSION = 1


class Account(Document):  # type: ignore[misc]
    id = StringField(primary_key=True, default=lambda: secrets.token_hex(12))
    format = IntField(default=FORMAT_VERSION)
    email = StringField(required=True, unique=True)
    password_hash = StringField(required=True)
    created_at = DateTimeField(default=lambda: datetime.now(UTC))

    meta = {"collection": "accounts", "strict": False, "auto_create_index": False}


def normal_email(email: str) -> str:
    return unicodedata.normalize("NFKC", email).strip().lower()


def sign_up(config: Config, email: str, password: str) -> str:
    """The new account's id."""
    email = normal_email(email)
    for field, check, value in (
        ("email", validate_email, email),
        ("password", validate_password, password),
    ):
        try:
            check(value)
        except ValidationError as error:
            detail = " ".join(error.messages)
            raise BadInput(detail, errors=[{"field": field, "detail": detail}]) from None
    with accounts_database(config):
        # Each time, since dropping the database drops the index that keeps addresses unique.
        Account.ensure_indexes()
        account = Account(email=email, password_hash=make_password(password))
        try:
            account.save(force_insert=True)
        except NotUniqueError:
            raise Conflict("This address has an account. Sign in.", code="email_taken") from None
    return str(account.id)


def sign_in(config: Config, email: str, password: str) -> str:
    """The account's id. An unknown address takes as long to refuse as a wrong password."""
    with accounts_database(config):
        account = Account.objects(email=normal_email(email)).first()

        def upgrade_hash(raw: str) -> None:
            account.update(password_hash=make_password(raw))

        if account is None:
            make_password(password)
        elif check_password(password, account.password_hash, upgrade_hash):
            return str(account.id)
    raise Unauthenticated("The email address or the password is wrong.", code="wrong_credentials")


def email_of(config: Config, account_id: str) -> str:
    with accounts_database(config):
        account = Account.objects(id=account_id).first()
    if account is None:
        raise NotFound("This account no longer exists. Your sandboxes still work.")
    return str(account.email)
