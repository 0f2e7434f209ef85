"""Accounts, their sessions and mailed links, as callers see them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from forkyard.kit.models import Arguments, Data, copied
from tenants.accounts.accounts import Account, Role

Password = Annotated[str, StringConstraints(min_length=1, max_length=1024)]


class EmailAddress(Arguments):
    email: Annotated[str, StringConstraints(min_length=1, max_length=254)]


class Credentials(EmailAddress):
    password: Password


class Link(Data):
    url: str
    code: str
    expires_at: datetime

    @classmethod
    def to(cls, site: str, page: str, code: str, expires_at: datetime) -> "Link":
        # A fragment never reaches a server's log or a Referer header.
        return cls(url=f"{site}/{page}#{code}", code=code, expires_at=expires_at)


class AccountRecord(Data):
    id: str
    email: str
    role: Role
    invited: bool = Field(description="Its owner has yet to choose a password.")
    created_at: datetime

    @classmethod
    def of(cls, account: Account) -> "AccountRecord":
        return copied(cls, account)


class AccountEntry(AccountRecord):
    owner: str = Field(description="How sandboxes and blocks name it.")
    blocked: bool


class Invited(Data):
    account: AccountRecord
    link: Link
    mail: Literal["sent", "refused", "printed"] = Field(
        description="It is printed on the console of a site that has no mail server."
    )


class SessionRecord(Data):
    id: str
    name: str = Field(description="A session's kind of browser, or an API token's name.")
    created_at: datetime
    used_at: datetime = Field(description="To within ten minutes.")
    current: bool


class NewApiToken(SessionRecord):
    token: str = Field(description="Shown only now.")
