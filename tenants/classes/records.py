"""Classes, their seats and their rosters, as callers see them."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from forkyard.classes.records import ClassState, Seated
from forkyard.kit.models import Data

StaffRole = Literal["assistant", "instructor", "admin"]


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
    left: bool = Field(description="Its learner has left the LMS's course.")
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
