"""People, their classes and the audit log, as callers see them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from forkyard.classes.records import ClassState, Seated
from forkyard.kit.models import Arguments, Data
from tenants.accounts import Account, Role

StaffRole = Literal["assistant", "instructor", "admin"]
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
        return cls(**{name: getattr(account, name) for name in cls.model_fields})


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


class StaffMember(Data):
    id: str
    email: str


class ClassSummary(Data):
    id: str
    name: str
    role: StaffRole = Field(description="The caller's.")
    instructor: str | None = Field(description="An email address. Null if the account is gone.")
    seats: int
    created_at: datetime


class ClassRecord(ClassSummary, ClassState):
    join_code: str
    join_url: str
    join_expires_at: datetime
    join_open: bool
    roster_only: bool = Field(description="Only a personal code gives a seat. A name doesn't.")
    assistants: list[StaffMember]


class Learner(Data):
    name: str


Likeness = Literal["student_id", "email", "name", "short_name", "part_of_name"]


class SeatMatch(Data):
    """Another seat, which may be the same learner's."""

    seat: str
    by: Likeness = Field(description="What the typed name has in common with it.")
    sure: bool = Field(description="Confirming all at once would merge the two.")


class SeatEntry(Learner):
    id: str
    email: str
    student_id: str
    on_roster: bool
    joined_at: datetime | None
    code: str = Field(description="Leads to the seat from any device, at `/seat#CODE`.")
    mailed: bool = Field(description="Its present code has been mailed.")
    merged: list[str] = Field(description="The names of the other seats that are part of it.")
    unconfirmed: bool = Field(description="Its name was typed, and staff should look at it.")
    matches: list[SeatMatch] = Field(description="Of an unconfirmed seat.")


class Confirmations(Data):
    confirmed: int = Field(description="Seats that this request tied to their rows.")
    unconfirmed: int = Field(description="Seats that are left to look at.")


class MailReport(Data):
    sent: int
    remaining: int = Field(description="Those that there was no time for. Ask again.")
    no_address: int
    refused: list[str] = Field(description="Addresses that the mail server would not take.")


class HeldSeat(Data):
    """A seat that a browser holds as someone signs in on it."""

    id: str
    class_name: str
    name: str
    movable: bool = Field(description="False if a roster or an account says it is someone else's.")


class Joined(Seated):
    display_name: str


class RosterRow(Data):
    row: int
    name: str
    email: str
    student_id: str
    action: Literal["add", "update", "none"]
    note: str


class RosterProblem(Data):
    row: int
    text: str
    message: str


class RosterReport(Data):
    applied: bool = Field(description="False in a preview.")
    added: int
    updated: int
    unchanged: int
    columns: dict[str, str] = Field(description="The file's heading for each field that it has.")
    rows: list[RosterRow]
    problems: list[RosterProblem] = Field(description="Rows that are left out, and why.")


class AuditRecord(Data):
    id: str
    at: datetime
    actor: str = Field(description="An account's id, or `operator` for the command line.")
    email: str | None = Field(description="The actor's, while the account exists.")
    action: str = Field(description="The operation's id in the API.")
    target: str
    names: list[str] = Field(
        description="Of the accounts, classes and seats in it that still exist."
    )
    details: dict[str, Any]
    status: int | None = Field(description="Its HTTP status. Null if it never answered.")
